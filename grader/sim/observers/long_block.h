/**
 * @file long_block.h
 * Shortens the simulation of a sampled block that runs for long. One reference warp runs to its
 * end. The others stop once they are recorded, and their op counts are extrapolated from its count.
 */
#ifndef GPULAB_SIM_OBSERVERS_LONG_BLOCK_H
#define GPULAB_SIM_OBSERVERS_LONG_BLOCK_H

#include "sim/machine/state.h"

/** How far one warp has run. */
typedef struct {
    uint32_t op_count, barrier_count;
    uint32_t ops_at_barrier; /**< `op_count` at its latest barrier. */
    bool is_recorded;        /**< Whether the sample holds a full window of its ops. */
    double reference_ratio;  /**< Its work relative to the reference's once it is stopped, or 0. */
} warp_progress;

/** The state for one block. It starts zeroed. */
typedef struct {
    const warp_progress *reference; /**< nullptr until the block is known to be long. */
    warp_progress warps[MAX_WARPS];
} long_block;

/** Whether the warps of `kernel` wait for each other only at barriers of the whole block. */
bool long_block_can_stop_warps(const exec_kernel *kernel);
/** Stops the warps that need not continue, if `block` is long. Call it between two time slices. */
void long_block_stop_warps(long_block *self, block_state *block);
/** When the block ends, extrapolates each stopped warp's `op_count`. Returns the ops added. */
uint64_t long_block_extrapolate(long_block *self);

#endif
