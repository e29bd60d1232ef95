/** @file rows.cuh Compares a kernel that transforms each row of a matrix with a device copy. */
#ifndef GPULAB_BENCH_ROWS_CUH
#define GPULAB_BENCH_ROWS_CUH

#include "bench.cuh"

/**
 * Checks and times `launch(in, out)` on a random matrix. `compute_expected(in, expected)` launches
 * a plain version, from which no element may differ by more than `tolerance`.
 */
template <typename launcher, typename reference>
static void bench_compare_rows(int rows, int columns, double tolerance, launcher launch,
                               reference compute_expected) {
    size_t count = (size_t)rows * columns, bytes = count * sizeof(float);
    float *in = bench_random_floats(count, 1);
    float *out = (float *)bench_poison(bytes), *expected = (float *)bench_poison(bytes);
    launch(in, out);
    compute_expected(in, expected);
    bench_expect_close(out, expected, count, tolerance);

    bench_time best = BENCH_TIME(launch(in, out));
    bench_time copy = BENCH_TIME(cudaMemcpyAsync(out, in, bytes, cudaMemcpyDeviceToDevice));
    char name[32];
    snprintf(name, sizeof name, "%d by %d", rows, columns);
    bench_report(name, 2e-9 * bytes, "GB/s", best, copy);
    CUDA_CHECK(cudaFree(in));
    CUDA_CHECK(cudaFree(out));
    CUDA_CHECK(cudaFree(expected));
}

#endif
