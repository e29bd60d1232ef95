// One step of an N-body simulation. Each thread owns a body, and its block shares the others.
#include "lab.h"

#define BLOCK_SIZE 256

// A body's force on itself needs no test: d is zero, and the softening keeps `pull` finite.
__device__ void add_pull(vector3 *acceleration, body self, body other) {
    float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
    float inverse = rsqrtf(SOFTENING_SQUARED + dx * dx + dy * dy + dz * dz);
    float pull = other.mass * inverse * inverse * inverse;
    acceleration->x += pull * dx;
    acceleration->y += pull * dy;
    acceleration->z += pull * dz;
}

__global__ void step_kernel(const body *bodies, vector3 *velocities, body *moved, int n, float dt) {
    __shared__ body tile[BLOCK_SIZE];
    const body massless = {0, 0, 0, 0};
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    body self = i < n ? bodies[i] : massless; // A thread with no body still helps to load tiles.

    vector3 acceleration = {0, 0, 0};
    for (int first = 0; first < n; first += BLOCK_SIZE) {
        int j = first + threadIdx.x;
        tile[threadIdx.x] = j < n ? bodies[j] : massless;
        __syncthreads(); // The tile is full.
#pragma unroll 16
        for (int k = 0; k < BLOCK_SIZE; k++) add_pull(&acceleration, self, tile[k]);
        __syncthreads(); // Every thread has read it.
    }
    if (i >= n) return;

    vector3 v = velocities[i];
    v = {v.x + dt * acceleration.x, v.y + dt * acceleration.y, v.z + dt * acceleration.z};
    velocities[i] = v;
    moved[i] = {self.x + dt * v.x, self.y + dt * v.y, self.z + dt * v.z, self.mass};
}

void nbody_step(const body *bodies, vector3 *velocities, body *moved, int n, float dt) {
    int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    step_kernel<<<blocks, BLOCK_SIZE>>>(bodies, velocities, moved, n, dt);
    CUDA_CHECK(cudaGetLastError());
}
