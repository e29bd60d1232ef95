/* The attributes and occupancy of kernels. */
#include "sim/runtime/call.h"
#include "sim/runtime/clusters.h"
#include "sim/runtime/device.h"
#include "sim/runtime/occupancy.h"

#include <stdlib.h>

/* CALL() for a query about the kernel `function`, which must exist. */
#define KERNEL_CALL(function, body)                                                                \
    CALL(modules_find_kernel(function) ? (body) : modules_get_lookup_error(function))

static struct cudaFuncAttributes get_attributes(const void *function) {
    const modules_kernel *kernel = modules_find_kernel(function);
    const exec_kernel_info *info = exec_get_kernel_info(kernel->code);
    size_t registers = kernel->resources.registers_per_thread;
    const device_parameters *parameters = runtime_get_device()->parameters;
    size_t max_threads = occupancy_get_max_block_threads(parameters, registers);
    /* For a kernel without figures from ptxas: the maximum that never limits occupancy. */
    size_t nominal_registers =
        parameters->multiprocessor_registers / parameters->multiprocessor_threads;
    return (struct cudaFuncAttributes){
        .sharedSizeBytes = info->static_shared_bytes,
        .localSizeBytes = registers ? kernel->resources.stack_bytes : info->local_bytes,
        .maxThreadsPerBlock = (int)MIN(info->max_threads, max_threads),
        .numRegs = (int)(registers ? registers : nominal_registers),
        .ptxVersion = kernel->architecture,
        .binaryVersion = parameters->architecture,
        .maxDynamicSharedSizeBytes = (int)kernel->dynamic_shared_limit,
        .clusterDimMustBeSet = info->requires_cluster,
        .requiredClusterWidth = (int)kernel->required_cluster[0],
        .requiredClusterHeight = (int)kernel->required_cluster[1],
        .requiredClusterDepth = (int)kernel->required_cluster[2],
        .nonPortableClusterSizeAllowed = kernel->allows_large_clusters,
        .preferredShmemCarveout = kernel->carveout};
}

static cudaError_t set_cluster_attribute(modules_kernel *kernel, enum cudaFuncAttribute attribute,
                                         int value) {
    unsigned axis = attribute - cudaFuncAttributeRequiredClusterWidth;
    if (kernel->architecture < HOPPER_ARCHITECTURE || value < 0) return cudaErrorInvalidValue;
    if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed)
        kernel->allows_large_clusters = value;
    else if (axis < 3 && exec_get_kernel_info(kernel->code)->cluster_shape[0])
        return cudaErrorInvalidValue;
    else if (axis < 3)
        kernel->required_cluster[axis] = (uint32_t)value;
    else if (attribute != cudaFuncAttributeClusterSchedulingPolicyPreference)
        return cudaErrorInvalidValue;
    return cudaSuccess;
}

static cudaError_t set_attribute(const void *function, enum cudaFuncAttribute attribute,
                                 int value) {
    modules_kernel *kernel = modules_find_kernel(function);
    size_t static_bytes = exec_get_kernel_info(kernel->code)->static_shared_bytes;
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && value >= 0 &&
        static_bytes + (size_t)value <= runtime_get_device()->parameters->opt_in_shared_bytes)
        kernel->dynamic_shared_limit = (size_t)value;
    else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout &&
             value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared)
        kernel->carveout = value;
    else
        return set_cluster_attribute(kernel, attribute, value);
    return cudaSuccess;
}

static cudaError_t set_cache_preference(const void *function, enum cudaFuncCache preference) {
    cudaError_t error = device_check_cache_preference(preference);
    if (error == cudaSuccess) modules_find_kernel(function)->cache_preference = preference;
    return error;
}

/* As on a GPU, the kernel's __launch_bounds__ are ignored. */
static int count_resident_blocks(const void *function, int thread_count, size_t dynamic_bytes) {
    return occupancy_count_blocks(runtime_get_device(), modules_find_kernel(function),
                                  (size_t)thread_count, dynamic_bytes);
}

