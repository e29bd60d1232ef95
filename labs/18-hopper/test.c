// The tests of lab 18.
#include "harness.h"
#include "lab.h"

// Only every `spacing`-th bin is used, counting down from the last.
static void check_histogram(int n, int spacing) {
    int used_bin_count = (BIN_COUNT - 1) / spacing + 1;
    begin_case("n = %d, with values in %d of the bins", n, used_bin_count);
    buffer *values = INPUT("values", I32, n, .low = 0, .high = used_bin_count - 1);
    int *value = values->data;
    for (int i = 0; i < n; i++) value[i] = BIN_COUNT - 1 - spacing * value[i];
    buffer *bins = OUTPUT("bins", U32, BIN_COUNT);
    quantity("values", n);
    histogram_reference(values->data, n, expected(bins));
    CALL(histogram, values, n, bins);
    expect_equal(bins);
    // The counts are NaN on a GPU, where the simulator has already passed the same case.
    double loaded_bytes = counted("global_load_bytes") + counted("bulk_copy_bytes");
    expect(!(n > 1 && loaded_bytes < n),
           "the answer is right, but its kernels loaded only %.0f bytes of the %d values",
           loaded_bytes, n);
}

TEST("cluster-histogram", "small") {
    check_histogram(1003, 1);
    check_histogram(1, 1);
}

TEST("cluster-histogram", "large") {
    check_histogram(140001, 1);
}

TEST("cluster-histogram", "skewed") {
    check_histogram(70001, BIN_COUNT); // One bin, which overflows 16 bits.
}

TEST("cluster-histogram", "sparse") {
    check_histogram(65536, 257);
}

// Small cases have small values, which are easy to check in a report. In the others a sum is too
// large for a float to hold exactly.
static buffer *create_matrix(const char *name, int height, int width, int max_magnitude) {
    begin_case("height = %d, width = %d", height, width);
    int limit = height * width <= 1024 ? 9 : max_magnitude;
    quantity("input_bytes", (double)sizeof(int) * height * width);
    return INPUT(name, I32, width, height, .low = -limit, .high = limit);
}

static void check_neighbours(int height, int width) {
    buffer *in = create_matrix("in", height, width, 100000000);
    buffer *out = OUTPUT("out", I32, width, height);
    sum_neighbours_reference(in->data, expected(out), height, width);
    CALL(sum_neighbours, in, out, height, width);
    expect_equal(out);
}

EXAMPLES("tensor-copy") {
    check_neighbours(2, 4);
}

TEST("tensor-copy", "small") {
    check_neighbours(5, 8);
    check_neighbours(1, 4);
}

TEST("tensor-copy", "ragged") {
    check_neighbours(67, 132);
    check_neighbours(4096, 4);
    check_neighbours(1, 4096);
}

TEST("tensor-copy", "large") {
    check_neighbours(256, 512);
}

static void check_columns(int height, int width) {
    buffer *matrix = create_matrix("matrix", height, width, 1000000);
    buffer *sums = OUTPUT("sums", I32, width);
    sum_columns_reference(matrix->data, expected(sums), height, width);
    CALL(sum_columns, matrix, sums, height, width);
    expect_equal(sums);
}

TEST("fix-pipeline", "short") {
    check_columns(3, 8);
    check_columns(1, 4096);
}

TEST("fix-pipeline", "ragged") {
    check_columns(83, 132); // The ring wraps around once.
    check_columns(211, 4);
}

TEST("fix-pipeline", "tall") {
    check_columns(2048, 260);
}

// Returns the elements of an F16 buffer as floats, which last until the next case.
static float *convert_to_float(const buffer *halves) {
    float *floats = case_memory(halves->count, sizeof *floats);
    const half *bits = halves->data;
    for (size_t i = 0; i < halves->count; i++) floats[i] = half_to_float(bits[i]);
    return floats;
}

// Products of halves are exact in single precision, so only the additions round. The tensor cores
// round towards zero, so up to k / 4 errors in sums near sqrt(k) / 3 accumulate, beside the
// reference's k random ones. Accumulating in half precision errs by over 1000 sqrt(k) epsilons.
static double get_gemm_tolerance(int k) {
    return (4 + sqrt(k) / 4) * k * FLT_EPSILON;
}

static void check_batch(int count) {
    begin_case("count = %d", count);
    buffer *a = INPUT("a", F16, BATCH_K, BATCH_M, count);
    buffer *b = INPUT("b", F16, BATCH_N, BATCH_K, count);
    buffer *c = OUTPUT("c", F32, BATCH_N, BATCH_M, count);
    quantity("flops", 2.0 * count * BATCH_M * BATCH_N * BATCH_K);
    const half *a_rows = a->data;
    float *b_floats = convert_to_float(b), *c_rows = expected(c);
    for (int row = 0; row < count * BATCH_M; row++) {
        const float *b_matrix = b_floats + row / BATCH_M * BATCH_K * BATCH_N;
        gemm_row_reference(a_rows + row * BATCH_K, b_matrix, c_rows + row * BATCH_N, BATCH_N,
                           BATCH_K);
    }
    CALL(multiply_batch, a, b, c, count);
    expect_close(c, .absolute = get_gemm_tolerance(BATCH_K));
}

