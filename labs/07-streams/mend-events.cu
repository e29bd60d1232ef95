// Two concurrent kernels, and then their difference. The contract is in lab.h.
//
// TODO: in two places, an operation may start before its input is ready. Make it wait, but let
// the two scramble kernels still run at the same time.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void scramble_kernel(const unsigned *in, unsigned *out, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = scramble(in[i], rounds);
}

__global__ void subtract_kernel(unsigned *from, const unsigned *amounts, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) from[i] -= amounts[i];
}

void scramble_difference(const unsigned *in, unsigned *out, int n, int few, int many) {
    size_t bytes = n * sizeof(unsigned);
    int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    unsigned *d_in, *d_few, *d_many;
    CUDA_CHECK(cudaMalloc(&d_in, bytes));
    CUDA_CHECK(cudaMalloc(&d_few, bytes));
    CUDA_CHECK(cudaMalloc(&d_many, bytes));
    cudaStream_t main_stream, side_stream;
    CUDA_CHECK(cudaStreamCreate(&main_stream));
    CUDA_CHECK(cudaStreamCreate(&side_stream));

    CUDA_CHECK(cudaMemcpyAsync(d_in, in, bytes, cudaMemcpyHostToDevice, main_stream));
    scramble_kernel<<<blocks, BLOCK_SIZE, 0, main_stream>>>(d_in, d_few, n, few);

    scramble_kernel<<<blocks, BLOCK_SIZE, 0, side_stream>>>(d_in, d_many, n, many);

    subtract_kernel<<<blocks, BLOCK_SIZE, 0, main_stream>>>(d_few, d_many, n);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpyAsync(out, d_few, bytes, cudaMemcpyDeviceToHost, main_stream));
    CUDA_CHECK(cudaStreamSynchronize(main_stream));

    CUDA_CHECK(cudaStreamDestroy(main_stream));
    CUDA_CHECK(cudaStreamDestroy(side_stream));
    CUDA_CHECK(cudaFree(d_in));
    CUDA_CHECK(cudaFree(d_few));
    CUDA_CHECK(cudaFree(d_many));
}
