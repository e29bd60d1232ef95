// Welford's algorithm, with a warp for each row. It reads the row twice.
#include "lab.h"

struct moments {
    float count, mean, squares;
};

__device__ moments merge_moments(moments a, moments b) {
    float count = a.count + b.count, delta = b.mean - a.mean;
    float fraction = b.count / fmaxf(count, 1);
    return {count, a.mean + delta * fraction,
            a.squares + b.squares + delta * delta * a.count * fraction};
}

__global__ void layer_norm_kernel(const float *in, const float *gamma, const float *beta,
                                  float *out, int rows, int columns, float epsilon) {
    int lane = threadIdx.x, row = blockIdx.x * blockDim.y + threadIdx.y;
    if (row >= rows) return;
    moments state = {};
    for (int j = lane; j < columns; j += WARP_SIZE)
        state = merge_moments(state, {1, in[row * columns + j], 0});
    for (int bit = 1; bit < WARP_SIZE; bit *= 2)
        state = merge_moments(state, {__shfl_xor_sync(ALL_LANES, state.count, bit),
                                      __shfl_xor_sync(ALL_LANES, state.mean, bit),
                                      __shfl_xor_sync(ALL_LANES, state.squares, bit)});
    float deviation = sqrtf(state.squares / columns + epsilon);
    for (int j = lane; j < columns; j += WARP_SIZE)
        out[row * columns + j] =
            (in[row * columns + j] - state.mean) / deviation * gamma[j] + beta[j];
}

void layer_norm(const float *in, const float *gamma, const float *beta, float *out, int rows,
                int columns, float epsilon) {
    layer_norm_kernel<<<(rows + 3) / 4, dim3(WARP_SIZE, 4)>>>(in, gamma, beta, out, rows, columns,
                                                              epsilon);
}
