/* Validates a launch's configuration against the device's limits. */
#include "sim/checks/launch_shape.h"
#include "sim/runtime/call.h"
#include "sim/runtime/clusters.h"
#include "sim/runtime/commands/handlers.h"
#include "sim/runtime/device.h"
#include "sim/runtime/diagnostic.h"
#include "sim/runtime/occupancy.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

constexpr cudaError_t SHAPE_ERROR =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
constexpr size_t KIB = 1024;
constexpr size_t MAX_TEXT_BYTES = 512;

/* Reports why the launch does not run, and returns `error`. */
[[gnu::format(printf, 4, 5)]] static cudaError_t reject_launch(const launch_command *launch,
                                                               cudaError_t error,
                                                               const char *advice,
                                                               const char *reason_format, ...) {
    char reason[MAX_TEXT_BYTES];
    va_list arguments;
    va_start(arguments, reason_format);
    (void)vsnprintf(reason, sizeof reason, reason_format, arguments);
    va_end(arguments);
    const char *name = exec_get_kernel_info(launch->kernel->code)->name;
    diagnostic_report_error("launch-config", call_get_site(), nullptr,
                            sim_format("kernel `%s` does not run: %s", name, reason), advice);
    return error;
}

static uint64_t get_volume(dim3 shape) {
    return (uint64_t)shape.x * shape.y * shape.z;
}

static cudaError_t validate_shape(const launch_command *launch,
                                  const device_parameters *parameters) {
    dim3 grid = launch->grid, block = launch->block;
    size_t max_threads = parameters->max_block_threads;
    if (!grid.x || !grid.y || !grid.z)
        return reject_launch(
            launch, SHAPE_ERROR,
            "Round the number of blocks up, as in (n + threads - 1) / threads, and skip "
            "the launch when n is 0. An unused dimension is 1.",
            "its grid of %u x %u x %u blocks is empty", grid.x, grid.y, grid.z);
    if (!block.x || !block.y || !block.z)
        return reject_launch(
            launch, SHAPE_ERROR, "A block needs at least one thread. An unused dimension is 1.",
            "its block of %u x %u x %u threads is empty", block.x, block.y, block.z);
    if (MAX(block.x, block.y) > max_threads || get_volume(block) > max_threads) {
        char *cause = launch_shape_explain_large_block(
            (launch_shape){{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}}, max_threads);
        reject_launch(launch, SHAPE_ERROR,
                      cause ? cause
                            : "Use smaller blocks and more of them. The grid comes first: "
                              "<<<blocks, threads>>>.",
                      "its block of %u x %u x %u threads is more than %zu", block.x, block.y,
                      block.z, max_threads);
        free(cause);
        return SHAPE_ERROR;
    }
    if (block.z > parameters->max_block_depth)
        return reject_launch(launch, SHAPE_ERROR, "Put the long dimension in x.",
                             "its block of %u x %u x %u threads is deeper than %zu", block.x,
                             block.y, block.z, parameters->max_block_depth);
    if (grid.x > parameters->max_grid_width || MAX(grid.y, grid.z) > parameters->max_grid_height)
        return reject_launch(
            launch, SHAPE_ERROR,
            "A grid may have 2147483647 blocks in x, but only 65535 in y and in z. A "
            "negative count turns into a huge one.",
            "its grid of %u x %u x %u blocks is too large", grid.x, grid.y, grid.z);
    return cudaSuccess;
}

