/**
 * @file request.h
 * The input and the result of a kernel launch, which exec/exec.h runs.
 */
#ifndef GPULAB_SIM_MACHINE_REQUEST_H
#define GPULAB_SIM_MACHINE_REQUEST_H

#include "sim/machine/memory.h"
#include "sim/sim.h"
#include "sim/util/util.h"

typedef struct exec_module exec_module;
typedef struct exec_kernel exec_kernel;

#define EXEC_COUNTER_NAME(name) COUNTER_##name,
enum { SIM_COUNTERS(EXEC_COUNTER_NAME) COUNTER_COUNT };

/** The properties of a kernel that limit its launches. */
typedef struct {
    const char *name; /**< As the student wrote it. */
    size_t parameter_count, static_shared_bytes, local_bytes;
    uint32_t max_threads; /**< From `__launch_bounds__`, or else 1024. */
    bool uses_device_runtime;
    uint32_t cluster_shape[3], max_cluster_blocks; /**< As in ptx_function. */
    bool requires_cluster;
    bool uses_clusters; /**< See function::uses_clusters. */
} exec_kernel_info;

struct launch_state;

/** How the debugger runs a launch: in parts, each of which it may discard. */
typedef struct {
    uint32_t first_block, end_block; /**< The range of blocks to run. */
    /** Called when the last attempt has ended. A false result rolls its effects back. */
    bool (*should_commit)(struct launch_state *launch);
} exec_control;

/** A launch whose configuration the runtime has already checked. */
typedef struct {
    exec_kernel *kernel;
    uint32_t grid[3], block[3];
    uint32_t cluster[3]; /**< In blocks. Zeros for a launch without clusters. */
    size_t dynamic_shared_bytes;
    void **arguments;
    bool cooperative;
    /** Requests footprints in device memory too. Host-visible memory always has them. */
    bool needs_device_footprints;
    const source_location *launched_at;
    /** Whether `address` is in the host's shadow copy of a device variable. May be nullptr. */
    bool (*is_host_shadow_variable)(const void *address);
    /** Implements `cudaGraphSetConditional`, or returns false. May be nullptr. */
    bool (*set_graph_condition)(uint64_t handle, uint32_t value);
    struct observer *observers;            /**< A linked list, or nullptr. */
    struct block_selector *selector;       /**< May be nullptr. */
    struct device_runtime *device_runtime; /**< See device_call.h. May be nullptr. */
    const exec_control *control;           /**< nullptr unless the debugger makes the request. */
    sim_options options;                   /**< A zero selects the default. */
} exec_request;

/** Returns the blocks of a cluster along `axis`, which is 1 without clusters. */
static inline uint32_t request_get_cluster_extent(const exec_request *request, int axis) {
    return MAX(request->cluster[axis], 1);
}

/** Returns the blocks in a cluster, which is 1 without clusters. */
static inline uint32_t request_count_cluster_blocks(const exec_request *request) {
    return MAX(request->cluster[0] * request->cluster[1] * request->cluster[2], 1);
}

typedef enum {
    EXEC_DONE, /**< There may be findings, but a GPU would have reported no error. */
    EXEC_ILLEGAL_ADDRESS,
    EXEC_MISALIGNED,
    EXEC_TRAP,
    EXEC_ASSERT,
    EXEC_HANG,
    EXEC_REFUSED, /**< Unsupported or over a limit, and already reported. The program must stop. */
} exec_status;

/** A range of offsets within an allocation. */
typedef struct {
    size_t start, end;
} exec_range;

/** The bytes of one allocation that a launch read, or wrote. */
typedef struct {
    allocation *buffer;
    bool writes;
    bool atomic;              /**< Every one of these accesses was atomic or volatile. */
    bool has_flag;            /**< One of them was a volatile store. */
    source_location location; /**< One line that made such an access. */
    LIST(exec_range) ranges;  /**< Sorted and disjoint. */
} exec_footprint;

/** The result of a launch. Its findings have been passed to findings_add(). */
typedef struct {
    exec_status status;
    uint64_t counters[COUNTER_COUNT];
    double max_block_fraction; /**< The busiest block's fraction of the warp instructions. */
    uint64_t op_count, max_block_op_count; /**< Auxiliary ops count, and hoisted ones do not. */
    LIST(char) printf_output;              /**< From device `printf`, for standard output. */
    LIST(char) assert_output;              /**< From device `assert`, for standard error. */
    LIST(exec_footprint) footprints;
} exec_result;

#endif
