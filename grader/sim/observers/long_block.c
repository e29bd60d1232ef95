#include "sim/observers/long_block.h"

#include "sim/exec/executor.h"

#include <math.h>

constexpr uint64_t MIN_LONG_BLOCK_OPS = 1 << 18;
/* With fewer barriers, the ops before them may be a prologue, which says nothing of the loop. */
constexpr uint32_t MIN_LOOP_BARRIERS = 4;

static bool synchronizes_some_warps(const ptx_instruction *instruction) {
    const char *mnemonic = instruction->mnemonic;
    bool is_barrier = ptx_has_opcode(mnemonic, "bar") || ptx_has_opcode(mnemonic, "barrier");
    bool has_thread_count =
        instruction->operands.count > (ptx_has_modifier(mnemonic, "red") ? 3 : 1);
    return ptx_has_opcode(mnemonic, "mbarrier") || ptx_has_opcode(mnemonic, "wgmma") ||
           (is_barrier && (has_thread_count || ptx_has_modifier(mnemonic, "cluster")));
}

bool long_block_can_stop_warps(const exec_kernel *kernel) {
    LIST_EACH(code, kernel->functions) {
        LIST_EACH(instruction, (*code)->source->instructions) {
            if (synchronizes_some_warps(instruction)) return false;
        }
    }
    return true;
}

static bool is_stoppable(const warp_state *warp) {
    for (const lane_group *group = warp->groups; group < warp->groups + warp->group_count; group++)
        if (group->state != GROUP_READY && group->state != GROUP_AT_BARRIER) return false;
    return warp->live_lanes != 0;
}

static double compute_ratio(const warp_progress *warp, const warp_progress *reference) {
    if (MIN(warp->barrier_count, reference->barrier_count) < MIN_LOOP_BARRIERS) return 1;
    return (double)warp->ops_at_barrier / warp->barrier_count /
           ((double)reference->ops_at_barrier / reference->barrier_count);
}

void long_block_stop_warps(long_block *self, block_state *block) {
    if (block->instruction_count < MIN_LONG_BLOCK_OPS) return;
    if (!self->reference) {
        self->reference = self->warps;
        for (const warp_progress *warp = self->warps; warp < self->warps + MAX_WARPS; warp++)
            if (warp->op_count > self->reference->op_count) self->reference = warp;
    }
    EACH_LANE(index, block->live_warps) {
        warp_progress *progress = &self->warps[index];
        warp_state *warp = &block->warps[index];
        if (progress == self->reference || !progress->is_recorded || !is_stoppable(warp)) continue;
        progress->reference_ratio = compute_ratio(progress, self->reference);
        warp->live_lanes = warp->group_count = 0;
        block->live_warps &= ~(1U << index);
        if (block->used_barriers) barrier_handle_exit(warp);
    }
}

uint64_t long_block_extrapolate(long_block *self) {
    uint64_t added_count = 0;
    for (warp_progress *warp = self->warps; self->reference && warp < self->warps + MAX_WARPS;
         warp++) {
        uint32_t total =
            (uint32_t)fmin(warp->reference_ratio * self->reference->op_count, UINT32_MAX);
        if (total <= warp->op_count) continue;
        added_count += total - warp->op_count;
        warp->op_count = total;
    }
    return added_count;
}
