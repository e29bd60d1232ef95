// No padding: each row of the tile is swizzled by its index, which spreads a column over the banks.
#include "lab.h"

__global__ void swizzled(const float *in, float *out, int rows, int columns) {
    __shared__ float tile[32][32];
    int x = threadIdx.x % 32;
    int top = blockIdx.y * 32, left = blockIdx.x * 32;
    for (int y = threadIdx.x / 32; y < 32; y += 4)
        if (top + y < rows && left + x < columns)
            tile[y][x ^ y] = in[(top + y) * columns + left + x];
    __syncthreads();
    for (int y = threadIdx.x / 32; y < 32; y += 4)
        if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][x ^ y];
}

void transpose(const float *in, float *out, int rows, int columns) {
    swizzled<<<dim3((columns + 31) / 32, (rows + 31) / 32), 128>>>(in, out, rows, columns);
}
