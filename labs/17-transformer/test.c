// The tests of lab 17.
#include "harness.h"
#include "lab.h"

// A block of 1024 threads with a warp for each row still leaves five blocks.
constexpr int TECHNIQUE_ROWS = 130;
// More rows than a block can have threads.
constexpr int MANY_ROWS = 1027;

// `magnitude` bounds the finite elements of `in`.
static void check_softmax_input(buffer *in, int rows, int columns, double magnitude) {
    buffer *out = OUTPUT("out", F32, columns, rows);
    const float *scores = in->data;
    float *probabilities = expected(out);
    FOR_SAMPLED(row, rows) {
        size_t offset = (size_t)row * columns;
        REFERENCE(softmax_reference(scores + offset, probabilities + offset, columns));
    }
    quantity("elements", (double)rows * columns);
    CALL(softmax, in, out, rows, columns);
    // A rounding of an exponent becomes a relative error of the result, and a serial sum of
    // positive terms can lose part of a unit for each. Subnormal results may be flushed to zero.
    expect_close(out, .relative = (64 + 4 * magnitude + columns / 8.0) * FLT_EPSILON,
                 .absolute = 4 * FLT_MIN);
}

static void check_softmax_range(int rows, int columns, double low, double high) {
    begin_case("rows = %d, columns = %d, with values from %g to %g", rows, columns, low, high);
    check_softmax_input(INPUT("in", F32, columns, rows, .low = low, .high = high), rows, columns,
                        fmax(-low, high));
}

static void check_softmax(int rows, int columns) {
    check_softmax_range(rows, columns, -4, 4);
}

// Even rows are finite only at their start, and odd rows only at their end.
static void check_masked_softmax(int rows, int columns) {
    begin_case("rows = %d, columns = %d, with some values of -INFINITY", rows, columns);
    buffer *in = INPUT("in", F32, columns, rows, .low = -4, .high = 4);
    float *scores = in->data;
    for (int row = 0; row < rows; row++) {
        int finite_count = 1 + row / 2 * (2 * columns / rows);
        for (int j = 0; j < columns; j++)
            if ((row % 2 ? columns - 1 - j : j) >= finite_count)
                scores[row * columns + j] = -INFINITY;
    }
    check_softmax_input(in, rows, columns, 4);
}

EXAMPLES("softmax") {
    check_softmax(1, 4);
    check_softmax(2, 3);
    check_softmax(1, 33);
    check_softmax_range(1, 4, 996, 1000);
    check_softmax_range(1, 4, -1000, -996);
    check_masked_softmax(2, 4);
}

TEST("softmax", "ragged") {
    check_softmax(3, 32);
    check_softmax(1, 1);
    check_softmax(9, 67);
    check_softmax(5, 1025);
    check_softmax(3, 4096);
    check_softmax(2, MAX_SOFTMAX_COLUMNS);
    check_softmax(MANY_ROWS, 3);
}

TEST("softmax", "extreme") {
    check_softmax_range(3, 100, 9992, 10000);
    check_softmax_range(3, 100, -10000, -9992);
    check_softmax_range(5, 3001, -1000, 1000);
    check_softmax_range(2, 20011, -10000, 10000);
    check_masked_softmax(6, 70);
    check_masked_softmax(6, 3001);
    check_masked_softmax(4, 9001);
}

TEST("softmax", "large") {
    check_softmax(TECHNIQUE_ROWS, 4099);
}

TEST("softmax", "speed") {
    int rows = 16384, columns = 4096;
    TIMED(.bytes = 2.0 * sizeof(float) * rows * columns) check_softmax(rows, columns);
}

// The mean's error grows as sqrt(columns) roundings of the largest element, and is divided by the
// standard deviation. The last term covers the roundings of the result itself.
static double bound_layer_norm_error(const float *row, int columns, float epsilon) {
    double magnitude = 0, sum = 0, squares = 0;
    for (int j = 0; j < columns; j++) {
        magnitude = fmax(magnitude, fabsf(row[j]));
        sum += row[j];
        squares += (double)row[j] * row[j];
    }
    double variance = fmax(0, (squares - sum * sum / columns) / columns);
    return (16 + sqrt(columns)) * FLT_EPSILON * (magnitude / sqrt(variance + epsilon) + 4);
}

