/*
 * `wgmma`. Each warp stages its registers and waits, and the last of the four multiplies for all.
 * So one warp's `wait_group` covers the whole warpgroup's reads, as pipelines assume.
 */
#include "sim/exec/hopper/wgmma.h"

#include "sim/checks/cluster/deadlock.h"
#include "sim/checks/taint.h"
#include "sim/exec/hopper/hopper.h"
#include "sim/machine/vector/vector.h"

#include <string.h>

static const hopper_fault PARTIAL_WARPGROUP = {
    EXEC_TRAP, "warp-mask", "a wgmma is executed by an incomplete warpgroup",
    "A warpgroup is the 128 threads from a multiple of 128. Launch whole warpgroups, and put a "
    "single producer warp after them."};
static const hopper_fault DIFFERENT_OPERANDS = {
    EXEC_TRAP, "warp-mask", "the threads of a warpgroup give a wgmma different operands",
    "All 128 threads execute one wgmma together, with the same descriptors and scale-d. Compute "
    "them from the warpgroup's index, threadIdx.x / 128, and not from the warp's or the thread's."};

static wgmma_multiplier *const MULTIPLIERS[] = {
    [VECTOR_ID_portable] = wgmma_multiply_portable,
#ifdef __x86_64__
    [VECTOR_ID_avx2] = wgmma_multiply_avx2,
    [VECTOR_ID_avx512] = wgmma_multiply_avx512,
#endif
};

static wgmma_staging *get_staging(const warp_state *warp) {
    cluster_warp *self = warp_get_cluster_warp(warp);
    if (!self->staging)
        self->staging = bump_alloc(&warp_get_cluster(warp)->allocator, sizeof *self->staging);
    return self->staging;
}

static warpgroup_state *get_warpgroup(const warp_state *warp) {
    warpgroup_state *group = &warp->block->member->warpgroups[warp->index / WARPGROUP_WARPS];
    if (!group->agent) group->agent = warp_get_cluster(warp)->agent_count++;
    return group;
}

const op *wgmma_stage(warp_state *warp, const op *self) {
    wgmma_staging *staging = get_staging(warp);
    for (uint64_t i = 0, row = self->displacement; i < self->operand_count; i++, row++) {
        memcpy(staging->rows[row], warp_get_row(warp, self->operands[i]), ROW_BYTES);
        staging->tainted_lanes[row] =
            warp->tainted ? taint_get_lanes(warp, self->operands[i], 32) : 0;
        EACH_LANE(lane, staging->tainted_lanes[row])
        staging->taints[row][lane] = taint_get_value(warp, self->operands[i], 32, lane);
    }
    return self + 1;
}

const op *wgmma_write_results(warp_state *warp, const op *self) {
    const wgmma_staging *staging = get_staging(warp);
    for (uint64_t i = 0, row = self->displacement; i < self->result_count; i++, row++) {
        memcpy(warp_get_row(warp, self->results[i]), staging->rows[row], ROW_BYTES);
        if (staging->tainted_lanes[row])
            taint_set_row(warp, frame_get_row_index(warp->frame, self->results[i]), ALL_LANES,
                          staging->tainted_lanes[row], staging->taints[row]);
    }
    return self + 1;
}

/* As with `mma`, a tainted element taints only its own row or column of the product. */
static void taint_accumulators(const wgmma_product *product, uint32_t warp_index) {
    wgmma_staging *staging = product->stagings[warp_index];
    bool is_packed = product->form->accumulator_format == FLOAT_F16;
    const taint_value *rows = product->factors[0].line_taints + warp_index * WGMMA_WARP_ROWS;
    for (uint32_t row = 0; row < product->form->accumulator_rows; row++) {
        uint32_t first_element = is_packed ? 2 * row : row;
        EACH_LANE(lane, product->has_tainted_factor ? ALL_LANES : staging->tainted_lanes[row]) {
            taint_value taint = {};
            if (staging->tainted_lanes[row] >> lane & 1)
                taint = taint_mark_computed(&product->warps[warp_index], product->op,
                                            staging->taints[row][lane]);
            const taint_value *column = product->factors[1].line_taints + first_element / 4 * 8 +
                                        lane % 4 * 2 + first_element % 2;
            taint = taint_merge(taint, rows[first_element / 2 % 2 * 8 + lane / 4]);
            taint = taint_merge(taint, is_packed ? taint_merge(column[0], column[1]) : *column);
            staging->taints[row][lane] = taint;
            staging->tainted_lanes[row] |= (uint32_t)(taint.bits != 0) << lane;
        }
    }
}

