// Flat blocks and tiles of 8 by 16, which are transposed as they are stored. The grid covers `out`.
#include "lab.h"

__global__ void transpose_tiles(const float *in, float *out, int rows, int columns) {
    __shared__ float transposed[16 * 8];
    int t = threadIdx.x;
    int row = blockIdx.x * 8 + t / 16, column = blockIdx.y * 16 + t % 16;
    transposed[t % 16 * 8 + t / 16] =
        row < rows && column < columns ? in[row * columns + column] : 0;
    __syncthreads();
    row = blockIdx.x * 8 + t % 8;
    column = blockIdx.y * 16 + t / 8;
    if (row < rows && column < columns) out[column * rows + row] = transposed[t];
}

void transpose(const float *in, float *out, int rows, int columns) {
    transpose_tiles<<<dim3((rows + 7) / 8, (columns + 15) / 16), 128>>>(in, out, rows, columns);
}
