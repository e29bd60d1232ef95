#include "sim/checks/cluster/deadlock.h"

#include "sim/checks/cluster/order.h"
#include "sim/checks/finding_builder.h"

#include <inttypes.h>

/* A thread may test an mbarrier and then do other work, so a single failed wait proves nothing. */
constexpr uint32_t STALL_LIMIT = 1024;

/* Why a thread waits. One deadlock blocks many threads, and the last cause explains it best. */
typedef enum {
    CAUSE_NONE,
    CAUSE_CLUSTER_BARRIER,
    CAUSE_WARPGROUP,
    CAUSE_ARRIVALS,
    CAUSE_FIRST_PHASE, /* As CAUSE_ARRIVALS, for a barrier at which nothing has arrived. */
    CAUSE_SOME_ARRIVALS,
    CAUSE_PARITY,
    CAUSE_BYTES,
} wait_cause;

typedef struct {
    wait_cause cause;
    thread_location thread;
    const cluster_warp *warp;
} blocked_wait;

static uint32_t count_observed_phases(const cluster_warp *warp, const mbarrier *barrier) {
    return MAX(cluster_clock_get(&warp->clock, barrier->agent), barrier->first_time) -
           barrier->first_time;
}

static wait_cause classify_mbarrier_wait(const cluster_warp *warp) {
    const mbarrier *barrier = warp->failed_wait.barrier;
    if (!barrier->pending_count) return CAUSE_BYTES;
    if (count_observed_phases(warp, barrier) < barrier->phase) return CAUSE_PARITY;
    if (barrier->pending_count < barrier->expected_count || barrier->delivered_bytes)
        return CAUSE_SOME_ARRIVALS;
    return barrier->phase ? CAUSE_ARRIVALS : CAUSE_FIRST_PHASE;
}

/* Returns a cause of CAUSE_NONE if the group is doing other work. */
static blocked_wait classify_group(const warp_state *warp, const lane_group *group) {
    const cluster_warp *self = warp_get_cluster_warp(warp);
    const op *next_op = group->next_op;
    thread_location thread = {next_op, group->frame->path, warp->block->index,
                              warp->index * LANES + get_first_lane(group->lanes)};
    if (op_is_hopper(next_op, HOPPER_CLUSTER_WAIT))
        return (blocked_wait){CAUSE_CLUSTER_BARRIER, thread, self};
    if (op_is_hopper(next_op, HOPPER_WGMMA_JOIN))
        return (blocked_wait){CAUSE_WARPGROUP, thread, self};
    if (next_op > next_op->owner->ops.items && op_is_hopper(next_op - 1, HOPPER_MBARRIER_WAIT) &&
        self->failed_wait.barrier)
        return (blocked_wait){classify_mbarrier_wait(self), self->failed_wait.thread, self};
    return (blocked_wait){};
}

/* Returns the wait that explains the deadlock, or CAUSE_NONE if some thread is not blocked. */
static blocked_wait find_deadlock(const cluster_state *cluster) {
    blocked_wait best = {};
    for (uint32_t rank = 0; rank < cluster->block_count; rank++) {
        const block_state *block = cluster->blocks[rank].block;
        EACH_LANE(index, block ? block->live_warps : 0) {
            const warp_state *warp = &block->warps[index];
            for (const lane_group *group = warp->groups; group < warp->groups + warp->group_count;
                 group++) {
                if (group->state == GROUP_AT_BARRIER || group->state == GROUP_AT_COLLECTIVE)
                    continue;
                blocked_wait wait = classify_group(warp, group);
                if (!wait.cause) return wait;
                if (wait.cause > best.cause) best = wait;
            }
        }
    }
    return best;
}

