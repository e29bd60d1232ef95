// The worked kernels of lab 15: butterflies, twiddle factors, a spectral derivative and a texture.
#include <cufft.h>

#include "../../example.h"
#include "../lab.h"

#define BLOCK_SIZE 256
#define LENGTH_BITS 10
#define LENGTH (1 << LENGTH_BITS) // The points in each signal.

// The Walsh-Hadamard transform of each signal, in place, with a block for each.
__global__ void hadamard_shared(float *signals) {
    __shared__ float points[LENGTH];
    float *signal = signals + blockIdx.x * LENGTH;
    for (int j = threadIdx.x; j < LENGTH; j += BLOCK_SIZE) points[j] = signal[j];
    __syncthreads();
    for (int span = 1; span < LENGTH; span *= 2) {
        for (int butterfly = threadIdx.x; butterfly < LENGTH / 2; butterfly += BLOCK_SIZE) {
            int k = butterfly & (span - 1), top = 2 * butterfly - k;
            float a = points[top], b = points[top + span];
            points[top] = a + b;
            points[top + span] = a - b;
        }
        __syncthreads(); // The next stage reads other threads' results.
    }
    for (int j = threadIdx.x; j < LENGTH; j += BLOCK_SIZE) signal[j] = points[j];
}

__global__ void hadamard_global(float *signals) {
    float *points = signals + blockIdx.x * LENGTH;
    for (int span = 1; span < LENGTH; span *= 2) {
        for (int butterfly = threadIdx.x; butterfly < LENGTH / 2; butterfly += BLOCK_SIZE) {
            int k = butterfly & (span - 1), top = 2 * butterfly - k;
            float a = points[top], b = points[top + span];
            points[top] = a + b;
            points[top + span] = a - b;
        }
        __syncthreads();
    }
}

__device__ float2 multiply_complex(float2 a, float2 b) {
    return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// Multiplies point j by exp(-2 pi i j / LENGTH), which moves the spectrum down by one bin.
__global__ void shift_frequency(float2 *signal) {
    int j = blockIdx.x * blockDim.x + threadIdx.x;
    float2 twiddle;
    sincospif(-2.0f * j / LENGTH, &twiddle.y, &twiddle.x); // The sine, and then the cosine.
    signal[j] = multiply_complex(twiddle, signal[j]);
}

// Permutes one signal into bit-reversed order. The block has LENGTH threads.
__global__ void reverse_bits(float *signal) {
    __shared__ float points[LENGTH];
    points[__brev(threadIdx.x) >> (32 - LENGTH_BITS)] = signal[threadIdx.x];
    __syncthreads();
    signal[threadIdx.x] = points[threadIdx.x];
}

// Multiplies bin k by i k, and by the 1 / n that cuFFT leaves out.
__global__ void differentiate_spectrum(cufftComplex *spectrum, int n) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k > n / 2) return;
    float factor = 2 * k == n ? 0 : (float)k / n; // The highest frequency has no slope at a sample.
    spectrum[k] = multiply_complex(make_float2(0, factor), spectrum[k]);
}

// Replaces n samples of a function with period 2 pi by those of its derivative.
static void differentiate(float *samples, int n) {
    int bin_count = n / 2 + 1;
    cufftComplex *spectrum;
    CUDA_CHECK(cudaMalloc(&spectrum, bin_count * sizeof *spectrum));
    cufftHandle forward, inverse;
    CUFFT_CHECK(cufftPlan1d(&forward, n, CUFFT_R2C, 1));
    CUFFT_CHECK(cufftPlan1d(&inverse, n, CUFFT_C2R, 1));

    CUFFT_CHECK(cufftExecR2C(forward, samples, spectrum));
    differentiate_spectrum<<<(bin_count + BLOCK_SIZE - 1) / BLOCK_SIZE, BLOCK_SIZE>>>(spectrum, n);
    CUFFT_CHECK(cufftExecC2R(inverse, spectrum, samples));

    CUDA_CHECK(cudaDeviceSynchronize()); // The plans own work areas that the transforms use.
    CUFFT_CHECK(cufftDestroy(forward));
    CUFFT_CHECK(cufftDestroy(inverse));
    CUDA_CHECK(cudaFree(spectrum));
}

// Sets each output to the mean of the four cells around its top left corner, with 0 outside.
__global__ void smooth_texture(cudaTextureObject_t texture, float *out, int width) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * width + x] = tex2D<float>(texture, x, y); // Midway between four texels' centres.
}

