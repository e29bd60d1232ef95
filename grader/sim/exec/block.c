/* Initializes a block, and runs its warps round-robin. */
#include "sim/checks/alias.h"
#include "sim/checks/finding_builder.h"
#include "sim/checks/finding_merge.h"
#include "sim/checks/liveness.h"
#include "sim/checks/race.h"
#include "sim/checks/sync.h"
#include "sim/checks/taint.h"
#include "sim/exec/executor.h"

#include <stdlib.h>
#include <string.h>

static void create_shared_arrays(block_state *block) {
    const launch_state *launch = block->worker->launch;
    bump_allocator *memory = &block->worker->allocator;
    block->arrays = bump_alloc(memory, launch->kernel->arrays.count * sizeof *block->arrays);
    memory_region *region = block->arrays;
    LIST_EACH(array, launch->kernel->arrays) {
        uint32_t size = array->slot == DYNAMIC_SLOT
                            ? (uint32_t)launch->request->dynamic_shared_bytes
                            : array->size;
        *region++ = (memory_region){
            .space = SPACE_SHARED,
            .size = size,
            .base = (uint64_t)WINDOW_SHARED << 32 | (get_slot_address(array->slot) + array->offset),
            .data = bump_alloc(memory, size + ROW_BYTES),
            .state = bump_alloc(memory, size + ROW_BYTES),
            .name = array->name,
            /* Only the time model runs a sample, after a full check. */
            .is_race_checked = !launch->request->options.executes_only_samples,
            .cells.bytes = size};
    }
}

static block_state *create_block(worker_state *worker) {
    const launch_state *launch = worker->launch;
    const uint32_t *shape = launch->request->block;
    block_state *block =
        memset(bump_alloc(&worker->allocator, sizeof *block), 0, offsetof(block_state, barriers));
    block->worker = worker;
    block->warps = bump_alloc(&worker->allocator, launch->warp_count * sizeof *block->warps);
    uint32_t x = 0, y = 0, z = 0;
    for (warp_state *warp = block->warps; warp < block->warps + launch->warp_count; warp++) {
        memset(warp, 0, offsetof(warp_state, groups));
        warp->block = block;
        warp->worker = worker;
        warp->stats = worker->stats;
        warp->index = (uint32_t)(warp - block->warps);
        /* Each iteration fills the lanes that lie in one row of the block. */
        for (uint32_t lane = 0; lane < LANES;) {
            uint32_t count = MIN(LANES - lane, shape[0] - x);
#pragma omp simd
            for (uint32_t i = 0; i < count; i++) {
                warp->thread_ids[0][lane + (size_t)i] = x + i;
                warp->thread_ids[1][lane + (size_t)i] = y;
                warp->thread_ids[2][lane + (size_t)i] = z;
            }
            lane += count;
            x += count;
            if (x < shape[0]) continue;
            x = 0;
            y = y + 1 < shape[1] ? y + 1 : 0;
            z += !y;
        }
    }
    create_shared_arrays(block);
    return block;
}

static void run_prologue(warp_state *warp, const function *entry) {
    for (const op *current_op = program_get_prologue(entry); current_op->is_pure; current_op++)
        current_op->run(warp, current_op);
}

block_state *block_start(worker_state *worker, uint32_t index) {
    const launch_state *launch = worker->launch;
    bool is_new = !worker->free_blocks.count;
    block_state *block =
        is_new ? create_block(worker) : worker->free_blocks.items[--worker->free_blocks.count];
    LIST_PUSH(worker->running, block);
    const uint32_t *grid = launch->request->grid;
    block->index = index;
    block->coordinates[0] = index % grid[0];
    block->coordinates[1] = index / grid[0] % grid[1];
    block->coordinates[2] = index / grid[0] / grid[1];
    block->live_warps = (uint32_t)make_low_mask(launch->warp_count);
    block->first_exit.op = block->last_full_barrier = nullptr;
    block->instruction_count = block->clock_reads = 0;
    block->reads_grid_workspace = false;
    block_selector *selector = launch->request->selector;
    block->observers = selector ? selector->on_block_start(selector, index) : nullptr;
    if (!block->observers) block->observers = launch->request->observers;

    block->initialized_barriers &= ~block->used_barriers;
    block->used_barriers = 0;
    for (memory_region *array = block->arrays; array < block->arrays + launch->kernel->arrays.count;
         array++) {
        memset(array->data, SIM_UNINITIALIZED_BYTE, array->size);
        memset(array->state, BYTE_UNWRITTEN, array->size);
        /* Cooperative groups clear single bits of the reserved array, and ignore the other bits. */
        bool is_reserved = (uint32_t)array->base == get_slot_address(RESERVED_SLOT);
        array->written_below = is_reserved ? array->size : 0;
        array->is_poisoned_by_word = true;
    }
    if (launch->kernel->has_aliased_arrays) alias_start_block(block);
    taint_start_block(block);
    sync_start_block(block);
    bool disables_fast_paths = block->observers || race_may_have_candidates(launch, index) ||
                               launch->kernel->has_aliased_arrays;
    for (warp_state *warp = block->warps; warp < block->warps + launch->warp_count; warp++) {
        warp->live_lanes = (uint32_t)make_low_mask(launch->thread_count - warp->index * LANES);
        warp->spin_count = 0;
        warp->disables_fast_paths = disables_fast_paths;
        if (warp->copies) async_copy_discard_pending(warp);
        warp_activate_lanes(warp, warp->live_lanes);
        control_push_frame(warp, launch->kernel->entry, nullptr);
        if (is_new) run_prologue(warp, launch->kernel->entry);
        warp_park_lanes(warp, launch->kernel->entry->ops.items, warp->live_lanes, GROUP_READY);
    }
    return block;
}

static bool wake_yielded(block_state *block) {
    bool has_woken = false;
    EACH_LANE(index, block->live_warps) {
        warp_state *warp = &block->warps[index];
        for (lane_group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
            if (group->state != GROUP_YIELDED) continue;
            group->state = GROUP_READY;
            has_woken = true;
        }
    }
    return has_woken;
}

bool block_run(block_state *block) {
    while (block->live_warps) {
        bool has_run = warps_run(block);
        launch_state *launch = block->worker->launch;
        if (worker_is_in_order(block->worker) &&
            launch->checks.findings.count != launch->checks.checkpointed_count)
            findings_checkpoint_attempt(launch);
        if (has_run) continue;
        if (wake_yielded(block)) return false;
        uint32_t stuck_lanes;
        warp_state *stuck_warp = liveness_report_deadlock(block, &stuck_lanes);
        /* Continuing without the missing lanes reveals further faults. */
        collective_resolve(stuck_warp, ~stuck_lanes);
    }
    return true;
}

void block_free(block_state *block) {
    if (block->member) cluster_abandon(block);
    for (uint32_t i = 0; i < block->worker->launch->warp_count; i++)
        async_copy_discard_pending(&block->warps[i]);
    free(block->checks.records.items);
    free(block->checks.deferred.items);
    free(block->checks.deferred_forms.items);
    free(block->checks.origins.items);
    hash_table_clear(&block->checks.tainted_bytes);
}
