// The tests of lab 06.
#include "harness.h"
#include "lab.h"

static void begin_matmul(int m, int n, int k) {
    begin_case("m = %d, n = %d, k = %d", m, n, k);
    allow_any_values();
    quantity("multiply_adds", (double)m * n * k);
}

// Each of k additions rounds a partial sum of size about sqrt(k) / 3, and the errors have random
// signs, so a sum in any order is off by about k * FLT_EPSILON / 20. Inputs that were rounded to
// half precision or TF32 put it off by about sqrt(k) / 10,000, which is past this at every k here.
static void expect_matmul_result(buffer *c, int k) {
    expect_close(c, .absolute = 4.0 * k * FLT_EPSILON);
}

static void check_matmul(int m, int n, int k) {
    begin_matmul(m, n, k);
    buffer *a = INPUT("a", F32, k, m);
    buffer *b = INPUT("b", F32, n, k);
    buffer *c = OUTPUT("c", F32, n, m);
    const float *left = a->data;
    float *expected_values = expected(c);
    FOR_SAMPLED(row, m) {
        REFERENCE(matmul_reference(left + row * k, b->data, expected_values + row * n, 1, n, k));
    }
    CALL(matmul, a, b, c, m, n, k);
    expect_matmul_result(c, k);
}

static void check_dot_products(int m, int n, int k) {
    begin_matmul(m, n, k);
    buffer *a = INPUT("a", F32, k, m);
    buffer *b = INPUT("b", F32, k, n);
    buffer *c = OUTPUT("c", F32, n, m);
    dot_products_reference(a->data, b->data, expected(c), m, n, k);
    CALL(dot_products, a, b, c, m, n, k);
    expect_matmul_result(c, k);
}

typedef void matmul_check(int m, int n, int k);

static void check_square(matmul_check *check) {
    check(64, 64, 64);
}

// Code that loads four numbers at once has a path for each of n and k being a multiple of 4 or not.
static void check_ragged(matmul_check *check) {
    check(5, 7, 19);
    check(1, 1, 1);
    check(70, 36, 33);
    check(33, 70, 36);
    check(2, 3, 2063);
    check(259, 20, 12);
    check(67, 261, 53);
    check(130, 260, 20);
    check(2, 8192, 3); // More columns, and then more rows, than a block can have threads.
    check(8192, 2, 3);
    check(256, 256, 35); // A fast path for full tiles must test all three sizes.
    check(5, 256, 32);
    check(256, 5, 32);
}

static void check_examples(matmul_check *check) {
    check(2, 2, 2);
    check(2, 3, 4);
    check(3, 2, 4);
    check(4, 4, 4);
    check(1, 1, 17);
    check(1, 1, 33);
    check(1, 33, 1);
}

// Technique is judged here. Tiles of up to 256 by 128 fit evenly, so no sound answer wastes a load.
static void check_large(matmul_check *check) {
    check(256, 256, 64);
}

static void time_matmul(void) {
    int size = 4096;
    TIMED(.m = size, .n = size, .k = size) check_matmul(size, size, size);
}

EXAMPLES("naive", "tiled", "registers", "sgemm") {
    check_examples(check_matmul);
}

TEST("naive", "square") {
    check_square(check_matmul);
}

TEST("naive", "ragged") {
    check_ragged(check_matmul);
    check_matmul(1100, 1001, 1); // More elements than a fixed grid has threads.
}

TEST("naive", "large") {
    check_large(check_matmul);
}

TEST("tiled", "square") {
    check_square(check_matmul);
}

TEST("tiled", "ragged") {
    check_ragged(check_matmul);
}

TEST("tiled", "large") {
    check_large(check_matmul);
}

EXAMPLES("mend-tiles") {
    check_examples(check_dot_products);
}

TEST("mend-tiles", "square") {
    check_square(check_dot_products);
}

TEST("mend-tiles", "ragged") {
    check_ragged(check_dot_products);
}

TEST("mend-tiles", "large") {
    check_large(check_dot_products);
}

TEST("registers", "square") {
    check_square(check_matmul);
}

TEST("registers", "ragged") {
    check_ragged(check_matmul);
}

TEST("registers", "large") {
    check_large(check_matmul);
}

TEST("registers", "speed") {
    time_matmul();
}

TEST("sgemm", "square") {
    check_square(check_matmul);
}

TEST("sgemm", "ragged") {
    check_ragged(check_matmul);
}

TEST("sgemm", "large") {
    check_large(check_matmul);
}

TEST("sgemm", "speed") {
    time_matmul();
}
