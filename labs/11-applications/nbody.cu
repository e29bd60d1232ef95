// One step of an N-body simulation: every body pulls on every other. The contract is in lab.h.
#include "lab.h"

#define BLOCK_SIZE 256

// Adds the acceleration due to `other` to that of `self`.
__device__ void add_pull(vector3 *acceleration, body self, body other) {
    // TODO: one term of the sum in the contract, in single precision.
}

__global__ void step_kernel(const body *bodies, vector3 *velocities, body *moved, int n, float dt) {
    // TODO: sum the accelerations of this thread's body. A block should fetch each of the other
    // bodies from global memory only once.

    // TODO: update the body's velocity, and write the body to `moved` at its new position.
}

void nbody_step(const body *bodies, vector3 *velocities, body *moved, int n, float dt) {
    // TODO: launch a thread for each body.
}
