// Rounds to half precision, and records the rounding error.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void to_half_kernel(const float *values, half *rounded, float *lost, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float value = values[i];
    // Without the clamp, a large value would become infinity.
    half nearest = __float2half(fminf(fmaxf(value, -HALF_LARGEST), HALF_LARGEST));
    rounded[i] = nearest;
    lost[i] = value - __half2float(nearest);
}

void to_half(const float *values, half *rounded, float *lost, int n) {
    to_half_kernel<<<(n + BLOCK_SIZE - 1) / BLOCK_SIZE, BLOCK_SIZE>>>(values, rounded, lost, n);
    CUDA_CHECK(cudaGetLastError());
}
