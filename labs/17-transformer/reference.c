// The CPU's answers to lab 17. They accumulate in double precision.
#include <math.h>

#include "lab.h"

void softmax_reference(const float *in, float *out, int columns) {
    double maximum = -INFINITY, sum = 0;
    for (int j = 0; j < columns; j++)
        if (in[j] > maximum) maximum = in[j];
    for (int j = 0; j < columns; j++) {
        out[j] = expf((float)(in[j] - maximum));
        sum += out[j];
    }
    for (int j = 0; j < columns; j++) out[j] = (float)(out[j] / sum);
}

void layer_norm_reference(const float *in, const float *gamma, const float *beta, float *out,
                          int columns, float epsilon) {
    double sum = 0, squares = 0;
    for (int j = 0; j < columns; j++) sum += in[j];
    double mean = sum / columns;
    for (int j = 0; j < columns; j++) squares += (in[j] - mean) * (in[j] - mean);
    double scale = 1 / sqrt(squares / columns + epsilon);
    for (int j = 0; j < columns; j++) out[j] = (float)((in[j] - mean) * scale * gamma[j] + beta[j]);
}

void quantized_matvec_reference(const signed char *weights, const float *scales, const float *x,
                                float *y, int rows, int columns) {
    for (int i = 0; i < rows; i++) {
        double sum = 0;
        for (int j = 0; j < columns; j++) {
            int index = i * columns + j, group = index / GROUP_SIZE;
            sum += (double)scales[group] * weights[index] * x[j];
        }
        y[i] = (float)sum;
    }
}

static double compute_dot(const float *a, const float *b, int count) {
    double sum = 0;
    for (int j = 0; j < count; j++) sum += (double)a[j] * b[j];
    return sum;
}

void attention_reference(const float *query, const float *keys, const float *values, float *out,
                         int count, int stride) {
    double scores[count], maximum = -INFINITY, sum = 0, accumulators[HEAD_SIZE] = {};
    for (int j = 0; j < count; j++) {
        scores[j] = SCORE_SCALE * compute_dot(query, keys + (size_t)j * stride, HEAD_SIZE);
        maximum = fmax(maximum, scores[j]);
    }
    for (int j = 0; j < count; j++) {
        double weight = exp(scores[j] - maximum);
        sum += weight;
        for (int d = 0; d < HEAD_SIZE; d++) accumulators[d] += weight * values[j * stride + d];
    }
    for (int d = 0; d < HEAD_SIZE; d++) out[d] = (float)(accumulators[d] / sum);
}

void linear_reference(const float *weights, const float *bias, const float *x, float *y, int rows,
                      int columns) {
    for (int i = 0; i < rows; i++)
        y[i] = (float)(bias[i] + compute_dot(weights + (size_t)i * columns, x, columns));
}

static float compute_gelu(double u) {
    return (float)(0.5 * u * (1 + tanh(0.7978845608 * (u + 0.044715 * u * u * u))));
}

static void normalize_vector(const float *x, const float *norm, float *out, int width) {
    layer_norm_reference(x, norm, norm + width, out, width, GPT2_EPSILON);
}

// Adds one layer's attention to `x`. `keys` and `values` are that layer's part of the cache.
static void add_attention(gpt2_model model, size_t layer, int position, float *keys, float *values,
                          float *x) {
    int width = model.width;
    size_t offset = layer * width;
    float normalized[MAX_WIDTH], qkv[3 * MAX_WIDTH], attended[MAX_WIDTH], projected[MAX_WIDTH];
    normalize_vector(x, model.attention_norm + 2 * offset, normalized, width);
    linear_reference(model.qkv_weights + 3 * offset * width, model.qkv_bias + 3 * offset,
                     normalized, qkv, 3 * width, width);
    for (int j = 0; j < width; j++) {
        keys[position * width + j] = qkv[width + j];
        values[position * width + j] = qkv[2 * width + j];
    }
    for (int j = 0; j < width; j += HEAD_SIZE)
        attention_reference(qkv + j, keys + j, values + j, attended + j, position + 1, width);
    linear_reference(model.projection_weights + offset * width, model.projection_bias + offset,
                     attended, projected, width, width);
    for (int j = 0; j < width; j++) x[j] += projected[j];
}

// Adds one layer's multilayer perceptron to `x`.
static void add_mlp(gpt2_model model, size_t layer, float *x) {
    int width = model.width;
    size_t offset = layer * width;
    float normalized[MAX_WIDTH], expanded[4 * MAX_WIDTH], projected[MAX_WIDTH];
    normalize_vector(x, model.mlp_norm + 2 * offset, normalized, width);
    linear_reference(model.up_weights + 4 * offset * width, model.up_bias + 4 * offset, normalized,
                     expanded, 4 * width, width);
    for (int j = 0; j < 4 * width; j++) expanded[j] = compute_gelu(expanded[j]);
    linear_reference(model.down_weights + 4 * offset * width, model.down_bias + offset, expanded,
                     projected, width, 4 * width);
    for (int j = 0; j < width; j++) x[j] += projected[j];
}

void gpt2_step_reference(gpt2_model model, int token, int position, float *keys, float *values,
                         float *hidden) {
    float x[MAX_WIDTH] = {};
    for (int j = 0; j < model.width; j++)
        x[j] = model.token_embedding[token * model.width + j] +
               model.position_embedding[position * model.width + j];
    for (int layer = 0; layer < model.layers; layer++) {
        size_t offset = (size_t)layer * model.context * model.width;
        add_attention(model, layer, position, keys + offset, values + offset, x);
        add_mlp(model, layer, x);
    }
    normalize_vector(x, model.final_norm, hidden, model.width);
}
