// A block for each row, with 4-byte loads of the weights and a reduction by atomics.
#include "lab.h"

__global__ void matvec_kernel(const char4 *weights, const float *scales, const float4 *x, float *y,
                              int vectors) {
    __shared__ float total;
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    float sum = 0;
    for (int j = threadIdx.x; j < vectors; j += blockDim.x) {
        int index = blockIdx.x * vectors + j;
        char4 w = weights[index];
        float4 v = x[j];
        float scale = scales[index / (GROUP_SIZE / 4)];
        sum += scale * w.x * v.x + scale * w.y * v.y + scale * w.z * v.z + scale * w.w * v.w;
    }
    atomicAdd(&total, sum);
    __syncthreads();
    if (threadIdx.x == 0) y[blockIdx.x] = total;
}

void quantized_matvec(const signed char *weights, const float *scales, const float *x, float *y,
                      int rows, int columns) {
    matvec_kernel<<<rows, 64>>>((const char4 *)weights, scales, (const float4 *)x, y, columns / 4);
}
