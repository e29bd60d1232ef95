// Hash each value of a host array, with half of it on each device.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void hash_kernel(unsigned *values, int n, int round_count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned value = values[i];
    for (int round = 0; round < round_count; round++) value = hash_value(value);
    values[i] = value;
}

void hash_array(const unsigned *in, unsigned *out, int n, int round_count) {
    unsigned *values[DEVICE_COUNT] = {};
    for (int device = 0; device < DEVICE_COUNT; device++) { // Nothing in this loop waits.
        int first = n * device / DEVICE_COUNT, count = n * (device + 1) / DEVICE_COUNT - first;
        if (count == 0) continue; // A grid cannot be empty.
        size_t bytes = count * sizeof *in;
        CUDA_CHECK(cudaSetDevice(device));
        CUDA_CHECK(cudaMalloc(&values[device], bytes));
        CUDA_CHECK(cudaMemcpyAsync(values[device], in + first, bytes, cudaMemcpyHostToDevice));
        hash_kernel<<<(count + BLOCK_SIZE - 1) / BLOCK_SIZE, BLOCK_SIZE>>>(values[device], count,
                                                                           round_count);
        CUDA_CHECK(cudaGetLastError());
        CUDA_CHECK(cudaMemcpyAsync(out + first, values[device], bytes, cudaMemcpyDeviceToHost));
    }
    for (int device = 0; device < DEVICE_COUNT; device++) {
        CUDA_CHECK(cudaSetDevice(device));
        CUDA_CHECK(cudaDeviceSynchronize());
        CUDA_CHECK(cudaFree(values[device]));
    }
    CUDA_CHECK(cudaSetDevice(0));
}
