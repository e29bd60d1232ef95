// The worked kernels of lab 12: a diagnosis, local memory, occupancy and loads in flight.
#include "../../example.h"

#define CLASS_COUNT 8    // The classes that a voter can choose from.
#define MAX_LENGTH 10240 // The longest segment that can be reversed.
#define BATCH_SIZE 8     // The elements that a thread loads together.

__global__ void energy_slow(const float *signal, int n, float *energy) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sample = i < n ? signal[i] : 0;
    atomicAdd(energy, sample * sample);
}

__global__ void energy_fast(const float *signal, int n, float *energy) {
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += signal[i] * signal[i];
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(~0u, sum, offset);
    if (threadIdx.x % 32 == 0) atomicAdd(energy, sum);
}

// Each column of `votes` is one election. Finds the number of votes for its most popular class.
__global__ void tally_local(const int *votes, int voter_count, int n, int *max_counts) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int counts[CLASS_COUNT] = {}, max_count = 0;
    for (int row = 0; row < voter_count; row++)
        counts[votes[row * n + column]]++; // The index is known only at run time.
    for (int k = 0; k < CLASS_COUNT; k++) max_count = max(max_count, counts[k]);
    max_counts[column] = max_count;
}

__global__ void tally_registers(const int *votes, int voter_count, int n, int *max_counts) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int counts[CLASS_COUNT] = {}, max_count = 0;
    for (int row = 0; row < voter_count; row++) {
        int vote = votes[row * n + column];
#pragma unroll // After unrolling, every index is a constant.
        for (int k = 0; k < CLASS_COUNT; k++) counts[k] += vote == k;
    }
    for (int k = 0; k < CLASS_COUNT; k++) max_count = max(max_count, counts[k]);
    max_counts[column] = max_count;
}

// Reverses each of `count` segments in place. The blocks take the segments in turn.
__device__ void reverse_segments(int *values, int length, int count, int *tile) {
    for (int first = blockIdx.x * length; first < count * length; first += gridDim.x * length) {
        for (int i = threadIdx.x; i < length; i += blockDim.x) tile[i] = values[first + i];
        __syncthreads();
        for (int i = threadIdx.x; i < length; i += blockDim.x)
            values[first + i] = tile[length - 1 - i];
        __syncthreads();
    }
}

__global__ void reverse_static(int *values, int length, int count) {
    __shared__ int tile[MAX_LENGTH]; // 40 KiB, whatever `length` is.
    reverse_segments(values, length, count, tile);
}

__global__ void reverse_dynamic(int *values, int length, int count) {
    extern __shared__ int dynamic_tile[];
    reverse_segments(values, length, count, dynamic_tile);
}

// Launches exactly one wave: as many blocks as the GPU can hold at once.
static void launch_reverse_dynamic(int *values, int length, int count) {
    size_t shared_bytes = length * sizeof(int);
    int block_size = 128, sm_count, blocks_per_sm;
    CUDA_CHECK(cudaDeviceGetAttribute(&sm_count, cudaDevAttrMultiProcessorCount, 0));
    CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, reverse_dynamic,
                                                             block_size, shared_bytes));
    reverse_dynamic<<<sm_count * blocks_per_sm, block_size, shared_bytes>>>(values, length, count);
}

// Adds `addends` to `totals`.
__global__ void add_serial(int *totals, const int *addends, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        totals[i] += addends[i]; // The next loads must follow this store.
}

__global__ void add_batched(int *totals, const int *addends, int n) {
    int stride = gridDim.x * blockDim.x, i = blockIdx.x * blockDim.x + threadIdx.x;
    for (; i + (BATCH_SIZE - 1) * stride < n; i += BATCH_SIZE * stride) {
        int sums[BATCH_SIZE];
#pragma unroll
        for (int k = 0; k < BATCH_SIZE; k++) // First all the loads,
            sums[k] = totals[i + k * stride] + addends[i + k * stride];
#pragma unroll
        for (int k = 0; k < BATCH_SIZE; k++) totals[i + k * stride] = sums[k]; // then the stores.
    }
    for (; i < n; i += stride) totals[i] += addends[i]; // Less than a batch remains.
}

static void check_energy(void) {
    const int n = 1 << 18;
    managed_array<float> signal(n, 4), energy(1);
    float expected = 0; // The sums are integers below 2^24, so every order is exact.
    for (int i = 0; i < n; i++) expected += signal[i] * signal[i];
    energy_slow<<<n / 256, 256>>>(signal, n, energy);
    check_and_clear(energy, &expected, 1);
    energy_fast<<<128, 256>>>(signal, n, energy);
    check_and_clear(energy, &expected, 1);
}

static void check_tally(void) {
    const int voter_count = 64, n = 1024;
    managed_array<int> votes(voter_count * n, CLASS_COUNT), max_counts(n);
    int expected[n] = {};
    for (int column = 0; column < n; column++) {
        int counts[CLASS_COUNT] = {};
        for (int row = 0; row < voter_count; row++)
            expected[column] = max(expected[column], ++counts[votes[row * n + column]]);
    }
    tally_local<<<n / 128, 128>>>(votes, voter_count, n, max_counts);
    check_and_clear(max_counts, expected, n);
    tally_registers<<<n / 128, 128>>>(votes, voter_count, n, max_counts);
    check_and_clear(max_counts, expected, n);
}

static void check_reverse(bool is_dynamic) {
    const int length = 256, count = 512, n = length * count;
    managed_array<int> values(n, 1000);
    static int expected[n];
    for (int i = 0; i < n; i++) expected[i] = values[i / length * length + length - 1 - i % length];
    if (is_dynamic)
        launch_reverse_dynamic(values, length, count);
    else
        reverse_static<<<count, 128>>>(values, length, count);
    check_and_clear(values, expected, n);
}

static void check_add(void (*kernel)(int *, const int *, int)) {
    const int n = 1 << 18;
    managed_array<int> totals(n, 1000), addends(n, 1000);
    static int expected[n];
    for (int i = 0; i < n; i++) expected[i] = totals[i] + addends[i];
    kernel<<<16, 256>>>(totals, addends, n);
    check_and_clear(totals, expected, n);
}

int main(void) {
    check_energy();
    check_tally();
    check_reverse(false);
    check_reverse(true);
    check_add(add_serial);
    check_add(add_batched);
    puts("All results are correct.");
}
