// A three-phase scan with thread coarsening. One block for each multiprocessor loops over the rows.
#include "lab.h"

#define BLOCK_SIZE 128
#define RUN_LENGTH 8 // The elements that one thread scans serially.

__global__ void scan_kernel(const int *in, int *out, int width, int height) {
    __shared__ int tile[BLOCK_SIZE * RUN_LENGTH];
    __shared__ int run_totals[BLOCK_SIZE];
    int t = threadIdx.x;
    for (int row = blockIdx.x; row < height; row += gridDim.x) {
        for (int x = t; x < BLOCK_SIZE * RUN_LENGTH; x += BLOCK_SIZE)
            tile[x] = x < width ? in[row * width + x] : 0;
        __syncthreads();

        int *run = &tile[t * RUN_LENGTH];
        for (int k = 1; k < RUN_LENGTH; k++) run[k] += run[k - 1];
        run_totals[t] = run[RUN_LENGTH - 1];
        __syncthreads();

        for (int offset = 1; offset < BLOCK_SIZE; offset *= 2) {
            int addend = t >= offset ? run_totals[t - offset] : 0;
            __syncthreads();
            run_totals[t] += addend;
            __syncthreads();
        }

        for (int x = t; x < width; x += BLOCK_SIZE)
            out[row * width + x] = tile[x] + (x < RUN_LENGTH ? 0 : run_totals[x / RUN_LENGTH - 1]);
        __syncthreads();
    }
}

void scan_rows(const int *in, int *out, int width, int height) {
    int multiprocessor_count;
    CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessor_count, cudaDevAttrMultiProcessorCount, 0));
    scan_kernel<<<multiprocessor_count, BLOCK_SIZE>>>(in, out, width, height);
    CUDA_CHECK(cudaGetLastError());
}
