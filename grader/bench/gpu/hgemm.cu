// Times the best mixed-precision GEMM beside cuBLAS, from halves and from floats.
#include "hgemm.cuh"

static void compare(cublasHandle_t cublas, int n) {
    size_t count = (size_t)n * n;
    float *wide_a = bench_random_floats(count, 1), *wide_b = bench_random_floats(count, 2);
    half *a = hgemm_convert_to_half(wide_a, count), *b = hgemm_convert_to_half(wide_b, count);
    float *c = (float *)bench_poison(count * sizeof *c);
    float *expected = (float *)bench_poison(count * sizeof *expected);
    hgemm(a, b, c, n, n, n);
    hgemm_call_cublas(cublas, CUDA_R_32F, wide_a, wide_b, expected, n, n, n);
    bench_expect_close(c, expected, count, hgemm_get_tolerance(n));

    bench_time_pair times =
        bench_measure_alternating([&] { hgemm(a, b, c, n, n, n); },
                                  [&] { hgemm_call_cublas(cublas, CUDA_R_16F, a, b, c, n, n, n); });
    char name[32];
    snprintf(name, sizeof name, "%d, cuBLAS in FP16", n);
    bench_report(name, 2e-12 * n * count, "TFLOP/s", times.best, times.library);
    snprintf(name, sizeof name, "%d, cuBLAS in FP32", n);
    bench_report(name, 2e-12 * n * count, "TFLOP/s", times.best,
                 BENCH_TIME(hgemm_call_cublas(cublas, CUDA_R_32F, wide_a, wide_b, c, n, n, n)));
    void *all[] = {wide_a, wide_b, a, b, c, expected};
    for (void *memory : all) CUDA_CHECK(cudaFree(memory));
}

int main(void) {
    bench_begin("Mixed-precision GEMM", "cuBLAS");
    cublasHandle_t cublas;
    BENCH_CHECK(cublasCreate(&cublas));
    compare(cublas, 4096);
    compare(cublas, 4112);
    BENCH_CHECK(cublasDestroy(cublas));
}
