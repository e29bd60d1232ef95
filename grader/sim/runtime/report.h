/**
 * @file report.h
 * Collects the report that sim.h describes.
 */
#ifndef GPULAB_SIM_RUNTIME_REPORT_H
#define GPULAB_SIM_RUNTIME_REPORT_H

#include "sim/checks/launch_shape.h"
#include "sim/runtime/modules.h"
#include "sim/runtime/streams.h"

/** This module's part of `struct runtime`: what has happened since the previous report. */
typedef struct {
    LIST(struct launch_entry) launches;
    hash_table summed_launches; /**< From a kernel to the index of its summed entry. */
    LIST(struct timeline_entry) timeline;
    LIST(size_t) edges;
    uint64_t operation_count, reported_operation_count;
    memory_usage reported_usage;
    bool has_read_event_times;
    int event_wait_count; /**< Calls of `cudaStreamWaitEvent` that added a dependency. */
    int launches_after_host_wait;
    int host_stall_count;
    uint64_t complete_id_at_launch; /**< order_get_last_complete_id() at the previous launch. */
    struct json_t *crash;
} report_state;

/** Adds a launch that is about to execute, and returns the index of its entry. */
size_t report_add_launch(const modules_kernel *kernel, const exec_request *request,
                         const stream_state *stream);
/** Adds the counters of a finished launch to its entry. */
void report_add_launch_result(size_t launch_index, const exec_result *result);
/** Takes the reference to a launch's `sample`, which may be nullptr. */
void report_set_sample(size_t launch_index, struct json_t *sample);
/** Gets the shape of the launch `age` entries before the last. False if there is none. */
bool report_get_launch_shape(size_t age, launch_shape *shape);
/** Adds an emulated library call as a launch without a grid. `name` is not copied. */
size_t report_add_library_call(const char *name, int stream, int counter, uint64_t flop_count);
/** Adds an operation that follows the timeline ids in `predecessors`. Returns its id, from 1. */
uint64_t report_add_operation(const timeline_operation *operation, const stream_state *stream,
                              const uint64_t *predecessors, int predecessor_count);
/** Records that `signal` ended the host code. */
void report_record_crash(int signal, uintptr_t address, const source_location *location);
/** Returns the report as text that the caller frees, and starts a new one. nullptr if out of
 * memory. */
char *report_drain(void);

#endif
