/**
 * @file bench.cuh
 * What the GPU benchmarks share: random inputs, a check, a timer and a table.
 *
 * A benchmark NAME.cu is linked with solutions/LAB/best/NAME.cu, and includes that lab's lab.h. It
 * checks the answer against the library's, and then times both. Its inputs should be several times
 * the size of the L2 cache, since every round uses the same ones.
 */
#ifndef GPULAB_BENCH_CUH
#define GPULAB_BENCH_CUH

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "lab.h"

enum { BENCH_WARM_UPS = 3, BENCH_ROUNDS = 21, BENCH_BLOCKS = 1024, BENCH_THREADS = 256 };

/** Ends the benchmark unless `condition` holds. */
static inline void bench_require(bool condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "the benchmark failed: %s\n", what);
    exit(EXIT_FAILURE);
}

/** Ends the benchmark if a call of a library, which returns 0 for success, fails. */
#define BENCH_CHECK(call) bench_require((call) == 0, #call)

/** Starts the title's line. Without a GPU it says so, and ends the benchmark with success. */
static inline void bench_title(const char *title) {
    cudaDeviceProp device;
    cudaError_t error = cudaGetDeviceProperties(&device, 0);
    if (error != cudaSuccess) {
        printf("%s: skipped, as it needs a GPU (%s)\n", title, cudaGetErrorString(error));
        exit(EXIT_SUCCESS);
    }
    printf("\n%s, on %s", title, device.name);
}

/** Prints the title, as bench_title() does, and the table's heading. */
static inline void bench_begin(const char *title, const char *library) {
    bench_title(title);
    printf(", median of %d\n", BENCH_ROUNDS);
    printf("%-24s %10s %10s %10s %14s %7s %7s\n", "case", "ms", "unit", "best", library, "ratio",
           "spread");
}

/** Returns device memory whose every byte is 0xff, which is NaN as a float. */
static inline void *bench_poison(size_t bytes) {
    void *memory;
    CUDA_CHECK(cudaMalloc(&memory, bytes));
    CUDA_CHECK(cudaMemset(memory, 0xff, bytes));
    return memory;
}

static __global__ void bench_fill(uint32_t *words, size_t count, uint64_t seed, bool as_floats) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        uint64_t mixed = (i + (seed << 40)) * 0x9e3779b97f4a7c15;
        mixed = (mixed ^ mixed >> 31) * 0xbf58476d1ce4e5b9;
        uint32_t bits = (mixed ^ mixed >> 29) * 0x94d049bb133111eb >> 32;
        words[i] = as_floats ? __float_as_uint((int32_t)bits * 0x1p-31F) : bits;
    }
}

static inline void *bench_random(size_t words, unsigned seed, bool as_floats) {
    uint32_t *memory = (uint32_t *)bench_poison(words * sizeof *memory);
    bench_fill<<<BENCH_BLOCKS, BENCH_THREADS>>>(memory, words, seed, as_floats);
    CUDA_CHECK(cudaDeviceSynchronize());
    return memory;
}

/** Returns random bytes in device memory. The same seed gives the same bytes. */
static inline void *bench_random_bytes(size_t bytes, unsigned seed) {
    return bench_random((bytes + 3) / 4, seed, false);
}

/** Returns numbers from -1 to 1 in device memory. The same seed gives the same numbers. */
static inline float *bench_random_floats(size_t count, unsigned seed) {
    return (float *)bench_random(count, seed, true);
}

static __managed__ bool bench_differs;

template <typename number>
static __global__ void bench_compare(const number *got, const number *expected, size_t count,
                                     double allowed) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        if (!(fabs((double)got[i] - (double)expected[i]) <= allowed)) bench_differs = true;
}

/** Whether two arrays on the device differ by at most `allowed`. NaN is close to nothing. */
template <typename number>
static bool bench_close(const number *got, const number *expected, size_t count, double allowed) {
    CUDA_CHECK(cudaDeviceSynchronize()); // The host may not touch managed memory beside a kernel.
    bench_differs = false;
    bench_compare<<<BENCH_BLOCKS, BENCH_THREADS>>>(got, expected, count, allowed);
    CUDA_CHECK(cudaDeviceSynchronize());
    return !bench_differs;
}

