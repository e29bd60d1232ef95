// The tests of lab 07.
//
// The simulator finds races and overlap from the dependency graph, so a few rounds are enough.
#include "harness.h"
#include "lab.h"

static buffer *create_input(int n, memory_space space) {
    quantity("array_bytes", (double)sizeof(unsigned) * n);
    return INPUT("in", U32, n, .space = space, .high = UINT32_MAX);
}

// The arrays are on the host, so a result alone does not show where it was computed.
static void expect_kernel_stores(int n) {
    double count = counted("global_store_bytes") / sizeof(int) + counted("global_atomics");
    expect(!(count < n), "the answer is right, but its kernels stored only %.0f of the %d results",
           count, n);
}

static void check_in_stream(int n, int rounds) {
    begin_case("n = %d, rounds = %d", n, rounds);
    buffer *in = create_input(n, IN_PAGEABLE);
    buffer *out = OUTPUT("out", U32, n, .space = IN_PAGEABLE);
    scramble_reference(in->data, expected(out), n, rounds);
    CALL(scramble_in_stream, in, out, n, rounds, A_STREAM);
    expect_equal(out);
    expect_kernel_stores(n);
}

EXAMPLES("pinned") {
    check_in_stream(4, 2);
}

TEST("pinned", "small") {
    check_in_stream(100, 3);
    check_in_stream(1, 1);
}

TEST("pinned", "large") {
    check_in_stream(PAST_A_FIXED_GRID, 2);
}

static void check_difference(int n, int few, int many) {
    begin_case("n = %d, few = %d, many = %d", n, few, many);
    buffer *in = create_input(n, IN_PINNED);
    buffer *out = OUTPUT("out", U32, n, .space = IN_PINNED);
    scramble_difference_reference(in->data, expected(out), n, few, many);
    CALL(scramble_difference, in, out, n, few, many);
    expect_equal(out);
    expect_kernel_stores(n);
}

EXAMPLES("mend-events") {
    check_difference(4, 1, 3);
}

TEST("mend-events", "small") {
    check_difference(100, 2, 9);
    check_difference(1, 1, 2);
}

TEST("mend-events", "large") {
    check_difference(PAST_A_FIXED_GRID, 1, 4);
}

static void check_pipelined(int n, int chunk, int rounds) {
    constexpr int SAMPLE_LENGTH = 1024;
    begin_case("n = %d, chunk = %d, rounds = %d", n, chunk, rounds);
    buffer *in = create_input(n, IN_PINNED);
    buffer *out = OUTPUT("out", U32, n, .space = IN_PINNED);
    buffer *work = SCRATCH("work", U32, n);
    const unsigned *values = in->data;
    unsigned *expected_values = expected(out);
    FOR_SAMPLED(sample, (n + SAMPLE_LENGTH - 1) / SAMPLE_LENGTH) {
        int first = sample * SAMPLE_LENGTH;
        int count = n - first < SAMPLE_LENGTH ? n - first : SAMPLE_LENGTH;
        REFERENCE(scramble_reference(values + first, expected_values + first, count, rounds));
    }
    CALL(scramble_pipelined, in, out, work, n, chunk, rounds);
    expect_equal(out);
    expect_kernel_stores(n);
}

EXAMPLES("pipeline") {
    check_pipelined(4, 2, 1);
    check_pipelined(5, 2, 2);
}

TEST("pipeline", "ragged") {
    check_pipelined(1000, 300, 3);
    check_pipelined(1, 256, 1);
    check_pipelined(5, 1, 2);
    check_pipelined(20011, 515, 2);
    check_pipelined(899, 3, 1); // More chunks than a fixed array has streams.
    check_pipelined(PAST_A_FIXED_GRID, 1 << 21, 1);
}

TEST("pipeline", "large") {
    check_pipelined(65536, 4096, 2);
}

TEST("pipeline", "speed") {
    int n = 1 << 26;
    double bytes = (double)sizeof(unsigned) * n;
    TIMED(.bytes_in = bytes, .bytes_out = bytes) check_pipelined(n, n / 32, 500);
}

static void check_pairs(int n, int rounds, size_t budget) {
    begin_case("n = %d, rounds = %d, budget = %zu", n, rounds, budget);
    buffer *in = create_input(n + 1, IN_PINNED);
    buffer *out = OUTPUT("out", U32, n, .space = IN_PINNED);
    scramble_pairs_reference(in->data, expected(out), n, rounds);
    CALL(scramble_pairs, in, out, n, rounds, budget);
    expect_equal(out);
    expect_kernel_stores(n);
    double peak_bytes = counted("peak_bytes");
    expect(!(peak_bytes > budget),
           "it held %.0f bytes of device memory at once, and the budget is %zu", peak_bytes,
           budget);
}

EXAMPLES("double-buffer") {
    check_pairs(4, 2, 4096);
}

TEST("double-buffer", "small") {
    check_pairs(100, 3, 4096);
    check_pairs(1, 1, 4096);
    check_pairs(1500, 2, 4096);
}

TEST("double-buffer", "ragged") {
    check_pairs(5003, 2, 4099);
    check_pairs(1000, 1, 1000003);
    check_pairs(PAST_A_FIXED_GRID, 1, 1 << 25);
}

TEST("double-buffer", "large") {
    check_pairs(65536, 2, 65536);
}
