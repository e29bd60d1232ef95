/* The device's properties. One table gives both cudaDeviceProp's fields and the attributes. */
#include "sim/machine/memory.h"
#include "sim/runtime/call.h"
#include "sim/runtime/device.h"
#include "sim/runtime/textures/arrays.h"
#include "sim/util/util.h"

#include <limits.h>

/* The attribute, the field of cudaDeviceProp, and the value. All others are zero. */
#define PROPERTIES(X)                                                                              \
    X(ComputeCapabilityMajor, major, parameters->architecture / 10)                                \
    X(ComputeCapabilityMinor, minor, parameters->architecture % 10)                                \
    X(MultiProcessorCount, multiProcessorCount, parameters->multiprocessor_count)                  \
    X(WarpSize, warpSize, DEVICE_WARP_SIZE)                                                        \
    X(MaxThreadsPerBlock, maxThreadsPerBlock, parameters->max_block_threads)                       \
    X(MaxBlockDimX, maxThreadsDim[0], parameters->max_block_threads)                               \
    X(MaxBlockDimY, maxThreadsDim[1], parameters->max_block_threads)                               \
    X(MaxBlockDimZ, maxThreadsDim[2], parameters->max_block_depth)                                 \
    X(MaxGridDimX, maxGridSize[0], parameters->max_grid_width)                                     \
    X(MaxGridDimY, maxGridSize[1], parameters->max_grid_height)                                    \
    X(MaxGridDimZ, maxGridSize[2], parameters->max_grid_height)                                    \
    X(MaxSharedMemoryPerBlock, sharedMemPerBlock, parameters->block_shared_bytes)                  \
    X(MaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin, parameters->opt_in_shared_bytes)       \
    X(ReservedSharedMemoryPerBlock, reservedSharedMemPerBlock, parameters->reserved_shared_bytes)  \
    X(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor,                                \
      parameters->multiprocessor_shared_bytes)                                                     \
    X(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor,                                    \
      parameters->multiprocessor_threads)                                                          \
    X(MaxBlocksPerMultiprocessor, maxBlocksPerMultiProcessor, parameters->multiprocessor_blocks)   \
    X(MaxRegistersPerBlock, regsPerBlock, parameters->multiprocessor_registers)                    \
    X(MaxRegistersPerMultiprocessor, regsPerMultiprocessor, parameters->multiprocessor_registers)  \
    X(TotalConstantMemory, totalConstMem, 65536)                                                   \
    X(MaxPitch, memPitch, INT_MAX)                                                                 \
    X(TextureAlignment, textureAlignment, TEXTURE_ALIGNMENT)                                       \
    X(TexturePitchAlignment, texturePitchAlignment, TEXTURE_PITCH_ALIGNMENT)                       \
    X(SurfaceAlignment, surfaceAlignment, TEXTURE_ALIGNMENT)                                       \
    X(MaxTexture1DWidth, maxTexture1D, TEXTURE_MAX_WIDTH)                                          \
    X(MaxTexture2DWidth, maxTexture2D[0], TEXTURE_MAX_WIDTH)                                       \
    X(MaxTexture2DHeight, maxTexture2D[1], TEXTURE_MAX_HEIGHT)                                     \
    X(MaxTexture3DWidth, maxTexture3D[0], TEXTURE_MAX_3D)                                          \
    X(MaxTexture3DHeight, maxTexture3D[1], TEXTURE_MAX_3D)                                         \
    X(MaxTexture3DDepth, maxTexture3D[2], TEXTURE_MAX_3D)                                          \
    X(MaxTexture1DLayeredWidth, maxTexture1DLayered[0], TEXTURE_MAX_SIDE)                          \
    X(MaxTexture1DLayeredLayers, maxTexture1DLayered[1], TEXTURE_MAX_LAYERS)                       \
    X(MaxTexture2DLayeredWidth, maxTexture2DLayered[0], TEXTURE_MAX_SIDE)                          \
    X(MaxTexture2DLayeredHeight, maxTexture2DLayered[1], TEXTURE_MAX_SIDE)                         \
    X(MaxTexture2DLayeredLayers, maxTexture2DLayered[2], TEXTURE_MAX_LAYERS)                       \
    X(MaxTextureCubemapWidth, maxTextureCubemap, TEXTURE_MAX_SIDE)                                 \
    X(MaxTextureCubemapLayeredWidth, maxTextureCubemapLayered[0], TEXTURE_MAX_SIDE)                \
    X(MaxTextureCubemapLayeredLayers, maxTextureCubemapLayered[1], TEXTURE_MAX_CUBEMAP_LAYERS)     \
    X(MaxSurface1DWidth, maxSurface1D, TEXTURE_MAX_SIDE)                                           \
    X(MaxSurface2DWidth, maxSurface2D[0], TEXTURE_MAX_WIDTH)                                       \
    X(MaxSurface2DHeight, maxSurface2D[1], TEXTURE_MAX_HEIGHT)                                     \
    X(MaxSurface3DWidth, maxSurface3D[0], TEXTURE_MAX_3D)                                          \
    X(MaxSurface3DHeight, maxSurface3D[1], TEXTURE_MAX_3D)                                         \
    X(MaxSurface3DDepth, maxSurface3D[2], TEXTURE_MAX_3D)                                          \
    X(MaxSurface1DLayeredWidth, maxSurface1DLayered[0], TEXTURE_MAX_SIDE)                          \
    X(MaxSurface1DLayeredLayers, maxSurface1DLayered[1], TEXTURE_MAX_LAYERS)                       \
    X(MaxSurface2DLayeredWidth, maxSurface2DLayered[0], TEXTURE_MAX_SIDE)                          \
    X(MaxSurface2DLayeredHeight, maxSurface2DLayered[1], TEXTURE_MAX_SIDE)                         \
    X(MaxSurface2DLayeredLayers, maxSurface2DLayered[2], TEXTURE_MAX_LAYERS)                       \
    X(MaxSurfaceCubemapWidth, maxSurfaceCubemap, TEXTURE_MAX_SIDE)                                 \
    X(MaxSurfaceCubemapLayeredWidth, maxSurfaceCubemapLayered[0], TEXTURE_MAX_SIDE)                \
    X(MaxSurfaceCubemapLayeredLayers, maxSurfaceCubemapLayered[1], TEXTURE_MAX_CUBEMAP_LAYERS)     \
    X(MaxTexture2DLinearWidth, maxTexture2DLinear[0], TEXTURE_MAX_WIDTH)                           \
    X(MaxTexture2DLinearHeight, maxTexture2DLinear[1], TEXTURE_MAX_PITCHED_HEIGHT)                 \
    X(MaxTexture2DLinearPitch, maxTexture2DLinear[2], TEXTURE_MAX_PITCH)                           \
    X(MaxTexture2DGatherWidth, maxTexture2DGather[0], TEXTURE_MAX_SIDE)                            \
    X(MaxTexture2DGatherHeight, maxTexture2DGather[1], TEXTURE_MAX_SIDE)                           \
    X(MaxTexture3DWidthAlt, maxTexture3DAlt[0], TEXTURE_MAX_NARROW_3D)                             \
    X(MaxTexture3DHeightAlt, maxTexture3DAlt[1], TEXTURE_MAX_NARROW_3D)                            \
    X(MaxTexture3DDepthAlt, maxTexture3DAlt[2], TEXTURE_MAX_SIDE)                                  \
    X(GlobalMemoryBusWidth, memoryBusWidth, 5120)                                                  \
    X(L2CacheSize, l2CacheSize, 4 << 20)                                                           \
    X(AsyncEngineCount, asyncEngineCount, 2)                                                       \
    X(ConcurrentKernels, concurrentKernels, 1)                                                     \
    X(CanMapHostMemory, canMapHostMemory, 1)                                                       \
    X(UnifiedAddressing, unifiedAddressing, 1)                                                     \
    X(ManagedMemory, managedMemory, 1)                                                             \
    X(ConcurrentManagedAccess, concurrentManagedAccess, 1)                                         \
    X(HostRegisterSupported, hostRegisterSupported, 1)                                             \
    X(CanUseHostPointerForRegisteredMem, canUseHostPointerForRegisteredMem, 1)                     \
    X(MemoryPoolsSupported, memoryPoolsSupported, 1)                                               \
    X(ClusterLaunch, clusterLaunch, parameters->architecture >= HOPPER_ARCHITECTURE)               \
    X(CooperativeLaunch, cooperativeLaunch, 1)                                                     \
    X(StreamPrioritiesSupported, streamPrioritiesSupported, 1)                                     \
    X(GlobalL1CacheSupported, globalL1CacheSupported, 1)                                           \
    X(LocalL1CacheSupported, localL1CacheSupported, 1)                                             \
    X(ComputePreemptionSupported, computePreemptionSupported, 1)

