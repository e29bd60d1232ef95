/**
 * @file barrier_skip.h
 * Distinguishes threads that skipped a barrier, which is undefined, from threads that returned
 * early.
 */
#ifndef GPULAB_SIM_CHECKS_BARRIER_SKIP_H
#define GPULAB_SIM_CHECKS_BARRIER_SKIP_H

#include "sim/machine/state.h"

/**
 * Returns an op beyond the barrier of `waiter` that block_state::first_exit must have executed on
 * its way to the exit. Returns nullptr if that thread may have returned early.
 */
[[nodiscard]] const op *barrier_skip_find_continuation(block_state *block, thread_location waiter);

#endif
