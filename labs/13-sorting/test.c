// The tests of lab 13.
#include <limits.h>

#include "harness.h"
#include "lab.h"

typedef enum { SMALL, RANDOM, EXTREMES, ASCENDING, DESCENDING, ALL_EQUAL } key_pattern;

static const char *const PATTERN_NAMES[] = {
    [SMALL] = "small keys",
    [RANDOM] = "random keys",
    [EXTREMES] = "duplicate keys at both ends of their range",
    [ASCENDING] = "ascending keys",
    [DESCENDING] = "descending keys",
    [ALL_EQUAL] = "all keys equal",
};

// Rewrites random keys to follow `pattern`. `min_key` has the bits of their type's least value.
static void apply_pattern(buffer *keys, key_pattern pattern, unsigned min_key) {
    if (pattern == SMALL || pattern == RANDOM) return;
    unsigned *values = keys->data, step = UINT_MAX / keys->count;
    for (unsigned i = 0; i < keys->count; i++) {
        unsigned ascending_offset = i * step + values[i] % step;
        switch (pattern) {
        case EXTREMES: values[i] = min_key + values[i] % 4 - 2; break; // It wraps to the maximum.
        case ASCENDING: values[i] = min_key + ascending_offset; break;
        case DESCENDING: values[i] = min_key + ~ascending_offset; break;
        default: values[i] = values[0];
        }
    }
}

static void check_segments(int length, int segment_count, key_pattern pattern) {
    begin_case("length = %d, segment_count = %d, %s", length, segment_count,
               PATTERN_NAMES[pattern]);
    int max_key = pattern == SMALL ? 99 : INT_MAX;
    buffer *keys = INOUT("keys", I32, length, segment_count, .low = -max_key, .high = max_key);
    apply_pattern(keys, pattern, INT_MIN);
    sort_segments_reference(expected(keys), length, segment_count);
    quantity("key_count", length * segment_count);
    CALL(sort_segments, keys, length, segment_count);
    expect_equal(keys);
}

EXAMPLES("bitonic") {
    check_segments(4, 1, SMALL);
    check_segments(3, 2, SMALL);
    check_segments(8, 2, SMALL);
}

TEST("bitonic", "power-of-two") {
    check_segments(8, 3, SMALL);
    check_segments(2, 8, SMALL);
    check_segments(1, 2, SMALL);
    check_segments(64, 3, RANDOM);
    check_segments(256, 2, ASCENDING);
    check_segments(512, 2, DESCENDING);
    check_segments(128, 1, ALL_EQUAL);
}

TEST("bitonic", "ragged") {
    check_segments(5, 3, SMALL);
    check_segments(3, 100, RANDOM);
    check_segments(100, 3, EXTREMES);
    check_segments(1025, 2, RANDOM);
    check_segments(2047, 1, DESCENDING);
}

TEST("bitonic", "longest") {
    check_segments(MAX_SEGMENT_LENGTH, 16, RANDOM);
}

static int compare_records(const void *left, const void *right) {
    int left_key = ((const record *)left)->key, right_key = ((const record *)right)->key;
    return (left_key > right_key) - (left_key < right_key);
}

typedef struct {
    int count, min_key, max_key;
} record_spec;

// The values count up from `first_value`, so that any change in the order of equal keys shows.
static buffer *create_sorted_records(const char *name, record_spec spec, int first_value) {
    buffer *records = INPUT(name, STRUCT_OF(I32, 2), spec.count > 0 ? spec.count : 1,
                            .low = spec.min_key, .high = spec.max_key);
    record *data = records->data;
    qsort(data, spec.count, sizeof *data, compare_records);
    for (int i = 0; i < spec.count; i++) data[i].value = first_value + i;
    return records;
}

static void check_merge(record_spec a_spec, record_spec b_spec) {
    int a_count = a_spec.count, b_count = b_spec.count;
    begin_case("a_count = %d with keys from %d to %d, b_count = %d with keys from %d to %d",
               a_count, a_spec.min_key, a_spec.max_key, b_count, b_spec.min_key, b_spec.max_key);
    buffer *a = create_sorted_records("a", a_spec, 0);
    buffer *b = create_sorted_records("b", b_spec, a_count);
    buffer *out = OUTPUT("out", STRUCT_OF(I32, 2), a_count + b_count);
    merge_records_reference(a->data, a_count, b->data, b_count, expected(out));
    quantity("record_count", a_count + b_count);
    CALL(merge_records, a, a_count, b, b_count, out);
    expect_equal(out);
}

static void check_merge_in_range(int a_count, int b_count, int min_key, int max_key) {
    check_merge((record_spec){a_count, min_key, max_key}, (record_spec){b_count, min_key, max_key});
}

EXAMPLES("merge") {
    check_merge_in_range(2, 2, 1, 9);
    check_merge_in_range(2, 2, 5, 5);
    check_merge_in_range(9, 11, 1, 9);
}

TEST("merge", "interleaved") {
    check_merge_in_range(5, 4, -1000000, 1000000);
    check_merge_in_range(1, 1, -1000000, 1000000);
    check_merge_in_range(300, 41, INT_MIN, INT_MAX);
    check_merge_in_range(2048, 6144, INT_MIN, INT_MAX);
}

