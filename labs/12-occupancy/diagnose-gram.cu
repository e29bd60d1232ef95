// Compute the Gram matrix of each of many small matrices. The contract is in lab.h.
//
// This is correct, but several times slower than it could be.
// TODO: find the bottleneck in its profile, and remove it.
#include "lab.h"

// A block handles one matrix, and a thread one element of the result.
__global__ void gram_kernel(const int *matrices, int *results) {
    __shared__ int tile[GRAM_SIZE][GRAM_SIZE];
    int row = threadIdx.y, column = threadIdx.x;
    int index = (blockIdx.x * GRAM_SIZE + row) * GRAM_SIZE + column;

    tile[row][column] = matrices[index];
    __syncthreads();

    int sum = 0;
    for (int k = 0; k < GRAM_SIZE; k++) sum += tile[row][k] * tile[column][k];
    results[index] = sum;
}

void compute_gram(const int *matrices, int *results, int matrix_count) {
    gram_kernel<<<matrix_count, dim3(GRAM_SIZE, GRAM_SIZE)>>>(matrices, results);
    CUDA_CHECK(cudaGetLastError());
}
