// Local memory, the size of a wave, and loads in flight.
#include "example.h"

// [local]
__global__ void tally_local(const int *votes, int *out) {
    int counts[8] = {};
    for (int i = 0; i < 64; i++) counts[votes[i] % 8]++;
    *out = max(counts[0], counts[7]);
}
// [end]

// [registers]
__global__ void tally(const int *votes, int *out) {
    int counts[8] = {};
    for (int i = 0; i < 64; i++) {
#pragma unroll
        for (int k = 0; k < 8; k++)
            counts[k] += votes[i] % 8 == k;
    }
    *out = max(counts[0], counts[7]);
}
// [end]

// [serial]
__global__ void add_serial(int *a, const int *b, int n) {
    int stride = gridDim.x * blockDim.x;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (; i < n; i += stride) a[i] += b[i];
}
// [end]

__global__ void add_batched(int *a, const int *b, int n) {
    int stride = gridDim.x * blockDim.x;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // [batched]
    for (; i + 7 * stride < n; i += 8 * stride) {
        int sums[8];
        for (int k = 0; k < 8; k++)
            sums[k] = a[i + k * stride] + b[i + k * stride];
        for (int k = 0; k < 8; k++) a[i + k * stride] = sums[k];
    }
    for (; i < n; i += stride) a[i] += b[i];
    // [end]
}

int main(void) {
    const int n = 5000;
    int *a = counting<int>(n), *b = counting<int>(n);
    int *out = counting<int>(2);
    tally_local<<<1, 1>>>(b, out);
    tally<<<1, 1>>>(b, out + 1);
    // [wave]
    int sm_count, blocks_per_sm;
    cudaDeviceGetAttribute(&sm_count,
                           cudaDevAttrMultiProcessorCount, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        &blocks_per_sm, add_serial, 256, 0);
    add_serial<<<sm_count * blocks_per_sm, 256>>>(a, b, n);
    // [end]
    add_batched<<<2, 128>>>(a, b, n);
    wait_for_gpu();
    assert(out[0] == 8 && out[1] == 8);
    for (int i = 0; i < n; i++) assert(a[i] == 3 * i);
    CUDA_CHECK(cudaFree(a));
    CUDA_CHECK(cudaFree(b));
    CUDA_CHECK(cudaFree(out));
}
