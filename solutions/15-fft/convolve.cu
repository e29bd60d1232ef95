// A linear convolution by the convolution theorem: pad, transform, multiply, and transform back.
#include <cufft.h>

#include "lab.h"

#define BLOCK_SIZE 256

__global__ void multiply_spectra(cufftComplex *spectrum, const cufftComplex *other, int bin_count,
                                 float scale) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k >= bin_count) return;
    cufftComplex product = cuCmulf(spectrum[k], other[k]);
    spectrum[k] = make_cuFloatComplex(scale * product.x, scale * product.y);
}

void convolve(const float *signal, int signal_length, const float *filter, int filter_length,
              float *out) {
    // A shorter transform would wrap the last outputs around onto the first.
    int out_length = signal_length + filter_length - 1, length = 2;
    while (length < out_length) length *= 2;
    int bin_count = length / 2 + 1;

    float *padded;         // The signal, and then the filter.
    cufftComplex *spectra; // Likewise.
    CUDA_CHECK(cudaMalloc(&padded, 2 * length * sizeof *padded));
    CUDA_CHECK(cudaMalloc(&spectra, 2 * bin_count * sizeof *spectra));
    CUDA_CHECK(cudaMemset(padded, 0, 2 * length * sizeof *padded));
    CUDA_CHECK(cudaMemcpy(padded, signal, signal_length * sizeof *signal, cudaMemcpyDefault));
    CUDA_CHECK(
        cudaMemcpy(padded + length, filter, filter_length * sizeof *filter, cudaMemcpyDefault));

    cufftHandle forward, inverse;
    CUFFT_CHECK(cufftPlan1d(&forward, length, CUFFT_R2C, 2));
    CUFFT_CHECK(cufftPlan1d(&inverse, length, CUFFT_C2R, 1));
    CUFFT_CHECK(cufftExecR2C(forward, padded, spectra));
    int block_count = (bin_count + BLOCK_SIZE - 1) / BLOCK_SIZE;
    multiply_spectra<<<block_count, BLOCK_SIZE>>>(spectra, spectra + bin_count, bin_count,
                                                  1.0f / length);
    CUDA_CHECK(cudaGetLastError());
    CUFFT_CHECK(cufftExecC2R(inverse, spectra, padded));
    CUDA_CHECK(cudaMemcpy(out, padded, out_length * sizeof *out, cudaMemcpyDefault));

    CUDA_CHECK(cudaDeviceSynchronize()); // The plans own work areas that the transforms use.
    CUFFT_CHECK(cufftDestroy(forward));
    CUFFT_CHECK(cufftDestroy(inverse));
    CUDA_CHECK(cudaFree(padded));
    CUDA_CHECK(cudaFree(spectra));
}
