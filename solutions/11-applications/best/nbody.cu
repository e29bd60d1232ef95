// An N-body step in the fewest instructions: 13 for each pair, and a shared load for every second.
#include "lab.h"

#define BLOCK_SIZE 128
#define PER_THREAD 2 // Bodies for each thread.
#define TILE (PER_THREAD * BLOCK_SIZE)

// rsqrtf spends three more instructions on subnormal arguments, which the softening rules out.
__device__ float normal_rsqrt(float x) {
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

__device__ void add_pull(vector3 *acceleration, body self, body other) {
    float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
    float inverse = normal_rsqrt(SOFTENING_SQUARED + dx * dx + dy * dy + dz * dz);
    float pull = (other.mass * inverse) * (inverse * inverse);
    acceleration->x += pull * dx;
    acceleration->y += pull * dy;
    acceleration->z += pull * dz;
}

__device__ body body_or_massless(const body *bodies, int n, int i) {
    return i < n ? bodies[i] : body{0, 0, 0, 0};
}

__global__ void step_kernel(const body *bodies, vector3 *velocities, body *moved, int n, float dt) {
    __shared__ body tile[TILE];
    int first_body = blockIdx.x * TILE + threadIdx.x;
    body self[PER_THREAD];
    vector3 acceleration[PER_THREAD] = {};
    for (int j = 0; j < PER_THREAD; j++)
        self[j] = body_or_massless(bodies, n, first_body + j * BLOCK_SIZE);

    for (int first = 0; first < n; first += TILE) {
        for (int k = threadIdx.x; k < TILE; k += BLOCK_SIZE)
            tile[k] = body_or_massless(bodies, n, first + k);
        __syncthreads();
#pragma unroll 32
        for (int k = 0; k < TILE; k++)
            for (int j = 0; j < PER_THREAD; j++) add_pull(&acceleration[j], self[j], tile[k]);
        __syncthreads();
    }

#pragma unroll
    for (int j = 0; j < PER_THREAD; j++) {
        int i = first_body + j * BLOCK_SIZE;
        if (i >= n) return;
        vector3 v = velocities[i], a = acceleration[j];
        body b = self[j];
        v = {v.x + dt * a.x, v.y + dt * a.y, v.z + dt * a.z};
        velocities[i] = v;
        moved[i] = {b.x + dt * v.x, b.y + dt * v.y, b.z + dt * v.z, b.mass};
    }
}

void nbody_step(const body *bodies, vector3 *velocities, body *moved, int n, float dt) {
    step_kernel<<<(n + TILE - 1) / TILE, BLOCK_SIZE>>>(bodies, velocities, moved, n, dt);
    CUDA_CHECK(cudaGetLastError());
}