static void check_layer_norm_range(int rows, int columns, float epsilon, double low, double high) {
    begin_case("rows = %d, columns = %d, epsilon = %g, with values from %g to %g", rows, columns,
               epsilon, low, high);
    buffer *in = INPUT("in", F32, columns, rows, .low = low, .high = high);
    buffer *gamma = INPUT("gamma", F32, columns), *beta = INPUT("beta", F32, columns);
    buffer *out = OUTPUT("out", F32, columns, rows);
    const float *values = in->data;
    float *normalized = expected(out);
    double max_error = 0;
    FOR_SAMPLED(row, rows) {
        size_t offset = (size_t)row * columns;
        REFERENCE(layer_norm_reference(values + offset, gamma->data, beta->data,
                                       normalized + offset, columns, epsilon));
    }
    // Long rows of the same distribution have nearly the same bound, so the first ones suffice.
    for (int row = 0; row < rows && row * columns < 1 << 16; row++)
        max_error = fmax(max_error,
                         bound_layer_norm_error(values + (size_t)row * columns, columns, epsilon));
    quantity("elements", (double)rows * columns);
    CALL(layer_norm, in, gamma, beta, out, rows, columns, epsilon);
    expect_close(out, .absolute = max_error);
}

static void check_layer_norm(int rows, int columns) {
    check_layer_norm_range(rows, columns, 1e-5F, -2, 4);
}

EXAMPLES("layer-norm") {
    check_layer_norm(1, 4);
    check_layer_norm(2, 3);
    check_layer_norm(1, 33);
    check_layer_norm_range(1, 4, 0.5F, -2, 4);
}

TEST("layer-norm", "ragged") {
    check_layer_norm(3, 32);
    check_layer_norm(1, 1);
    check_layer_norm(9, 67);
    check_layer_norm(5, 768);
    check_layer_norm(5, 1025);
    check_layer_norm(3, MAX_NORM_COLUMNS - 1);
    check_layer_norm(2, MAX_NORM_COLUMNS);
    check_layer_norm(MANY_ROWS, 5);
}

TEST("layer-norm", "extreme") {
    check_layer_norm_range(3, 100, 0.5F, -2, 4);
    check_layer_norm_range(3, 100, 1e-5F, -0.003, 0.003);
    check_layer_norm_range(9, 768, 1e-5F, 999, 1001);
    check_layer_norm_range(9, 3001, 1e-5F, -1001, -999);
}

TEST("layer-norm", "large") {
    check_layer_norm(TECHNIQUE_ROWS, 2048);
}

TEST("layer-norm", "speed") {
    int rows = 16384, columns = MAX_NORM_COLUMNS;
    TIMED(.bytes = 2.0 * sizeof(float) * rows * columns) check_layer_norm(rows, columns);
}

static void check_quantized_matvec(int rows, int columns) {
    begin_case("rows = %d, columns = %d", rows, columns);
    buffer *weights = INPUT("weights", I8, columns, rows);
    buffer *scales = INPUT("scales", F32, columns / GROUP_SIZE, rows, .low = 0.25, .high = 2);
    buffer *x = INPUT("x", F32, columns), *y = OUTPUT("y", F32, rows);
    quantized_matvec_reference(weights->data, scales->data, x->data, expected(y), rows, columns);
    quantity("weights", (double)rows * columns);
    quantity("rows", rows);
    CALL(quantized_matvec, weights, scales, x, y, rows, columns);
    // Terms are up to 256 and their signs are random, so in any order there are `columns` roundings
    // of sums of about sqrt(columns) terms. Those errors add up to sqrt(columns) times one of them.
    expect_close(y, .absolute = 2.0 * 256 * columns * FLT_EPSILON);
}

EXAMPLES("quantized-matvec") {
    check_quantized_matvec(1, 32);
    check_quantized_matvec(2, 32);
    check_quantized_matvec(1, 64);
}

TEST("quantized-matvec", "short-rows") {
    check_quantized_matvec(8, 32);
    check_quantized_matvec(1, 32);
    check_quantized_matvec(67, 96);
    check_quantized_matvec(8195, 32); // More rows than 1024 blocks of 256 threads have warps.
}

TEST("quantized-matvec", "long-rows") {
    check_quantized_matvec(9, 544);
    check_quantized_matvec(3, 4064);
    check_quantized_matvec(1, 4096);
}

TEST("quantized-matvec", "large") {
    check_quantized_matvec(1027, 2048);
}

