// y = A x, with a warp for each row. Storage is FP16, and accumulation is FP32.
#include "lab.h"

#define WARPS 8

__global__ void multiply_kernel(const half *a, const half *x, float *y, int rows, int columns) {
    int row = blockIdx.x * WARPS + threadIdx.y;
    if (row >= rows) return;
    // Rows are of even length, so each starts on a half2.
    const half2 *a_pairs = (const half2 *)(a + row * columns), *x_pairs = (const half2 *)x;
    float sum = 0;
    for (int i = threadIdx.x; i < columns / 2; i += 32) {
        float2 u = __half22float2(a_pairs[i]), v = __half22float2(x_pairs[i]);
        sum += u.x * v.x + u.y * v.y;
    }
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, distance);
    if (threadIdx.x == 0) y[row] = sum;
}

void multiply_vector(const half *a, const half *x, float *y, int rows, int columns) {
    multiply_kernel<<<(rows + WARPS - 1) / WARPS, dim3(32, WARPS)>>>(a, x, y, rows, columns);
    CUDA_CHECK(cudaGetLastError());
}
