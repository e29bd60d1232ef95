// Gathering, sharing code with the host, and managed memory.
#include <math.h>

#include "example.h"

// [both]
__host__ __device__ float gap(float a, float b) {
    return fabsf(a - b);
}
// [end]

// [gather]
__global__ void nearest(const float *shops, int count,
                        float *distance) {
    int house = blockIdx.x * blockDim.x + threadIdx.x;
    float minimum = INFINITY; // In a register.
    for (int j = 0; j < count; j++)
        minimum = fminf(minimum, gap(house, shops[j]));
    distance[house] = minimum; // One store, and no atomics.
}
// [end]

// [precision]
__device__ float slow(float x) {
    return 1.0 / sqrt(x + 0.5); // All in double precision.
}

__device__ float fast(float x) {
    return rsqrtf(x + 0.5F); // One special instruction.
}
// [end]

__global__ void compare(float *results) {
    results[0] = slow(3.5F) - fast(3.5F);
}

int main(void) {
    float *shops = counting<float>(3);
    // [managed]
    float *distance;
    cudaMallocManaged(&distance, 64 * sizeof(float));

    nearest<<<2, 32>>>(shops, 3, distance); // The GPU writes it.
    cudaDeviceSynchronize();                // Do not forget.
    float last = distance[63];              // The CPU reads it.

    cudaFree(distance);
    // [end]
    compare<<<1, 1>>>(shops);
    wait_for_gpu();
    assert(last == gap(63, 2) && fabsf(shops[0]) < 1e-6F);
    CUDA_CHECK(cudaFree(shops));
}