TEST("merge", "lopsided") {
    check_merge_in_range(1, 0, 1, 99);
    check_merge_in_range(0, 3001, INT_MIN, INT_MAX);
    check_merge_in_range(5003, 1, INT_MIN, INT_MAX);
    check_merge((record_spec){3001, INT_MIN, -1}, (record_spec){5003, 1, INT_MAX});
    check_merge((record_spec){5003, 1, INT_MAX}, (record_spec){3001, INT_MIN, -1});
}

TEST("merge", "equal-keys") {
    check_merge_in_range(20, 30, 1, 4);
    check_merge_in_range(3001, 5003, 7, 7);
    check_merge_in_range(5003, 3001, INT_MAX - 2, INT_MAX);
    check_merge((record_spec){100, INT_MIN, INT_MIN + 1}, (record_spec){77, INT_MIN, INT_MIN});
    check_merge((record_spec){100, 1, 99}, (record_spec){77, INT_MAX, INT_MAX});
}

TEST("merge", "large") {
    check_merge_in_range(170003, 130004, -100000, 100000);
}

static buffer *create_unsigned_keys(int n, key_pattern pattern) {
    buffer *keys = INPUT("in", U32, n, .low = 0, .high = pattern == SMALL ? 999 : UINT_MAX);
    apply_pattern(keys, pattern, 0);
    quantity("key_count", n);
    return keys;
}

static void check_split_of(buffer *in, int shift) {
    int n = (int)in->count;
    buffer *out = OUTPUT("out", U32, n);
    split_tiles_reference(in->data, expected(out), n, shift);
    CALL(split_tiles, in, out, n, shift);
    expect_equal(out);
}

static void check_split(int n, int shift, key_pattern pattern) {
    begin_case("n = %d, shift = %d, %s", n, shift, PATTERN_NAMES[pattern]);
    check_split_of(create_unsigned_keys(n, pattern), shift);
}

// The keys' other bits are random, so any change in the order of equal digits shows.
static void check_stability(int n, int shift, unsigned min_digit, unsigned max_digit) {
    begin_case("n = %d, shift = %d, digits from %u to %u", n, shift, min_digit, max_digit);
    buffer *in = create_unsigned_keys(n, RANDOM);
    unsigned *keys = in->data;
    for (int i = 0; i < n; i++) {
        unsigned digit = min_digit + (keys[i] >> shift) % (max_digit - min_digit + 1);
        keys[i] = (keys[i] & ~((RADIX - 1U) << shift)) | digit << shift;
    }
    check_split_of(in, shift);
}

EXAMPLES("split") {
    check_split(4, 0, SMALL);
    check_split(8, 8, SMALL);
    check_split(33, 8, SMALL);
}

TEST("split", "one-tile") {
    check_split(8, 0, SMALL);
    check_split(1, 8, RANDOM);
    check_split(100, 16, RANDOM);
    check_split(SPLIT_TILE_SIZE, 24, RANDOM);
    check_split(1000, 24, DESCENDING);
}

TEST("split", "equal-digits") {
    check_stability(32, 8, 1, 2);
    check_stability(1000, 0, RADIX - 2, RADIX - 1);
    check_stability(SPLIT_TILE_SIZE, 16, 0, 0);
    check_stability(SPLIT_TILE_SIZE + 1, 24, 126, 129);
}

TEST("split", "many-tiles") {
    check_split(32 * SPLIT_TILE_SIZE + 3, 8, RANDOM);
}

static void check_radix_sort(int n, key_pattern pattern) {
    begin_case("n = %d, %s", n, PATTERN_NAMES[pattern]);
    buffer *in = create_unsigned_keys(n, pattern);
    buffer *out = OUTPUT("out", U32, n);
    buffer *scratch = SCRATCH("scratch", U32, SCRATCH_COUNT(n));
    unsigned *reference_scratch = case_memory(n, sizeof *reference_scratch);
    REFERENCE(radix_sort_reference(in->data, expected(out), n, reference_scratch));
    CALL(radix_sort, in, out, n, scratch);
    expect_equal(out);
}

EXAMPLES("radix-sort") {
    check_radix_sort(4, SMALL);
    check_radix_sort(8, RANDOM);
}

TEST("radix-sort", "short") {
    check_radix_sort(100, RANDOM);
    check_radix_sort(1, RANDOM);
}

TEST("radix-sort", "patterns") {
    check_radix_sort(4097, ASCENDING);
    check_radix_sort(5003, DESCENDING);
    check_radix_sort(8192, EXTREMES);
    check_radix_sort(4099, ALL_EQUAL);
}

// These have 33 and 257 tiles of 4096 keys, so that neither one warp nor one block of 256 threads
// can scan a digit's counts in one step. Most wrong answers stop at the first, which is quicker.
TEST("radix-sort", "large") {
    check_radix_sort(32 * 4096 + 9, RANDOM);
    check_radix_sort(256 * 4096 + 9, RANDOM);
}

TEST("radix-sort", "speed") {
    int n = 1 << 25;
    TIMED(.bytes = 2.0 * n * sizeof(unsigned)) check_radix_sort(n, RANDOM);
}
