// The Mandelbrot set with four instructions in a step, and the tests taken out of most steps.
#include "lab.h"

#define BATCH 16

__device__ float2 advance(float2 z, float2 c) {
    return make_float2(fmaf(z.x, z.x, fmaf(-z.y, z.y, c.x)), fmaf(z.x + z.x, z.y, c.y));
}

// NaN, which an orbit that has overflowed becomes, is not inside.
__device__ bool is_inside(float2 z) {
    return z.x * z.x + z.y * z.y <= 4.0f;
}

__device__ int escape_count(float2 c, int limit) {
    float2 z = make_float2(0, 0);
    int count = 0;
    // An orbit that has escaped never returns, so one test covers a whole batch of steps.
    for (; count + BATCH <= limit; count += BATCH) {
        float2 later = z;
#pragma unroll
        for (int i = 0; i < BATCH; i++) later = advance(later, c);
        if (!is_inside(later)) break;
        z = later;
    }
    // The batch in which it escaped is repeated, a step at a time.
    for (; count < limit && is_inside(z); count++) z = advance(z, c);
    return count;
}

__global__ void mandelbrot_kernel(int *counts, int width, int height, float left, float top,
                                  float step, int limit) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        counts[y * width + x] = escape_count(make_float2(left + x * step, top - y * step), limit);
}

void mandelbrot(int *counts, int width, int height, float left, float top, float step, int limit) {
    // A warp waits for its slowest pixel. Those of an 8 x 4 patch are more alike than 32 in a row.
    dim3 block(8, 16);
    dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    mandelbrot_kernel<<<grid, block>>>(counts, width, height, left, top, step, limit);
    CUDA_CHECK(cudaGetLastError());
}
