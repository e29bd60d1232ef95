// Lab 12 on the CPU: the results that the tests expect.
#include "lab.h"

void detect_edges_reference(const int *image, int *edges, int width, int height) {
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++) {
            int i = row * width + column;
            int right = image[column + 1 < width ? i + 1 : i];
            int below = image[row + 1 < height ? i + width : i];
            edges[i] = abs(right - image[i]) + abs(below - image[i]);
        }
}

void compute_gram_reference(const int *matrices, int *results, int matrix_count) {
    for (int row = 0; row < matrix_count * GRAM_SIZE; row++)
        for (int column = 0; column < GRAM_SIZE; column++) {
            int other_row = row - row % GRAM_SIZE + column, sum = 0;
            for (int k = 0; k < GRAM_SIZE; k++)
                sum += matrices[row * GRAM_SIZE + k] * matrices[other_row * GRAM_SIZE + k];
            results[row * GRAM_SIZE + column] = sum;
        }
}

void simulate_springs_reference(const float *initial_positions, float *final_positions, int n) {
    for (int i = 0; i < n; i++) {
        double x = initial_positions[i], v = 0;
        for (int step = 0; step < SPRING_STEPS; step++) {
            v -= 0.05 * (1.3 * x + 0.4 * x * x * x + 0.2 * v);
            x += 0.05 * v;
        }
        final_positions[i] = (float)x;
    }
}

void sum_powers_reference(const float *samples, float *sums, int row_count, int column_count,
                          int power_count, int column) {
    double accumulators[MAX_POWER_COUNT] = {};
    for (int row = 0; row < row_count; row++) {
        double power = 1;
        for (int k = 0; k < power_count; k++) {
            power *= samples[row * column_count + column];
            accumulators[k] += power;
        }
    }
    for (int k = 0; k < power_count; k++) sums[k * column_count + column] = (float)accumulators[k];
}

void count_labels_reference(const int *labels, int *counts, int n, int bin_count) {
    for (int bin = 0; bin < bin_count; bin++) counts[bin] = 0;
    for (int i = 0; i < n; i++) counts[labels[i]]++;
}

void encode_gray_reference(const unsigned *in, unsigned *out, int n) {
    for (int i = 0; i < n; i++) out[i] = in[i] ^ in[i] >> 1;
}
