// An in-place Cooley-Tukey FFT, with a bit-reversed load, a thread for each butterfly, separate
// arrays for the real and imaginary parts, and twiddle factors from the fast intrinsic.
#include "lab.h"

#define PI 3.14159265358979f

__global__ void fft_kernel(const float2 *in, float2 *out, int length, int bit_count) {
    extern __shared__ float parts[];
    float *real = parts, *imaginary = parts + length;
    for (int j = threadIdx.x; j < length; j += blockDim.x) {
        int reversed = bit_count > 0 ? __brev(j) >> (32 - bit_count) : 0;
        real[reversed] = in[blockIdx.x * length + j].x;
        imaginary[reversed] = in[blockIdx.x * length + j].y;
    }
    for (int span = 1; span < length; span *= 2) {
        __syncthreads();
        int k = threadIdx.x % span, top = threadIdx.x / span * 2 * span + k, bottom = top + span;
        float sine, cosine;
        __sincosf(-PI * k / span, &sine, &cosine);
        float x = cosine * real[bottom] - sine * imaginary[bottom];
        float y = cosine * imaginary[bottom] + sine * real[bottom];
        real[bottom] = real[top] - x;
        imaginary[bottom] = imaginary[top] - y;
        real[top] += x;
        imaginary[top] += y;
    }
    __syncthreads();
    for (int k = threadIdx.x; k < length; k += blockDim.x)
        out[blockIdx.x * length + k] = make_float2(real[k], imaginary[k]);
}

void fft_batch(const float2 *in, float2 *out, int length, int batch_count) {
    int bit_count = 0;
    while (1 << bit_count < length) bit_count++;
    fft_kernel<<<batch_count, max(length / 2, 1), length * sizeof(float2)>>>(in, out, length,
                                                                             bit_count);
    CUDA_CHECK(cudaGetLastError());
}
