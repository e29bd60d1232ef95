/**
 * @file command.h
 * The work that a stream or a graph holds. An API function builds a command from its arguments and
 * submits it. Validation reports invalid arguments and resolves pointers and handles, without
 * changing device memory or the order of streams. Execution adds the operation to its stream, and
 * then performs it. It cannot fail, except that a kernel sets the device's error.
 */
#ifndef GPULAB_SIM_RUNTIME_COMMANDS_COMMAND_H
#define GPULAB_SIM_RUNTIME_COMMANDS_COMMAND_H

#include "sim/runtime/commands/copy_region.h"
#include "sim/runtime/modules.h"
#include "sim/runtime/streams.h"

typedef enum {
    COMMAND_LAUNCH,
    COMMAND_COPY,
    COMMAND_MEMSET,
    COMMAND_EVENT_RECORD,
    COMMAND_EVENT_WAIT,
    COMMAND_HOST_FUNCTION,
    COMMAND_LIBRARY_CALL,
    COMMAND_POOL_OPERATION,
} command_kind;

/** When the submitting call makes the host wait for the stream. */
typedef enum { HOST_WAIT_NEVER, HOST_WAIT_BEFORE, HOST_WAIT_AFTER } command_host_wait;

/** A kernel launch. */
typedef struct {
    const modules_kernel *kernel;
    dim3 grid, block;
    size_t shared_bytes;
    void **arguments;
    bool is_cooperative;
    dim3 cluster; /**< From the launch's attributes, or zeros. */
} launch_command;

/** A copy of one to three dimensions. Both regions have the same extent. */
typedef struct {
    copy_region destination, source;
    enum cudaMemcpyKind direction;
} copy_command;

/** A memset of one to three dimensions. */
typedef struct {
    copy_region destination;
    int value;
    size_t element_bytes; /**< 2 or 4 to repeat that many bytes of `value`, and not just one. */
} memset_command;

/** The record of an event, or a stream's wait for it. */
typedef struct {
    cudaEvent_t handle;
    event_state *state; /**< Set by validation. Valid until the event is recorded or destroyed. */
    bool is_external;   /**< A capture makes it a node, and not an edge. */
} event_command;

/** A call of host code, which is either `function` or `callback`. */
typedef struct {
    cudaHostFn_t function;
    cudaStreamCallback_t callback;
    void *data;
    unsigned flags;
} host_function_command;

/** The bytes that one execution of a library routine reads and writes. */
typedef LIST(exec_footprint) footprint_list;

/**
 * A routine of an emulated library. It counts as a kernel.
 *
 * A stream capture copies `context_size` bytes of `context`, and every launch of the graph calls
 * `prepare` and `run` on a new copy of those bytes. So the API function checks only its scalar
 * arguments, and stores in `context`, by value, the device addresses, the scalars that the host
 * passed and the settings of its handle or plan. It stores no pointer into `context` or its stack.
 * Everything that depends on device memory, such as a scalar there, belongs in `prepare` or `run`.
 */
typedef struct {
    const char *name; /**< Must outlive the report. */
    void (*run)(const void *context);
    const void *context;
    int flop_counter; /**< The `COUNTER_` that `flop_count` is added to. */
    uint64_t flop_count;
    size_t context_size; /**< 0 if the routine cannot be captured. */
    /** Optional. Resolves and checks the operands, and appends their footprints, whose ranges the
     * runtime frees. Returns false after it reports a finding, and `run` is then not called. */
    bool (*prepare)(void *context, footprint_list *footprints);
    footprint_list footprints; /**< Set by validation. */
} library_command;

/** A stream-ordered allocation or free, which conflicts with every access to `buffer`. */
typedef struct {
    const char *function;
    allocation *buffer;
    bool is_free;
} pool_command;

/** One command. `kind` selects the member of the union. */
typedef struct {
    command_kind kind;
    cudaStream_t stream;
    bool is_async;               /**< A copy or memset from an `Async` function. */
    bool is_peer_copy;           /**< From a `cudaMemcpyPeer` function, which cannot be captured. */
    bool is_in_graph;            /**< A node of a graph, for which the host never waits. */
    bool is_empty;               /**< Set by validation if there is nothing to execute. */
    command_host_wait host_wait; /**< For a copy or memset, set by validation. */
    union {
        launch_command launch;
        copy_command copy;
        memset_command memset;
        event_command event;
        host_function_command host_function;
        library_command library;
        pool_command pool;
    };
} stream_command;

/** Validates `command` for `device`, and returns the error code. */
cudaError_t command_validate(stream_command *command, const struct device *device);
/** Executes a validated command in `stream`. */
void command_execute(const stream_command *command, const stream_state *stream);
/** Validates `command`, executes it in its stream, and waits if required. If the stream is
 * capturing, adds it to the graph instead. Returns the error code. */
cudaError_t command_submit(stream_command *command);

#endif
