// The contract's formula with float constants, in a grid-stride loop whose steps are not unrolled.
#include "lab.h"

__global__ void springs_kernel(const float *initial_positions, float *final_positions, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float x = initial_positions[i], v = 0;
#pragma unroll 1
        for (int step = 0; step < SPRING_STEPS; step++) {
            v = v - 0.05f * (1.3f * x + 0.4f * x * x * x + 0.2f * v);
            x = x + 0.05f * v;
        }
        final_positions[i] = x;
    }
}

void simulate_springs(const float *initial_positions, float *final_positions, int n) {
    springs_kernel<<<min(n / 256 + 1, 4096), 256>>>(initial_positions, final_positions, n);
    CUDA_CHECK(cudaGetLastError());
}
