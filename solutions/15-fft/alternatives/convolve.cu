// In-place real transforms of twice the longer input's length. Kernels pad and scale.
#include <cufft.h>

#include "lab.h"

#define BLOCK_SIZE 1024

// Sets out[i] to scale * in[i], or to 0 past the end of `in`.
__global__ void copy_scaled(const float *in, int in_length, float *out, int out_length,
                            float scale) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < out_length) out[i] = i < in_length ? scale * in[i] : 0;
}

__global__ void multiply_spectra(float2 *a, const float2 *b, int bin_count) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k < bin_count)
        a[k] = make_float2(a[k].x * b[k].x - a[k].y * b[k].y, a[k].x * b[k].y + a[k].y * b[k].x);
}

void convolve(const float *signal, int signal_length, const float *filter, int filter_length,
              float *out) {
    int length = 2 * max(signal_length, filter_length), block_count = length / BLOCK_SIZE + 1;
    float *a, *b;
    CUDA_CHECK(cudaMalloc(&a, (length + 2) * sizeof *a));
    CUDA_CHECK(cudaMalloc(&b, (length + 2) * sizeof *b));
    copy_scaled<<<block_count, BLOCK_SIZE>>>(signal, signal_length, a, length, 1);
    copy_scaled<<<block_count, BLOCK_SIZE>>>(filter, filter_length, b, length, 1);

    cufftHandle forward, inverse;
    CUFFT_CHECK(cufftPlan1d(&forward, length, CUFFT_R2C, 1));
    CUFFT_CHECK(cufftPlan1d(&inverse, length, CUFFT_C2R, 1));
    CUFFT_CHECK(cufftExecR2C(forward, a, (float2 *)a));
    CUFFT_CHECK(cufftExecR2C(forward, b, (float2 *)b));
    multiply_spectra<<<block_count, BLOCK_SIZE>>>((float2 *)a, (float2 *)b, length / 2 + 1);
    CUFFT_CHECK(cufftExecC2R(inverse, (float2 *)a, a));
    copy_scaled<<<block_count, BLOCK_SIZE>>>(a, length, out, signal_length + filter_length - 1,
                                             1.0f / length);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaFree(a));
    CUDA_CHECK(cudaFree(b));
    CUFFT_CHECK(cufftDestroy(forward));
    CUFFT_CHECK(cufftDestroy(inverse));
}
