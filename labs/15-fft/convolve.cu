// A linear convolution through cuFFT. The contract is in lab.h.
#include <cufft.h>

#include "lab.h"

#define BLOCK_SIZE 256

__global__ void multiply_spectra(cufftComplex *spectrum, const cufftComplex *other, int bin_count,
                                 float scale) {
    // TODO: multiply each bin of `spectrum` by that of `other`, and by `scale`.
}

void convolve(const float *signal, int signal_length, const float *filter, int filter_length,
              float *out) {
    // TODO: choose the transform's length, and make zero-padded copies of both inputs.
    // TODO: transform both, multiply the spectra, and transform the product back.
    // TODO: copy the result to `out`, and release the plans and the memory.
}
