// Two kernels. A warp holds its tile in registers, and sums the accelerations in reverse order.
#include "lab.h"

__global__ void kick(const body *bodies, vector3 *velocities, int n, float dt) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int lane = threadIdx.x % 32;
    body self = bodies[min(i, n - 1)];
    float ax = 0, ay = 0, az = 0;
    for (int last = n - 1; last >= 0; last -= 32) {
        body held = bodies[max(last - lane, 0)];
        for (int k = 0; k < min(32, last + 1); k++) {
            float dx = __shfl_sync(~0U, held.x, k) - self.x;
            float dy = __shfl_sync(~0U, held.y, k) - self.y;
            float dz = __shfl_sync(~0U, held.z, k) - self.z;
            float distance = sqrtf(dx * dx + dy * dy + dz * dz + SOFTENING_SQUARED);
            float pull = __shfl_sync(~0U, held.mass, k) / (distance * distance * distance);
            ax += pull * dx;
            ay += pull * dy;
            az += pull * dz;
        }
    }
    if (i >= n) return;
    velocities[i].x += dt * ax;
    velocities[i].y += dt * ay;
    velocities[i].z += dt * az;
}

__global__ void drift(const body *bodies, const vector3 *velocities, body *moved, int n, float dt) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    body b = bodies[i];
    b.x += dt * velocities[i].x;
    b.y += dt * velocities[i].y;
    b.z += dt * velocities[i].z;
    moved[i] = b;
}

void nbody_step(const body *bodies, vector3 *velocities, body *moved, int n, float dt) {
    kick<<<n / 64 + 1, 64>>>(bodies, velocities, n, dt);
    drift<<<n / 64 + 1, 64>>>(bodies, velocities, moved, n, dt);
}
