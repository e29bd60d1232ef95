/* The driver functions that libcu++ (cuda::stream_ref, cuda::event and others) looks up by name. */
#include "sim/runtime/api/tensor_map.h"
#include "sim/runtime/call.h"
#include "sim/runtime/shutdown.h"
#include "sim/util/util.h"

#include <stdio.h>
#include <string.h>

/* The driver's error codes and handles equal the runtime's, and its devices are ordinals. */
typedef void (*driver_function)(void);

static cudaError_t return_success(void) {
    return cudaSuccess;
}

static cudaError_t get_context(void **context) {
    if (context) *context = &runtime_get_device()->primary_context;
    return cudaSuccess;
}

static cudaError_t get_primary_context(void **context, int ordinal) {
    struct device *device = runtime_find_device(ordinal);
    return device ? SET_OUTPUT(context, (void *)&device->primary_context) : cudaErrorInvalidDevice;
}

/* The ordinals that were current before each cuCtxPushCurrent, as digits in base SIM_MAX_DEVICES.
 */
static thread_local uint64_t pushed_ordinals;

static cudaError_t push_context(const void *context) {
    for (int ordinal = 0; ordinal < runtime.device_count; ordinal++) {
        if (context != &runtime.devices[ordinal].primary_context) continue;
        pushed_ordinals = pushed_ordinals * SIM_MAX_DEVICES + runtime_current_ordinal;
        return cudaSetDevice(ordinal);
    }
    return cudaErrorInvalidValue;
}

static cudaError_t pop_context(void **context) {
    get_context(context);
    runtime_current_ordinal = (int)(pushed_ordinals % SIM_MAX_DEVICES);
    pushed_ordinals /= SIM_MAX_DEVICES;
    return cudaSuccess;
}

static cudaError_t get_stream_device(cudaStream_t stream, int *device) {
    return CALL(streams_find(stream) ? SET_OUTPUT(device, streams_find(stream)->device->ordinal)
                                     : cudaErrorInvalidResourceHandle);
}

static cudaError_t get_stream_context(cudaStream_t stream, void **context) {
    int ordinal = 0;
    return get_stream_device(stream, &ordinal) ?: get_primary_context(context, ordinal);
}

static cudaError_t get_stream_contexts(cudaStream_t stream, void **context, void **green_context) {
    if (green_context) *green_context = nullptr;
    return get_stream_context(stream, context);
}

static cudaError_t get_context_state(int, unsigned *flags, int *is_active) {
    *is_active = true;
    return cudaGetDeviceFlags(flags);
}

static cudaError_t get_device(int *device, int ordinal) {
    return runtime_find_device(ordinal) ? SET_OUTPUT(device, ordinal) : cudaErrorInvalidDevice;
}

static cudaError_t get_device_name(char *name, int capacity, int device) {
    struct cudaDeviceProp properties;
    cudaError_t error = cudaGetDeviceProperties(&properties, device);
    if (error == cudaSuccess) snprintf(name, (size_t)capacity, "%s", properties.name);
    return error;
}

static cudaError_t get_total_memory(size_t *bytes, int) {
    size_t free_bytes;
    return cudaMemGetInfo(&free_bytes, bytes);
}

static cudaError_t copy_async(void *destination, const void *source, size_t size,
                              cudaStream_t stream) {
    return cudaMemcpyAsync(destination, source, size, cudaMemcpyDefault, stream);
}

static cudaError_t set_bytes_async(void *destination, unsigned char byte, size_t size,
                                   cudaStream_t stream) {
    return cudaMemsetAsync(destination, byte, size, stream);
}

static cudaError_t get_function(const char *name, driver_function *function, int version,
                                unsigned long long flags, int *status);

