/**
 * @file streams.h
 * Streams and events, the operations in a stream, and host synchronization.
 */
#ifndef GPULAB_SIM_RUNTIME_STREAMS_H
#define GPULAB_SIM_RUNTIME_STREAMS_H

#include "sim/machine/findings.h"
#include "sim/runtime/cuda_api.h"
#include "sim/runtime/order.h"

#include <pthread.h>

/** The highest stream priority. The lowest is 0. */
constexpr int STREAMS_GREATEST_PRIORITY = -5;

/** Levels of child graphs past this one share their ancestor's index in a graph_position. */
constexpr int STREAMS_MAX_GRAPH_DEPTH = 4;

/** The node of a graph launch that an operation executes. */
typedef struct {
    int launch, executable; /**< Numbered from 1. `launch` is 0 outside a graph. */
    int branch;             /**< 0 in the launching stream's queue, and otherwise the queue. */
    int depth;              /**< The length of `path`. */
    struct {
        int index;                   /**< In its graph. */
        int capture_stream;          /**< The number of the stream that captured it, or 0. */
    } path[STREAMS_MAX_GRAPH_DEPTH]; /**< From the top-level node inwards. */
} graph_position;

/** The object behind a `cudaStream_t`, or a copy of it that executes one node of a graph. */
typedef struct {
    struct device *device;
    int number; /**< 0 for the default stream, and then in order of creation. */
    int queue;
    unsigned flags;
    int priority;
    graph_position graph;
} stream_state;

/** The object behind a `cudaEvent_t`: a copy of a stream's vector clock. */
typedef struct {
    unsigned flags;
    order_step step; /**< Its tick is 0 until the event is recorded. */
    double milliseconds;
    int component_count;
    uint64_t capture_id; /**< The capture in which it was last recorded, or 0. */
    clock_component components[];
} event_state;

/** One execution of a command, as findings describe it. */
typedef struct {
    order_step step;
    int device, stream;
    graph_position graph;
    const char *name; /**< A kernel's name, or a noun such as "copy". */
    bool is_kernel;
    bool is_staged; /**< A `cudaMemcpy` from pageable memory, which returns before it completes. */
    source_location call_site;
} stream_operation;

/** An operation, as the report's timeline shows it. */
typedef struct {
    const char *kind;
    size_t byte_count;
    bool is_pinned;
    bool is_peer;        /**< A copy from the memory of one device to that of another. */
    size_t launch_index; /**< For a kernel, the result of report_add_launch(). */
} timeline_operation;

/** This module's part of `struct runtime`. */
typedef struct {
    int created_count;
    pthread_key_t per_thread_key; /**< Its destructor destroys a thread's default streams. */
    bool has_per_thread_key;
} streams_state;

/** Creates a stream on the current device. */
cudaError_t streams_create(cudaStream_t *handle, unsigned flags, int priority);
/** Destroys a stream. Its work stays pending. */
cudaError_t streams_destroy(cudaStream_t handle);
/** The stream of `handle`, or nullptr if the handle is invalid. */
const stream_state *streams_find(cudaStream_t handle);
/** Sets whether the null handle means this thread's default stream, and not the legacy one. */
void streams_set_per_thread_default(bool is_per_thread);
/** Adds an operation at the current call site to `stream`, and to the timeline unless
 * `timeline_entry` is nullptr. */
stream_operation streams_enqueue(const stream_state *stream, const char *name,
                                 const timeline_operation *timeline_entry);

/** Makes the host wait for a clock of `count` components. Returns the error of a kernel that failed
 * on `device`. */
cudaError_t streams_wait_for_clock(struct device *device, const clock_component *components,
                                   int count);
/** Makes the host wait for `stream`. Returns the error of a failed kernel. */
cudaError_t streams_wait(const stream_state *stream);
/** Makes the host wait for the current device. Returns the error of a failed kernel. */
cudaError_t streams_wait_for_device(void);
/** Like streams_wait_for_device(), but waits for the other devices too. */
cudaError_t streams_wait_for_all(void);

#endif