static void run_product(warp_state *last_warp, const op *self) {
    wgmma_product product;
    product.form = self->detail;
    product.op = self;
    product.warps = last_warp - last_warp->index % WARPGROUP_WARPS;
    const wgmma_staging *first = get_staging(product.warps);
    for (uint32_t i = 0; i < WARPGROUP_WARPS; i++) {
        wgmma_staging *staging = product.stagings[i] = get_staging(&product.warps[i]);
        // NOLINTBEGIN(clang-analyzer-core.NonNullParamChecker): each warp has staged a wgmma.
        if (memcmp(staging->op->detail, self->detail, sizeof(wgmma_form)) != 0 ||
            memcmp(staging->descriptors, first->descriptors, sizeof first->descriptors) != 0 ||
            // NOLINTEND(clang-analyzer-core.NonNullParamChecker)
            staging->adds_accumulators != first->adds_accumulators)
            hopper_stop_launch((lane_call){last_warp, self, 0}, &DIFFERENT_OPERANDS,
                               "is in a warpgroup whose warps 0 and %u differ here", i);
        if (staging->adds_accumulators) continue;
        memset(staging->rows, 0, (size_t)product.form->accumulator_rows * ROW_BYTES);
        memset(staging->tainted_lanes, 0, product.form->accumulator_rows * sizeof(uint32_t));
    }
    wgmma_load_factors(&product);
    MULTIPLIERS[vector->id](&product);
    for (uint32_t i = 0; i < WARPGROUP_WARPS; i++) {
        taint_accumulators(&product, i);
        cluster_order_release_clock(&product.warps[i], &get_warpgroup(last_warp)->issue_clock);
    }
}

static uint64_t get_uniform_operand(warp_state *warp, const op *self, int position) {
    uint64_t value = lane_call_get_operand((lane_call){warp, self, 0}, position);
    for (lane_call call = {warp, self, 1}; call.lane < LANES; call.lane++)
        if (lane_call_get_operand(call, position) != value)
            hopper_stop_launch(call, &DIFFERENT_OPERANDS, "differs from lane 0 of its warp here");
    return value;
}

const op *wgmma_arrive(warp_state *warp, const op *self) {
    const wgmma_form *form = self->detail;
    lane_call call = {warp, self, 0};
    tensor_require_full_warp(warp, self);
    if ((warp->index | (WARPGROUP_WARPS - 1)) >= warp->worker->launch->warp_count)
        hopper_stop_launch(call, &PARTIAL_WARPGROUP, "executes it here, in a block of %u threads",
                           warp->worker->launch->thread_count);
    wgmma_staging *staging = get_staging(warp);
    staging->op = self;
    for (int i = 0; i < 2; i++) staging->descriptors[i] = get_uniform_operand(warp, self, i);
    staging->adds_accumulators = get_uniform_operand(warp, self, 2);
    uint64_t flop_count = 2ULL * WGMMA_WARP_ROWS * form->column_count * form->depth;
    lane_call_count(call, COUNTER_wgmma_flops, flop_count);
    lane_call_count(call, COUNTER_tensor_flops, flop_count);
    warpgroup_state *group = get_warpgroup(warp);
    group->arrived_warps |= 1U << warp->index % WARPGROUP_WARPS;
    warp_get_cluster(warp)->progress++;
    if (group->arrived_warps != make_low_mask(WARPGROUP_WARPS)) return self + 1;
    run_product(warp, self);
    group->arrived_warps = 0;
    return self + 1;
}

const op *wgmma_join(warp_state *warp, const op *self) {
    bool is_waiting = get_warpgroup(warp)->arrived_warps >> warp->index % WARPGROUP_WARPS & 1;
    return is_waiting ? deadlock_yield(warp, self) : self + 1;
}

const op *wgmma_commit(warp_state *warp, const op *self) {
    warp_get_cluster_warp(warp)->wgmma_commit_count++;
    return self + 1;
}

const op *wgmma_wait(warp_state *warp, const op *self) {
    cluster_warp *waiter = warp_get_cluster_warp(warp);
    const warpgroup_state *group = get_warpgroup(warp);
    if (waiter->wgmma_commit_count <= self->displacement) return self + 1;
    cluster_clock_join(warp_get_cluster(warp), &waiter->clock, &group->issue_clock);
    cluster_clock_raise(warp_get_cluster(warp), &waiter->clock, group->agent,
                        waiter->wgmma_commit_count - (uint32_t)self->displacement);
    return self + 1;
}

const op *wgmma_track_accumulators(warp_state *warp, const op *self) {
    const accumulator_form *form = self->detail;
    cluster_warp *tracker = warp_get_cluster_warp(warp);
    if (tracker->accumulator_tag_count < form->register_count) {
        tracker->accumulator_tag_count = form->register_count;
        tracker->accumulator_tags = bump_alloc_zeroed(
            &warp_get_cluster(warp)->allocator, form->register_count * sizeof(accumulator_tag));
    }
    accumulator_tag *tags = tracker->accumulator_tags, latest = {};
    LIST_EACH(source, form->sources) if (tags[*source].group > latest.group) latest = tags[*source];
    if (form->action != ACCUMULATORS_COPIED) {
        if (latest.group > cluster_clock_get(&tracker->clock, get_warpgroup(warp)->agent))
            hazards_report_accumulator(warp->worker,
                                       warp_locate_thread(warp, self, get_first_lane(warp->active)),
                                       latest.op);
        latest = (accumulator_tag){
            self, form->action == ACCUMULATORS_ISSUED ? tracker->wgmma_commit_count + 1 : 0};
    }
    LIST_EACH(target, form->targets) tags[*target] = latest;
    return self + 1;
}
