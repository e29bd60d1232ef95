// A matrix-vector product with 8-bit weights. A warp handles a row, and each lane loads 16 weights
// at once and dequantizes them in registers.
#include "lab.h"

#define BLOCK_SIZE 256
#define WARPS (BLOCK_SIZE / WARP_SIZE)
#define PER_LOAD 16 // Weights in one int4. It divides GROUP_SIZE, so they share a scale.

// Returns the dot product of the four signed bytes of `word` with `x`.
__device__ float dot_bytes(int word, float4 x) {
    return (signed char)word * x.x + (signed char)(word >> 8) * x.y +
           (signed char)(word >> 16) * x.z + (signed char)(word >> 24) * x.w;
}

__global__ void matvec_kernel(const signed char *weights, const float *scales, const float *x,
                              float *y, int rows, int columns) {
    int lane = threadIdx.x % WARP_SIZE, row = blockIdx.x * WARPS + threadIdx.x / WARP_SIZE;
    if (row >= rows) return;

    float sum = 0;
    for (int j = lane * PER_LOAD; j < columns; j += WARP_SIZE * PER_LOAD) {
        int index = row * columns + j;
        int4 words = *(const int4 *)&weights[index];
        const float4 *vectors = (const float4 *)&x[j];
        float dot = dot_bytes(words.x, vectors[0]) + dot_bytes(words.y, vectors[1]) +
                    dot_bytes(words.z, vectors[2]) + dot_bytes(words.w, vectors[3]);
        sum += scales[index / GROUP_SIZE] * dot;
    }
    for (int offset = WARP_SIZE / 2; offset > 0; offset /= 2)
        sum += __shfl_down_sync(ALL_LANES, sum, offset);
    if (lane == 0) y[row] = sum;
}

void quantized_matvec(const signed char *weights, const float *scales, const float *x, float *y,
                      int rows, int columns) {
    matvec_kernel<<<(rows + WARPS - 1) / WARPS, BLOCK_SIZE>>>(weights, scales, x, y, rows, columns);
    CUDA_CHECK(cudaGetLastError());
}
