// A warp for each row, in a grid-stride loop. It rescales only when the maximum changes, and
// reduces the maxima before the sums.
#include "lab.h"

__global__ void softmax_kernel(const float *in, float *out, int rows, int columns) {
    int lane = threadIdx.x;
    for (int row = blockIdx.x * blockDim.y + threadIdx.y; row < rows;
         row += gridDim.x * blockDim.y) {
        const float *scores = in + (size_t)row * columns;
        float maximum = -INFINITY, sum = 0;
        for (int j = lane; j < columns; j += WARP_SIZE) {
            float score = scores[j];
            if (score > maximum) {
                sum = sum * expf(maximum - score) + 1;
                maximum = score;
            } else if (score > -INFINITY) {
                sum += expf(score - maximum);
            }
        }
        float row_maximum = maximum;
        for (int bit = 1; bit < WARP_SIZE; bit *= 2)
            row_maximum = fmaxf(row_maximum, __shfl_xor_sync(ALL_LANES, row_maximum, bit));
        sum *= expf(maximum - row_maximum);
        for (int bit = 1; bit < WARP_SIZE; bit *= 2) sum += __shfl_xor_sync(ALL_LANES, sum, bit);
        for (int j = lane; j < columns; j += WARP_SIZE)
            out[(size_t)row * columns + j] = expf(scores[j] - row_maximum) / sum;
    }
}

void softmax(const float *in, float *out, int rows, int columns) {
    softmax_kernel<<<min(1024, (rows + 7) / 8), dim3(WARP_SIZE, 8)>>>(in, out, rows, columns);
}
