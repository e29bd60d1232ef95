/* The parameters and the initial state of a simulated device. */
#include "sim/runtime/device.h"

#include "sim/machine/memory.h"

const device_parameters DEVICE_DEFAULT_PARAMETERS = {
    .architecture = DEVICE_ARCHITECTURE,
    .multiprocessor_count = DEVICE_MULTIPROCESSORS,
    .max_block_threads = DEVICE_BLOCK_THREADS,
    .max_block_depth = DEVICE_BLOCK_DEPTH,
    .max_grid_width = DEVICE_GRID_WIDTH,
    .max_grid_height = DEVICE_GRID_HEIGHT,
    .block_shared_bytes = DEVICE_SHARED_BYTES,
    .opt_in_shared_bytes = DEVICE_SHARED_BYTES_OPT_IN,
    .reserved_shared_bytes = DEVICE_SHARED_BYTES_RESERVED,
    .multiprocessor_shared_bytes = DEVICE_MULTIPROCESSOR_SHARED_BYTES,
    .multiprocessor_threads = DEVICE_MULTIPROCESSOR_THREADS,
    .multiprocessor_blocks = DEVICE_MULTIPROCESSOR_BLOCKS,
    .multiprocessor_registers = DEVICE_REGISTERS,
    .shared_capacities = {8 << 10, 16 << 10, 32 << 10, 64 << 10, 100 << 10, 132 << 10},
};

const device_parameters *device_get_hopper_parameters(size_t multiprocessor_count) {
    static device_parameters parameters;
    parameters = DEVICE_DEFAULT_PARAMETERS;
    parameters.multiprocessor_count = multiprocessor_count;
    parameters.architecture = HOPPER_ARCHITECTURE;
    parameters.opt_in_shared_bytes = HOPPER_SHARED_BYTES_OPT_IN;
    parameters.multiprocessor_shared_bytes = HOPPER_MULTIPROCESSOR_SHARED_BYTES;
    size_t *capacity = parameters.shared_capacities;
    while (*capacity) capacity++;
    capacity[0] = DEVICE_MULTIPROCESSOR_SHARED_BYTES;
    capacity[1] = 196 << 10;
    return &parameters;
}

void device_initialize(struct device *device, int ordinal, const device_parameters *parameters) {
    *device = (struct device){
        .ordinal = ordinal,
        .parameters = parameters,
        .settings.limits = {[cudaLimitStackSize] = 1024,
                            [cudaLimitPrintfFifoSize] = 1 << 20,
                            [cudaLimitDevRuntimePendingLaunchCount] = 2048,
                            [cudaLimitMaxL2FetchGranularity] = 64},
        .default_stream = {.device = device, .queue = ordinal},
    };
    memory_usage *usage = memory_get_usage();
    usage->devices[ordinal].heap_limit = MEMORY_DEFAULT_HEAP_LIMIT;
    usage->devices[ordinal].peer_mask = usage->devices[ordinal].pool_peer_mask = 0;
    for (int peer = 0; peer < SIM_MAX_DEVICES; peer++)
        usage->devices[peer].peer_mask &= ~(1U << ordinal);
}

cudaError_t device_check_cache_preference(enum cudaFuncCache preference) {
    return (unsigned)preference > cudaFuncCachePreferEqual ? cudaErrorInvalidValue : cudaSuccess;
}

/* Banks have been four bytes wide, whatever is requested, since compute capability 5.0. */
cudaError_t device_check_bank_width(enum cudaSharedMemConfig width) {
    return (unsigned)width > cudaSharedMemBankSizeEightByte ? cudaErrorInvalidValue : cudaSuccess;
}
