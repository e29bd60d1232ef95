// The default stream is the main one, the side stream is non-blocking, and one event serves twice.
#include "lab.h"

__global__ void scramble_into(const unsigned *in, unsigned *out, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = scramble(in[i], rounds);
}

__global__ void subtract_thirds(unsigned *all, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) all[i] = all[n + i] - all[2 * n + i];
}

void scramble_difference(const unsigned *in, unsigned *out, int n, int few, int many) {
    unsigned *all;
    cudaStream_t side_stream;
    cudaEvent_t ready;
    int blocks = n / 128 + 1;
    CUDA_CHECK(cudaMalloc(&all, 3 * n * sizeof *all));
    CUDA_CHECK(cudaStreamCreateWithFlags(&side_stream, cudaStreamNonBlocking));
    CUDA_CHECK(cudaEventCreate(&ready));

    CUDA_CHECK(cudaMemcpyAsync(all, in, n * sizeof *all, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaEventRecord(ready));
    CUDA_CHECK(cudaStreamWaitEvent(side_stream, ready));
    scramble_into<<<blocks, 128>>>(all, all + n, n, few);
    scramble_into<<<blocks, 128, 0, side_stream>>>(all, all + 2 * n, n, many);
    CUDA_CHECK(cudaEventRecord(ready, side_stream));
    CUDA_CHECK(cudaStreamWaitEvent(0, ready));
    subtract_thirds<<<blocks, 128>>>(all, n);
    CUDA_CHECK(cudaDeviceSynchronize());
    CUDA_CHECK(cudaMemcpy(out, all, n * sizeof *all, cudaMemcpyDeviceToHost));

    CUDA_CHECK(cudaEventDestroy(ready));
    CUDA_CHECK(cudaStreamDestroy(side_stream));
    CUDA_CHECK(cudaFree(all));
}
