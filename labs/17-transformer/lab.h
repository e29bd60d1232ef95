/**
 * @file 17-transformer/lab.h
 * Lab 17: the kernels of a transformer.
 *
 * Every pointer is to device memory, and is aligned to 16 bytes. Matrices are row-major, with no
 * padding, and arrays do not overlap. An output may hold anything at first. Each function may
 * return before its kernels have finished. Compute in single precision or better: the tolerances
 * allow any order of summation and `__expf`, but not half precision or TF32.
 */
#ifndef LAB_17_H
#define LAB_17_H

#include "../common.h"

#define WARP_SIZE 32          /**< The threads of a warp. */
#define ALL_LANES 0xffffffffu /**< The mask that names every lane of a warp. */

#define MAX_SOFTMAX_COLUMNS 50257 /**< The longest row of softmax(): GPT-2's vocabulary. */
#define MAX_NORM_COLUMNS 4096     /**< The longest row of layer_norm(). */
#define MAX_LINEAR_ROWS 50257     /**< The most rows of linear(). */
#define GROUP_SIZE 32             /**< The consecutive quantized weights that share a scale. */
#define HEAD_SIZE 64              /**< The elements of one head's query, key or value. */
#define SCORE_SCALE 0.125F        /**< 1 / sqrt(HEAD_SIZE). */
#define MAX_WIDTH 1024            /**< The greatest gpt2_model::width. */
#define MAX_CONTEXT 1024          /**< The greatest gpt2_model::context. */
#define GPT2_EPSILON 1e-5F        /**< The `epsilon` of the model's layer normalizations. */

/**
 * Task `softmax`. For each row, sets `out[j]` to `exp(in[j])` divided by the row's sum of those.
 *
 * @param[in]  in      `rows * columns` numbers, and at most 67,108,864. Each is from -10,000 to
 *                     10,000, or is `-INFINITY`, whose result is 0. Every row has a finite one.
 * @param[out] out     Room for `rows * columns` numbers.
 * @param      rows    From 1 to 1,027, or 16,384 when timed.
 * @param      columns From 1 to MAX_SOFTMAX_COLUMNS. It is 4,096 when timed.
 */
LAB_FUNCTION void softmax(const float *in, float *out, int rows, int columns);

/**
 * Task `layer-norm`. For each row, sets `out[j]` to
 * `(in[j] - mean) / sqrt(variance + epsilon) * gamma[j] + beta[j]`, where `variance` is the mean of
 * `(in[j] - mean)^2` over the row.
 *
 * @param[in]  in      `rows * columns` numbers. A row's mean can be far larger than its spread.
 * @param[in]  gamma   `columns` numbers.
 * @param[in]  beta    `columns` numbers.
 * @param[out] out     Room for `rows * columns` numbers.
 * @param      rows    From 1 to 1,027, or 16,384 when timed.
 * @param      columns From 1 to MAX_NORM_COLUMNS. It is 4,096 when timed.
 * @param      epsilon Greater than 0.
 */
LAB_FUNCTION void layer_norm(const float *in, const float *gamma, const float *beta, float *out,
                             int rows, int columns, float epsilon);

/**
 * Task `quantized-matvec`. Sets `y[i]` to the sum over `j` of
 * `scales[i][j / GROUP_SIZE] * weights[i][j] * x[j]`.
 *
 * @param[in]  weights `rows * columns` integers from -128 to 127.
 * @param[in]  scales  `rows * columns / GROUP_SIZE` numbers.
 * @param[in]  x       `columns` numbers.
 * @param[out] y       Room for `rows` numbers.
 * @param      rows    From 1 to 8,195.
 * @param      columns A multiple of GROUP_SIZE, from 32 to 4,096.
 */
LAB_FUNCTION void quantized_matvec(const signed char *weights, const float *scales, const float *x,
                                   float *y, int rows, int columns);

/**
 * Task `attention`. For each head and each position `i`, sets `out[i]` to the sum over `j <= i` of
 * `p[j] * values[j]`, where `p` is the softmax over `j <= i` of
 * `SCORE_SCALE * dot(queries[i], keys[j])`. Those scores are from -1,000 to 1,000.
 *
 * The function may allocate at most ATTENTION_BUDGET(heads, length) bytes of device memory.
 *
 * @param[in]  queries An array `[heads][length][HEAD_SIZE]`.
 * @param[in]  keys    Likewise.
 * @param[in]  values  Likewise.
 * @param[out] out     Room for such an array.
 * @param      heads   From 1 to 33.
 * @param      length  From 1 to 259, or 4,096 when timed.
 */
LAB_FUNCTION void causal_attention(const float *queries, const float *keys, const float *values,
                                   float *out, int heads, int length);

/** The bytes that causal_attention() may allocate: four numbers for each query, and 1 KiB. */
#define ATTENTION_BUDGET(heads, length) (16 * (size_t)(heads) * (length) + 1024)

