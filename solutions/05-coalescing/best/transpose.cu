// A transpose with large tiles, which are visited in the order that suits the stores.
#include "lab.h"

#define THREADS 512
#define HIGH 64 // Rows of `in` in a tile. A run of stores is 256 bytes, so few sectors are split.

template <int WIDE>
__global__ void __launch_bounds__(THREADS)
    transpose_kernel(const float *__restrict__ in, float *__restrict__ out, int rows, int columns) {
    const int per_thread = HIGH * WIDE / THREADS;
    __shared__ float tile[HIGH][WIDE + 1];
    int t = threadIdx.x;
    // Blocks that run at the same time are neighbours in `out`. Where a row is not a whole number
    // of sectors, two blocks each write part of one, and the parts then meet in the L2 cache.
    int top = blockIdx.x * HIGH, left = blockIdx.y * WIDE;

    // Every load is issued before the first is used.
    float elements[per_thread];
    for (int i = 0; i < per_thread; i++) {
        int row = top + t / WIDE + i * (THREADS / WIDE), column = left + t % WIDE;
        elements[i] = row < rows && column < columns ? in[row * columns + column] : 0;
    }
    for (int i = 0; i < per_thread; i++)
        tile[t / WIDE + i * (THREADS / WIDE)][t % WIDE] = elements[i];
    __syncthreads();
    for (int i = 0; i < per_thread; i++) {
        int y = t % HIGH, x = t / HIGH + i * (THREADS / HIGH);
        if (top + y < rows && left + x < columns) out[(left + x) * rows + top + y] = tile[y][x];
    }
}

template <int WIDE> static void launch(const float *in, float *out, int rows, int columns) {
    dim3 grid((rows + HIGH - 1) / HIGH, (columns + WIDE - 1) / WIDE);
    transpose_kernel<WIDE><<<grid, THREADS>>>(in, out, rows, columns);
    CUDA_CHECK(cudaGetLastError());
}

// Wide tiles keep more loads in flight. Narrow ones measure faster where sectors are split.
void transpose(const float *in, float *out, int rows, int columns) {
    if (rows % 8 == 0)
        launch<64>(in, out, rows, columns);
    else
        launch<32>(in, out, rows, columns);
}
