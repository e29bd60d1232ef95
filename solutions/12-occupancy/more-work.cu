// Convert integers to Gray code, with 64 bytes in flight in each thread.
#include "lab.h"

#define BATCH_SIZE 16 // The loads that a thread issues before it uses the first.

__device__ unsigned convert_to_gray(unsigned value) {
    return value ^ (value >> 1);
}

__global__ void encode_gray(const unsigned *in, unsigned *out, int n) {
    int thread_count = gridDim.x * blockDim.x;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (; i + (BATCH_SIZE - 1) * thread_count < n; i += BATCH_SIZE * thread_count) {
        unsigned values[BATCH_SIZE];
#pragma unroll
        for (int k = 0; k < BATCH_SIZE; k++) values[k] = in[i + k * thread_count];
#pragma unroll
        for (int k = 0; k < BATCH_SIZE; k++) out[i + k * thread_count] = convert_to_gray(values[k]);
    }
    for (; i < n; i += thread_count) out[i] = convert_to_gray(in[i]); // Less than a batch remains.
}
