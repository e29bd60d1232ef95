// RMS normalization of each row, as a shared library for rms_norm.py.
#include <stdint.h>

// One warp for each row.
__global__ void rms_norm_kernel(const float *in, float *out, int64_t columns, float epsilon) {
    in += blockIdx.x * columns;
    out += blockIdx.x * columns;
    float squares = 0;
    for (int64_t j = threadIdx.x; j < columns; j += 32) squares += in[j] * in[j];
    for (int bit = 16; bit > 0; bit /= 2) squares += __shfl_xor_sync(0xffffffff, squares, bit);
    float scale = rsqrtf(squares / columns + epsilon);
    for (int64_t j = threadIdx.x; j < columns; j += 32) out[j] = in[j] * scale;
}

// Returns a null pointer, or the text of the launch's error.
extern "C" const char *launch_rms_norm(const float *in, float *out, int64_t rows, int64_t columns,
                                       float epsilon, cudaStream_t stream) {
    if (rows > INT32_MAX) return "rows exceeds the maximum grid size";
    rms_norm_kernel<<<rows, 32, 0, stream>>>(in, out, columns, epsilon);
    cudaError_t error = cudaGetLastError();
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}
