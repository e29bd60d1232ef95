/*
 * Schedules a warp's groups. The deepest call runs first, and then the lowest op, so that divergent
 * lanes reconverge as soon as their paths do.
 */
#include "sim/checks/taint.h"
#include "sim/exec/executor.h"

constexpr int TIME_SLICE_OPS = 1 << 14;
constexpr int SPIN_LIMIT = 1024;
constexpr int UNCHANGED_POLL_WEIGHT = SPIN_LIMIT / 16;

static const lane_group *find_next_group(const warp_state *warp) {
    const lane_group *group = warp->groups, *end = group + warp->group_count;
    while (group < end && group->state != GROUP_READY) group++;
    if (group == end) return nullptr;
    const lane_group *best = group;
    while (++group < end) {
        bool has_priority = group->frame == best->frame ? group->next_op < best->next_op
                                                        : group->frame->depth > best->frame->depth;
        if (has_priority && group->state == GROUP_READY) best = group;
    }
    return best;
}

/* Activates the next group, merged with others at the same op. Returns that op, or nullptr. */
static const op *schedule_among_groups(warp_state *warp) {
    const lane_group *best = find_next_group(warp);
    if (!best) return nullptr;
    const op *current_op = best->next_op, *reconvergence_op = OP_PARKED;
    call_frame *frame = best->frame;
    lane_group *kept = warp->groups, *end = kept + warp->group_count;
    while (kept->frame != frame) kept++;
    uint32_t lanes = 0;
    for (const lane_group *group = kept; group < end; group++) {
        bool is_ready_in_frame = group->frame == frame && group->state == GROUP_READY;
        if (is_ready_in_frame && group->next_op == current_op) {
            lanes |= group->lanes;
            continue;
        }
        if (is_ready_in_frame) reconvergence_op = MIN(reconvergence_op, group->next_op);
        *kept++ = *group;
    }
    warp->group_count = (uint32_t)(kept - warp->groups);
    warp->reconvergence_op = reconvergence_op;
    warp_enter_frame(warp, frame);
    warp_activate_lanes(warp, lanes);
    return current_op;
}

[[gnu::always_inline]] static inline const op *schedule_group(warp_state *warp) {
    if (warp->group_count != 1) return warp->group_count ? schedule_among_groups(warp) : nullptr;
    const lane_group *group = warp->groups;
    if (group->state != GROUP_READY) return nullptr;
    warp->group_count = 0;
    warp->reconvergence_op = OP_PARKED;
    if (group->frame != warp->frame) warp_enter_frame(warp, group->frame);
    if (group->lanes != warp->active) warp_activate_lanes(warp, group->lanes);
    return group->next_op;
}

/* Runs the ops from `current_op` to `last` one at a time, for taint tracking and the observers. */
[[gnu::noinline]] static const op *step_through_ops(warp_state *warp, const op *current_op,
                                                    const op *last) {
    warp->chain_end = nullptr;
    for (bool is_last = false; !is_last;) {
        is_last = current_op == last;
        OBSERVERS_NOTIFY(warp->block->observers, on_op, warp, current_op);
        current_op =
            warp->tainted ? taint_run_op(warp, current_op) : current_op->run(warp, current_op);
    }
    if (warp->tainted) taint_update_warp(warp);
    return current_op;
}

/* Runs the segment from `first` up to `end`. Returns the op after it, or `OP_PARKED`. */
[[gnu::always_inline]] static inline const op *run_segment(warp_state *warp, const op *first,
                                                           const op *end, bool is_stepped) {
    warp->chain_end = end;
    const op *current_op = first;
    do {
        if (__builtin_expect(warp->tainted || is_stepped, 0))
            return step_through_ops(warp, current_op, end - 1);
        current_op = current_op->run(warp, current_op);
    } while (current_op > first && current_op < end);
    return current_op;
}

[[gnu::always_inline]] static inline bool run_groups(warp_state *warp, bool is_stepped) {
    bool has_run = false;
    for (const op *current_op; (current_op = schedule_group(warp)); has_run = true) {
        uint32_t op_count = 0;
        do {
            uint32_t length = current_op->segment_length;
            uint64_t *counters = warp->stats[current_op->id + length - 1].counters;
            counters[COUNTER_warp_instructions]++;
            counters[COUNTER_thread_instructions] += warp->active_count;
            op_count += length;
            current_op = run_segment(warp, current_op, current_op + length, is_stepped);
        } while (current_op < warp->reconvergence_op && op_count < TIME_SLICE_OPS);
        if (current_op != OP_PARKED) warp_park_lanes(warp, current_op, warp->active, GROUP_READY);
        worker_state *worker = warp->worker;
        warp->block->instruction_count += op_count;
        worker->instruction_count += op_count;
        if (worker->instruction_count - worker->count_at_checkpoint >= TIME_SLICE_OPS)
            worker_run_checkpoint(warp);
    }
    return has_run;
}

[[gnu::always_inline]] static inline bool run_each_warp(block_state *block, bool is_stepped) {
    bool has_run = false;
    EACH_LANE_IN_ORDER(index, block->live_warps, block->worker->launch->kernel->reserves_indices) {
        has_run |= run_groups(&block->warps[index], is_stepped);
    }
    return has_run;
}

bool warps_run(block_state *block) {
    return block->warps->disables_fast_paths ? run_each_warp(block, true)
                                             : run_each_warp(block, false);
}

const op *warp_record_poll(warp_state *warp, const op *poll, uint64_t address, uint64_t value) {
    worker_state *worker = warp->worker;
    uint64_t *last = &worker->stats[poll->id].last_polled, poll_hash = address ^ value << 20;
    bool is_unchanged = *last == poll_hash;
    *last = poll_hash;
    warp->spin_count += is_unchanged ? UNCHANGED_POLL_WEIGHT : 1;
    if (warp->spin_count < SPIN_LIMIT) return poll + 1;
    warp->spin_count = 0;
    if (is_unchanged) {
        const allocation *polled = memory_find(address);
        worker->spinning_thread = warp_locate_thread(warp, poll, get_first_lane(warp->active));
        worker->waits_for_host = polled && polled->kind == MEMORY_PINNED;
        worker->waits_for_peer = polled && worker->launch->request->options.device_count > 1 &&
                                 memory_is_shared_by_devices(polled);
    }
    return warp_park_lanes(warp, poll + 1, warp->active, GROUP_YIELDED);
}
