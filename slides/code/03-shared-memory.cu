// Threads of a block cooperate.
#include "example.h"

// [rotate]
__global__ void rotate(int *values) { // Blocks of 64.
    __shared__ int tile[64];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;

    tile[t] = values[i];            // 1. Store.
    __syncthreads();                // 2. Wait.
    values[i] = tile[(t + 1) % 64]; // 3. Load another's.
}
// [end]

// [dynamic]
__global__ void spread_first(double *values) {
    extern __shared__ double tile[]; // No size here.
    tile[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = tile[0];
}

void launch(double *values, int n) {
    spread_first<<<1, n, n * sizeof(double)>>>(values);
}
// [end]

// [constant]
__constant__ int limits[2];

__global__ void clip(int *values) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = min(max(values[i], limits[0]), limits[1]);
}

void set_limits(const int both[2]) {
    cudaMemcpyToSymbol(limits, both, sizeof limits);
}
// [end]

// [private]
__global__ void count_odd(const int *values, int *total) {
    __shared__ int found;
    if (threadIdx.x == 0) found = 0;
    __syncthreads();

    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (values[i] % 2) atomicAdd(&found, 1);
    __syncthreads();

    if (threadIdx.x == 0) atomicAdd(total, found);
}
// [end]

int main(void) {
    int *values = counting<int>(128), *total = counting<int>(1);
    double *reals = counting<double>(9);
    const int both[2] = {1, 100};
    set_limits(both);
    rotate<<<2, 64>>>(values);
    count_odd<<<2, 64>>>(values, total);
    clip<<<2, 64>>>(values);
    launch(reals, 9);
    wait_for_gpu();
    assert(values[1] == 2 && values[63] == 1 && *total == 64);
    assert(reals[8] == 0);
    CUDA_CHECK(cudaFree(values));
    CUDA_CHECK(cudaFree(total));
    CUDA_CHECK(cudaFree(reals));
}
