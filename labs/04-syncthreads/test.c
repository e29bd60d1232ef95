// The tests of lab 04.
#include <limits.h>

#include "harness.h"
#include "lab.h"

// More than 2048 blocks of 2048 values, so that one block cannot take all their results in one
// step.
constexpr int MAX_REDUCTION_COUNT = 4300000;

static void check_ranks(int n) {
    begin_case("n = %d", n);
    // Values near INT_MAX expose a comparison of floats, and padding that is less than INT_MAX.
    int min_value = n <= 1024 ? -1000 : INT_MAX - 100000;
    int max_value = n <= 1024 ? 1000 : INT_MAX;
    buffer *values = INPUT("values", I32, n, .low = min_value, .high = max_value);
    buffer *ranks = OUTPUT("ranks", I32, n);
    rank_values_reference(values->data, expected(ranks), n);
    quantity("pairs", (double)n * n);
    CALL(rank_values, values, ranks, n);
    expect_equal(ranks);
}

EXAMPLES("mend-race") {
    check_ranks(4);
    check_ranks(33);
}

TEST("mend-race", "ragged") {
    check_ranks(1);
    check_ranks(100);
    check_ranks(257);
    check_ranks(1031);
}

TEST("mend-race", "whole-tiles") {
    check_ranks(1024);
}

TEST("mend-race", "large") {
    check_ranks(512);   // A race fails here, and skips the case where reporting it is slow.
    check_ranks(12500); // More values than the 12,288 that fit in shared memory at once.
}

// In descending order, the first and last elements cross the chunk, which takes every phase.
static void check_sort(int n, bool is_descending) {
    begin_case("n = %d, in %s order", n, is_descending ? "falling" : "random");
    // The longest cases have large values, so that only INT_MAX is valid padding.
    buffer *values = INOUT("values", I32, n, .low = -1000, .high = n > 3 * CHUNK ? INT_MAX : 1000);
    int *data = values->data;
    for (int i = 1; is_descending && i < n; i++) data[i] = data[i - 1] - random_int(1, 9);
    sort_chunks_reference(expected(values), n);
    quantity("chunks", n / (double)CHUNK);
    CALL(sort_chunks, values, n);
    expect_equal(values);
}

EXAMPLES("mend-barrier") {
    check_sort(4, false);
    check_sort(5, true);
    check_sort(33, true);
}

TEST("mend-barrier", "whole-chunks") {
    check_sort(CHUNK, true);
    check_sort(6 * CHUNK, false);
}

TEST("mend-barrier", "ragged") {
    check_sort(7, true);
    check_sort(1, false);
    check_sort(CHUNK + 2, true);
    check_sort(3 * CHUNK + 77, false);
}

TEST("mend-barrier", "large") {
    check_sort(20000, false);
}

static void check_sum_of(buffer *values) {
    int n = (int)values->count;
    buffer *total = OUTPUT("total", F32, 1);
    buffer *scratch = SCRATCH("scratch", F32, SCRATCH_COUNT(n));
    REFERENCE(sum_reference(values->data, n, expected(total)));
    quantity("elements", n);
    CALL(sum, values, n, total, scratch);
    // The signs are random, so in any order there are n roundings of sums of about sqrt(n), and
    // those errors add up to about sqrt(n) times one of them.
    expect_close(total, .absolute = 4.0 * n * FLT_EPSILON);
}

// No value is near zero, so leaving out any one of them is beyond the tolerance.
static void check_sum(int n) {
    begin_case("n = %d", n);
    allow_any_values();
    buffer *values = INPUT("values", F32, n);
    float *data = values->data;
    for (int i = 0; i < n; i++) data[i] = (data[i] + copysignf(1, data[i])) / 2;
    check_sum_of(values);
}

EXAMPLES("sum") {
    check_sum(2);
    check_sum(4);
    check_sum(5);
    check_sum(33);
    check_sum(65);
    check_sum(257);
}

TEST("sum", "powers-of-two") {
    check_sum(256);
    check_sum(4096);
}

