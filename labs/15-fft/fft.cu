// A batch of FFTs in shared memory, with a block for each. The contract is in lab.h.
#include "lab.h"

#define BLOCK_SIZE 256

__device__ float2 multiply_complex(float2 a, float2 b) {
    return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

__global__ void fft_kernel(const float2 *in, float2 *out, int length) {
    // TODO: load this block's signal into shared memory.
    // TODO: run log2(length) stages of length / 2 butterflies each.
    // TODO: store the spectrum, in the order of its frequencies.
}

void fft_batch(const float2 *in, float2 *out, int length, int batch_count) {
    // TODO: launch a block for each signal.
}
