/* Block barriers. As on a GPU, they count full warps, and do not wait for exited threads. */
#include "sim/checks/liveness.h"
#include "sim/checks/sync.h"
#include "sim/checks/taint.h"
#include "sim/exec/handlers.h"
#include "sim/machine/vector/vector.h"

[[gnu::noinline]] static void write_result(warp_state *warp, const lane_group *waiting,
                                           const barrier_state *barrier) {
    const op *self = waiting->next_op;
    uint32_t value = self->variant == BARRIER_COUNT ? barrier->votes
                     : self->variant == BARRIER_ALL ? -(uint32_t)(barrier->votes == barrier->voters)
                                                    : -(uint32_t)(barrier->votes != 0);
    vector->fill_row(warp->rows[frame_get_row_index(waiting->frame, self->results[0])], value,
                     waiting->lanes);
    if (warp->tainted) taint_clear_results(warp, waiting->frame, self, waiting->lanes);
}

/* Returns whether any of the warp's lanes had waited. */
static bool release_warp(warp_state *warp, uint32_t index, barrier_state *barrier) {
    bool waited = false;
    uint32_t waiting_lanes = barrier->waiting[index];
    barrier->lanes[index] = barrier->waiting[index] = 0;
    if (warp->group_count == 1 && waiting_lanes && !barrier->voters) {
        warp->groups->next_op++;
        warp->groups->state = GROUP_READY;
        return true;
    }
    for (lane_group *waiting = warp->groups; waiting < warp->groups + warp->group_count;
         waiting++) {
        if (waiting->state != GROUP_AT_BARRIER || !(waiting->lanes & waiting_lanes)) continue;
        if (waiting->next_op->result_count) write_result(warp, waiting, barrier);
        waiting->next_op++;
        waiting->state = GROUP_READY;
        waited = true;
    }
    return waited;
}

static void release_if_complete(block_state *block, uint32_t barrier_index) {
    barrier_state *barrier = &block->barriers[barrier_index];
    uint32_t arrived = barrier->arrived_warps, waited = 0;
    bool all_arrived = !(block->live_warps & ~arrived);
    if (barrier->expected_warp_count
            ? (uint32_t)__builtin_popcount(arrived) < barrier->expected_warp_count
            : !all_arrived)
        return;
    if (!barrier->expected_warp_count && block->first_exit.op)
        liveness_report_barrier_exit(block, barrier->first);
    else if (!barrier->expected_warp_count)
        block->last_full_barrier = barrier->first.op;
    EACH_LANE(index, arrived)
    waited |= (uint32_t)release_warp(&block->warps[index], index, barrier) << index;
    if (all_arrived && waited == arrived)
        sync_block_barrier(block);
    else
        sync_partial_barrier(block, arrived, waited);
    barrier->arrived_warps = barrier->votes = barrier->voters = 0;
    block->used_barriers &= ~(1U << barrier_index);
    /* Lanes of another warp may have arrived already. They count towards the next phase. */
    for (uint32_t i = 0; barrier->expected_warp_count && i < MAX_WARPS; i++)
        if (barrier->lanes[i]) block->used_barriers |= 1U << barrier_index;
}

static void update_arrival(warp_state *warp, uint32_t barrier_index) {
    barrier_state *barrier = &warp->block->barriers[barrier_index];
    if (warp->live_lanes && !(warp->live_lanes & ~barrier->lanes[warp->index]))
        barrier->arrived_warps |= 1U << warp->index;
    release_if_complete(warp->block, barrier_index);
}

void barrier_handle_exit(warp_state *warp) {
    EACH_LANE(barrier_index, warp->block->used_barriers) update_arrival(warp, barrier_index);
}

[[gnu::noinline]] static const op *arrive_in_general(warp_state *warp, const op *self) {
    block_state *block = warp->block;
    for (int i = 0; warp->tainted && i < self->operand_count; i++)
        taint_check_use(warp, self, self->operands[i], self->operand_bits[i],
                        "goes into a barrier's vote");
    uint32_t lane = get_first_lane(warp->active);
    uint32_t barrier_index = warp_get_row(warp, self->operands[0])[lane] % MAX_BARRIERS;
    barrier_state *barrier = &block->barriers[barrier_index];
    if (!(block->used_barriers >> barrier_index & 1)) {
        if (!(block->initialized_barriers >> barrier_index & 1)) *barrier = (barrier_state){};
        block->initialized_barriers |= 1U << barrier_index;
        block->used_barriers |= 1U << barrier_index;
        barrier->first = warp_locate_thread(warp, self, lane);
        barrier->expected_warp_count = warp_get_row(warp, self->operands[1])[lane] / LANES;
    } else if (self != barrier->first.op || warp->frame->path != barrier->first.path) {
        if (self->access.strong && !barrier->expected_warp_count)
            liveness_report_barrier_mismatch(warp, self, barrier->first);
    }
    if (self->result_count) {
        uint32_t true_lanes =
            vector->find_true(warp_get_row(warp, self->operands[2])) & warp->active;
        barrier->votes += count_lanes(true_lanes);
        barrier->voters += warp->active_count;
    }
    barrier->lanes[warp->index] |= warp->active;
    const op *next = self + 1;
    if (self->variant == BARRIER_ARRIVE) {
        sync_fence(warp, true);
    } else {
        barrier->waiting[warp->index] |= warp->active;
        next = warp_park_lanes(warp, self, warp->active, GROUP_AT_BARRIER);
    }
    update_arrival(warp, barrier_index);
    return next;
}

const op *barrier_arrive(warp_state *warp, const op *self) {
    /* Usually a whole warp joins others at one `__syncthreads()`. */
    block_state *block = warp->block;
    barrier_state *barrier = block->barriers;
    if (!(block->used_barriers & 1) || self != barrier->first.op || warp->tainted ||
        warp->frame->path != barrier->first.path || warp->active != warp->live_lanes ||
        self->variant != BARRIER_SYNC || !(self->operands[0] & OPERAND_CONSTANT) ||
        barrier->expected_warp_count)
        return arrive_in_general(warp, self);
    barrier->lanes[warp->index] |= warp->active;
    barrier->waiting[warp->index] |= warp->active;
    barrier->arrived_warps |= 1U << warp->index;
    warp_park_lanes(warp, self, warp->active, GROUP_AT_BARRIER);
    if (!(block->live_warps & ~barrier->arrived_warps)) release_if_complete(block, 0);
    return OP_PARKED;
}
