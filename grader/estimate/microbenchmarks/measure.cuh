// Timing helpers that the microbenchmarks share.
#pragma once
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#define THREAD_INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define THREAD_COUNT (gridDim.x * blockDim.x)

constexpr int REPEATS = 5;
constexpr size_t BUFFER_BYTES = size_t(1) << 30;

static cudaDeviceProp properties;
static int multiprocessors, resident_warps;
static double clock_hertz;
static char *buffer; // BUFFER_BYTES of device memory.
__device__ long long elapsed_cycles;

static void check_status(cudaError_t status) {
    if (status == cudaSuccess) return;
    fprintf(stderr, "a microbenchmark failed: %s\n", cudaGetErrorString(status));
    exit(1);
}

static void print_value(const char *key, double value) {
    printf("%s: %.4g\n", key, value);
}

__host__ __device__ inline unsigned mix_bits(unsigned x) {
    x = (x ^ x >> 16) * 0x45d9f3bU;
    x = (x ^ x >> 16) * 0x45d9f3bU;
    return x ^ x >> 16;
}

// Returns the median of REPEATS results of `measure`, after one that warms up.
template <class Measure> double compute_median(Measure measure) {
    double values[REPEATS];
    measure();
    for (double &value : values) value = measure();
    std::sort(values, values + REPEATS);
    return values[REPEATS / 2];
}

__global__ void spin(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) continue;
}

// Returns the seconds that `work` takes in the default stream. A spinning kernel hides the host's
// time to enqueue it.
template <class Work> double time_once(Work work) {
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    spin<<<1, 1>>>(1000000);
    cudaEventRecord(start);
    work();
    cudaEventRecord(end);
    check_status(cudaDeviceSynchronize());
    check_status(cudaGetLastError());
    float milliseconds;
    cudaEventElapsedTime(&milliseconds, start, end);
    cudaEventDestroy(start);
    cudaEventDestroy(end);
    return milliseconds * 1e-3;
}

// Returns the median seconds of `work`, less those of an empty kernel.
template <class Work> double measure_seconds(Work work) {
    static double overhead = compute_median([] { return time_once([] { spin<<<1, 1>>>(0); }); });
    return compute_median([&] { return time_once(work); }) - overhead;
}

// A warp may wait for long before it first issues, so only the clock of one thread that brackets
// the whole block's work with barriers gives a throughput.
__device__ inline long long start_block_timer() {
    __syncthreads();
    long long start = clock64();
    __syncthreads();
    return start;
}

__device__ inline void stop_block_timer(long long start) {
    __syncthreads();
    if (threadIdx.x == 0) elapsed_cycles = clock64() - start;
}

// Returns the median of what the kernel of `work` stores in elapsed_cycles.
template <class Work> double measure_cycles(Work work) {
    return compute_median([&] {
        work();
        long long cycles;
        check_status(cudaMemcpyFromSymbol(&cycles, elapsed_cycles, sizeof cycles));
        return double(cycles);
    });
}
