/**
 * @file segments.h
 * A *segment* is a sequence of ops that always run one after another, for the same lanes. The
 * dispatch loop counts instructions and tests for reconvergence once for each segment.
 */
#ifndef GPULAB_SIM_EXEC_SEGMENTS_H
#define GPULAB_SIM_EXEC_SEGMENTS_H

#include "sim/machine/state.h"

/** Sets op::segment_length in every op of a decoded function. */
void segments_divide(function *code);
/** Copies the instruction counters of each segment's last op to its other ops. */
void segments_spread_counters(const function *code, op_stats *stats);

#endif
