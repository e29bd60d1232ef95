// A byte histogram at memory bandwidth, whatever the bytes are.
//
// With one set of shared bins, the lanes of a warp often have bank conflicts, which serialize them.
// Here each bin has 32 counters, one in each bank, and a lane uses only those in its own bank.
#include "lab.h"

#define LANES 32
#define BLOCK_SIZE 1024 // The counters take 32 KiB, so many warps must share them to fill the GPU.
#define BLOCKS_PER_SM 2
#define LOADS 2 // The 16-byte loads that a thread has in flight.

// `lane_bins` is this lane's counter of bin 0.
__device__ void count_word(unsigned *lane_bins, unsigned word) {
#pragma unroll
    for (int shift = 0; shift < 32; shift += 8)
        atomicAdd(&lane_bins[(word >> shift & 255) * LANES], 1);
}

__device__ void count_vector(unsigned *lane_bins, uint4 vector) {
    count_word(lane_bins, vector.x);
    count_word(lane_bins, vector.y);
    count_word(lane_bins, vector.z);
    count_word(lane_bins, vector.w);
}

__global__ void __launch_bounds__(BLOCK_SIZE)
    histogram_kernel(const unsigned char *__restrict__ bytes, int n, unsigned *bins) {
    __shared__ unsigned counts[BIN_COUNT * LANES];
    int t = threadIdx.x;
    for (int slot = t; slot < BIN_COUNT * LANES; slot += BLOCK_SIZE) counts[slot] = 0;
    __syncthreads();

    // cudaMalloc aligns the input well enough for uint4. It is read once, which __ldcs tells the
    // cache.
    const uint4 *vectors = (const uint4 *)bytes;
    int vector_count = n / 16;
    unsigned *lane_bins = counts + t % LANES;
    int stride = gridDim.x * BLOCK_SIZE;
    int i = blockIdx.x * BLOCK_SIZE + t;
    for (; i + (LOADS - 1) * stride < vector_count; i += LOADS * stride) {
        uint4 loaded[LOADS];
#pragma unroll
        for (int k = 0; k < LOADS; k++) loaded[k] = __ldcs(&vectors[i + k * stride]);
#pragma unroll
        for (int k = 0; k < LOADS; k++) count_vector(lane_bins, loaded[k]);
    }
    for (; i < vector_count; i += stride) count_vector(lane_bins, vectors[i]);
    if (blockIdx.x == 0 && t < n % 16)
        atomicAdd(&lane_bins[bytes[16 * vector_count + t] * LANES], 1);
    __syncthreads();

    if (t >= BIN_COUNT) return;
    // Each thread starts at a different one of its bin's counters, and so in a different bank.
    unsigned total = 0;
#pragma unroll 8
    for (int k = 0; k < LANES; k++) total += counts[t * LANES + (t + k) % LANES];
    atomicAdd(&bins[t], total);
}

void histogram(const unsigned char *bytes, int n, unsigned *bins) {
    int device, multiprocessors;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    // Clearing and merging the counters is paid once a block, so launch only one wave.
    int blocks = min(n / (16 * LOADS * BLOCK_SIZE) + 1, multiprocessors * BLOCKS_PER_SM);
    CUDA_CHECK(cudaMemsetAsync(bins, 0, BIN_COUNT * sizeof(unsigned)));
    histogram_kernel<<<blocks, BLOCK_SIZE>>>(bytes, n, bins);
    CUDA_CHECK(cudaGetLastError());
}
