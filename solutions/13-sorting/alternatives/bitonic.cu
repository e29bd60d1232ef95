// A bitonic network whose comparators all ascend, so comparators past the end are skipped and no
// padding is stored. Threads loop over keys, and the lower key of each pair does the exchange.
#include "lab.h"

__global__ void sort_kernel(int *keys, int length) {
    extern __shared__ int tile[];
    for (int i = threadIdx.x; i < length; i += blockDim.x) tile[i] = keys[blockIdx.x * length + i];
    for (int size = 2; size / 2 < length; size *= 2) {
        for (int stride = size / 2; stride > 0; stride /= 2) {
            __syncthreads();
            for (int i = threadIdx.x; i < length; i += blockDim.x) {
                int partner = i ^ (stride == size / 2 ? size - 1 : stride);
                if (partner < i || partner >= length) continue;
                int left = tile[i], right = tile[partner];
                tile[i] = min(left, right);
                tile[partner] = max(left, right);
            }
        }
    }
    __syncthreads();
    for (int i = threadIdx.x; i < length; i += blockDim.x) keys[blockIdx.x * length + i] = tile[i];
}

void sort_segments(int *keys, int length, int segment_count) {
    sort_kernel<<<segment_count, min(length, 1024), length * sizeof(int)>>>(keys, length);
    CUDA_CHECK(cudaGetLastError());
}
