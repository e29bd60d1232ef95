/**
 * @file settled.h
 * A mistake usually recurs in every block, and tracing each recurrence lane by lane is slow. So
 * once a block has reported a use of uninitialized memory, the loads that read such memory in that
 * block are *settled*: later blocks of the launch do not taint their results. Likewise, a block
 * that reports a race settles the pairs of ops that conflicted in it, and the loads among them.
 * Every other op is still checked.
 */
#ifndef GPULAB_SIM_CHECKS_SETTLED_H
#define GPULAB_SIM_CHECKS_SETTLED_H

#include "sim/machine/state.h"

/** Returns the key of a load of uninitialized memory. */
static inline uint64_t settled_make_read_key(const op *read) {
    return hash_pair((uintptr_t)read, 0) | 1;
}

/** Returns the key of a conflict between two ops, in either order. */
static inline uint64_t settled_make_race_key(const op *a, const op *b) {
    return hash_pair(MIN((uintptr_t)a, (uintptr_t)b), MAX((uintptr_t)a, (uintptr_t)b)) | 1;
}

/** Whether the worker has settled `read`. */
static inline bool settled_has_read(const worker_state *worker, const op *read) {
    const hash_table *keys = &worker->checks.settled.keys;
    return keys->count && hash_table_get(keys, settled_make_read_key(read));
}

/** Whether the worker has settled conflicts between `a` and `b`. */
static inline bool settled_has_race(const worker_state *worker, const op *a, const op *b) {
    const hash_table *keys = &worker->checks.settled.keys;
    return keys->count && hash_table_get(keys, settled_make_race_key(a, b));
}

/** Whether `read`, in shared memory or else in global, needs no further check for races. */
static inline bool settled_has_racing_read(const worker_state *worker, const op *read,
                                           bool is_shared) {
    /* In global memory, the check also keeps racing blocks from running in parallel. */
    return settled_has_race(worker, read, nullptr) &&
           (is_shared || worker->launch->kernel->needs_serial_run);
}

/** Records that the current block has met the load or the conflict with `key`. */
void settled_note_occurrence(worker_state *worker, settled_kind kind, uint64_t key);
/** Records that the next finding_start() reports the load or the conflict with `key`. */
void settled_note_error(worker_state *worker, settled_kind kind, uint64_t key);
/** Records that the current block has copied uninitialized bytes to global memory. */
void settled_note_copy(worker_state *worker);
/** Settles what the finished block has met, if it has reported an error of that kind. */
void settled_end_block(worker_state *worker, uint32_t block);
/** Keeps only what was settled before the attempt became parallel, for a new range of blocks. */
void settled_begin_range(worker_state *worker);
/** Frees the worker's settled_state. */
void settled_free(worker_state *worker);

#endif
