// Resizes an image. The texture unit clamps, converts and interpolates, so the kernel only computes
// coordinates.
#include "lab.h"

#define BLOCK_SIDE 16

// Normalized coordinates span 0 to 1 in both images, so the input's size is not needed.
__global__ void resample_kernel(cudaTextureObject_t texture, float4 *out, int out_width,
                                int out_height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= out_width || y >= out_height) return;
    float u = (x + 0.5f) / out_width, v = (y + 0.5f) / out_height;
    out[y * out_width + x] = tex2D<float4>(texture, u, v);
}

void resample_image(const uchar4 *in, int in_width, int in_height, float4 *out, int out_width,
                    int out_height) {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
    cudaArray_t array;
    CUDA_CHECK(cudaMallocArray(&array, &format, in_width, in_height));
    size_t row_bytes = in_width * sizeof *in;
    CUDA_CHECK(cudaMemcpy2DToArray(array, 0, 0, in, row_bytes, row_bytes, in_height,
                                   cudaMemcpyDeviceToDevice));

    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    cudaTextureDesc sampler = {};
    sampler.addressMode[0] = sampler.addressMode[1] = cudaAddressModeClamp;
    sampler.filterMode = cudaFilterModeLinear;
    sampler.readMode = cudaReadModeNormalizedFloat;
    sampler.normalizedCoords = 1;
    cudaTextureObject_t texture;
    CUDA_CHECK(cudaCreateTextureObject(&texture, &resource, &sampler, nullptr));

    dim3 block(BLOCK_SIDE, BLOCK_SIDE);
    dim3 grid((out_width + block.x - 1) / block.x, (out_height + block.y - 1) / block.y);
    resample_kernel<<<grid, block>>>(texture, out, out_width, out_height);
    CUDA_CHECK(cudaGetLastError());

    CUDA_CHECK(cudaDeviceSynchronize()); // The texture object must outlive the kernel.
    CUDA_CHECK(cudaDestroyTextureObject(texture));
    CUDA_CHECK(cudaFreeArray(array));
}
