/** @file timing.h The rounds of a timed case, and the time of its CPU reference. */
#ifndef GPULAB_HARNESS_TIMING_H
#define GPULAB_HARNESS_TIMING_H

#include "runner/protocol.h"

/** Records the runner's reply to a timed call. */
void timing_add_round(const runner_reply *reply);

/** Returns the seconds on the clock that times the reference. */
double timing_read_clock(void);

/** Takes the harness's own work out of the time of a REFERENCE() that is running. */
void timing_discount(double seconds);

/** Returns the reference's time in this case so far. */
double timing_get_reference_seconds(void);

/** Sets the outcome's `timing` to the declared work, and to `cpu_seconds` for the reference. */
void timing_record_work(double cpu_seconds);

#endif
