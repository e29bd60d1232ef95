/**
 * @file race.h
 * Detects data races: conflicting accesses that no happens-before relation orders.
 *
 * Two such writes are reported at once, unless they write the same value. A racing read is reported
 * only if its value is used, so a read that follows the write is tainted. A read that precedes the
 * write is recorded as a *candidate*, and the launch is replayed with the candidates tainted. The
 * first replay begins as soon as one block has candidates, since its report usually settles the
 * others.
 */
#ifndef GPULAB_SIM_CHECKS_RACE_H
#define GPULAB_SIM_CHECKS_RACE_H

#include "sim/machine/access.h"

/** Two accesses that race. */
typedef struct {
    thread_location write, other;
    access_kind other_kind;
} race_pair;

/** Checks and records an access to shared or global memory, before it writes anything. */
void race_check_access(warp_state *warp, memory_access *access, const region_access *part);
/** Returns the record of an access that `lanes` make at the current time. */
static inline access_record race_make_record(const warp_state *warp, const op *access_op,
                                             uint32_t lanes, uint32_t bytes) {
    return (access_record){.op = access_op,
                           .block = warp->block->index,
                           .path = warp->frame->path,
                           .lanes = lanes,
                           .time = warp->worker->checks.clock,
                           .barrier_time = warp->block->checks.barrier_time,
                           .warp = (uint8_t)warp->index,
                           .bytes = (uint8_t)bytes};
}

/** Checks the deferred accesses to a shared array, and sets its phase to `PHASE_CHECKED`. */
void race_activate_array(block_state *block, memory_region *array);

/** Discards the block's shared accesses, which a barrier has ordered before all later ones. */
void race_pass_barrier(block_state *block);

/** Records that `write` races with an earlier `read` of the cell at `offset`. */
void race_add_candidate(warp_state *warp, thread_location write, const access_record *read,
                        const memory_region *region, uint32_t offset);
/** In a replay, taints the lanes of `read` that are race candidates. */
void race_taint_candidates(warp_state *warp, memory_access *read, const region_access *part);
/** Whether this attempt is a replay in which `block` may have reads to taint. */
static inline bool race_may_have_candidates(const launch_state *launch, uint32_t block) {
    return launch->checks.is_replaying && block < launch->checks.candidate_block_end;
}

/** Called when a block ends in an attempt with new candidates. It may start the first replay. */
void race_end_block(worker_state *worker, uint32_t block);
/** Returns whether the attempt added candidates. If so, marks the launch as replaying. */
bool race_begin_replay(launch_state *launch);
/** Frees the launch's race candidates. */
void race_free_candidates(launch_state *launch);
/** Reports a race on `bytes` bytes at `offset` in `region`. */
void race_report(worker_state *worker, race_pair pair, const memory_region *region, uint32_t offset,
                 uint32_t bytes);

#endif