TEST("wgmma-tile", "single") {
    check_batch(1);
}

TEST("wgmma-tile", "batch") {
    check_batch(3);
    check_batch(20);
}

static void check_gemm(int m, int n, int k) {
    begin_case("m = %d, n = %d, k = %d", m, n, k);
    buffer *a = INPUT("a", F16, k, m);
    buffer *b = INPUT("b", F16, n, k);
    buffer *c = OUTPUT("c", F32, n, m);
    quantity("flops", 2.0 * m * n * k);
    quantity("input_bytes", (double)sizeof(half) * (m + n) * k);
    const half *a_rows = a->data;
    float *b_floats = convert_to_float(b), *c_rows = expected(c);
    FOR_SAMPLED(row, m) {
        REFERENCE(gemm_row_reference(a_rows + row * k, b_floats, c_rows + row * n, n, k));
    }
    CALL(gemm, a, b, c, m, n, k);
    expect_close(c, .absolute = get_gemm_tolerance(k));
}

TEST("gemm", "small") {
    check_gemm(16, 16, 16);
    check_gemm(32, 48, 80);
}

TEST("gemm", "ragged") {
    check_gemm(144, 272, 112);
    check_gemm(256, 256, 80); // A fast path for full tiles must test all three sizes.
    check_gemm(16, 256, 128);
    check_gemm(256, 16, 128);
    check_gemm(8192, 16, 16);
    check_gemm(16, 8192, 16);
}

// The ring of stages wraps around several times.
TEST("gemm", "long-k") {
    check_gemm(16, 16, 2064);
}

TEST("gemm", "full-tiles") {
    check_gemm(512, 256, 128);
}

TEST("gemm", "speed") {
    int n = 4096;
    TIMED(.m = n, .n = n, .k = n) check_gemm(n, n, n);
}

// The ranges of the elements of the queries and the keys.
typedef struct {
    const char *description;
    double q_low, q_high, k_low, k_high;
} score_range;

static const score_range MODERATE_SCORES = {"moderate", -2, 2, -2, 2};
static const score_range LARGE_SCORES = {"large", -12, 12, -12, 12};   // exp() overflows.
static const score_range NEGATIVE_SCORES = {"negative", 3, 5, -5, -3}; // exp() underflows.

// The values are at most 1, so rounding the weights to half precision changes a result by at most
// half of this. Rounding the result, and the expected result, changes each by half of it
// relatively.
constexpr double HALF_EPSILON = 0x1p-10;

static void check_attention(int head_count, int length, score_range range) {
    begin_case("head_count = %d, length = %d, with %s scores", head_count, length,
               range.description);
    int row_count = head_count * length;
    buffer *q =
        INPUT("q", F16, HEAD_SIZE, length, head_count, .low = range.q_low, .high = range.q_high);
    buffer *k =
        INPUT("k", F16, HEAD_SIZE, length, head_count, .low = range.k_low, .high = range.k_high);
    buffer *v = INPUT("v", F16, HEAD_SIZE, length, head_count);
    buffer *out = OUTPUT("out", F16, HEAD_SIZE, length, head_count);
    quantity("flops", 2.0 * HEAD_SIZE * row_count * (length + 1));
    quantity("output_bytes", (double)sizeof(half) * HEAD_SIZE * row_count);
    const float *queries = convert_to_float(q), *keys = convert_to_float(k);
    const float *values = convert_to_float(v);
    half *out_rows = expected(out);
    FOR_SAMPLED(row, row_count) {
        int position = row % length, offset = row * HEAD_SIZE;
        int head_offset = offset - position * HEAD_SIZE;
        REFERENCE(attention_row_reference(queries + offset, keys + head_offset,
                                          values + head_offset, out_rows + offset, position + 1));
    }
    CALL(causal_attention, q, k, v, out, head_count, length);
    expect_close(out, .absolute = HALF_EPSILON, .relative = 2 * HALF_EPSILON);
}

EXAMPLES("attention-hopper") {
    check_attention(1, 2, MODERATE_SCORES);
    check_attention(1, 65, MODERATE_SCORES);
}

TEST("attention-hopper", "ragged") {
    check_attention(2, 19, MODERATE_SCORES);
    check_attention(1, 1, MODERATE_SCORES);
    check_attention(3, 131, MODERATE_SCORES);
    check_attention(256, 2, MODERATE_SCORES);
    check_attention(1, 643, MODERATE_SCORES);
}

TEST("attention-hopper", "extreme-scores") {
    check_attention(1, 200, LARGE_SCORES);
    check_attention(1, 70, NEGATIVE_SCORES);
}

TEST("attention-hopper", "full-tiles") {
    check_attention(2, 512, MODERATE_SCORES);
}

TEST("attention-hopper", "speed") {
    int head_count = 32, length = 4096;
    // The baseline is a GEMM with the same number of FLOPs.
    TIMED(.m = length, .n = length, .k = head_count * HEAD_SIZE)
    check_attention(head_count, length, MODERATE_SCORES);
}
