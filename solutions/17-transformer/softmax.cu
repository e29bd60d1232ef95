// Online softmax, with a block for each row. One pass finds the maximum and the sum of
// exponentials together, and a second pass writes the results.
#include <float.h>

#include "lab.h"

#define BLOCK_SIZE 256
#define WARPS (BLOCK_SIZE / WARP_SIZE)

// Summarizes some elements of a row: `sum` is the sum of exp(element - maximum).
struct softmax_state {
    float maximum, sum;
};

// The identity has a finite maximum, since -INFINITY - -INFINITY is NaN.
#define EMPTY_STATE (softmax_state{-FLT_MAX, 0})

__device__ softmax_state merge_states(softmax_state a, softmax_state b) {
    float maximum = fmaxf(a.maximum, b.maximum);
    return {maximum, a.sum * __expf(a.maximum - maximum) + b.sum * __expf(b.maximum - maximum)};
}

// Returns the state of the whole warp, in every lane.
__device__ softmax_state reduce_warp(softmax_state state) {
    for (int bit = WARP_SIZE / 2; bit > 0; bit /= 2)
        state = merge_states(state, {__shfl_xor_sync(ALL_LANES, state.maximum, bit),
                                     __shfl_xor_sync(ALL_LANES, state.sum, bit)});
    return state;
}

__global__ void softmax_kernel(const float *__restrict__ in, float *__restrict__ out, int columns) {
    __shared__ softmax_state warp_states[WARPS];
    int lane = threadIdx.x % WARP_SIZE, warp = threadIdx.x / WARP_SIZE;
    in += (size_t)blockIdx.x * columns;
    out += (size_t)blockIdx.x * columns;

    softmax_state state = EMPTY_STATE;
    for (int j = threadIdx.x; j < columns; j += BLOCK_SIZE) state = merge_states(state, {in[j], 1});

    state = reduce_warp(state);
    if (lane == 0) warp_states[warp] = state;
    __syncthreads();
    state = reduce_warp(lane < WARPS ? warp_states[lane] : EMPTY_STATE);

    float reciprocal = 1 / state.sum;
    for (int j = threadIdx.x; j < columns; j += BLOCK_SIZE)
        out[j] = __expf(in[j] - state.maximum) * reciprocal;
}

void softmax(const float *in, float *out, int rows, int columns) {
    softmax_kernel<<<rows, BLOCK_SIZE>>>(in, out, columns);
    CUDA_CHECK(cudaGetLastError());
}
