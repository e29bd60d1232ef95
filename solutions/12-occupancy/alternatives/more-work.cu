// Four guarded 16-byte loads from the tile of a block, which `__restrict__` lets the compiler
// batch.
#include "lab.h"

__device__ unsigned convert_to_gray(unsigned value) {
    return value ^ (value >> 1);
}

__global__ void encode_gray(const unsigned *__restrict__ in, unsigned *__restrict__ out, int n) {
    const int tile_length = 4 * GRAY_BLOCK_SIZE, vector_count = n / 4;
    for (int first = blockIdx.x * tile_length; first < vector_count;
         first += gridDim.x * tile_length) {
#pragma unroll
        for (int k = 0; k < tile_length; k += GRAY_BLOCK_SIZE) {
            int i = first + k + threadIdx.x;
            if (i >= vector_count) continue;
            uint4 words = ((const uint4 *)in)[i];
            ((uint4 *)out)[i] = make_uint4(convert_to_gray(words.x), convert_to_gray(words.y),
                                           convert_to_gray(words.z), convert_to_gray(words.w));
        }
    }
    int i = 4 * vector_count + threadIdx.x;
    if (blockIdx.x == 0 && i < n) out[i] = convert_to_gray(in[i]);
}
