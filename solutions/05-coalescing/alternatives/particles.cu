// A thread for each number, so that the split's loads coalesce, and a launch for each axis.
#include "lab.h"

__global__ void scatter_fields(const float *numbers, particle_arrays arrays, int count) {
    float *fields[] = {arrays.x, arrays.y, arrays.z, arrays.vx, arrays.vy, arrays.vz};
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) fields[i % 6][i / 6] = numbers[i];
}

void split_particles(const particle *particles, particle_arrays arrays, int n) {
    scatter_fields<<<n / 32 + 1, 192>>>((const float *)particles, arrays, 6 * n);
}

__global__ void move_axis(float *position, const float *velocity, int n, float dt) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        position[i] += __fmul_rn(dt, velocity[i]);
}

void move_particles(particle_arrays arrays, int n, float dt) {
    move_axis<<<32, 128>>>(arrays.x, arrays.vx, n, dt);
    move_axis<<<32, 128>>>(arrays.y, arrays.vy, n, dt);
    move_axis<<<32, 128>>>(arrays.z, arrays.vz, n, dt);
}
