/* Prints the error codes of calls with doubtful arguments. Each line of invalid-arguments.out is
 * what an H100 returned for that call with CUDA 13.0. */
#include <stdio.h>

#define SHOW(call) (printf("%s: %s\n", #call, cudaGetErrorName(call)), (void)cudaGetLastError())

__device__ int table[4];

__global__ void nothing() {}
__global__ void takes(int) {}
static void callback(cudaStream_t, cudaError_t, void *) {}

static char *device, *pinned, *managed;
static cudaStream_t stream;
static size_t size;
static int number;

static void show_stream_errors() {
    cudaStream_t created;
    cudaEvent_t event, recorded;
    cudaStreamAttrValue value = {};
    float milliseconds;
    cudaEventCreate(&recorded);
    cudaEventRecord(recorded);
    cudaDeviceSynchronize();
    SHOW(cudaEventCreateWithFlags(&event, cudaEventInterprocess));
    SHOW(cudaEventCreateWithFlags(&event, cudaEventInterprocess | cudaEventDisableTiming));
    SHOW(cudaEventCreateWithFlags(&event, 64));
    SHOW(cudaEventRecordWithFlags(recorded, stream, 64));
    SHOW(cudaEventRecordWithFlags(recorded, stream, cudaEventRecordExternal));
    SHOW(cudaStreamWaitEvent(stream, recorded, 64));
    SHOW(cudaStreamWaitEvent(stream, recorded, cudaEventWaitExternal));
    SHOW(cudaStreamWaitEvent(stream, NULL, 0));
    SHOW(cudaEventQuery(NULL));
    SHOW(cudaEventSynchronize(NULL));
    SHOW(cudaEventDestroy(NULL));
    SHOW(cudaEventElapsedTime(NULL, recorded, recorded));
    SHOW(cudaEventElapsedTime(&milliseconds, NULL, recorded));
    SHOW(cudaStreamCreateWithFlags(&created, 2));
    SHOW(cudaStreamCreateWithPriority(&created, 0, 99));
    SHOW(cudaStreamDestroy(cudaStreamLegacy));
    SHOW(cudaStreamDestroy(cudaStreamPerThread));
    SHOW(cudaStreamAddCallback(stream, callback, NULL, 1));
    SHOW(cudaStreamAddCallback(stream, NULL, NULL, 0));
    SHOW(cudaStreamAttachMemAsync(NULL, managed, 0, cudaMemAttachSingle));
    SHOW(cudaStreamAttachMemAsync(cudaStreamLegacy, managed, 0, cudaMemAttachSingle));
    SHOW(cudaStreamAttachMemAsync(cudaStreamPerThread, managed, 0, cudaMemAttachSingle));
    SHOW(cudaStreamAttachMemAsync(stream, managed, 0, cudaMemAttachSingle));
    SHOW(cudaStreamAttachMemAsync(NULL, managed, 256, cudaMemAttachGlobal));
    SHOW(cudaStreamAttachMemAsync(stream, managed, 128, cudaMemAttachGlobal));
    SHOW(cudaStreamAttachMemAsync(stream, managed + 8, 0, cudaMemAttachGlobal));
    SHOW(cudaStreamAttachMemAsync(stream, managed, 0, 3));
    SHOW(cudaStreamAttachMemAsync(stream, device, 0, cudaMemAttachGlobal));
    SHOW(cudaStreamSetAttribute(stream, (cudaStreamAttrID)99, &value));
    SHOW(cudaLaunchHostFunc(stream, NULL, NULL));
    SHOW(cudaStreamCreate(NULL));
    SHOW(cudaEventCreate(NULL));
}

static void show_hint_errors() {
#if CUDART_VERSION >= 13000
    cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0}, cpu = {cudaMemLocationTypeHost, 99};
    cudaMemLocation absent = {cudaMemLocationTypeDevice, 99};
    cudaMemLocation negative = {cudaMemLocationTypeDevice, -1};
    cudaMemLocation invalid = {cudaMemLocationTypeInvalid, 0};
    SHOW(cudaMemPrefetchAsync(managed, 256, gpu, 0, stream));
    SHOW(cudaMemPrefetchAsync(managed, 256, cpu, 0, stream));
    SHOW(cudaMemPrefetchAsync(managed, 256, absent, 0, stream));
    SHOW(cudaMemPrefetchAsync(managed, 256, negative, 0, stream));
    SHOW(cudaMemPrefetchAsync(managed, 256, invalid, 0, stream));
    SHOW(cudaMemPrefetchAsync(managed, 256, gpu, 1, stream));
    SHOW(cudaMemPrefetchAsync(managed, 0, gpu, 0, stream));
    SHOW(cudaMemPrefetchAsync(managed, 257, gpu, 0, stream));
    SHOW(cudaMemPrefetchAsync(device, 256, gpu, 0, stream));
    SHOW(cudaMemPrefetchAsync(pinned, 256, gpu, 0, stream));
    SHOW(cudaMemAdvise(managed, 256, cudaMemAdviseSetPreferredLocation, gpu));
    SHOW(cudaMemAdvise(managed, 256, cudaMemAdviseSetPreferredLocation, absent));
    SHOW(cudaMemAdvise(managed, 256, cudaMemAdviseSetPreferredLocation, invalid));
    SHOW(cudaMemAdvise(managed, 256, cudaMemAdviseUnsetPreferredLocation, absent));
    SHOW(cudaMemAdvise(managed, 256, cudaMemAdviseSetAccessedBy, absent));
    SHOW(cudaMemAdvise(managed, 256, cudaMemAdviseUnsetAccessedBy, absent));
    SHOW(cudaMemAdvise(managed, 256, cudaMemAdviseSetReadMostly, absent));
    SHOW(cudaMemAdvise(managed, 256, cudaMemAdviseSetReadMostly, invalid));
    SHOW(cudaMemAdvise(managed, 256, (cudaMemoryAdvise)0, gpu));
    SHOW(cudaMemAdvise(managed, 0, cudaMemAdviseSetReadMostly, gpu));
    SHOW(cudaMemAdvise(device, 256, cudaMemAdviseSetReadMostly, gpu));
