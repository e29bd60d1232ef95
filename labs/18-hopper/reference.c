// Lab 18 on the CPU: the answers that the tests expect.
#include "harness.h"
#include "lab.h"

void histogram_reference(const int *values, int n, unsigned *bins) {
    for (int bin = 0; bin < BIN_COUNT; bin++) bins[bin] = 0;
    for (int i = 0; i < n; i++) bins[values[i]]++;
}

void sum_neighbours_reference(const int *in, int *out, int height, int width) {
    for (int row = 0; row < height; row++) {
        for (int column = 0; column < width; column++) {
            int sum = 0;
            for (int r = row - 1; r <= row + 1; r++)
                for (int c = column - 1; c <= column + 1; c++)
                    if (r >= 0 && r < height && c >= 0 && c < width) sum += in[r * width + c];
            out[row * width + column] = sum;
        }
    }
}

void sum_columns_reference(const int *matrix, int *sums, int height, int width) {
    for (int column = 0; column < width; column++) sums[column] = 0;
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++) sums[column] += matrix[row * width + column];
}

void gemm_row_reference(const half *a_row, const float *b, float *c_row, int n, int k) {
    for (int column = 0; column < n; column++) c_row[column] = 0;
    for (int i = 0; i < k; i++) {
        float factor = half_to_float(a_row[i]);
        for (int column = 0; column < n; column++) c_row[column] += factor * b[i * n + column];
    }
}

void attention_row_reference(const float *query, const float *keys, const float *values,
                             half *out_row, int key_count) {
    double scores[key_count], max_score = -INFINITY;
    for (int j = 0; j < key_count; j++) {
        double dot = 0;
        for (int i = 0; i < HEAD_SIZE; i++) dot += query[i] * keys[j * HEAD_SIZE + i];
        scores[j] = SCORE_SCALE * dot;
        max_score = fmax(max_score, scores[j]);
    }
    double sums[HEAD_SIZE] = {0}, weight_sum = 0;
    for (int j = 0; j < key_count; j++) {
        double weight = exp(scores[j] - max_score);
        weight_sum += weight;
        for (int i = 0; i < HEAD_SIZE; i++) sums[i] += weight * values[j * HEAD_SIZE + i];
    }
    for (int i = 0; i < HEAD_SIZE; i++) out_row[i] = half_from_float((float)(sums[i] / weight_sum));
}
