// Simulate many damped springs. A constant without the suffix f would be a double, and would
// promote the arithmetic around it to double precision.
#include "lab.h"

#define BLOCK_SIZE 256
#define TIME_STEP 0.05f
#define STIFFNESS 1.3f
#define HARDENING 0.4f
#define DAMPING 0.2f

__device__ float compute_force(float position, float velocity) {
    return -(STIFFNESS + HARDENING * position * position) * position - DAMPING * velocity;
}

__global__ void springs_kernel(const float *initial_positions, float *final_positions, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;

    float position = initial_positions[i], velocity = 0;
    for (int step = 0; step < SPRING_STEPS; step++) {
        velocity += TIME_STEP * compute_force(position, velocity);
        position += TIME_STEP * velocity;
    }
    final_positions[i] = position;
}

void simulate_springs(const float *initial_positions, float *final_positions, int n) {
    int block_count = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    springs_kernel<<<block_count, BLOCK_SIZE>>>(initial_positions, final_positions, n);
    CUDA_CHECK(cudaGetLastError());
}