#endif
}

static void show_kernel_errors() {
    cudaFuncAttributes attributes;
    SHOW(cudaFuncSetCacheConfig(nothing, (cudaFuncCache)7));
    SHOW(cudaFuncSetSharedMemConfig(nothing, (cudaSharedMemConfig)3));
    SHOW(cudaFuncGetAttributes(&attributes, (void *)callback));
    SHOW(cudaFuncSetAttribute((void *)callback, cudaFuncAttributeMaxDynamicSharedMemorySize, 0));
    SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, -1));
    SHOW(cudaFuncSetAttribute(nothing, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, (void *)callback, 32, 0));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&number, nothing, 32, 0, 64));
    SHOW(cudaOccupancyAvailableDynamicSMemPerBlock(&size, nothing, 0, 32));
    SHOW(cudaOccupancyAvailableDynamicSMemPerBlock(&size, nothing, 99, 1024));
    SHOW(cudaLaunchKernel((void *)takes, 1, 1, NULL));
    SHOW(cudaLaunchKernel((void *)NULL, 1, 1, NULL));
    SHOW(cudaFuncGetAttributes(&attributes, (void *)NULL));
}

static void show_device_errors() {
    SHOW(cudaDeviceSetLimit((cudaLimit)99, 1));
    SHOW(cudaDeviceGetLimit(&size, (cudaLimit)99));
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 30));
    SHOW(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 256));
    SHOW(cudaDeviceSetCacheConfig((cudaFuncCache)7));
    SHOW(cudaDeviceSetSharedMemConfig((cudaSharedMemConfig)3));
    SHOW(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
    SHOW(cudaSetDeviceFlags(1 << 20));
    SHOW(cudaSetDevice(-1));
    SHOW(cudaInitDevice(0, 0, 64));
    SHOW(cudaDeviceGetAttribute(&number, (cudaDeviceAttr)0, 0));
    SHOW(cudaDeviceCanAccessPeer(&number, 0, 0));
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    SHOW(cudaDeviceDisablePeerAccess(0));
    SHOW(cudaGetDeviceCount(NULL));
}

static void show_memory_errors() {
    static char host[8192];
    void *other, *pooled;
    cudaMemPool_t pool;
    cudaDeviceGetDefaultMemPool(&pool, 0);
    cudaMallocAsync(&pooled, 256, stream);
    SHOW(cudaMallocManaged(&other, 0));
    SHOW(cudaMallocManaged(&other, 8, 0));
    SHOW(cudaMallocManaged(&other, 8, cudaMemAttachSingle));
    SHOW(cudaMallocManaged(&other, 0, 0));
    SHOW(cudaMallocAsync(&other, 0, stream));
    SHOW(cudaHostAlloc(&other, 8, 64));
    SHOW(cudaMallocPitch(&other, &size, 0, 4));
    SHOW(cudaHostRegister(host, sizeof host, 64));
    SHOW(cudaHostRegister(host, 0, 0));
    SHOW(cudaHostRegister(pinned, 256, 0));
    SHOW(cudaHostRegister(device, 256, 0));
    SHOW(cudaHostRegister(managed, 256, 0));
    SHOW(cudaHostUnregister(pinned));
    SHOW(cudaHostUnregister(device));
    SHOW(cudaHostUnregister(NULL));
    SHOW(cudaHostGetDevicePointer(&other, pinned, 1));
    SHOW(cudaHostGetDevicePointer(&other, managed, 0));
    SHOW(cudaHostGetDevicePointer(&other, device, 0));
    SHOW(cudaMemPoolSetAttribute(pool, (cudaMemPoolAttr)0, &size));
    SHOW(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &size));
    SHOW(cudaDeviceGetDefaultMemPool(&pool, 99));
    SHOW(cudaMemcpyPeer(device, 99, device + 8, 0, 8));
    SHOW(cudaMemcpy(device, host, 0, (cudaMemcpyKind)7));
    SHOW(cudaMemcpyFromSymbol(host, table, 4, 16));
    SHOW(cudaGetSymbolAddress(&other, host));
    SHOW(cudaFreeAsync(managed, stream));
    SHOW(cudaFreeAsync(pinned, stream));
    SHOW(cudaFreeAsync(device, stream));
    SHOW(cudaFreeHost(pooled));
    SHOW(cudaMemGetInfo(NULL, NULL));
    SHOW(cudaMalloc(NULL, 8));
}

int main() {
    cudaMalloc(&device, 256);
    cudaMallocHost(&pinned, 256);
    cudaMallocManaged(&managed, 256);
    cudaStreamCreate(&stream);
    show_stream_errors();
    show_hint_errors();
    show_kernel_errors();
    show_device_errors();
    show_memory_errors();
}