// Queries are from `low` to `high`. Keys are too, multiplied by `key_sign`.
static void check_attention_range(int heads, int length, double low, double high, int key_sign) {
    double key_low = key_sign > 0 ? low : -high, key_high = key_sign > 0 ? high : -low;
    begin_case("heads = %d, length = %d, with queries from %g to %g and keys from %g to %g", heads,
               length, low, high, key_low, key_high);
    buffer *queries = INPUT("queries", F32, HEAD_SIZE, length, heads, .low = low, .high = high);
    buffer *keys = INPUT("keys", F32, HEAD_SIZE, length, heads, .low = key_low, .high = key_high);
    buffer *values = INPUT("values", F32, HEAD_SIZE, length, heads);
    buffer *out = OUTPUT("out", F32, HEAD_SIZE, length, heads);
    const float *q = queries->data, *k = keys->data, *v = values->data;
    float *attended = expected(out);
    FOR_SAMPLED(row, heads * length) {
        size_t offset = (size_t)row * HEAD_SIZE;
        size_t head_offset = (size_t)(row - row % length) * HEAD_SIZE;
        REFERENCE(attention_reference(q + offset, k + head_offset, v + head_offset,
                                      attended + offset, row % length + 1, HEAD_SIZE));
    }
    quantity("outputs", (double)out->count);
    quantity("pairs", heads * (length * (length + 1.0) / 2));
    CALL(causal_attention, queries, keys, values, out, heads, length);
    size_t budget = ATTENTION_BUDGET(heads, length);
    expect(!(counted("peak_bytes") > (double)budget),
           "the call allocated %.0f bytes of device memory, and the budget is %zu",
           counted("peak_bytes"), budget);
    // A score is at most 8 * high^2, and has about sqrt(HEAD_SIZE) roundings. Its error becomes a
    // relative error of a weight. The result is a weighted mean of `length` values within 1.
    expect_close(out, .absolute = (32 + 64 * high * high + length / 4.0) * FLT_EPSILON);
}

static void check_attention(int heads, int length) {
    check_attention_range(heads, length, -2, 2, 1);
}

EXAMPLES("attention") {
    check_attention(1, 1);
    check_attention(1, 2);
    check_attention(2, 2);
    check_attention(1, 9);
    check_attention(1, 33);
}

TEST("attention", "one-tile") {
    check_attention(1, 16);
    check_attention(1, 1);
    check_attention(33, 3);
}

TEST("attention", "several-tiles") {
    check_attention(2, 67);
    check_attention(1, 259);
}

TEST("attention", "extreme") {
    check_attention_range(1, 70, 9, 10, 1);
    check_attention_range(1, 70, 9, 10, -1);
    check_attention_range(1, 131, -10, 10, 1);
}

TEST("attention", "large") {
    check_attention(5, 128);
}

TEST("attention", "speed") {
    int heads = 32, length = 4096;
    // Each pair of a query and an unmasked key has 2 * HEAD_SIZE multiply-adds.
    TIMED(.flops = 2.0 * HEAD_SIZE * heads * length * (length + 1)) check_attention(heads, length);
}

static void check_linear(int rows, int columns) {
    begin_case("linear with rows = %d, columns = %d", rows, columns);
    allow_any_values();
    buffer *weights = INPUT("weights", F32, columns, rows), *bias = INPUT("bias", F32, rows);
    buffer *x = INPUT("x", F32, columns), *y = OUTPUT("y", F32, rows);
    linear_reference(weights->data, bias->data, x->data, expected(y), rows, columns);
    CALL(linear, weights, bias, x, y, rows, columns);
    expect_close(y, .absolute = 4.0 * columns * FLT_EPSILON); // As for quantized_matvec().
}

// Weights with a variance of 1 / columns keep the activations near 1.
static buffer *create_weights(const char *name, int layers, int rows, int columns) {
    double limit = sqrt(3.0 / columns);
    return INPUT(name, F32, columns, rows, layers, .low = -limit, .high = limit);
}

// The arguments of one call of gpt2_step().
typedef struct {
    int layers, width, context, position;
    bool has_outliers; // Whether scores and GELU's arguments overflow expf, as trained ones can.
} step_case;

// Rows from `position` on may hold anything, and NaN reveals any use of them.
static buffer *create_cache(const char *name, step_case step, double limit) {
    buffer *cache =
        INOUT(name, F32, step.width, step.context, step.layers, .low = -limit, .high = limit);
    for (size_t i = 0; i < cache->count; i++)
        if ((int)i / step.width % step.context >= step.position) ((float *)cache->data)[i] = NAN;
    return cache;
}

static void expect_cache(buffer *cache, step_case step, double max_error) {
    float *actual_values = actual(cache), *expected_values = expected(cache);
    for (size_t i = 0; i < cache->count; i++) {
        int row = (int)i / step.width % step.context;
        if (row <= step.position) continue;
        if (!isnan(actual_values[i]))
            expect(false, "the call changed row %d of the cache, which is past `position`", row);
        actual_values[i] = expected_values[i] = 0;
    }
    expect_close(cache, .absolute = max_error);
}

