// No padding: each lane starts its dot product at another index. A thread computes four outputs.
#include "lab.h"

#define BLOCK_HEIGHT 8

__global__ void gram_kernel(const int *matrices, int *results) {
    __shared__ int tile[GRAM_SIZE][GRAM_SIZE];
    int column = threadIdx.x, offset = blockIdx.x * GRAM_SIZE * GRAM_SIZE + column;
    for (int row = threadIdx.y; row < GRAM_SIZE; row += BLOCK_HEIGHT)
        tile[row][column] = matrices[offset + row * GRAM_SIZE];
    __syncthreads();

    for (int row = threadIdx.y; row < GRAM_SIZE; row += BLOCK_HEIGHT) {
        int sum = 0;
        for (int step = 0; step < GRAM_SIZE; step++) {
            int k = (step + column) % GRAM_SIZE;
            sum += tile[row][k] * tile[column][k];
        }
        results[offset + row * GRAM_SIZE] = sum;
    }
}

void compute_gram(const int *matrices, int *results, int matrix_count) {
    gram_kernel<<<matrix_count, dim3(GRAM_SIZE, BLOCK_HEIGHT)>>>(matrices, results);
    CUDA_CHECK(cudaGetLastError());
}
