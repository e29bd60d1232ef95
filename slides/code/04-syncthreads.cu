// Where barriers go.
#include "example.h"

#define SIZE 64

__global__ void ring(int *result, int turns) {
    __shared__ int slots[SIZE];
    int t = threadIdx.x, value = t;
    // [ring]
    for (int turn = 0; turn < turns; turn++) {
        slots[t] = value;
        __syncthreads(); // A: it is written before I read.
        value = slots[(t + 1) % SIZE];
        __syncthreads(); // B: it is read before I write again.
    }
    // [end]
    result[t] = value;
}

__global__ void double_buffered(int *result, int turns) {
    int t = threadIdx.x, value = result[t];
    // [double]
    __shared__ int slots[2][SIZE];
    for (int turn = 0; turn < turns; turn++) {
        slots[turn % 2][t] = value;
        __syncthreads();
        value = slots[turn % 2][(t + 1) % SIZE];
    }
    // [end]
    result[t] = value;
}

// Never launched.
__global__ void mistakes(int *out, int turns, int count) {
    __shared__ int slots[SIZE];
    int t = threadIdx.x, value = t;
    // [racy]
    for (int turn = 0; turn < turns; turn++) {
        slots[t] = value;
        __syncthreads();
        value = slots[(t + 1) % SIZE];
    }
    // [end]
    // [divergent]
    if (t < count) {
        slots[t] = value;
        __syncthreads(); // Wrong: only some threads get here.
    }
    // [end]
    // [uniform]
    if (t < count) slots[t] = value;
    __syncthreads(); // Right.
    // [end]
    out[t] = slots[0];
}

int main(void) {
    int *result = counting<int>(SIZE);
    ring<<<1, SIZE>>>(result, 3);
    double_buffered<<<1, SIZE>>>(result, 4);
    wait_for_gpu();
    assert(result[0] == 7);
    CUDA_CHECK(cudaFree(result));
}
