// A mock libcudart.so: the simulator, with the limits of a small GPU under WSL2.
#include <dlfcn.h>
#include <driver_types.h>
#include <sys/mman.h>
#include <vector_types.h>

constexpr int SHARED_BYTES = 64 << 10;
constexpr int L2_BYTES = 4096;
constexpr size_t MAX_ALLOCATION_BYTES = 16 << 20;
constexpr unsigned MAX_BLOCK_THREADS = 512; // More exceed the registers.
constexpr unsigned MAX_RESIDENT_BLOCKS = 2;
constexpr unsigned MAX_BLOCKS_BEFORE_WATCHDOG = 1000;
constexpr size_t MANAGED_BYTES = 4096;

static cudaError_t last_error, sticky_error;
static void *managed_page;

#define FIND_IN_SIMULATOR(name) ((typeof(name) *)dlsym(RTLD_NEXT, #name))

static cudaError_t set_error(cudaError_t error) {
    return last_error = error;
}

cudaError_t cudaGetLastError(void) {
    cudaError_t error = FIND_IN_SIMULATOR(cudaGetLastError)();
    if (last_error) error = last_error;
    last_error = sticky_error;
    return error;
}

cudaError_t cudaDeviceSynchronize(void) {
    if (managed_page) mprotect(managed_page, MANAGED_BYTES, PROT_READ | PROT_WRITE);
    return sticky_error ? set_error(sticky_error) : FIND_IN_SIMULATOR(cudaDeviceSynchronize)();
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) {
    cudaError_t error = FIND_IN_SIMULATOR(cudaDeviceGetAttribute)(value, attribute, device);
    if (attribute == cudaDevAttrMaxSharedMemoryPerBlockOptin) *value = SHARED_BYTES;
    if (attribute == cudaDevAttrConcurrentManagedAccess) *value = 0;
    if (attribute == cudaDevAttrL2CacheSize) *value = L2_BYTES;
    return error;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value) {
    if (value > SHARED_BYTES) return set_error(cudaErrorInvalidValue);
    return FIND_IN_SIMULATOR(cudaFuncSetAttribute)(kernel, attribute, value);
}

cudaError_t cudaMalloc(void **pointer, size_t bytes) {
    if (bytes > MAX_ALLOCATION_BYTES) return set_error(cudaErrorMemoryAllocation);
    return FIND_IN_SIMULATOR(cudaMalloc)(pointer, bytes);
}

cudaError_t cudaMallocAsync(void **, size_t, cudaStream_t) {
    return set_error(cudaErrorNotSupported);
}

cudaError_t cudaMemPrefetchAsync(void) {
    return set_error(cudaErrorInvalidDevice);
}

// The host alone can use this memory, and only while no kernel runs.
cudaError_t cudaMallocManaged(void **pointer, size_t, unsigned) {
    *pointer = managed_page =
        mmap(nullptr, MANAGED_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes,
                                     const void *pointer) {
    bool is_managed = pointer && pointer == managed_page;
    attributes->type = is_managed ? cudaMemoryTypeManaged : cudaMemoryTypeUnregistered;
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream) {
    if (shared_bytes > SHARED_BYTES || block.x > 1024) return set_error(cudaErrorInvalidValue);
    if (block.x > MAX_BLOCK_THREADS) return set_error(cudaErrorLaunchOutOfResources);
    if (grid.x > MAX_BLOCKS_BEFORE_WATCHDOG) {
        sticky_error = cudaErrorLaunchTimeout;
        return cudaSuccess;
    }
    if (managed_page) mprotect(managed_page, MANAGED_BYTES, PROT_NONE);
    return FIND_IN_SIMULATOR(cudaLaunchKernel)(kernel, grid, block, arguments, shared_bytes,
                                               stream);
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): nvcc generates the calls of this name.
[[gnu::alias("cudaLaunchKernel")]] typeof(cudaLaunchKernel) __cudaLaunchKernel;

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
    if (grid.x > MAX_RESIDENT_BLOCKS) return set_error(cudaErrorCooperativeLaunchTooLarge);
    return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}