// `width` and `height` are multiples of 16.
static void smooth_grid(const float *in, float *out, int width, int height) {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    CUDA_CHECK(cudaMallocArray(&array, &format, width, height)); // In texels.
    size_t row_bytes = width * sizeof *in;
    // After the offset (0, 0) and the source come its pitch, and the width to copy, in bytes.
    CUDA_CHECK(cudaMemcpy2DToArray(array, 0, 0, in, row_bytes, row_bytes, height,
                                   cudaMemcpyDeviceToDevice));

    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaTextureDesc sampler = {};
    sampler.addressMode[0] = sampler.addressMode[1] = cudaAddressModeBorder;
    sampler.filterMode = cudaFilterModeLinear;
    sampler.readMode = cudaReadModeElementType;
    sampler.normalizedCoords = 0;
    cudaTextureObject_t texture;
    CUDA_CHECK(cudaCreateTextureObject(&texture, &resource, &sampler, nullptr));

    smooth_texture<<<dim3(width / 16, height / 16), dim3(16, 16)>>>(texture, out, width);
    CUDA_CHECK(cudaDeviceSynchronize()); // The texture object must outlive the kernel.
    CUDA_CHECK(cudaDestroyTextureObject(texture));
    CUDA_CHECK(cudaFreeArray(array));
}

__host__ __device__ float average_cells(const float *in, int width, int x, int y) {
    float sum = 0;
    for (int row = y - 1; row <= y; row++)
        for (int column = x - 1; column <= x; column++)
            if (row >= 0 && column >= 0) sum += 0.25f * in[row * width + column];
    return sum;
}

__global__ void smooth_loads(const float *in, float *out, int width) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * width + x] = average_cells(in, width, x, y);
}

static void check_hadamard(void (*kernel)(float *)) {
    const int signal_count = 4, n = signal_count * LENGTH;
    managed_array<float> signals(n, 10);
    float expected[n] = {};
    for (int i = 0; i < n; i++)
        for (int j = 0; j < LENGTH; j++)
            expected[i] += (__builtin_parity(i & j) ? -1 : 1) * signals[i - i % LENGTH + j];
    kernel<<<signal_count, BLOCK_SIZE>>>(signals);
    check_and_clear(signals, expected, n);
}

static void check_frequency_shift(void) {
    managed_array<float> parts(2 * LENGTH);
    float2 *signal = (float2 *)parts.data;
    for (int j = 0; j < LENGTH; j++)
        signal[j] = make_float2(cos(2 * M_PI * j / LENGTH), sin(2 * M_PI * j / LENGTH));
    shift_frequency<<<LENGTH / BLOCK_SIZE, BLOCK_SIZE>>>(signal);
    synchronize_device();
    for (int j = 0; j < LENGTH; j++) assert(hypot(signal[j].x - 1, signal[j].y) < 1e-6);
}

static void check_bit_reversal(void) {
    managed_array<float> signal(LENGTH, 1000);
    float expected[LENGTH];
    for (int j = 0; j < LENGTH; j++) {
        int reversed = 0;
        for (int bit = 0; bit < LENGTH_BITS; bit++) reversed = 2 * reversed + (j >> bit) % 2;
        expected[reversed] = signal[j];
    }
    reverse_bits<<<1, LENGTH>>>(signal);
    check_and_clear(signal, expected, LENGTH);
}

static void check_smoothing(void) {
    const int width = 64, height = 32;
    managed_array<float> in(width * height, 100), out(width * height);
    float expected[width * height];
    for (int i = 0; i < width * height; i++)
        expected[i] = average_cells(in, width, i % width, i / width);
    smooth_loads<<<dim3(width / 16, height / 16), dim3(16, 16)>>>(in, out, width);
    check_and_clear(out, expected, width * height);
    smooth_grid(in, out, width, height);
    check_and_clear(out, expected, width * height);
}

static void check_derivative(void) {
    const int n = 100;
    managed_array<float> samples(n);
    for (int j = 0; j < n; j++) samples[j] = sin(3 * 2 * M_PI * j / n);
    differentiate(samples, n);
    for (int j = 0; j < n; j++) assert(fabs(samples[j] - 3 * cos(3 * 2 * M_PI * j / n)) < 1e-4);
}

int main(void) {
    check_hadamard(hadamard_global);
    check_hadamard(hadamard_shared);
    check_frequency_shift();
    check_bit_reversal();
    check_smoothing();
    check_derivative();
    puts("All results are correct.");
}
