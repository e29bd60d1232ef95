// Wraps the CUDA runtime's functions that can fail because of a limit of the GPU.
#include "runner/limits/limits.h"

#include <dlfcn.h>
#include <driver_types.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <vector_types.h>

#include "base/memory.h"
#include "sim/model.h"

// The errors that name a limit by themselves.
static const struct {
    cudaError_t error;
    const char *message;
} LIMIT_ERRORS[] = {
    {cudaErrorMemoryAllocation, "this GPU has too little free memory"},
    {cudaErrorLaunchOutOfResources, "this GPU has too few registers for a block of the kernel"},
    {cudaErrorCooperativeLaunchTooLarge,
     "this GPU cannot keep all the blocks of the cooperative launch resident"},
    {cudaErrorLaunchTimeout, "this GPU drives a display, and its watchdog aborted a kernel"},
    {cudaErrorNotSupported, "this GPU or its driver does not support the operation"},
    {cudaErrorUnsupportedLimit, "this GPU does not support the cudaLimit that was set"},
    {cudaErrorNoKernelImageForDevice, "this GPU's compute capability is too old for the code"},
    {cudaErrorUnsupportedPtxVersion, "this GPU's driver is too old for the code"},
    {cudaErrorCallRequiresNewerDriver, "this GPU's driver is too old for the operation"},
};

static void *runtime;
static limit_record *record;
static int shared_bytes_limit = DEVICE_SHARED_BYTES_OPT_IN;
static int has_concurrent_managed_access = 1;

// The runtime's own function, with the type that `pointer` has.
#define FIND_FUNCTION(pointer, name) ((pointer) = (typeof(pointer))dlsym(runtime, name))

static void record_limit(unsigned effects, const char *function, const char *message) {
    record->effects |= effects;
    snprintf(record->message, sizeof record->message, "%s%s%s", function, *function ? ": " : "",
             message);
}

static bool record_if_limit(int error, unsigned effects, const char *function) {
    for (size_t i = 0; i < COUNT_OF(LIMIT_ERRORS); i++) {
        if (error != (int)LIMIT_ERRORS[i].error) continue;
        if (error == cudaErrorMemoryAllocation) effects |= LIMIT_TRANSIENT;
        record_limit(effects, function, LIMIT_ERRORS[i].message);
        return true;
    }
    return false;
}

// The error of a refused request stays the last error, and has been recorded already.
int limits_record_error(int error) {
    bool is_recorded = error == record->error && record->effects & LIMIT_MISSING_RESOURCE;
    if (!is_recorded) record_if_limit(error, LIMIT_STOPPED_WORK, "");
    return error;
}

static int check_status(int error, const char *) {
    return limits_record_error(error);
}

static int check_request(int error, const char *function) {
    if (record_if_limit(error, LIMIT_PENDING | LIMIT_MISSING_RESOURCE, function))
        record->error = error;
    return error;
}

// After a refused request, a launch that depends on it fails with an unspecific error.
static int check_launch(int error) {
    if (!error)
        record->effects &= ~LIMIT_PENDING;
    else if (!record_if_limit(error, LIMIT_STOPPED_WORK, "") && record->error)
        record->effects |= LIMIT_STOPPED_WORK;
    return error;
}

// No result depends on a hint, so the code continues, and its result is judged as usual.
static int skip_hint(const char *function, const char *message) {
    int (*get_last_error)(void);
    FIND_FUNCTION(get_last_error, "cudaGetLastError")();
    record_limit(LIMIT_SKIPPED_HINT, function, message);
    return cudaSuccess;
}

static int check_managed_hint(int error, const char *function) {
    if (!error || has_concurrent_managed_access) return check_request(error, function);
    return skip_hint(function, "this GPU has no concurrent managed access, as under WSL2, so it "
                               "cannot prefetch managed memory or take advice on it");
}

static int check_cache_hint(int error, const char *function) {
    bool is_refused = error == cudaErrorInvalidValue || error == cudaErrorNotSupported ||
                      error == cudaErrorUnsupportedLimit;
    if (!is_refused) return error;
    return skip_hint(function,
                     "this GPU cannot keep the requested data persistent in its L2 cache");
}

