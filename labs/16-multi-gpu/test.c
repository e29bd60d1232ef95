// The tests of lab 16.
#include "harness.h"
#include "lab.h"

static void check_ring(int n, int step_count) {
    begin_case("n = %d, step_count = %d", n, step_count);
    buffer *cells = INOUT("cells", U32, n, .high = UINT32_MAX);
    buffer *scratch = SCRATCH("scratch", U32, n);
    unsigned *reference_scratch = case_memory(n, sizeof(unsigned));
    REFERENCE(advance_ring_reference(expected(cells), reference_scratch, n, step_count));
    quantity("steps", step_count);
    CALL(advance_ring, cells, scratch, n, step_count);
    expect_equal(cells);
}

EXAMPLES("capture") {
    check_ring(3, 1);
    check_ring(3, 2);
    check_ring(3, 3);
}

// Even and odd counts, with and without a remainder for the likely sizes of a graph.
TEST("capture", "ragged") {
    check_ring(33, 5);
    check_ring(1, 1);
    check_ring(20011, 2);
    check_ring(7, 200);
    check_ring(5, 129);
}

TEST("capture", "long") {
    check_ring(64, 1003);
}

TEST("capture", "speed") {
    int step_count = 8001;
    TIMED(.launches = step_count) check_ring(4096, step_count);
}

static void check_update(int n) {
    begin_case("n = %d", n);
    buffer *values = INOUT("values", U32, n, .high = UINT32_MAX);
    buffer *scratch = SCRATCH("scratch", U32, 2UL * n);
    buffer *checksum = OUTPUT("checksum", U32, 1);
    update_with_checksum_reference(values->data, expected(values), expected(checksum), n);
    CALL(update_with_checksum, values, scratch, checksum, n);
    expect_equal(checksum);
    expect_equal(values);
}

EXAMPLES("missing-edge") {
    check_update(3);
}

TEST("missing-edge", "small") {
    check_update(100);
    check_update(1);
}

TEST("missing-edge", "large") {
    check_update(20011);
}

static void check_hash(int n, int round_count) {
    begin_case("n = %d, round_count = %d", n, round_count);
    buffer *in = INPUT("in", U32, n, .space = IN_PINNED, .high = UINT32_MAX);
    buffer *out = OUTPUT("out", U32, n, .space = IN_PINNED);
    hash_array_reference(in->data, expected(out), n, round_count);
    quantity("result_bytes", (double)sizeof(unsigned) * n);
    CALL(hash_array, in, out, n, round_count);
    expect_equal(out);
    // The arrays are on the host, so a result alone does not show where it was computed.
    double stored_count = counted("global_store_bytes") / sizeof(unsigned);
    expect(!(stored_count < n),
           "the answer is right, but its kernels stored only %.0f of the %d results", stored_count,
           n);
}

EXAMPLES("two-devices") {
    check_hash(3, 1);
}

TEST("two-devices", "ragged") {
    check_hash(1001, 3);
    check_hash(1, 2);
}

TEST("two-devices", "large") {
    check_hash(300007, 4);
}

static void check_grid(int width, int height, int step_count) {
    begin_case("width = %d, height = %d, step_count = %d", width, height, step_count);
    buffer *cells = INOUT("cells", U32, width, height, .high = UINT32_MAX);
    unsigned *reference_scratch = case_memory(cells->count, sizeof(unsigned));
    advance_grid_reference(expected(cells), reference_scratch, width, height, step_count);
    double row_bytes = (double)sizeof(unsigned) * width;
    quantity("steps", step_count);
    quantity("result_bytes", row_bytes * height * step_count);
    // Half the grid goes to device 1 and returns, and each step exchanges two rows.
    quantity("minimum_peer_bytes", row_bytes * (height + 2 * step_count));
    CALL(advance_grid, cells, width, height, step_count);
    expect_equal(cells);
}

EXAMPLES("halo") {
    check_grid(2, 4, 1);
    check_grid(2, 4, 2);
}

TEST("halo", "small") {
    check_grid(5, 7, 3);
    check_grid(1, 2, 1);
}

TEST("halo", "ragged") {
    check_grid(1031, 3, 4);
    check_grid(3, 1031, 2);
}

TEST("halo", "large") {
    check_grid(128, 128, 24);
}
