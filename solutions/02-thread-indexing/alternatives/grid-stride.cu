// Every thread takes the same number of rounds, from the last to the first.
#include "lab.h"

__global__ void deposit(int *totals, const int *amounts, int *workers, int n) {
    const int threads = blockDim.x * gridDim.x;
    const int thread = threadIdx.x + blockDim.x * blockIdx.x;
    for (int round = (n - 1) / threads; round >= 0; round--) {
        const int i = round * threads + thread;
        if (i >= n) continue;
        atomicAdd(&totals[i], amounts[i]);
        workers[i] = thread;
    }
}