static const struct {
    const char *name;
    driver_function function;
} FUNCTIONS[] = {
    {"cuCtxGetCurrent", (driver_function)get_context},
    {"cuCtxGetDevice", (driver_function)cudaGetDevice},
    {"cuCtxPopCurrent", (driver_function)pop_context},
    {"cuCtxPushCurrent", (driver_function)push_context},
    {"cuDeviceGet", (driver_function)get_device},
    {"cuDeviceGetAttribute", (driver_function)cudaDeviceGetAttribute},
    {"cuDeviceGetCount", (driver_function)cudaGetDeviceCount},
    {"cuDeviceGetName", (driver_function)get_device_name},
    {"cuDevicePrimaryCtxGetState", (driver_function)get_context_state},
    {"cuDevicePrimaryCtxRelease", (driver_function)return_success},
    {"cuDevicePrimaryCtxRetain", (driver_function)get_primary_context},
    {"cuDeviceTotalMem", (driver_function)get_total_memory},
    {"cuDriverGetVersion", (driver_function)cudaDriverGetVersion},
    {"cuEventCreate", (driver_function)cudaEventCreateWithFlags},
    {"cuEventDestroy", (driver_function)cudaEventDestroy},
    {"cuEventElapsedTime", (driver_function)cudaEventElapsedTime},
    {"cuEventQuery", (driver_function)cudaEventQuery},
    {"cuEventRecord", (driver_function)cudaEventRecord},
    {"cuEventSynchronize", (driver_function)cudaEventSynchronize},
    {"cuGetProcAddress", (driver_function)get_function},
    {"cuInit", (driver_function)return_success},
    {"cuLaunchHostFunc", (driver_function)cudaLaunchHostFunc},
    {"cuMemAllocHost", (driver_function)cudaMallocHost},
    {"cuMemAllocManaged", (driver_function)cudaMallocManaged},
    {"cuMemFree", (driver_function)cudaFree},
    {"cuMemFreeAsync", (driver_function)cudaFreeAsync},
    {"cuMemFreeHost", (driver_function)cudaFreeHost},
    {"cuMemcpyAsync", (driver_function)copy_async},
    {"cuMemsetD8Async", (driver_function)set_bytes_async},
    {"cuStreamAddCallback", (driver_function)cudaStreamAddCallback},
    {"cuStreamCreateWithPriority", (driver_function)cudaStreamCreateWithPriority},
    {"cuStreamDestroy", (driver_function)cudaStreamDestroy},
    {"cuStreamGetCtx", (driver_function)get_stream_context},
    {"cuStreamGetDevice", (driver_function)get_stream_device},
    {"cuStreamGetId", (driver_function)cudaStreamGetId},
    {"cuStreamGetPriority", (driver_function)cudaStreamGetPriority},
    {"cuStreamQuery", (driver_function)cudaStreamQuery},
    {"cuStreamSynchronize", (driver_function)cudaStreamSynchronize},
    {"cuStreamWaitEvent", (driver_function)cudaStreamWaitEvent},
    {"cuTensorMapEncodeTiled", (driver_function)cuTensorMapEncodeTiled},
};

static driver_function find_function(const char *name, int version) {
    constexpr int GREEN_CONTEXT_VERSION = 12050;
    if (strcmp(name, "cuStreamGetCtx") == 0 && version >= GREEN_CONTEXT_VERSION)
        return (driver_function)get_stream_contexts;
    for (size_t i = 0; i < sizeof FUNCTIONS / sizeof *FUNCTIONS; i++)
        if (strcmp(FUNCTIONS[i].name, name) == 0) return FUNCTIONS[i].function;
    shutdown_exit_unsupported(sim_format("the driver function %s", name));
}

static cudaError_t get_function(const char *name, driver_function *function, int version,
                                unsigned long long, int *status) {
    if (status) *status = cudaDriverEntryPointSuccess;
    return CALL_ALWAYS(name ? SET_OUTPUT(function, find_function(name, version))
                            : cudaErrorInvalidValue);
}

EXPORTED cudaError_t cudaGetDriverEntryPointByVersion(
    const char *name, void **function, unsigned version, unsigned long long flags,
    enum cudaDriverEntryPointQueryResult *status) {
    return get_function(name, (driver_function *)function, (int)version, flags, (int *)status);
}

/* The name that `--default-stream per-thread` gives it. */
EXPORTED typeof(cudaGetDriverEntryPointByVersion) cudaGetDriverEntryPointByVersion_ptsz
    [[gnu::alias("cudaGetDriverEntryPointByVersion")]];

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
cudaError_t cudaGetDriverEntryPoint(const char *name, void **function, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *status) {
    return cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION, flags, status);
}

EXPORTED typeof(cudaGetDriverEntryPoint) cudaGetDriverEntryPoint_ptsz
    [[gnu::alias("cudaGetDriverEntryPoint")]];