/** Ends the benchmark unless bench_close() holds. */
template <typename number>
static void bench_expect_close(const number *got, const number *expected, size_t count,
                               double allowed) {
    bench_require(bench_close(got, expected, count, allowed), "the two answers differ");
}

/** The time of one call. */
typedef struct {
    double seconds; /**< The median. */
    double spread;  /**< The range of the middle half, as a fraction of the median. */
} bench_time;

static inline int bench_by_size(const void *one, const void *other) {
    float difference = *(const float *)one - *(const float *)other;
    return (difference > 0) - (difference < 0);
}

// Sorts the rounds' times in place.
static inline bench_time bench_summarise(float *ms, int rounds) {
    qsort(ms, rounds, sizeof *ms, bench_by_size);
    double median = ms[rounds / 2];
    return {median / 1000, (ms[rounds * 3 / 4] - ms[rounds / 4]) / median};
}

// The rounds are queued without a pause, so that the host's time to launch is not counted.
template <typename function> static bench_time bench_measure(function work) {
    cudaEvent_t marks[BENCH_ROUNDS + 1];
    for (int i = 0; i <= BENCH_ROUNDS; i++) CUDA_CHECK(cudaEventCreate(&marks[i]));
    for (int i = -BENCH_WARM_UPS; i < BENCH_ROUNDS; i++) {
        work();
        if (i >= -1) CUDA_CHECK(cudaEventRecord(marks[i + 1]));
    }
    CUDA_CHECK(cudaDeviceSynchronize());
    float ms[BENCH_ROUNDS];
    for (int i = 0; i < BENCH_ROUNDS; i++)
        CUDA_CHECK(cudaEventElapsedTime(&ms[i], marks[i], marks[i + 1]));
    for (int i = 0; i <= BENCH_ROUNDS; i++) CUDA_CHECK(cudaEventDestroy(marks[i]));
    return bench_summarise(ms, BENCH_ROUNDS);
}

/** Times a statement. It must wait for any work that it puts in a non-blocking stream. */
#define BENCH_TIME(...) bench_measure([&] { __VA_ARGS__; })

/** The times of a best solution and of its library, from one run. */
typedef struct {
    bench_time best, library;
} bench_time_pair;

/**
 * Times two functions in alternation. Kernels that reach the power limit lower the clock frequency
 * as they run, so timing one after the other would favour the first.
 */
template <typename best_function, typename library_function>
static bench_time_pair bench_measure_alternating(best_function best, library_function library) {
    constexpr int CALL_COUNT = 2 * BENCH_ROUNDS;
    cudaEvent_t events[CALL_COUNT + 1];
    for (cudaEvent_t &event : events) CUDA_CHECK(cudaEventCreate(&event));
    for (int call = -2 * BENCH_WARM_UPS; call < CALL_COUNT; call++) {
        call % 2 ? library() : best();
        if (call >= -1) CUDA_CHECK(cudaEventRecord(events[call + 1]));
    }
    CUDA_CHECK(cudaDeviceSynchronize());
    float ms[2][BENCH_ROUNDS];
    for (int call = 0; call < CALL_COUNT; call++)
        CUDA_CHECK(cudaEventElapsedTime(&ms[call % 2][call / 2], events[call], events[call + 1]));
    for (cudaEvent_t event : events) CUDA_CHECK(cudaEventDestroy(event));
    return {bench_summarise(ms[0], BENCH_ROUNDS), bench_summarise(ms[1], BENCH_ROUNDS)};
}

/** Prints a row. `work` is what one call does, in the unit's terms: gigabytes for "GB/s". */
static inline void bench_report(const char *name, double work, const char *unit, bench_time best,
                                bench_time library) {
    printf("%-24s %10.3f %10s %10.1f %14.1f %7.3f %6.1f%%\n", name, best.seconds * 1000, unit,
           work / best.seconds, work / library.seconds, library.seconds / best.seconds,
           100 * fmax(best.spread, library.spread));
}

#endif