/* CUDA 13 has these as attributes alone. The clock rates, in kHz, are nominal. */
#define CUDA_12_PROPERTIES(X)                                                                      \
    X(ClockRate, clockRate, 1000000)                                                               \
    X(MemoryClockRate, memoryClockRate, 1000000)                                                   \
    X(MaxTexture1DLinearWidth, maxTexture1DLinear, TEXTURE_MAX_LINEAR_WIDTH)                       \
    X(GpuOverlap, deviceOverlap, 1)                                                                \
    X(SingleToDoublePrecisionPerfRatio, singleToDoublePrecisionPerfRatio, 2)

#define AS_FIELD(attribute, field, value) .field = (value),
#define AS_CASE(attribute, field, value)                                                           \
    case cudaDevAttr##attribute: return (int)(value);

static int get_attribute(const device_parameters *parameters, enum cudaDeviceAttr attribute) {
    switch (attribute) {
        PROPERTIES(AS_CASE) // NOLINT(bugprone-branch-clone)
        CUDA_12_PROPERTIES(AS_CASE)
    default: return 0;
    }
}

static struct cudaDeviceProp get_properties(const device_parameters *parameters) {
    return (struct cudaDeviceProp){.name = "gpulab simulator",
                                   .totalGlobalMem = memory_get_usage()->limit,
#if CUDART_VERSION < 13000
                                   CUDA_12_PROPERTIES(AS_FIELD)
#endif
                                       PROPERTIES(AS_FIELD)};
}

/* In CUDA 12 a macro adds `_v2` to this name, here as in the program. */
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int ordinal) {
    const struct device *device = runtime_find_device(ordinal);
    return CALL_ALWAYS(device ? SET_OUTPUT(properties, get_properties(device->parameters))
                              : cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int ordinal) {
    const struct device *device = runtime_find_device(ordinal);
    if (!device) return CALL_ALWAYS(cudaErrorInvalidDevice);
    if (attribute <= 0 || attribute >= cudaDevAttrMax) return CALL_ALWAYS(cudaErrorInvalidValue);
    return CALL_ALWAYS(SET_OUTPUT(value, get_attribute(device->parameters, attribute)));
}