/**
 * A GPT-2 model. Each array from `attention_norm` to `down_bias` holds all layers, one after
 * another. A weight matrix has a row for each output, as linear() takes it.
 */
typedef struct {
    const float *token_embedding;    /**< `[vocabulary][width]` */
    const float *position_embedding; /**< `[context][width]` */
    const float *attention_norm;     /**< `[layers][2][width]`: gamma, then beta. */
    const float *qkv_weights;        /**< `[layers][3 * width][width]`: query, key, value. */
    const float *qkv_bias;           /**< `[layers][3 * width]` */
    const float *projection_weights; /**< `[layers][width][width]` */
    const float *projection_bias;    /**< `[layers][width]` */
    const float *mlp_norm;           /**< `[layers][2][width]`: gamma, then beta. */
    const float *up_weights;         /**< `[layers][4 * width][width]` */
    const float *up_bias;            /**< `[layers][4 * width]` */
    const float *down_weights;       /**< `[layers][width][4 * width]` */
    const float *down_bias;          /**< `[layers][width]` */
    const float *final_norm;         /**< `[2][width]` */
    int layers;                      /**< At least 1. */
    int width;                       /**< HEAD_SIZE times the heads, up to MAX_WIDTH. */
    int context;                     /**< The number of positions, up to MAX_CONTEXT. */
} gpt2_model;

/** Scratch space for gpt2_step(), to use as you like. It may hold anything. */
typedef struct {
    float *residual;   /**< `[width]` */
    float *normalized; /**< `[width]` */
    float *qkv;        /**< `[3 * width]` */
    float *scores;     /**< `[width / HEAD_SIZE][context]` */
    float *attended;   /**< `[width]` */
    float *expanded;   /**< `[4 * width]` */
    float *projected;  /**< `[width]` */
} gpt2_scratch;

/**
 * Task `gpt2`, first part. Sets `y[i]` to `bias[i]` plus the sum over `j` of
 * `weights[i][j] * x[j]`.
 *
 * @param[in]  weights `rows * columns` numbers.
 * @param[in]  bias    `rows` numbers.
 * @param[in]  x       `columns` numbers.
 * @param[out] y       Room for `rows` numbers.
 * @param      rows    From 1 to MAX_LINEAR_ROWS.
 * @param      columns A multiple of 4, from 4 to 4 * MAX_WIDTH.
 */
LAB_FUNCTION void linear(const float *weights, const float *bias, const float *x, float *y,
                         int rows, int columns);

/**
 * Task `gpt2`, second part. Runs the model on one token:
 *
 *     x = token_embedding[token] + position_embedding[position]
 *     for each layer:
 *         query, key, value = linear(qkv, layer_norm(x, attention_norm))
 *         keys[layer][position] = key;  values[layer][position] = value
 *         x += linear(projection, attend(query, keys[layer], values[layer]))
 *         x += linear(down, gelu(linear(up, layer_norm(x, mlp_norm))))
 *     hidden = layer_norm(x, final_norm)
 *
 * `attend` is causal_attention() for one query, over positions 0 to `position`. Head `h` has the
 * HEAD_SIZE elements from `h * HEAD_SIZE` on, in the query, each key, each value and the result.
 * `gelu(u)` is `0.5 * u * (1 + tanh(0.7978845608 * (u + 0.044715 * u * u * u)))`.
 *
 * @param         model    The weights and sizes.
 * @param         token    A row of `token_embedding`.
 * @param         position From 0 to `context - 1`.
 * @param[in,out] keys     The cache `[layers][context][width]`. Rows before `position` hold the
 *                         earlier tokens' keys, and the others anything. Change only `position`.
 * @param[in,out] values   Likewise.
 * @param[out]    hidden   Room for `width` numbers.
 * @param         scratch  Arrays for the intermediate vectors.
 */
LAB_FUNCTION void gpt2_step(gpt2_model model, int token, int position, float *keys, float *values,
                            float *hidden, gpt2_scratch scratch);

/** The CPU's version of softmax(), for one row. */
void softmax_reference(const float *in, float *out, int columns);
/** The CPU's version of layer_norm(), for one row. */
void layer_norm_reference(const float *in, const float *gamma, const float *beta, float *out,
                          int columns, float epsilon);
/** The CPU's version of quantized_matvec(). */
void quantized_matvec_reference(const signed char *weights, const float *scales, const float *x,
                                float *y, int rows, int columns);
/** Attention for one query, over `count` keys and values whose rows are `stride` numbers apart. */
void attention_reference(const float *query, const float *keys, const float *values, float *out,
                         int count, int stride);
/** The CPU's version of linear(). */
void linear_reference(const float *weights, const float *bias, const float *x, float *y, int rows,
                      int columns);
/** The CPU's version of gpt2_step(). */
void gpt2_step_reference(gpt2_model model, int token, int position, float *keys, float *values,
                         float *hidden);

#endif
