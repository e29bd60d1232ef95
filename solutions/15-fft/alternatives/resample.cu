// A texture over pitched memory, with coordinates in texels and a one-dimensional grid.
#include "lab.h"

__global__ void resample_kernel(cudaTextureObject_t texture, int in_width, int in_height,
                                float4 *out, int out_width, int out_height) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= out_width * out_height) return;
    out[i] = tex2D<float4>(texture, (i % out_width + 0.5) * in_width / out_width,
                           (i / out_width + 0.5) * in_height / out_height);
}

void resample_image(const uchar4 *in, int in_width, int in_height, float4 *out, int out_width,
                    int out_height) {
    void *pixels;
    size_t pitch, row_bytes = in_width * sizeof *in;
    CUDA_CHECK(cudaMallocPitch(&pixels, &pitch, row_bytes, in_height));
    CUDA_CHECK(
        cudaMemcpy2D(pixels, pitch, in, row_bytes, row_bytes, in_height, cudaMemcpyDeviceToDevice));
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {pixels, cudaCreateChannelDesc<uchar4>(), (size_t)in_width,
                            (size_t)in_height, pitch};
    cudaTextureDesc sampler = {{cudaAddressModeClamp, cudaAddressModeClamp},
                               cudaFilterModeLinear,
                               cudaReadModeNormalizedFloat};
    cudaTextureObject_t texture;
    CUDA_CHECK(cudaCreateTextureObject(&texture, &resource, &sampler, nullptr));
    resample_kernel<<<(out_width * out_height + 127) / 128, 128>>>(texture, in_width, in_height,
                                                                   out, out_width, out_height);
    CUDA_CHECK(cudaDeviceSynchronize());
    CUDA_CHECK(cudaDestroyTextureObject(texture));
    CUDA_CHECK(cudaFree(pixels));
}
