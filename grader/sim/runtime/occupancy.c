/* The limits that threads, registers and shared memory put on resident blocks. */
#include "sim/runtime/occupancy.h"

#include "sim/runtime/device.h"

constexpr size_t SHARED_ALLOCATION_UNIT = 128;
/* The register file is split into partitions, and a warp takes whole units of one partition. */
constexpr size_t REGISTER_ALLOCATION_UNIT = 256;
constexpr size_t REGISTER_PARTITIONS = 4;

static size_t count_warps(size_t thread_count) {
    return ROUND_UP(thread_count, DEVICE_WARP_SIZE) / DEVICE_WARP_SIZE;
}

static size_t get_max_resident_warps(const device_parameters *parameters) {
    return parameters->multiprocessor_threads / DEVICE_WARP_SIZE;
}

static size_t count_resident_warps(const device_parameters *parameters,
                                   size_t registers_per_thread) {
    size_t warp_registers =
        ROUND_UP(MAX(registers_per_thread, 1) * DEVICE_WARP_SIZE, REGISTER_ALLOCATION_UNIT);
    size_t partition_warps =
        parameters->multiprocessor_registers / REGISTER_PARTITIONS / warp_registers;
    return MIN(partition_warps * REGISTER_PARTITIONS, get_max_resident_warps(parameters));
}

size_t occupancy_get_max_block_threads(const device_parameters *parameters,
                                       size_t registers_per_thread) {
    size_t thread_count = count_resident_warps(parameters, registers_per_thread) * DEVICE_WARP_SIZE;
    return MIN(thread_count, parameters->max_block_threads);
}

/* The percentage of the maximum shared memory that the kernel, or else the device, prefers. */
static size_t get_carveout_percent(const struct device *device, const modules_kernel *kernel) {
    if (kernel->carveout != cudaSharedmemCarveoutDefault) return (size_t)kernel->carveout;
    enum cudaFuncCache preference = kernel->cache_preference;
    if (preference == cudaFuncCachePreferNone) preference = device->settings.cache_preference;
    return preference == cudaFuncCachePreferL1      ? 0
           : preference == cudaFuncCachePreferEqual ? 50
                                                    : 100;
}

/* The smallest supported capacity that holds both the preferred carveout and one block. */
static size_t get_shared_capacity(const struct device *device, const modules_kernel *kernel,
                                  size_t block_bytes) {
    const device_parameters *parameters = device->parameters;
    size_t preferred_bytes =
        get_carveout_percent(device, kernel) * parameters->multiprocessor_shared_bytes / 100;
    for (const size_t *capacity = parameters->shared_capacities; *capacity; capacity++)
        if (*capacity >= MAX(preferred_bytes, block_bytes)) return *capacity;
    return parameters->multiprocessor_shared_bytes;
}

int occupancy_count_blocks(const struct device *device, const modules_kernel *kernel,
                           size_t thread_count, size_t dynamic_shared_bytes) {
    const device_parameters *parameters = device->parameters;
    if (!thread_count || thread_count > parameters->max_block_threads ||
        dynamic_shared_bytes > kernel->dynamic_shared_limit)
        return 0;
    size_t block_bytes = ROUND_UP(exec_get_kernel_info(kernel->code)->static_shared_bytes +
                                      dynamic_shared_bytes + parameters->reserved_shared_bytes,
                                  SHARED_ALLOCATION_UNIT);
    size_t warp_limit = count_resident_warps(parameters, kernel->resources.registers_per_thread) /
                        count_warps(thread_count);
    size_t shared_limit = get_shared_capacity(device, kernel, block_bytes) / block_bytes;
    return (int)MIN(MIN(warp_limit, shared_limit), parameters->multiprocessor_blocks);
}

double occupancy_get_fraction(const struct device *device, const modules_kernel *kernel,
                              size_t thread_count, size_t dynamic_shared_bytes) {
    return occupancy_count_blocks(device, kernel, thread_count, dynamic_shared_bytes) *
           (double)count_warps(thread_count) / (double)get_max_resident_warps(device->parameters);
}
