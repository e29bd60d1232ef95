// The tests of lab 10.
#include "harness.h"
#include "lab.h"

constexpr int LIMITS = 5;

static void check_to_half_of(buffer *values) {
    int n = (int)values->count;
    buffer *rounded = OUTPUT("rounded", F16, n);
    buffer *lost = OUTPUT("lost", F32, n);
    to_half_reference(values->data, expected(rounded), expected(lost), n);
    CALL(to_half, values, rounded, lost, n);
    expect_equal(rounded);
    expect_equal(lost);
}

// Random numbers seldom fall on a limit, or just beside it.
static void check_limits(const char *description, const float sizes[LIMITS]) {
    begin_case("n = %d, at the %s", 2 * LIMITS, description);
    buffer *values = INPUT("values", F32, 2 * LIMITS);
    float *value = values->data;
    for (int i = 0; i < 2 * LIMITS; i++) value[i] = i < LIMITS ? sizes[i] : -sizes[i - LIMITS];
    check_to_half_of(values);
}

// The values lie between two powers of two, and have either sign.
static void check_to_half(int n, int lowest_power, int highest_power) {
    begin_case("n = %d, sizes from 2^%d to 2^%d", n, lowest_power, highest_power);
    buffer *values = INPUT("values", F32, n, .low = 1, .high = 2);
    float *value = values->data;
    for (int i = 0; i < n; i++) {
        if (i % 5 == 4) value[i] = (floorf(value[i] * 1024) + 0.5F) / 1024; // A tie.
        int power = random_int(lowest_power, highest_power - 1);
        value[i] = ldexpf(i % 2 ? -value[i] : value[i], power);
    }
    check_to_half_of(values);
}

EXAMPLES("to-half") {
    check_to_half(5, 0, 3);
}

TEST("to-half", "ordinary") {
    check_to_half(100, -2, 6);
    check_to_half(1, 0, 1);
    check_to_half(PAST_A_FIXED_GRID, -14, 15);
}

TEST("to-half", "tiny") {
    check_to_half(1003, -28, -13);
    check_limits("least halves", (float[]){0, 0x1p-25F, 0x1.1p-25F, 0x1p-24F, 0x1p-14F});
}

TEST("to-half", "huge") {
    check_to_half(1003, 14, 20);
    check_limits("largest halves", (float[]){65488, 65504, 65519, 65520, 65536});
}

static void check_multiply_vector(int rows, int columns, double low, double high) {
    begin_case("rows = %d, columns = %d, numbers from %g to %g", rows, columns, low, high);
    buffer *a = INPUT("a", F16, columns, rows, .low = low, .high = high);
    buffer *x = INPUT("x", F16, columns, .low = low, .high = high);
    buffer *y = OUTPUT("y", F32, rows);
    multiply_vector_reference(a->data, x->data, expected(y), rows, columns);
    CALL(multiply_vector, a, x, y, rows, columns);
    // The terms are positive, and each addition rounds by half an epsilon at most, at random. One
    // rounding to half precision is up to 4096 epsilons.
    expect_close(y, .relative = 4 * sqrt(columns) * FLT_EPSILON);
}

EXAMPLES("accumulate") {
    check_multiply_vector(2, 4, 1, 9);
    check_multiply_vector(2, 4, 0.5, 2);
    check_multiply_vector(1, 66, 0.5, 2);
}

TEST("accumulate", "short-rows") {
    check_multiply_vector(9, 6, 0.5, 2);
    check_multiply_vector(1, 2, 0.5, 2);
    check_multiply_vector(37, 70, 0.5, 2);
}

TEST("accumulate", "extreme-numbers") {
    check_multiply_vector(5, 34, 300, 900);
    check_multiply_vector(5, 34, 0.0001, 0.0002);
}

TEST("accumulate", "long-rows") {
    check_multiply_vector(35, 4102, 0.5, 2);
    check_multiply_vector(2, 16384, 0.5, 2);
}

TEST("accumulate", "many-rows") {
    check_multiply_vector(16384, 6, 0.5, 2);
}

// Products of halves are exact in single precision, so only the additions round. The tensor cores
// round towards zero, so up to k / 4 errors in sums near sqrt(k) / 3 accumulate, beside the
// reference's k random ones. Sums in half precision are out by over 1000 sqrt(k) epsilons.
static double get_matmul_tolerance(int k) {
    return (4 + sqrt(k) / 4) * k * FLT_EPSILON;
}

static void check_tile(int a_stride, int b_stride, int c_stride) {
    begin_case("a_stride = %d, b_stride = %d, c_stride = %d", a_stride, b_stride, c_stride);
    buffer *a = INPUT("a", F16, a_stride, 16);
    buffer *b = INPUT("b", F16, b_stride, 16);
    buffer *c = INOUT("c", F32, c_stride, 16);
    multiply_tile_reference(a->data, a_stride, b->data, b_stride, expected(c), c_stride);
    launch_shape one_warp = {.block = {32}};
    LAUNCH(multiply_tile, one_warp, a, a_stride, b, b_stride, c, c_stride);
    expect_close(c, .absolute = get_matmul_tolerance(16));
}

TEST("one-tile", "packed") {
    check_tile(16, 16, 16);
}

TEST("one-tile", "strided") {
    check_tile(32, 48, 24);
    check_tile(24, 16, 64);
}

static void check_hgemm(int m, int n, int k) {
    begin_case("m = %d, n = %d, k = %d", m, n, k);
    buffer *a = INPUT("a", F16, k, m);
    buffer *b = INPUT("b", F16, n, k);
    buffer *c = OUTPUT("c", F32, n, m);
    quantity("flops", 2.0 * m * n * k);
    quantity("input_bytes", (double)sizeof(half) * (m + n) * k);
    const half *a_rows = a->data, *b_rows = b->data;
    float *wide_b = case_memory(b->count, sizeof *wide_b), *c_rows = expected(c);
    for (size_t i = 0; i < b->count; i++) wide_b[i] = half_to_float(b_rows[i]);
    FOR_SAMPLED(row, m) {
        REFERENCE(hgemm_row_reference(a_rows + row * k, wide_b, c_rows + row * n, n, k));
    }
    CALL(hgemm, a, b, c, m, n, k);
    expect_close(c, .absolute = get_matmul_tolerance(k));
}

TEST("hgemm", "small") {
    check_hgemm(16, 16, 16);
    check_hgemm(32, 48, 80);
}

TEST("hgemm", "ragged") {
    check_hgemm(144, 272, 112);
    check_hgemm(272, 16, 16);
    check_hgemm(256, 256, 80); // A fast path for full tiles must test all three sizes.
    check_hgemm(16, 256, 128);
    check_hgemm(256, 16, 128);
    check_hgemm(8192, 16, 16);
    check_hgemm(16, 8192, 16);
    check_hgemm(16, 16, 2064);
}

TEST("hgemm", "whole-tiles") {
    check_hgemm(256, 256, 256);
}

TEST("hgemm", "speed") {
    int n = 4096;
    TIMED(.m = n, .n = n, .k = n) check_hgemm(n, n, n);
}