static char *describe_mbarrier_wait(worker_state *worker, finding *result, blocked_wait wait) {
    const mbarrier *barrier = wait.warp->failed_wait.barrier;
    short_text thread = format_thread(worker, wait.thread);
    if (wait.cause == CAUSE_BYTES) {
        result->message = sim_format("deadlock: an mbarrier expects other bytes than its copies "
                                     "deliver");
        result->advice = sim_format(
            "In each phase, expect_tx must equal the bytes of all copies that signal this barrier. "
            "A tensor copy counts its whole box, even where that is out of bounds, and a multicast "
            "counts in every destination block.");
        return sim_format("%s waits here for phase %u, which expects %" PRId64
                          " bytes and has received %" PRId64 ".",
                          thread.text, barrier->phase, barrier->expected_bytes,
                          barrier->delivered_bytes);
    }
    result->message = sim_format("deadlock: an mbarrier's phase never completes");
    if (wait.cause == CAUSE_PARITY) {
        result->advice = sim_format(
            "The parity to wait for starts at 0, and flips each time that the same barrier is "
            "reused. If the parity is right, phases complete too early: the count in mbarrier.init "
            "must equal the arrivals in one phase, and a producer must wait for its consumers. "
            "Check the other threads' waits too: a consumer with the wrong parity does not wait, "
            "and so arrives too early.");
        return sim_format("%s waits here for parity %u, so for phase %u. The barrier has completed "
                          "%u phase%s, of which this thread has observed %u.",
                          thread.text, wait.warp->failed_wait.parity, barrier->phase,
                          barrier->phase, barrier->phase == 1 ? "" : "s",
                          count_observed_phases(wait.warp, barrier));
    }
    result->advice = sim_format(
        "The count in mbarrier.init must equal the arrivals in one phase, and every phase that is "
        "waited for needs them. Also check the parity: it starts at 0 and flips at each reuse, and "
        "a producer's first wait for an empty buffer uses parity 1, which passes at once.");
    return sim_format("%s waits here for phase %u, which has had %u of its %u arrivals.",
                      thread.text, barrier->phase, barrier->expected_count - barrier->pending_count,
                      barrier->expected_count);
}

static void report_deadlock(worker_state *worker, const cluster_state *cluster, blocked_wait wait) {
    finding *result = finding_start(worker, "hang", wait.thread, nullptr);
    if (!result) return;
    short_text thread = format_thread(worker, wait.thread);
    char *note;
    if (wait.cause == CAUSE_CLUSTER_BARRIER) {
        result->message = sim_format("deadlock: a cluster barrier never completes");
        result->advice = sim_format(
            "Every thread of every block in the cluster must arrive and then wait, equally often. "
            "Move cluster.sync() out of the branch or loop that differs from thread to thread.");
        note = sim_format("%s waits here, and %u of the cluster's %u threads have arrived.",
                          thread.text, cluster->barrier.arrived_thread_count,
                          cluster->live_thread_count);
    } else if (wait.cause == CAUSE_WARPGROUP) {
        result->message = sim_format("deadlock: only part of a warpgroup executes a wgmma");
        result->advice =
            sim_format("A warpgroup is the 128 threads from a multiple of 128. Let every condition "
                       "around a wgmma be the same for all of them, as threadIdx.x / 128 is.");
        note = sim_format("%s waits here for the other warps of its warpgroup.", thread.text);
    } else {
        note = describe_mbarrier_wait(worker, result, wait);
    }
    finding_add_thread(worker, result, wait.thread, note);
    if (wait.cause >= CAUSE_ARRIVALS)
        finding_add_thread(worker, result, wait.warp->failed_wait.barrier->initializer,
                           sim_format("The barrier is initialized here."));
}

const op *deadlock_yield(warp_state *warp, const op *next_op) {
    const cluster_state *cluster = warp_get_cluster(warp);
    cluster_warp *self = warp_get_cluster_warp(warp);
    warp_park_lanes(warp, next_op, warp->active, GROUP_YIELDED);
    if (self->progress_at_stall != cluster->progress) self->stall_count = 0;
    self->progress_at_stall = cluster->progress;
    if (++self->stall_count < STALL_LIMIT) return OP_PARKED;
    self->stall_count = 0;
    blocked_wait wait = find_deadlock(cluster);
    if (!wait.cause) return OP_PARKED;
    report_deadlock(warp->worker, cluster, wait);
    worker_stop_launch(warp->worker, EXEC_HANG);
}
