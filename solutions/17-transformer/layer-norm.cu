// Layer normalization, with a block for each row. The row stays in registers, so the stable
// two-pass variance costs only one read of global memory.
#include "lab.h"

#define BLOCK_SIZE 256
#define WARPS (BLOCK_SIZE / WARP_SIZE)
#define PER_THREAD (MAX_NORM_COLUMNS / BLOCK_SIZE)

// Returns the sum over the block, in every thread.
__device__ float reduce_block_sum(float value) {
    __shared__ float warp_sums[WARPS];
    for (int bit = WARP_SIZE / 2; bit > 0; bit /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, bit);
    if (threadIdx.x % WARP_SIZE == 0) warp_sums[threadIdx.x / WARP_SIZE] = value;
    __syncthreads();
    float sum = 0;
    for (int warp = 0; warp < WARPS; warp++) sum += warp_sums[warp];
    __syncthreads(); // The next call overwrites warp_sums.
    return sum;
}

__global__ void layer_norm_kernel(const float *__restrict__ in, const float *__restrict__ gamma,
                                  const float *__restrict__ beta, float *__restrict__ out,
                                  int columns, float epsilon) {
    in += (size_t)blockIdx.x * columns;
    out += (size_t)blockIdx.x * columns;

    float row[PER_THREAD], sum = 0;
#pragma unroll
    for (int k = 0; k < PER_THREAD; k++) {
        int j = k * BLOCK_SIZE + threadIdx.x;
        row[k] = j < columns ? in[j] : 0;
        sum += row[k];
    }
    float mean = reduce_block_sum(sum) / columns;

    float squares = 0;
#pragma unroll
    for (int k = 0; k < PER_THREAD; k++) {
        row[k] -= mean;
        if (k * BLOCK_SIZE + threadIdx.x < columns) squares += row[k] * row[k];
    }
    float scale = rsqrtf(reduce_block_sum(squares) / columns + epsilon);

#pragma unroll
    for (int k = 0; k < PER_THREAD; k++) {
        int j = k * BLOCK_SIZE + threadIdx.x;
        if (j < columns) out[j] = row[k] * scale * gamma[j] + beta[j];
    }
}

void layer_norm(const float *in, const float *gamma, const float *beta, float *out, int rows,
                int columns, float epsilon) {
    layer_norm_kernel<<<rows, BLOCK_SIZE>>>(in, gamma, beta, out, columns, epsilon);
    CUDA_CHECK(cudaGetLastError());
}
