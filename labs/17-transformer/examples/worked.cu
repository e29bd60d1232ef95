// The worked examples of lab 17's handout. Each is checked against a computation on the CPU.
#include <float.h>
#include <math.h>

#include "../../example.h"

#define ALL_LANES 0xffffffffu
#define ROWS 64
#define COLUMNS 1024
#define POINTS 256
#define TILE 64

__device__ float reduce_warp_sum(float value) {
    for (int bit = 16; bit > 0; bit /= 2) value += __shfl_xor_sync(ALL_LANES, value, bit);
    return value;
}

__device__ float reduce_warp_max(float value) {
    for (int bit = 16; bit > 0; bit /= 2)
        value = fmaxf(value, __shfl_xor_sync(ALL_LANES, value, bit));
    return value;
}

__global__ void norms_two_pass(const float *matrix, float *norms, int columns) {
    const float *row = matrix + blockIdx.x * columns;
    float scale = FLT_MIN, sum = 0;
    for (int j = threadIdx.x; j < columns; j += 32) scale = fmaxf(scale, fabsf(row[j]));
    scale = reduce_warp_max(scale);
    for (int j = threadIdx.x; j < columns; j += 32) sum += (row[j] / scale) * (row[j] / scale);
    sum = reduce_warp_sum(sum);
    if (threadIdx.x == 0) norms[blockIdx.x] = scale * sqrtf(sum);
}

// Summarizes some elements: `sum` is the sum of (element / scale)^2.
struct norm_state {
    float scale, sum;
};

__device__ norm_state merge_norms(norm_state a, norm_state b) {
    float scale = fmaxf(a.scale, b.scale), a_ratio = a.scale / scale, b_ratio = b.scale / scale;
    return {scale, a.sum * a_ratio * a_ratio + b.sum * b_ratio * b_ratio};
}

// The Euclidean norm of each row. A block is one warp.
__global__ void norms_online(const float *matrix, float *norms, int columns) {
    norm_state state = {FLT_MIN, 0}; // The identity. A scale of 0 would give 0 / 0.
    for (int j = threadIdx.x; j < columns; j += 32)
        state = merge_norms(state, {fabsf(matrix[blockIdx.x * columns + j]), 1});
    for (int bit = 16; bit > 0; bit /= 2)
        state = merge_norms(state, {__shfl_xor_sync(ALL_LANES, state.scale, bit),
                                    __shfl_xor_sync(ALL_LANES, state.sum, bit)});
    if (threadIdx.x == 0) norms[blockIdx.x] = state.scale * sqrtf(state.sum);
}

// Returns the maximum over a block of 256 threads, in every thread.
__device__ float reduce_block_max(float value) {
    __shared__ float warp_maxima[8];
    value = reduce_warp_max(value);
    if (threadIdx.x % 32 == 0) warp_maxima[threadIdx.x / 32] = value;
    __syncthreads();
    for (int warp = 0; warp < 8; warp++) value = fmaxf(value, warp_maxima[warp]);
    __syncthreads(); // A later call may overwrite warp_maxima.
    return value;
}

__global__ void quantize_reread(const float *in, signed char *out, float *scales, int columns) {
    int start = blockIdx.x * columns;
    float largest = FLT_MIN;
    for (int j = threadIdx.x; j < columns; j += 256) largest = fmaxf(largest, fabsf(in[start + j]));
    float scale = reduce_block_max(largest) / 127;
    for (int j = threadIdx.x; j < columns; j += 256) out[start + j] = rintf(in[start + j] / scale);
    if (threadIdx.x == 0) scales[blockIdx.x] = scale;
}

// Quantizes each row to 8 bits. A block has 256 threads, and a row at most 4 * 256 elements.
__global__ void quantize_cached(const float *in, signed char *out, float *scales, int columns) {
    int start = blockIdx.x * columns;
    float row[4], largest = FLT_MIN;
#pragma unroll
    for (int k = 0; k < 4; k++) {
        int j = k * 256 + threadIdx.x;
        row[k] = j < columns ? in[start + j] : 0;
        largest = fmaxf(largest, fabsf(row[k]));
    }
    float scale = reduce_block_max(largest) / 127;
#pragma unroll
    for (int k = 0; k < 4; k++) {
        int j = k * 256 + threadIdx.x;
        if (j < columns) out[start + j] = rintf(row[k] / scale);
    }
    if (threadIdx.x == 0) scales[blockIdx.x] = scale;
}

__global__ void sum_bytes(const signed char *matrix, const float *scales, float *sums,
                          int columns) {
    float sum = 0;
    for (int j = threadIdx.x; j < columns; j += 32) sum += matrix[blockIdx.x * columns + j];
    sum = reduce_warp_sum(sum);
    if (threadIdx.x == 0) sums[blockIdx.x] = scales[blockIdx.x] * sum;
}

// The sum of each quantized row. A block is one warp, and 16 divides `columns`.
__global__ void sum_vectors(const signed char *matrix, const float *scales, float *sums,
                            int columns) {
    float sum = 0;
    for (int j = 16 * threadIdx.x; j < columns; j += 16 * 32) {
        int4 vector = *(const int4 *)&matrix[blockIdx.x * columns + j];
        int words[4] = {vector.x, vector.y, vector.z, vector.w};
#pragma unroll
        for (int k = 0; k < 16; k++) sum += (signed char)(words[k / 4] >> 8 * (k % 4));
    }
    sum = reduce_warp_sum(sum);
    if (threadIdx.x == 0) sums[blockIdx.x] = scales[blockIdx.x] * sum;
}