static cudaError_t get_available_shared_bytes(size_t *bytes, const void *function, int block_count,
                                              int thread_count) {
    if (block_count <= 0 || count_resident_blocks(function, thread_count, 0) < block_count)
        return cudaErrorInvalidValue;
    size_t available_bytes = modules_find_kernel(function)->dynamic_shared_limit;
    while (count_resident_blocks(function, thread_count, available_bytes) < block_count)
        available_bytes--;
    return SET_OUTPUT(bytes, available_bytes);
}

static int count_device_blocks(const void *function, const cudaLaunchConfig_t *config) {
    dim3 block = config->blockDim;
    return (int)runtime_get_device()->parameters->multiprocessor_count *
           count_resident_blocks(function, (int)(block.x * block.y * block.z),
                                 config->dynamicSmemBytes);
}

static bool is_valid_cluster(const modules_kernel *kernel, dim3 grid, dim3 requested) {
    char *problem =
        clusters_find_problem(kernel, runtime_get_device()->parameters, grid, requested);
    bool is_valid = !problem;
    free(problem);
    return is_valid;
}

static cudaError_t count_resident_clusters(int *cluster_count, const void *function,
                                           const cudaLaunchConfig_t *config) {
    if (!config) return cudaErrorInvalidValue;
    const modules_kernel *kernel = modules_find_kernel(function);
    dim3 shape = clusters_get_shape(kernel, clusters_get_requested_shape(config));
    uint64_t block_count = (uint64_t)shape.x * shape.y * shape.z;
    if (kernel->allows_large_clusters && block_count > HOPPER_CLUSTER_BLOCKS_OPT_IN)
        return SET_OUTPUT(cluster_count, 0);
    if (!is_valid_cluster(kernel, config->gridDim, shape)) return cudaErrorInvalidClusterSize;
    return SET_OUTPUT(cluster_count,
                      block_count ? count_device_blocks(function, config) / (int)block_count : 0);
}

static cudaError_t get_max_cluster_blocks(int *block_count, const void *function,
                                          const cudaLaunchConfig_t *config) {
    if (!config) return cudaErrorInvalidValue;
    const modules_kernel *kernel = modules_find_kernel(function);
    if (kernel->required_cluster[0] && !is_valid_cluster(kernel, config->gridDim, (dim3){}))
        return cudaErrorInvalidClusterSize;
    int limit = (int)clusters_get_max_blocks(kernel, runtime_get_device()->parameters);
    return SET_OUTPUT(block_count, MIN(limit, count_device_blocks(function, config)));
}

cudaError_t cudaOccupancyMaxActiveClusters(int *cluster_count, const void *function,
                                           const cudaLaunchConfig_t *config) {
    return KERNEL_CALL(function, count_resident_clusters(cluster_count, function, config));
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int *block_count, const void *function,
                                                 const cudaLaunchConfig_t *config) {
    return KERNEL_CALL(function, get_max_cluster_blocks(block_count, function, config));
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *function) {
    return KERNEL_CALL(function, SET_OUTPUT(attributes, get_attributes(function)));
}

cudaError_t cudaFuncSetAttribute(const void *function, enum cudaFuncAttribute attribute,
                                 int value) {
    return KERNEL_CALL(function, set_attribute(function, attribute, value));
}

cudaError_t cudaFuncSetCacheConfig(const void *function, enum cudaFuncCache preference) {
    return KERNEL_CALL(function, set_cache_preference(function, preference));
}

cudaError_t cudaFuncSetSharedMemConfig(const void *function, enum cudaSharedMemConfig width) {
    return KERNEL_CALL(function, device_check_bank_width(width));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *block_count, const void *function,
                                                          int thread_count, size_t dynamic_bytes) {
    return KERNEL_CALL(
        function,
        thread_count > 0
            ? SET_OUTPUT(block_count, count_resident_blocks(function, thread_count, dynamic_bytes))
            : cudaErrorInvalidValue);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *block_count,
                                                                   const void *function,
                                                                   int thread_count,
                                                                   size_t dynamic_bytes,
                                                                   unsigned flags) {
    if (flags > cudaOccupancyDisableCachingOverride) return CALL(cudaErrorInvalidValue);
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(block_count, function, thread_count,
                                                         dynamic_bytes);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *bytes, const void *function,
                                                      int block_count, int thread_count) {
    return KERNEL_CALL(function,
                       get_available_shared_bytes(bytes, function, block_count, thread_count));
}
