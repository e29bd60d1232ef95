// Chunks go to the devices in turn, and the kernels access the pinned arrays directly.
#include "lab.h"

#define CHUNK_LENGTH 16384

__global__ void hash_kernel(const unsigned *in, unsigned *out, int n, int round_count) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        unsigned value = in[i];
        for (int round = 0; round < round_count; round++) value = hash_value(value);
        out[i] = value;
    }
}

void hash_array(const unsigned *in, unsigned *out, int n, int round_count) {
    cudaStream_t streams[DEVICE_COUNT];
    for (int device = 0; device < DEVICE_COUNT; device++) {
        CUDA_CHECK(cudaSetDevice(device));
        CUDA_CHECK(cudaStreamCreate(&streams[device]));
    }
    for (int first = 0; first < n; first += CHUNK_LENGTH) {
        int device = first / CHUNK_LENGTH % DEVICE_COUNT;
        CUDA_CHECK(cudaSetDevice(device));
        hash_kernel<<<16, 128, 0, streams[device]>>>(in + first, out + first,
                                                     min(CHUNK_LENGTH, n - first), round_count);
        CUDA_CHECK(cudaGetLastError());
    }
    for (int device = 0; device < DEVICE_COUNT; device++) {
        CUDA_CHECK(cudaStreamSynchronize(streams[device]));
        CUDA_CHECK(cudaStreamDestroy(streams[device]));
    }
}
