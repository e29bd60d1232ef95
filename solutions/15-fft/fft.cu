// A radix-2 Stockham FFT in shared memory, with a block for each signal. Each stage writes its
// results in order into the other buffer, so no bit reversal is needed.
#include "lab.h"

#define BLOCK_SIZE 256

__device__ float2 multiply_complex(float2 a, float2 b) {
    return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

__global__ void fft_kernel(const float2 *in, float2 *out, int length) {
    __shared__ float2 buffers[2][MAX_FFT_LENGTH];
    float2 *source = buffers[0], *destination = buffers[1];
    for (int j = threadIdx.x; j < length; j += BLOCK_SIZE) source[j] = in[blockIdx.x * length + j];
    __syncthreads();

    // A stage combines pairs of transforms of `span` points into transforms of 2 * span.
    for (int span = 1; span < length; span *= 2) {
        for (int butterfly = threadIdx.x; butterfly < length / 2; butterfly += BLOCK_SIZE) {
            int k = butterfly & (span - 1);
            float2 twiddle;
            sincospif(-(float)k / span, &twiddle.y, &twiddle.x);
            float2 a = source[butterfly];
            float2 b = multiply_complex(twiddle, source[butterfly + length / 2]);
            destination[2 * butterfly - k] = make_float2(a.x + b.x, a.y + b.y);
            destination[2 * butterfly - k + span] = make_float2(a.x - b.x, a.y - b.y);
        }
        __syncthreads(); // The next stage reads other threads' results.
        float2 *results = destination;
        destination = source;
        source = results;
    }
    for (int k = threadIdx.x; k < length; k += BLOCK_SIZE) out[blockIdx.x * length + k] = source[k];
}

void fft_batch(const float2 *in, float2 *out, int length, int batch_count) {
    fft_kernel<<<batch_count, BLOCK_SIZE>>>(in, out, length);
    CUDA_CHECK(cudaGetLastError());
}
