// The tests of lab 08.
#include "harness.h"
#include "lab.h"

static void check_generators(int n, int steps) {
    begin_case("n = %d, steps = %d", n, steps);
    buffer *states = INOUT("states", U32, n, .low = 1, .high = 1e9);
    advance_generators_reference(expected(states), n, steps);
    quantity("generator_steps", (double)n * steps);
    CALL(advance_generators, states, n, steps);
    expect_equal(states);
}

EXAMPLES("divergence") {
    check_generators(4, 1);
    check_generators(4, 2);
}

TEST("divergence", "ragged") {
    check_generators(7, 1);
    check_generators(1, 5);
    check_generators(34, 2);
    check_generators(1000, 3);
    check_generators(2049, 6);
    check_generators(PAST_A_FIXED_GRID, 1);
}

TEST("divergence", "long") {
    check_generators(32768, 256);
}

static void check_segment_sums(int length, int count) {
    begin_case("length = %d, count = %d", length, count);
    allow_any_values();
    buffer *values = INPUT("values", F32, length, count);
    buffer *sums = OUTPUT("sums", F32, count);
    REFERENCE(segment_sums_reference(values->data, expected(sums), length, count));
    quantity("segments", count);
    CALL(segment_sums, values, sums, length, count);
    // The signs are random, so in any order there are `length` roundings of sums of about
    // sqrt(length), and those errors add up to about sqrt(length) times one of them.
    expect_close(sums, .absolute = 4.0 * length * FLT_EPSILON);
}

EXAMPLES("shuffle-sum") {
    check_segment_sums(2, 2);
    check_segment_sums(4, 2);
    check_segment_sums(32, 1);
    check_segment_sums(33, 1);
    check_segment_sums(2, 9);
}

TEST("shuffle-sum", "short") {
    check_segment_sums(32, 8);
    check_segment_sums(1, 1);
    check_segment_sums(5, 67);
    check_segment_sums(3, 8195); // More segments than 1024 blocks of 256 threads have warps.
}

TEST("shuffle-sum", "ragged") {
    check_segment_sums(33, 9);
    check_segment_sums(1023, 3);
    check_segment_sums(1024, 1);
}

TEST("shuffle-sum", "many") {
    check_segment_sums(256, 2051);
}

TEST("shuffle-sum", "speed") {
    int length = 256, count = 1 << 18;
    TIMED(.bytes = (length + 1.0) * count * sizeof(float)) check_segment_sums(length, count);
}

static void check_scan_of(buffer *in) {
    int n = (int)in->count;
    buffer *out = OUTPUT("out", I32, n);
    buffer *scratch = SCRATCH("scratch", I32, SCRATCH_COUNT(n));
    REFERENCE(scan_reference(in->data, expected(out), n));
    quantity("elements", n);
    CALL(scan, in, out, n, scratch);
    expect_equal(out);
}

static void check_scan(int n) {
    begin_case("n = %d", n);
    check_scan_of(INPUT("in", I32, n));
}

EXAMPLES("scan") {
    check_scan(4);
    check_scan(65);
    check_scan(257);
}

TEST("scan", "one-warp") {
    check_scan(32);
    check_scan(1);
    check_scan(19);
}

TEST("scan", "several-blocks") {
    check_scan(33);
    check_scan(1000);
    check_scan(8192);
    check_scan(20011);

    begin_case("n = 2003, and sums too large for a float to hold exactly");
    check_scan_of(INPUT("in", I32, 2003, .low = 1, .high = 1e6));
}

// More than 4096 segments of 4096, so that the totals fit neither one block nor a longer segment.
TEST("scan", "large") {
    check_scan(PAST_A_FIXED_GRID); // Most wrong answers fail here, and skip the slow case.
    check_scan(17000001);
}

TEST("scan", "speed") {
    int n = 1 << 26;
    TIMED(.bytes = 2.0 * n * sizeof(int)) check_scan(n);
}

static void check_keep_positive(int n, int low, int high) {
    begin_case("n = %d, with values from %d to %d", n, low, high);
    buffer *in = INPUT("in", I32, n, .low = low, .high = high);
    buffer *out = OUTPUT("out", I32, n);
    buffer *kept = OUTPUT("kept", I32, 1);
    buffer *scratch = SCRATCH("scratch", I32, SCRATCH_COUNT(n));
    int *values = in->data;
    if (low <= 0) values[n / 2] = 0;
    if (high > 0) values[n - 1] = high;
    keep_positive_reference(values, expected(out), n, expected(kept));
    quantity("elements", n);
    CALL(keep_positive, in, out, n, kept, scratch);
    expect_equal(kept);
    compare_only_first(out, *(int *)expected(kept));
    expect_equal(out);
}

EXAMPLES("compact") {
    check_keep_positive(4, -9, 9);
    check_keep_positive(8, -9, 9);
    check_keep_positive(33, -9, 9);
    check_keep_positive(257, -9, 9);
}

TEST("compact", "one-warp") {
    check_keep_positive(32, -99, 99);
    check_keep_positive(1, 1, 99);
    check_keep_positive(19, -99, 99);
}

TEST("compact", "all-or-few") {
    check_keep_positive(2049, 1, 1000000000); // A float would round these values.
    check_keep_positive(1000, -1000, 0);
    check_keep_positive(5000, -1000, 5);
}

// Nearly the longest allowed: 2048 segments of 512, whose counts do not fit one block.
TEST("compact", "large") {
    check_keep_positive((1 << 20) - 3, -1000, 1000);
}
