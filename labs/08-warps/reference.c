// Lab 08 on the CPU: the answers that the tests expect.
#include "lab.h"

static unsigned step_even(unsigned x) {
    x ^= x << 13;
    x ^= x >> 17;
    return x ^ x << 5;
}

static unsigned step_odd(unsigned x) {
    x = x * 1664525U + 1013904223U;
    x = (x ^ x >> 15) * 69069U;
    return x ^ x >> 13;
}

void advance_generators_reference(unsigned *states, int n, int steps) {
    for (int i = 0; i < n; i++)
        for (int step = 0; step < steps; step++)
            states[i] = i % 2 == 0 ? step_even(states[i]) : step_odd(states[i]);
}

void segment_sums_reference(const float *values, float *sums, int length, int count) {
    for (int segment = 0; segment < count; segment++) {
        double exact = 0;
        for (int k = 0; k < length; k++) exact += values[segment * length + k];
        sums[segment] = (float)exact;
    }
}

void scan_reference(const int *in, int *out, int n) {
    int prefix = 0;
    for (int i = 0; i < n; i++) {
        prefix += in[i];
        out[i] = prefix;
    }
}

void keep_positive_reference(const int *in, int *out, int n, int *kept) {
    *kept = 0;
    for (int i = 0; i < n; i++)
        if (in[i] > 0) out[(*kept)++] = in[i];
}
