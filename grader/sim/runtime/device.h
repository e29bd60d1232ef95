/**
 * @file device.h
 * One simulated GPU: its hardware parameters, its settings and its error state.
 */
#ifndef GPULAB_SIM_RUNTIME_DEVICE_H
#define GPULAB_SIM_RUNTIME_DEVICE_H

#include "sim/model.h"
#include "sim/runtime/streams.h"

/** The hardware's limits. Launch validation, occupancy and the device's properties read these. */
typedef struct {
    int architecture; /**< The compute capability, such as 80. */
    size_t multiprocessor_count;
    size_t max_block_threads, max_block_depth, max_grid_width, max_grid_height;
    size_t block_shared_bytes, opt_in_shared_bytes, reserved_shared_bytes; /**< Per block. */
    size_t multiprocessor_shared_bytes, multiprocessor_threads, multiprocessor_blocks;
    size_t multiprocessor_registers;
    /** The carveouts below `multiprocessor_shared_bytes`, in increasing order and ended by 0. */
    size_t shared_capacities[16];
} device_parameters;

/** What the program can configure. */
typedef struct {
    unsigned flags;
    enum cudaFuncCache cache_preference;
    size_t limits[cudaLimitPersistingL2CacheSize + 1];
} device_settings;

/** The state of one device. `cudaDeviceReset` initializes it again. */
struct device {
    int ordinal;
    const device_parameters *parameters;
    device_settings settings;
    stream_state default_stream;
    /** The error of a failed kernel. As on a GPU, it becomes sticky when the host synchronizes. */
    cudaError_t kernel_error, sticky_error;
    size_t pooled_buffer_count; /**< Live allocations from `cudaMallocAsync`. */
    /** The bytes of graph allocations, indexed by `enum cudaGraphMemAttributeType`. */
    size_t graph_bytes[cudaGraphMemAttrReservedMemHigh + 1];
    char primary_context, default_pool; /**< Their addresses are the program's handles. */
};

/** The device of model.h. */
extern const device_parameters DEVICE_DEFAULT_PARAMETERS;
/** The device for a program that has code for compute capability 9.0. */
const device_parameters *device_get_hopper_parameters(size_t multiprocessor_count);

/** Sets `device` to its state at the start of a program. */
void device_initialize(struct device *device, int ordinal, const device_parameters *parameters);
/** The error code for `preference` as an argument. */
cudaError_t device_check_cache_preference(enum cudaFuncCache preference);
/** The error code for `width` as an argument. */
cudaError_t device_check_bank_width(enum cudaSharedMemConfig width);

/** Whether a kernel has failed, after which the device executes no more work. */
static inline bool device_has_failed(const struct device *device) {
    return device->kernel_error != cudaSuccess;
}

/** Makes a failed kernel's error sticky, as host synchronization does, and returns it. */
static inline cudaError_t device_publish_error(struct device *device) {
    return device->sticky_error = device->kernel_error;
}

#endif
