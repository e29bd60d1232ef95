// The CPU's versions of lab 13's functions.
#include "lab.h"

static int compare_keys(const void *left, const void *right) {
    int left_key = *(const int *)left, right_key = *(const int *)right;
    return (left_key > right_key) - (left_key < right_key);
}

void sort_segments_reference(int *keys, int length, int segment_count) {
    for (int segment = 0; segment < segment_count; segment++)
        qsort(&keys[segment * length], length, sizeof *keys, compare_keys);
}

void merge_records_reference(const record *a, int a_count, const record *b, int b_count,
                             record *out) {
    for (int i = 0, j = 0, k = 0; k < a_count + b_count; k++) {
        bool takes_a = j == b_count || (i < a_count && a[i].key <= b[j].key);
        out[k] = takes_a ? a[i++] : b[j++];
    }
}

// A stable counting sort by the digit that starts at bit `shift`.
static void sort_by_digit(const unsigned *in, unsigned *out, int n, int shift) {
    int starts[RADIX + 1] = {0};
    for (int i = 0; i < n; i++) starts[(in[i] >> shift) % RADIX + 1]++;
    for (int digit = 1; digit < RADIX; digit++) starts[digit] += starts[digit - 1];
    for (int i = 0; i < n; i++) out[starts[(in[i] >> shift) % RADIX]++] = in[i];
}

void split_tiles_reference(const unsigned *in, unsigned *out, int n, int shift) {
    for (int start = 0; start < n; start += SPLIT_TILE_SIZE) {
        int count = n - start < SPLIT_TILE_SIZE ? n - start : SPLIT_TILE_SIZE;
        sort_by_digit(in + start, out + start, count, shift);
    }
}

void radix_sort_reference(const unsigned *in, unsigned *out, int n, unsigned *scratch) {
    sort_by_digit(in, scratch, n, 0);
    sort_by_digit(scratch, out, n, DIGIT_BITS);
    sort_by_digit(out, scratch, n, 2 * DIGIT_BITS);
    sort_by_digit(scratch, out, n, 3 * DIGIT_BITS);
}