static cudaError_t validate_resources(const launch_command *launch,
                                      const device_parameters *parameters) {
    const modules_kernel *kernel = launch->kernel;
    const exec_kernel_info *info = exec_get_kernel_info(kernel->code);
    uint64_t thread_count = get_volume(launch->block);
    char advice[MAX_TEXT_BYTES];
    if (thread_count > info->max_threads)
        return reject_launch(
            launch, cudaErrorInvalidValue, "Use smaller blocks, or raise the bound.",
            "its block has %" PRIu64 " threads, and its __launch_bounds__ allow %" PRIu32,
            thread_count, info->max_threads);
    /* Some releases of CUDA 12 compile such a kernel, where the others reject it. */
    if (info->static_shared_bytes > parameters->block_shared_bytes)
        return reject_launch(launch, cudaErrorInvalidValue,
                             "Use smaller tiles. Only dynamic shared memory can be larger.",
                             "its __shared__ arrays take %zu bytes, and may take %zu KiB",
                             info->static_shared_bytes, parameters->block_shared_bytes / KIB);
    if (launch->shared_bytes > kernel->dynamic_shared_limit) {
        (void)snprintf(advice, sizeof advice,
                       "Shared memory is for one block, and %zu KiB in all. For up to %zu KiB, set "
                       "cudaFuncAttributeMaxDynamicSharedMemorySize with cudaFuncSetAttribute.",
                       parameters->block_shared_bytes / KIB, parameters->opt_in_shared_bytes / KIB);
        return reject_launch(launch, cudaErrorInvalidValue, advice,
                             "it asks for %zu bytes of dynamic shared memory, and may have %zu",
                             launch->shared_bytes, kernel->dynamic_shared_limit);
    }
    size_t register_count = kernel->resources.registers_per_thread;
    size_t max_threads = occupancy_get_max_block_threads(parameters, register_count);
    if (thread_count <= max_threads) return cudaSuccess;
    (void)snprintf(
        advice, sizeof advice,
        "Launch at most %zu threads in a block, or keep fewer values in each thread. Or declare "
        "the kernel with __launch_bounds__(%" PRIu64 "), which makes the compiler use fewer "
        "registers and spill the other values to local memory.",
        max_threads, thread_count);
    return reject_launch(
        launch,
        launch->is_cooperative ? cudaErrorCooperativeLaunchTooLarge : cudaErrorLaunchOutOfResources,
        advice,
        "it uses %zu registers for each thread, so a block's %zu registers hold %zu threads, and "
        "this block has %" PRIu64,
        register_count, parameters->multiprocessor_registers, max_threads, thread_count);
}

static cudaError_t validate_cluster(const launch_command *launch,
                                    const device_parameters *parameters) {
    char *problem =
        clusters_find_problem(launch->kernel, parameters, launch->grid, launch->cluster);
    if (!problem) return cudaSuccess;
    reject_launch(launch, cudaErrorInvalidClusterSize,
                  "The grid counts blocks, so round each of its dimensions up to a multiple of the "
                  "cluster's. A cluster has up to 8 blocks, or 16 with "
                  "cudaFuncAttributeNonPortableClusterSizeAllowed.",
                  "%s", problem);
    free(problem);
    return cudaErrorInvalidClusterSize;
}

static cudaError_t validate_residency(const launch_command *launch, const struct device *device) {
    size_t resident_count =
        device->parameters->multiprocessor_count *
        (size_t)occupancy_count_blocks(device, launch->kernel, get_volume(launch->block),
                                       launch->shared_bytes);
    if (get_volume(launch->grid) <= resident_count) return cudaSuccess;
    return reject_launch(launch, cudaErrorCooperativeLaunchTooLarge,
                         "Size the grid as cudaOccupancyMaxActiveBlocksPerMultiprocessor times the "
                         "number of multiprocessors, and loop over the data.",
                         "all %" PRIu64
                         " blocks of a cooperative launch must run at once, and only "
                         "%zu fit",
                         get_volume(launch->grid), resident_count);
}

void launch_report_invalid_stream(const stream_command *command) {
    reject_launch(&command->launch, cudaErrorInvalidResourceHandle,
                  "Create it with cudaStreamCreate, and destroy it after its last use.",
                  "its stream was never created, or has been destroyed");
}

cudaError_t launch_validate(stream_command *command, const struct device *device) {
    const launch_command *launch = &command->launch;
    cudaError_t error = validate_shape(launch, device->parameters);
    if (error == cudaSuccess) error = validate_resources(launch, device->parameters);
    if (error == cudaSuccess) error = validate_cluster(launch, device->parameters);
    if (error == cudaSuccess && launch->is_cooperative) error = validate_residency(launch, device);
    if (error != cudaSuccess || device_has_failed(device)) return error;
    bool needs_arguments = exec_get_kernel_info(launch->kernel->code)->parameter_count > 0;
    return needs_arguments && !launch->arguments ? cudaErrorInvalidValue : cudaSuccess;
}
