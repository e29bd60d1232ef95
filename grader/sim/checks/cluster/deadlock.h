/**
 * @file deadlock.h
 * Detects a cluster whose threads all wait for mbarriers, the cluster barrier or a warpgroup.
 */
#ifndef GPULAB_SIM_CHECKS_CLUSTER_DEADLOCK_H
#define GPULAB_SIM_CHECKS_CLUSTER_DEADLOCK_H

#include "sim/machine/cluster.h"

/**
 * Suspends the active lanes after a failed wait, to resume at `next_op` when the others have run.
 * Stops the launch if no wait in the cluster can end. Returns `OP_PARKED`.
 */
const op *deadlock_yield(warp_state *warp, const op *next_op);

#endif
