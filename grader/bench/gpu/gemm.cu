// Times the best GEMM for Hopper beside cuBLAS, both from FP16 inputs to FP32 outputs.
#include "hgemm.cuh"

static void compare_with_cublas(cublasHandle_t cublas, int m, int n, int k) {
    float *float_a = bench_random_floats(m * k, 1), *float_b = bench_random_floats(k * n, 2);
    half *a = hgemm_convert_to_half(float_a, m * k), *b = hgemm_convert_to_half(float_b, k * n);
    float *c = (float *)bench_poison(m * n * sizeof *c);
    float *expected = (float *)bench_poison(m * n * sizeof *expected);
    gemm(a, b, c, m, n, k);
    hgemm_call_cublas(cublas, CUDA_R_32F, float_a, float_b, expected, m, n, k);
    bench_expect_close(c, expected, m * n, hgemm_get_tolerance(k));

    bench_time_pair times =
        bench_measure_alternating([&] { gemm(a, b, c, m, n, k); },
                                  [&] { hgemm_call_cublas(cublas, CUDA_R_16F, a, b, c, m, n, k); });
    char name[48];
    snprintf(name, sizeof name, "%d x %d x %d", m, n, k);
    bench_report(name, 2e-12 * m * n * k, "TFLOP/s", times.best, times.library);
    void *allocations[] = {float_a, float_b, a, b, c, expected};
    for (void *allocation : allocations) CUDA_CHECK(cudaFree(allocation));
}

int main(void) {
    const char *title = "Mixed-precision GEMM for Hopper";
    cudaDeviceProp device;
    if (cudaGetDeviceProperties(&device, 0) == cudaSuccess && device.major != 9) {
        printf("%s: skipped, as it needs compute capability 9.0\n", title);
        return EXIT_SUCCESS;
    }
    bench_begin(title, "cuBLAS");
    cublasHandle_t cublas;
    BENCH_CHECK(cublasCreate(&cublas));
    compare_with_cublas(cublas, 4096, 4096, 4096);
    compare_with_cublas(cublas, 4112, 4112, 4112);
    compare_with_cublas(cublas, 3008, 5008, 2000);
    compare_with_cublas(cublas, 8192, 8192, 8192);
    BENCH_CHECK(cublasDestroy(cublas));
}
