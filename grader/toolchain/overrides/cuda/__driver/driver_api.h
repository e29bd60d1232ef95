// Precedes the CUDA toolkit's header of the same name, through which cuda::stream_ref and similar
// classes load the driver with dlopen and dlsym. Here they reach it through the CUDA runtime, so
// they also work on the simulator, and any dlopen or dlsym that remains in an object is the
// student's own.
#ifndef GPULAB_TOOLKIT_DRIVER_API_H
#define GPULAB_TOOLKIT_DRIVER_API_H

#include <cuda_runtime_api.h>
#include <dlfcn.h>

inline void *gpulab_open_driver(const char *, int) {
    static char handle;
    return &handle;
}

// The toolkit loads only cuGetProcAddress in this way, and finds the other functions with that.
inline void *gpulab_find_driver_symbol(void *, const char *) {
    void *function = nullptr;
    cudaGetDriverEntryPointByVersion("cuGetProcAddress", &function, 12000, cudaEnableLegacyStream);
    return function;
}

#define dlopen gpulab_open_driver
#define dlsym gpulab_find_driver_symbol
#include_next <cuda/__driver/driver_api.h>
#undef dlopen
#undef dlsym

#endif
