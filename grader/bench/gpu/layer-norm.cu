// Times the best layer normalization beside a device copy.
#include "rows.cuh"

#define EPSILON 1e-5F

// A thread for each row.
static __global__ void compute_reference(const float *in, const float *gamma, const float *beta,
                                         float *out, int columns) {
    size_t start = (size_t)blockIdx.x * columns;
    double mean = 0, squares = 0;
    for (int j = 0; j < columns; j++) mean += in[start + j];
    mean /= columns;
    for (int j = 0; j < columns; j++) squares += (in[start + j] - mean) * (in[start + j] - mean);
    double scale = rsqrt(squares / columns + EPSILON);
    for (int j = 0; j < columns; j++)
        out[start + j] = (in[start + j] - mean) * scale * gamma[j] + beta[j];
}

static void compare(int rows, int columns) {
    float *gamma = bench_random_floats(columns, 2), *beta = bench_random_floats(columns, 3);
    bench_compare_rows(
        rows, columns, 1e-5,
        [=](const float *in, float *out) {
            layer_norm(in, gamma, beta, out, rows, columns, EPSILON);
        },
        [=](const float *in, float *out) {
            compute_reference<<<rows, 1>>>(in, gamma, beta, out, columns);
        });
    CUDA_CHECK(cudaFree(gamma));
    CUDA_CHECK(cudaFree(beta));
}

int main(void) {
    bench_begin("Layer normalization", "device copy");
    compare(16384, 4096);
    compare(22363, 3001);
    compare(87381, 768);
    compare(87491, 767);
}
