// The tests of the lab for the mock GPU. TEST_VARIANT selects how the expected values are given.
#include <string.h>
#include <unistd.h>

#include "harness.h"
#include "lab.h"

constexpr unsigned POISON = 0xa5a5a5a5;
constexpr int PIECE = 16;

static bool is_variant(const char *name) {
    const char *variant = getenv("TEST_VARIANT");
    return variant && strcmp(variant, name) == 0;
}

// The delay makes a timed case sample few of the pieces.
static void invert_piece(const unsigned *in, unsigned *out, int piece, int n) {
    for (int i = piece * PIECE; i < n && i < (piece + 1) * PIECE; i++) out[i] = ~in[i];
    if (n == TIMED_COUNT && !is_variant("unsampled")) usleep(2500);
}

static void check_invert(int n) {
    unsigned first_value = random_int(0, 1000);
    begin_case("n = %d", n);
    buffer *in = INPUT("in", U32, n, .high = UINT32_MAX);
    buffer *out = is_variant("inout") ? INOUT("out", U32, n) : OUTPUT("out", U32, n);
    unsigned *values = in->data;
    values[0] = first_value;
    if (n > POISON_INDEX) values[POISON_INDEX] = values[POISON_INDEX / 2] = ~POISON;
    int piece_count = (n + PIECE - 1) / PIECE;
    if (is_variant("unsampled")) {
        for (int piece = 0; piece < piece_count; piece++)
            REFERENCE(invert_piece(values, expected(out), piece, n));
    } else {
        FOR_SAMPLED(index, piece_count) {
            int piece = is_variant("rotated") ? (index + 9) % piece_count : index;
            REFERENCE(invert_piece(values, expected(out), piece, n));
        }
    }
    if (is_variant("unstable") && n > POISON_INDEX) allowed_error(out)[POISON_INDEX] = INFINITY;
    CALL(invert, in, out, n);
    expect_equal(out);
}

TEST("invert", "small") {
    check_invert(100);
}

TEST("invert", "large") {
    check_invert(4000);
}

TEST("invert", "speed") {
    TIMED(.bytes = 8.0 * TIMED_COUNT) check_invert(TIMED_COUNT);
}
