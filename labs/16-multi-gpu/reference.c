// Lab 16 on the CPU: the results that the tests expect.
#include "lab.h"

void advance_ring_reference(unsigned *cells, unsigned *scratch, int n, int step_count) {
    for (int step = 0; step < step_count; step++) {
        for (int i = 0; i < n; i++) {
            unsigned left = cells[i > 0 ? i - 1 : n - 1], right = cells[i + 1 < n ? i + 1 : 0];
            scratch[i] = hash_value(left + 2 * cells[i] + 3 * right);
        }
        for (int i = 0; i < n; i++) cells[i] = scratch[i];
    }
}

void update_with_checksum_reference(const unsigned *values, unsigned *new_values,
                                    unsigned *checksum, int n) {
    *checksum = 0;
    for (int i = 0; i < n; i++) {
        *checksum += values[i];
        new_values[i] = hash_value(values[(i + n - 1) % n]) - hash_value(values[(i + 1) % n]);
    }
}

void hash_array_reference(const unsigned *in, unsigned *out, int n, int round_count) {
    for (int i = 0; i < n; i++) {
        out[i] = in[i];
        for (int round = 0; round < round_count; round++) out[i] = hash_value(out[i]);
    }
}

static unsigned compute_cell(const unsigned *cells, int width, int height, int index) {
    int row = index / width, column = index % width;
    unsigned above = row > 0 ? cells[index - width] : 0;
    unsigned below = row + 1 < height ? cells[index + width] : 0;
    unsigned left = column > 0 ? cells[index - 1] : 0;
    unsigned right = column + 1 < width ? cells[index + 1] : 0;
    return hash_value(above + 2 * below + 3 * left + 4 * right + 5 * cells[index]);
}

void advance_grid_reference(unsigned *cells, unsigned *scratch, int width, int height,
                            int step_count) {
    for (int step = 0; step < step_count; step++) {
        for (int i = 0; i < width * height; i++) scratch[i] = compute_cell(cells, width, height, i);
        for (int i = 0; i < width * height; i++) cells[i] = scratch[i];
    }
}