// The parameters of these functions vary with the CUDA version, but are at most six, and each is
// passed in one integer register.
#define WRAP(name, check)                                                                          \
    int name(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e, uintptr_t f) {       \
        static typeof(name) *function;                                                             \
        if (!function) FIND_FUNCTION(function, #name);                                             \
        return check(function(a, b, c, d, e, f), #name);                                           \
    }

WRAP(cudaGetLastError, check_status)
WRAP(cudaPeekAtLastError, check_status)
WRAP(cudaDeviceSynchronize, check_status)
WRAP(cudaStreamSynchronize, check_status)
WRAP(cudaStreamSynchronize_ptsz, check_status)
WRAP(cudaEventSynchronize, check_status)
WRAP(cudaMemcpy, check_status)
WRAP(cudaMemcpy_ptds, check_status)

WRAP(cudaMalloc, check_request)
WRAP(cudaMallocPitch, check_request)
WRAP(cudaMallocManaged, check_request)
WRAP(cudaMallocHost, check_request)
WRAP(cudaHostAlloc, check_request)
WRAP(cudaHostRegister, check_request)
WRAP(cudaMallocAsync, check_request)
WRAP(cudaMallocAsync_ptsz, check_request)
WRAP(cudaMallocFromPoolAsync, check_request)
WRAP(cudaMallocFromPoolAsync_ptsz, check_request)
WRAP(cudaDeviceGetDefaultMemPool, check_request)
WRAP(cudaDeviceGetMemPool, check_request)

WRAP(cudaMemPrefetchAsync, check_managed_hint)
WRAP(cudaMemPrefetchAsync_ptsz, check_managed_hint)
WRAP(cudaMemPrefetchAsync_v2, check_managed_hint)
WRAP(cudaMemPrefetchAsync_v2_ptsz, check_managed_hint)
WRAP(cudaMemAdvise, check_managed_hint)
WRAP(cudaMemAdvise_v2, check_managed_hint)

WRAP(cudaCtxResetPersistingL2Cache, check_cache_hint)
WRAP(cudaStreamSetAttribute, check_cache_hint)
WRAP(cudaStreamSetAttribute_ptsz, check_cache_hint)

#define WRAP_LAUNCH(name)                                                                          \
    int name(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,     \
             cudaStream_t stream) {                                                                \
        static typeof(name) *function;                                                             \
        if (!function) FIND_FUNCTION(function, #name);                                             \
        return check_launch(function(kernel, grid, block, arguments, shared_bytes, stream));       \
    }

WRAP_LAUNCH(cudaLaunchKernel)
WRAP_LAUNCH(cudaLaunchKernel_ptsz)
WRAP_LAUNCH(cudaLaunchCooperativeKernel)
WRAP_LAUNCH(cudaLaunchCooperativeKernel_ptsz)
// NOLINTBEGIN(bugprone-reserved-identifier): nvcc generates the calls of these names.
WRAP_LAUNCH(__cudaLaunchKernel)
WRAP_LAUNCH(__cudaLaunchKernel_ptsz)
// NOLINTEND(bugprone-reserved-identifier)

static int check_configured_launch(int error, const char *) {
    return check_launch(error);
}

WRAP(cudaLaunchKernelExC, check_configured_launch)
WRAP(cudaLaunchKernelExC_ptsz, check_configured_launch)

int cudaDeviceSetLimit(enum cudaLimit limit, size_t value) {
    typeof(cudaDeviceSetLimit) *function;
    int error = FIND_FUNCTION(function, __func__)(limit, value);
    return limit == cudaLimitPersistingL2CacheSize ? check_cache_hint(error, __func__)
                                                   : check_request(error, __func__);
}

// A size that the simulator refuses too is the code's mistake on any GPU.
int cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value) {
    static typeof(cudaFuncSetAttribute) *function;
    if (!function) FIND_FUNCTION(function, __func__);
    int error = function(kernel, attribute, value);
    if (error != cudaErrorInvalidValue ||
        attribute != cudaFuncAttributeMaxDynamicSharedMemorySize || value <= 0 ||
        value > (int)DEVICE_SHARED_BYTES_OPT_IN ||
        shared_bytes_limit >= (int)DEVICE_SHARED_BYTES_OPT_IN)
        return check_request(error, __func__);
    char message[sizeof record->message];
    snprintf(message, sizeof message,
             "this GPU allows a block %d bytes of shared memory in all, and the code requests %d "
             "bytes of dynamic shared memory",
             shared_bytes_limit, value);
    record_limit(LIMIT_PENDING, "", message);
    record->error = error;
    return error;
}

// Without concurrent managed access, any host access to managed memory faults while a kernel runs.
// On return the access faults again, with the default action.
static void handle_memory_fault(int, siginfo_t *info, void *) {
    int (*get_attributes)(struct cudaPointerAttributes *, const void *);
    struct cudaPointerAttributes attributes = {};
    if (!has_concurrent_managed_access &&
        !FIND_FUNCTION(get_attributes, "cudaPointerGetAttributes")(&attributes, info->si_addr) &&
        attributes.type == cudaMemoryTypeManaged)
        record_limit(LIMIT_STOPPED_WORK, "",
                     "this GPU has no concurrent managed access, as under WSL2, so the host "
                     "cannot use managed memory while a kernel runs");
}

void limits_attach(void *runtime_handle, limit_record *shared_record) {
    runtime = runtime_handle;
    record = shared_record;
    // Installed before the driver starts, so as not to replace a handler of the driver's.
    struct sigaction action = {.sa_sigaction = handle_memory_fault,
                               .sa_flags = SA_SIGINFO | SA_RESETHAND};
    sigaction(SIGSEGV, &action, nullptr);
    sigaction(SIGBUS, &action, nullptr);
}

void limits_query_device(void) {
    int (*get_attribute)(int *, enum cudaDeviceAttr, int);
    FIND_FUNCTION(get_attribute, "cudaDeviceGetAttribute");
    get_attribute(&shared_bytes_limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
    get_attribute(&has_concurrent_managed_access, cudaDevAttrConcurrentManagedAccess, 0);
}
