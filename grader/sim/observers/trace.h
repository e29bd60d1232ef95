/**
 * @file trace.h
 * The observer behind the HTML report's pictures. It records a sample warp for each memory
 * instruction, and the thread that wrote each element. sim.h describes the result.
 */
#ifndef GPULAB_SIM_OBSERVERS_TRACE_H
#define GPULAB_SIM_OBSERVERS_TRACE_H

#include "sim/machine/request.h"

/** Adds the trace to the observers of `request`, unless 256 launches are already traced. */
void trace_attach(exec_request *request);

struct json_t;
/** Moves `trace` into `report`, if any launch was traced. */
void trace_move_to_report(struct json_t *report);

#endif
