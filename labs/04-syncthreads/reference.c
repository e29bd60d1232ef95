// Lab 04 on the CPU: the answers that the tests expect.
#include "lab.h"

void rank_values_reference(const int *values, int *ranks, int n) {
    for (int i = 0; i < n; i++) {
        ranks[i] = 0;
        for (int j = 0; j < n; j++) ranks[i] += values[j] < values[i];
    }
}

static int by_value(const void *one, const void *other) {
    int a = *(const int *)one, b = *(const int *)other;
    return (a > b) - (a < b);
}

void sort_chunks_reference(int *values, int n) {
    for (int start = 0; start < n; start += CHUNK)
        qsort(values + start, n - start < CHUNK ? n - start : CHUNK, sizeof *values, by_value);
}

void sum_reference(const float *values, int n, float *total) {
    double exact = 0; // A float would lose more with each addition as the sum grew.
    for (int i = 0; i < n; i++) exact += values[i];
    *total = (float)exact;
}

void scan_rows_reference(const int *in, int *out, int width, int height) {
    for (int y = 0; y < height; y++) {
        int prefix = 0;
        for (int x = 0; x < width; x++) {
            prefix += in[y * width + x];
            out[y * width + x] = prefix;
        }
    }
}

void subtract_least_reference(int *values, int n, int *least) {
    *least = values[0];
    for (int i = 1; i < n; i++)
        if (values[i] < *least) *least = values[i];
    for (int i = 0; i < n; i++) values[i] -= *least;
}
