// Store particles as a struct of arrays, and move them.
#include "lab.h"

#define BLOCK_SIZE 256

// These loads are 24 bytes apart. That is paid once, and every later step is coalesced.
__global__ void split_kernel(const particle *particles, particle_arrays arrays, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    particle source = particles[i];
    arrays.x[i] = source.x;
    arrays.y[i] = source.y;
    arrays.z[i] = source.z;
    arrays.vx[i] = source.vx;
    arrays.vy[i] = source.vy;
    arrays.vz[i] = source.vz;
}

void split_particles(const particle *particles, particle_arrays arrays, int n) {
    int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    split_kernel<<<blocks, BLOCK_SIZE>>>(particles, arrays, n);
    CUDA_CHECK(cudaGetLastError());
}

__global__ void move_kernel(particle_arrays arrays, int n, float dt) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        arrays.x[i] += dt * arrays.vx[i];
        arrays.y[i] += dt * arrays.vy[i];
        arrays.z[i] += dt * arrays.vz[i];
    }
}

void move_particles(particle_arrays arrays, int n, float dt) {
    int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    move_kernel<<<blocks, BLOCK_SIZE>>>(arrays, n, dt);
    CUDA_CHECK(cudaGetLastError());
}
