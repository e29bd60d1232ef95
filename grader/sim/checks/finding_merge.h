/**
 * @file finding_merge.h
 * Findings in a parallel attempt. The first worker runs the first blocks in order, and adds its
 * findings to the launch. Any other range of blocks keeps its own, which are then merged into what
 * a serial attempt would have reported.
 */
#ifndef GPULAB_SIM_CHECKS_FINDING_MERGE_H
#define GPULAB_SIM_CHECKS_FINDING_MERGE_H

#include "sim/machine/state.h"

/** Whether the worker's blocks precede those of every other. */
static inline bool worker_is_in_order(const worker_state *worker) {
    return worker == worker->launch->workers && !worker->has_stolen;
}

/** As finding_start(), for a worker that is not in order. `key` identifies repeats. */
finding *finding_start_unordered(worker_state *worker, const char *kind, uint64_t key,
                                 uint64_t settled_key);
/** Moves the workers' findings to the launch. Returns false if the attempt must be serial. */
[[nodiscard]] bool findings_merge_workers(launch_state *launch);
/** Frees the findings that a worker still holds. */
void findings_free_worker(worker_state *worker);

#endif
