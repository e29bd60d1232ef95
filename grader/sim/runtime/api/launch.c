/* The API of kernel launches, and the functions that `<<<>>>` compiles to. */
#include "sim/runtime/call.h"
#include "sim/runtime/clusters.h"
#include "sim/runtime/commands/command.h"
#include "sim/runtime/diagnostic.h"
#include "sim/runtime/host/stack.h"

/* A launch's arguments may themselves launch kernels, so configurations nest. */
constexpr int MAX_NESTED_LAUNCHES = 8;

/* The arguments between `<<<` and `>>>`. */
typedef struct {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
    dim3 cluster; /* Only cudaLaunchKernelExC gives one. */
} launch_config;

static thread_local struct {
    launch_config configs[MAX_NESTED_LAUNCHES];
    source_location call_sites[MAX_NESTED_LAUNCHES];
    int depth;
    const source_location *popped_call_site; /* Of the `<<<>>>` that is about to launch. */
} config_stack;

static cudaError_t submit_launch(const void *function, const launch_config *config,
                                 void **arguments, bool is_cooperative) {
    if (config_stack.popped_call_site) call_set_site(config_stack.popped_call_site);
    const modules_kernel *kernel = modules_find_kernel(function);
    if (!kernel) {
        diagnostic_report_error("launch-config", call_get_site(), nullptr,
                                sim_format("what is launched here is not a kernel"),
                                "Pass the name of a __global__ function.");
        return modules_get_lookup_error(function);
    }
    return command_submit(
        &(stream_command){.kind = COMMAND_LAUNCH,
                          .stream = config->stream,
                          .launch = {kernel, config->grid, config->block, config->shared_bytes,
                                     arguments, is_cooperative, config->cluster}});
}

static cudaError_t launch_kernel(const void *function, launch_config config, void **arguments,
                                 bool is_cooperative) {
    cudaError_t error = CALL(submit_launch(function, &config, arguments, is_cooperative));
    config_stack.popped_call_site = nullptr;
    return error;
}

cudaError_t cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream) {
    return launch_kernel(function, (launch_config){grid, block, shared_bytes, stream, {}},
                         arguments, false);
}

cudaError_t cudaLaunchCooperativeKernel(const void *function, dim3 grid, dim3 block,
                                        void **arguments, size_t shared_bytes,
                                        cudaStream_t stream) {
    return launch_kernel(function, (launch_config){grid, block, shared_bytes, stream, {}},
                         arguments, true);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *function,
                                void **arguments) {
    if (!config) return CALL(cudaErrorInvalidValue);
    bool is_cooperative = false;
    /* The other attributes are hints, or relax an order that it is safe to keep. */
    for (unsigned i = 0; i < config->numAttrs; i++) {
        const cudaLaunchAttribute *attribute = &config->attrs[i];
        if (attribute->id == cudaLaunchAttributeCooperative)
            is_cooperative = attribute->val.cooperative;
    }
    return launch_kernel(function,
                         (launch_config){config->gridDim, config->blockDim,
                                         config->dynamicSmemBytes, config->stream,
                                         clusters_get_requested_shape(config)},
                         arguments, is_cooperative);
}

/* The launch itself is called from a generated stub that has the kernel's own source line, so only
 * this call has the line of the `<<<>>>`. */
EXPORTED unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                              cudaStream_t stream) {
    if (config_stack.depth == MAX_NESTED_LAUNCHES)
        call_exit_unsupported("launches nested more than 8 deep in each other's arguments");
    int index = config_stack.depth++;
    config_stack.configs[index] = (launch_config){grid, block, shared_bytes, stream, {}};
    config_stack.call_sites[index] = stack_capture();
    return 0;
}

EXPORTED cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                                cudaStream_t *stream) {
    if (!config_stack.depth) return CALL(cudaErrorMissingConfiguration);
    int index = --config_stack.depth;
    const launch_config *config = &config_stack.configs[index];
    *grid = config->grid;
    *block = config->block;
    *shared_bytes = config->shared_bytes;
    *stream = config->stream;
    config_stack.popped_call_site = &config_stack.call_sites[index];
    return cudaSuccess;
}

EXPORTED cudaError_t __cudaGetKernel(const void **handle, const void *function) {
    *handle = function;
    return cudaSuccess;
}

cudaError_t __cudaLaunchKernel(const void *handle, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes, cudaStream_t stream) {
    return cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, stream);
}
