// Times the best softmax beside a device copy.
#include "rows.cuh"

// A thread for each row. The inputs are from -1 to 1, so the exponentials cannot overflow.
static __global__ void compute_reference(const float *in, float *out, int columns) {
    size_t start = (size_t)blockIdx.x * columns;
    double sum = 0;
    for (int j = 0; j < columns; j++) sum += expf(in[start + j]);
    for (int j = 0; j < columns; j++) out[start + j] = expf(in[start + j]) / sum;
}

static void compare(int rows, int columns) {
    bench_compare_rows(
        rows, columns, 1e-5 / columns,
        [=](const float *in, float *out) { softmax(in, out, rows, columns); },
        [=](const float *in, float *out) { compute_reference<<<rows, 1>>>(in, out, columns); });
}

int main(void) {
    bench_begin("Softmax", "device copy");
    compare(16384, 4096);
    compare(22363, 3001);
    compare(87491, 767);
    compare(6703, 10007);
    compare(1335, MAX_SOFTMAX_COLUMNS);
}