TEST("sum", "ragged") {
    check_sum(1000);
    check_sum(1);
    check_sum(3);
    check_sum(2049);
}

TEST("sum", "large") {
    check_sum(PAST_A_FIXED_GRID);
    // Every partial sum is an integer below 2^24, so it is exact in any order.
    begin_case("n = %d, with values from 1 to 3", MAX_REDUCTION_COUNT);
    buffer *values = INPUT("values", F32, MAX_REDUCTION_COUNT, .low = 1, .high = 3);
    float *data = values->data;
    for (int i = 0; i < MAX_REDUCTION_COUNT; i++) data[i] = roundf(data[i]);
    check_sum_of(values);
}

TEST("sum", "speed") {
    int n = 1 << 26;
    TIMED(.bytes = (double)n * sizeof(float)) {
        begin_case("n = %d", n);
        check_sum_of(INPUT("values", F32, n));
    }
}

static void check_scan_rows(int width, int height) {
    begin_case("width = %d, height = %d", width, height);
    // Long rows have large sums, which a tile of floats would round.
    buffer *in = INPUT("in", I32, width, height, .low = -1000, .high = width < 1000 ? 1000 : 1e6);
    buffer *out = OUTPUT("out", I32, width, height);
    scan_rows_reference(in->data, expected(out), width, height);
    quantity("rows", height);
    quantity("elements", width * height);
    CALL(scan_rows, in, out, width, height);
    expect_equal(out);
}

EXAMPLES("block-scan") {
    check_scan_rows(4, 1);
    check_scan_rows(3, 2);
    check_scan_rows(33, 1);
    check_scan_rows(65, 1);
}

TEST("block-scan", "powers-of-two") {
    check_scan_rows(8, 1);
    check_scan_rows(256, 3);
}

TEST("block-scan", "ragged") {
    check_scan_rows(5, 40);
    check_scan_rows(1, 2);
    check_scan_rows(33, 3);
    check_scan_rows(513, 2);
    check_scan_rows(1000, 2);
    check_scan_rows(3, 1100);
}

TEST("block-scan", "widest") {
    check_scan_rows(1024, 128);
}

static void check_subtract_least_of(buffer *values) {
    int n = (int)values->count;
    buffer *least = OUTPUT("least", I32, 1);
    subtract_least_reference(expected(values), n, expected(least));
    quantity("array_bytes", (double)n * sizeof(int));
    CALL(subtract_least, values, n, least);
    expect_equal(least);
    expect_equal(values);
}

// The values lie from `low` up, except the minimum, which is at `index`.
static void check_subtract_least(int n, int low, int index) {
    begin_case("n = %d, with the least value at index %d", n, index);
    buffer *values = INOUT("values", I32, n, .low = low, .high = low + 100000);
    ((int *)values->data)[index] = low - random_int(1, 1000);
    check_subtract_least_of(values);
}

EXAMPLES("two-kernels") {
    check_subtract_least(4, 5, 2);
    check_subtract_least(4, -9, 2);
    check_subtract_least(33, 5, 32);
}

TEST("two-kernels", "one-block") {
    check_subtract_least(32, -50000, 21);
    check_subtract_least(1, 5000, 0);
    check_subtract_least(100, 999000000, 99);

    begin_case("n = 3, each the greatest value allowed");
    check_subtract_least_of(INOUT("values", I32, 3, .low = 1e9, .high = 1e9));
}

TEST("two-kernels", "many-blocks") {
    check_subtract_least(4096, -999000000, 0);
    check_subtract_least(5000, 5000, 2815);
    check_subtract_least(5000, 5000, 4095); // In the last warp of a block of 1024 threads.
}

TEST("two-kernels", "large") {
    check_subtract_least(PAST_A_FIXED_GRID, 5000, PAST_A_FIXED_GRID - 1);
    check_subtract_least(MAX_REDUCTION_COUNT, 5000, MAX_REDUCTION_COUNT - 1);
}