static void check_step(step_case step) {
    int layers = step.layers, width = step.width, context = step.context, vocabulary = 11;
    begin_case("gpt2_step with layers = %d, width = %d, context = %d, position = %d%s", layers,
               width, context, step.position,
               step.has_outliers ? ", and large keys and biases" : "");
    buffer *tokens = INPUT("token_embedding", F32, width, vocabulary);
    buffer *positions = INPUT("position_embedding", F32, width, context);
    buffer *attention_norm = INPUT("attention_norm", F32, width, 2, layers);
    buffer *qkv = create_weights("qkv_weights", layers, 3 * width, width);
    buffer *qkv_bias = INPUT("qkv_bias", F32, 3 * (size_t)width, layers);
    buffer *projection = create_weights("projection_weights", layers, width, width);
    buffer *projection_bias = INPUT("projection_bias", F32, width, layers);
    buffer *mlp_norm = INPUT("mlp_norm", F32, width, 2, layers);
    buffer *up = create_weights("up_weights", layers, 4 * width, width);
    buffer *up_bias = INPUT("up_bias", F32, 4 * (size_t)width, layers);
    buffer *down = create_weights("down_weights", layers, width, 4 * width);
    buffer *down_bias = INPUT("down_bias", F32, width, layers);
    buffer *final_norm = INPUT("final_norm", F32, width, 2);
    if (step.has_outliers) {
        ((float *)up_bias->data)[0] = 20;
        ((float *)up_bias->data)[1] = -20;
    }
    double key_limit = step.has_outliers ? 200 : 2;
    buffer *keys = create_cache("keys", step, key_limit);
    buffer *values = create_cache("values", step, 1);
    buffer *hidden = OUTPUT("hidden", F32, width);
    buffer *residual = SCRATCH("residual", F32, width);
    buffer *normalized = SCRATCH("normalized", F32, width);
    buffer *qkv_vector = SCRATCH("qkv", F32, 3 * (size_t)width);
    buffer *scores = SCRATCH("scores", F32, context, width / HEAD_SIZE);
    buffer *attended = SCRATCH("attended", F32, width);
    buffer *expanded = SCRATCH("expanded", F32, 4 * (size_t)width);
    buffer *projected = SCRATCH("projected", F32, width);
    int token = random_int(1, vocabulary - 1);

    gpt2_model model = {
        tokens->data,     positions->data,       attention_norm->data, qkv->data, qkv_bias->data,
        projection->data, projection_bias->data, mlp_norm->data,       up->data,  up_bias->data,
        down->data,       down_bias->data,       final_norm->data,     layers,    width,
        context};
    gpt2_step_reference(model, token, step.position, expected(keys), expected(values),
                        expected(hidden));
    quantity("weights", 12.0 * layers * width * width);
    CALL(gpt2_step,
         BY_VALUE(tokens, positions, attention_norm, qkv, qkv_bias, projection, projection_bias,
                  mlp_norm, up, up_bias, down, down_bias, final_norm, layers, width, context),
         token, step.position, keys, values, hidden,
         BY_VALUE(residual, normalized, qkv_vector, scores, attended, expanded, projected));

    // Each layer has a few sums of up to 4 * width terms whose results are near 1, and the scores'
    // errors grow with the keys. The cache comes first, since it shows the first wrong layer.
    double max_error = 16 * key_limit * layers * sqrt(4.0 * width) * FLT_EPSILON;
    expect_cache(keys, step, max_error);
    expect_cache(values, step, max_error);
    expect_close(hidden, .absolute = max_error);
}

EXAMPLES("gpt2") {
    check_linear(2, 4);
    check_step((step_case){.layers = 1, .width = 64, .context = 1, .position = 0});
    check_step((step_case){.layers = 1, .width = 64, .context = 2, .position = 1});
    check_step((step_case){.layers = 2, .width = 64, .context = 1, .position = 0});
}

TEST("gpt2", "linear") {
    check_linear(8, 128);
    check_linear(1, 4);
    check_linear(67, 132);
    check_linear(3, 4 * MAX_WIDTH);
    check_linear(MAX_LINEAR_ROWS, 4);
}

TEST("gpt2", "first-token") {
    check_step((step_case){.layers = 1, .width = 64, .context = 1, .position = 0});
    check_step((step_case){.layers = 3, .width = 192, .context = 3, .position = 0});
}

TEST("gpt2", "cached-tokens") {
    check_step((step_case){.layers = 1, .width = 64, .context = 4, .position = 2});
    check_step((step_case){.layers = 2, .width = 128, .context = 70, .position = 66});
    check_step((step_case){
        .layers = 1, .width = 128, .context = 40, .position = 36, .has_outliers = true});
    check_step(
        (step_case){.layers = 1, .width = 64, .context = MAX_CONTEXT, .position = MAX_CONTEXT - 1});
}

TEST("gpt2", "wide") {
    check_step((step_case){.layers = 1, .width = MAX_WIDTH, .context = 8, .position = 5});
}
