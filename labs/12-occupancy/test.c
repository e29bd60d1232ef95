// The tests of lab 12.
#include "harness.h"
#include "lab.h"

static void check_edges(int width, int height) {
    begin_case("width = %d, height = %d", width, height);
    buffer *image = INPUT("image", I32, width, height, .high = 65535);
    buffer *edges = OUTPUT("edges", I32, width, height);
    REFERENCE(detect_edges_reference(image->data, expected(edges), width, height));
    quantity("outputs", (double)width * height);
    CALL(detect_edges, image, edges, width, height);
    expect_equal(edges);
}

EXAMPLES("diagnose-edges") {
    check_edges(3, 2);
    check_edges(2, 3);
    check_edges(33, 2);
}

TEST("diagnose-edges", "ragged") {
    check_edges(70, 33);
    check_edges(1, 1);
    check_edges(2051, 3);
    check_edges(2, 2051);
}

TEST("diagnose-edges", "large") {
    check_edges(1024, 256);
}

TEST("diagnose-edges", "speed") {
    int width = 8192, height = 4096;
    TIMED(.bytes = 2.0 * sizeof(int) * width * height) check_edges(width, height);
}

static void check_gram(int matrix_count) {
    constexpr size_t ELEMENT_COUNT = (size_t)GRAM_SIZE * GRAM_SIZE;
    begin_case("matrix_count = %d", matrix_count);
    // Sums of 32 products of such values exceed 2^24, so a float would round them.
    buffer *matrices =
        INPUT("matrices", I32, GRAM_SIZE, GRAM_SIZE, matrix_count, .low = -8000, .high = 8000);
    buffer *results = OUTPUT("results", I32, GRAM_SIZE, GRAM_SIZE, matrix_count);
    const int *inputs = matrices->data;
    int *expected_results = expected(results);
    FOR_SAMPLED(index, matrix_count) {
        size_t offset = index * ELEMENT_COUNT;
        REFERENCE(compute_gram_reference(inputs + offset, expected_results + offset, 1));
    }
    quantity("outputs", (double)results->count);
    CALL(compute_gram, matrices, results, matrix_count);
    expect_equal(results);
}

TEST("diagnose-gram", "small") {
    check_gram(1);
    check_gram(3);
}

TEST("diagnose-gram", "large") {
    check_gram(259);
}

TEST("diagnose-gram", "speed") {
    int matrix_count = 1 << 14;
    double bytes = 2.0 * sizeof(int) * GRAM_SIZE * GRAM_SIZE * matrix_count;
    TIMED(.bytes = bytes) check_gram(matrix_count);
}

static void check_springs(int n) {
    constexpr int CHUNK_LENGTH = 1024;
    begin_case("n = %d", n);
    buffer *initial_positions = INPUT("initial_positions", F32, n);
    buffer *final_positions = OUTPUT("final_positions", F32, n);
    const float *inputs = initial_positions->data;
    float *expected_positions = expected(final_positions);
    FOR_SAMPLED(chunk, (n + CHUNK_LENGTH - 1) / CHUNK_LENGTH) {
        int first = chunk * CHUNK_LENGTH;
        int count = n - first < CHUNK_LENGTH ? n - first : CHUNK_LENGTH;
        REFERENCE(simulate_springs_reference(inputs + first, expected_positions + first, count));
    }
    quantity("outputs", n);
    CALL(simulate_springs, initial_positions, final_positions, n);
    // A step's roundings add at most 4 epsilon, and it multiplies an earlier error by at most 1.15.
    // Over 12 steps that is 4 * (1.15^12 - 1) / 0.15 = 116 epsilon.
    expect_close(final_positions, .absolute = 128 * FLT_EPSILON);
}

EXAMPLES("diagnose-springs") {
    check_springs(4);
}

TEST("diagnose-springs", "ragged") {
    check_springs(1001);
    check_springs(1);
}

TEST("diagnose-springs", "large") {
    check_springs(300007);
}

TEST("diagnose-springs", "speed") {
    int n = 1 << 25;
    TIMED(.bytes = 2.0 * sizeof(float) * n) check_springs(n);
}