// The weight of sample j in the estimate at point i.
__host__ __device__ float compute_weight(float x_i, float x_j) {
    return 1 / (1 + (x_i - x_j) * (x_i - x_j));
}

__global__ void store_weights(const float *x, float *weights, int n) {
    int i = blockIdx.x * TILE + threadIdx.x;
    for (int j = 0; j <= i && i < n; j++) weights[j * n + i] = compute_weight(x[i], x[j]);
}

__global__ void apply_weights(const float *weights, const float *y, float *out, int n) {
    int i = blockIdx.x * TILE + threadIdx.x;
    if (i >= n) return;
    float accumulator = 0, sum = 0;
    for (int j = 0; j <= i; j++) {
        accumulator += weights[j * n + i] * y[j];
        sum += weights[j * n + i];
    }
    out[i] = accumulator / sum;
}

// out[i] is the weighted mean of y[0] to y[i]. A block has TILE threads.
__global__ void smooth_fused(const float *x, const float *y, float *out, int n) {
    __shared__ float x_tile[TILE], y_tile[TILE];
    int t = threadIdx.x, i = blockIdx.x * TILE + t;
    float x_i = i < n ? x[i] : 0, accumulator = 0, sum = 0;
    // The bound is the same for the whole block, so every thread reaches the barriers.
    for (int first = 0; first <= blockIdx.x * TILE; first += TILE) {
        x_tile[t] = first + t < n ? x[first + t] : 0;
        y_tile[t] = first + t < n ? y[first + t] : 0;
        __syncthreads();
        for (int k = 0; k < TILE && first + k <= i; k++) { // The causal mask.
            float weight = compute_weight(x_i, x_tile[k]);
            accumulator += weight * y_tile[k];
            sum += weight;
        }
        __syncthreads();
    }
    if (i < n) out[i] = accumulator / sum; // Normalizing can wait until the end.
}

static void assert_close(double actual, double expected) {
    assert(fabs(actual - expected) <= 1e-4 * fabs(expected));
}

static void check_norms(void) {
    managed_array<float> matrix(ROWS * COLUMNS, 1000), first(ROWS), second(ROWS);
    for (int i = 0; i < ROWS * COLUMNS; i++) matrix[i] *= 1e30F; // Their squares overflow.
    norms_two_pass<<<ROWS, 32>>>(matrix, first, COLUMNS);
    norms_online<<<ROWS, 32>>>(matrix, second, COLUMNS);
    synchronize_device();
    for (int i = 0; i < ROWS; i++) {
        double norm = 0;
        for (int j = 0; j < COLUMNS; j++) norm = hypot(norm, (double)matrix[i * COLUMNS + j]);
        assert_close(first[i], norm);
        assert_close(second[i], norm);
    }
}

static void check_quantization(void) {
    managed_array<float> matrix(ROWS * COLUMNS, 1000), scales(ROWS), first(ROWS), second(ROWS);
    managed_array<signed char> reread(ROWS * COLUMNS), cached(ROWS * COLUMNS);
    for (int i = 0; i < ROWS * COLUMNS; i++) matrix[i] -= 400;
    quantize_reread<<<ROWS, 256>>>(matrix, reread, scales, COLUMNS);
    quantize_cached<<<ROWS, 256>>>(matrix, cached, scales, COLUMNS);
    sum_bytes<<<ROWS, 32>>>(cached, scales, first, COLUMNS);
    sum_vectors<<<ROWS, 32>>>(cached, scales, second, COLUMNS);
    synchronize_device();
    for (int i = 0; i < ROWS; i++) {
        double sum = 0;
        for (int j = i * COLUMNS; j < (i + 1) * COLUMNS; j++) {
            assert(cached[j] == reread[j]);
            assert(fabsf(cached[j] * scales[i] - matrix[j]) <= 0.501F * scales[i]);
            sum += cached[j] * scales[i];
        }
        assert_close(first[i], sum);
        assert_close(second[i], sum);
    }
}

static void check_smoothing(void) {
    managed_array<float> x(POINTS, 10), y(POINTS, 100), weights(POINTS * POINTS);
    managed_array<float> first(POINTS), second(POINTS);
    store_weights<<<POINTS / TILE, TILE>>>(x, weights, POINTS);
    apply_weights<<<POINTS / TILE, TILE>>>(weights, y, first, POINTS);
    smooth_fused<<<POINTS / TILE, TILE>>>(x, y, second, POINTS);
    synchronize_device();
    for (int i = 0; i < POINTS; i++) {
        double accumulator = 0, sum = 0;
        for (int j = 0; j <= i; j++) {
            accumulator += compute_weight(x[i], x[j]) * y[j];
            sum += compute_weight(x[i], x[j]);
        }
        assert_close(first[i], accumulator / sum);
        assert_close(second[i], accumulator / sum);
    }
}

int main(void) {
    check_norms();
    check_quantization();
    check_smoothing();
    printf("All results are correct.\n");
}
