// Butterflies, a round trip through cuFFT, and a texture fetch.
#include <cufft.h>

#include "example.h"

#define N 64

__global__ void hadamard(float *signal) {
    __shared__ float points[N];
    int p = threadIdx.x;
    points[p] = signal[p];
    points[p + N / 2] = signal[p + N / 2];
    __syncthreads();
    // [stages]
    for (int span = 1; span < N; span *= 2) {
        int k = p & (span - 1), top = 2 * p - k;
        float a = points[top], b = points[top + span];
        points[top] = a + b;
        points[top + span] = a - b;
        __syncthreads();
    }
    // [end]
    signal[p] = points[p];
    signal[p + N / 2] = points[p + N / 2];
}

static void transform_and_invert(float *signal) {
    cufftComplex *spectrum;
    // [cufft]
    cudaMalloc(&spectrum, (N / 2 + 1) * sizeof *spectrum);
    cufftHandle forward, inverse;
    cufftPlan1d(&forward, N, CUFFT_R2C, 1);
    cufftPlan1d(&inverse, N, CUFFT_C2R, 1);
    cufftExecR2C(forward, signal, spectrum);
    cufftExecC2R(inverse, spectrum, signal);
    // [end]
    wait_for_gpu();
    cufftDestroy(forward);
    cufftDestroy(inverse);
    CUDA_CHECK(cudaFree(spectrum));
}

__global__ void fetch(cudaTextureObject_t texture, float *out) {
    // [fetch]
    out[0] = tex2D<float>(texture, 1.0f, 0.5f);
    out[1] = tex2D<float>(texture, 1.5f, 0.5f);
    out[2] = tex2D<float>(texture, 9.0f, 0.5f);
    // [end]
}

static void check_texture(float *out) {
    const float texels[] = {10, 20, 40};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    CUDA_CHECK(cudaMallocArray(&array, &format, 3, 1));
    CUDA_CHECK(cudaMemcpy2DToArray(array, 0, 0, texels,
                                   sizeof texels, sizeof texels,
                                   1, cudaMemcpyHostToDevice));
    // [texture]
    cudaResourceDesc resource = {cudaResourceTypeArray};
    resource.res.array.array = array;
    cudaTextureDesc sampler = {};
    sampler.filterMode = cudaFilterModeLinear;
    sampler.addressMode[0] = cudaAddressModeClamp;
    sampler.addressMode[1] = cudaAddressModeClamp;
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &sampler, NULL);
    // [end]
    fetch<<<1, 1>>>(texture, out);
    wait_for_gpu();
    assert(out[0] == 15 && out[1] == 20 && out[2] == 40);
    CUDA_CHECK(cudaDestroyTextureObject(texture));
    CUDA_CHECK(cudaFreeArray(array));
}

int main(void) {
    float *signal = counting<float>(N);
    transform_and_invert(signal);
    for (int j = 0; j < N; j++) {
        assert(fabsf(signal[j] - N * j) < 0.01F);
        signal[j] = 1;
    }
    hadamard<<<1, N / 2>>>(signal);
    wait_for_gpu();
    for (int j = 0; j < N; j++) assert(signal[j] == (j ? 0 : N));
    check_texture(signal);
    CUDA_CHECK(cudaFree(signal));
}