static void check_powers(int row_count, int column_count, int power_count) {
    begin_case("row_count = %d, column_count = %d, power_count = %d", row_count, column_count,
               power_count);
    buffer *samples = INPUT("samples", F32, column_count, row_count);
    buffer *sums = OUTPUT("sums", F32, column_count, power_count);
    float *expected_sums = expected(sums);
    FOR_SAMPLED(column, column_count) {
        REFERENCE(sum_powers_reference(samples->data, expected_sums, row_count, column_count,
                                       power_count, column));
    }
    quantity("array_bytes", (double)sizeof(float) * (row_count + power_count) * column_count);
    CALL(sum_powers, samples, sums, row_count, column_count, power_count);
    // Each term is at most 1 and has `power_count` roundings, and each of the `row_count` additions
    // rounds a sum of at most `row_count`. This is twice that worst case, with 4 epsilon for powf.
    expect_close(sums, .absolute = row_count * (power_count + row_count + 4.0) * FLT_EPSILON);
}

EXAMPLES("spills") {
    check_powers(2, 2, 3);
    check_powers(1, 1, MAX_POWER_COUNT);
}

TEST("spills", "ragged") {
    check_powers(5, 33, 7);
    check_powers(1, 1, 1);
    check_powers(64, 3, MAX_POWER_COUNT);
    check_powers(3, 1025, MAX_POWER_COUNT - 1);
}

// Two power counts, so that code for one constant does not suffice.
TEST("spills", "large") {
    check_powers(16, 8195, MAX_POWER_COUNT);
    check_powers(8, 8195, 53);
}

TEST("spills", "speed") {
    int row_count = 64, column_count = 1 << 18;
    double flops = 2.0 * MAX_POWER_COUNT * row_count * column_count;
    TIMED(.flops = flops) check_powers(row_count, column_count, MAX_POWER_COUNT);
}

static void check_labels(int n, int bin_count) {
    begin_case("n = %d, bin_count = %d", n, bin_count);
    buffer *labels = INPUT("labels", I32, n, .low = 0, .high = bin_count - 1);
    buffer *counts = OUTPUT("counts", I32, bin_count);
    ((int *)labels->data)[n - 1] = bin_count - 1;
    REFERENCE(count_labels_reference(labels->data, expected(counts), n, bin_count));
    quantity("labels", n);
    CALL(count_labels, labels, counts, n, bin_count);
    expect_equal(counts);
}

EXAMPLES("more-warps") {
    check_labels(6, 3);
}

TEST("more-warps", "ragged") {
    check_labels(1000, 7);
    check_labels(1, 1);
    check_labels(5003, MAX_BIN_COUNT);
}

TEST("more-warps", "large") {
    check_labels(PAST_A_FIXED_GRID, 100);
}

TEST("more-warps", "speed") {
    int n = 1 << 25;
    TIMED(.bytes = (double)sizeof(int) * n) check_labels(n, 100);
}

static void check_gray(int n, unsigned block_count) {
    begin_case("n = %d, gridDim.x = %u", n, block_count);
    buffer *in = INPUT("in", U32, n, .high = UINT32_MAX);
    buffer *out = OUTPUT("out", U32, n);
    REFERENCE(encode_gray_reference(in->data, expected(out), n));
    quantity("input_bytes", (double)sizeof(unsigned) * n);
    launch_shape shape = {.grid = {block_count}, .block = {GRAY_BLOCK_SIZE}};
    LAUNCH(encode_gray, shape, in, out, n);
    expect_equal(out);
}

EXAMPLES("more-work") {
    check_gray(5, 1);
    check_gray(257, 1);
}

TEST("more-work", "ragged") {
    check_gray(1003, 1);
    check_gray(1, 1);
    check_gray(4096, 1);
    check_gray(70002, 3);
    check_gray(3001, 128);
}

// Each thread has 256 elements, so the remainder of any batch size hardly affects the mean.
TEST("more-work", "large") {
    check_gray((1 << 20) + 3, 16);
}

TEST("more-work", "speed") {
    int n = 1 << 25;
    TIMED(.bytes = 2.0 * sizeof(unsigned) * n) check_gray(n, 128);
}
