// One decoding step of GPT-2. Nearly all of its time is spent reading the weights in linear_kernel.
#include <float.h>

#include "lab.h"

#define BLOCK_SIZE 256
#define WARPS (BLOCK_SIZE / WARP_SIZE)

// What linear_kernel does with each result. Fusing it saves a launch.
enum epilogue { STORE, STORE_GELU, ADD_TO_OUTPUT };

// Returns the sum over the warp, in every lane.
__device__ float reduce_warp_sum(float value) {
    for (int bit = WARP_SIZE / 2; bit > 0; bit /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, bit);
    return value;
}

__device__ float compute_gelu(float u) {
    return 0.5F * u * (1 + tanhf(0.7978845608F * (u + 0.044715F * u * u * u)));
}

// A warp for each row.
__global__ void linear_kernel(const float4 *weights, const float *bias, const float4 *x, float *y,
                              int rows, int vectors, epilogue kind) {
    int lane = threadIdx.x % WARP_SIZE, row = blockIdx.x * WARPS + threadIdx.x / WARP_SIZE;
    if (row >= rows) return;
    weights += (size_t)row * vectors;
    float sum = 0;
    for (int j = lane; j < vectors; j += WARP_SIZE) {
        float4 a = weights[j], b = x[j];
        sum = sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
    }
    sum = reduce_warp_sum(sum);
    if (lane != 0) return;
    sum += bias[row];
    if (kind == STORE_GELU) sum = compute_gelu(sum);
    if (kind == ADD_TO_OUTPUT) sum += y[row];
    y[row] = sum;
}

static void launch_linear(const float *weights, const float *bias, const float *x, float *y,
                          int rows, int columns, epilogue kind) {
    linear_kernel<<<(rows + WARPS - 1) / WARPS, BLOCK_SIZE>>>(
        (const float4 *)weights, bias, (const float4 *)x, y, rows, columns / 4, kind);
    CUDA_CHECK(cudaGetLastError());
}

void linear(const float *weights, const float *bias, const float *x, float *y, int rows,
            int columns) {
    launch_linear(weights, bias, x, y, rows, columns, STORE);
}

__global__ void embed_kernel(gpt2_model model, int token, int position, float *x) {
    int j = threadIdx.x;
    x[j] = model.token_embedding[token * model.width + j] +
           model.position_embedding[position * model.width + j];
}

// Returns the sum over the block, in every thread.
__device__ float reduce_block_sum(float value) {
    __shared__ float warp_sums[WARP_SIZE];
    int lane = threadIdx.x % WARP_SIZE;
    value = reduce_warp_sum(value);
    if (lane == 0) warp_sums[threadIdx.x / WARP_SIZE] = value;
    __syncthreads();
    value = reduce_warp_sum(lane < blockDim.x / WARP_SIZE ? warp_sums[lane] : 0);
    __syncthreads(); // The next call overwrites warp_sums.
    return value;
}

// One block, with a thread for each element.
__global__ void normalize_kernel(const float *x, const float *norm, float *out) {
    int j = threadIdx.x, width = blockDim.x;
    float centered = x[j] - reduce_block_sum(x[j]) / width;
    float variance = reduce_block_sum(centered * centered) / width;
    out[j] = centered * rsqrtf(variance + GPT2_EPSILON) * norm[j] + norm[width + j];
}

// A block for each head. Each warp runs an online softmax over its part of the `count` keys, with
// two elements of the head in each lane, and the first warp then merges their states.
__global__ void attend_kernel(const float2 *query, const float2 *keys, const float2 *values,
                              float2 *out, int count) {
    __shared__ float maxima[WARPS], sums[WARPS];
    __shared__ float2 partials[WARPS][WARP_SIZE];
    int lane = threadIdx.x % WARP_SIZE, warp = threadIdx.x / WARP_SIZE;
    int column = blockIdx.x * WARP_SIZE + lane, stride = gridDim.x * WARP_SIZE;

    float2 q = query[column], partial = {};
    float maximum = -FLT_MAX, sum = 0;
    for (int j = warp; j < count; j += WARPS) {
        float2 key = keys[j * stride + column], value = values[j * stride + column];
        float score = SCORE_SCALE * reduce_warp_sum(q.x * key.x + q.y * key.y);
        float new_maximum = fmaxf(maximum, score);
        float correction = expf(maximum - new_maximum), weight = expf(score - new_maximum);
        maximum = new_maximum;
        sum = sum * correction + weight;
        partial = {partial.x * correction + weight * value.x,
                   partial.y * correction + weight * value.y};
    }
    partials[warp][lane] = partial;
    if (lane == 0) {
        maxima[warp] = maximum;
        sums[warp] = sum;
    }
    __syncthreads();

    if (warp != 0) return;
    for (int w = 0; w < WARPS; w++) maximum = fmaxf(maximum, maxima[w]);
    float2 result = {};
    float total = 0;
    for (int w = 0; w < WARPS; w++) {
        float correction = expf(maxima[w] - maximum);
        total += correction * sums[w];
        result.x += correction * partials[w][lane].x;
        result.y += correction * partials[w][lane].y;
    }
    out[column] = {result.x / total, result.y / total};
}

void gpt2_step(gpt2_model model, int token, int position, float *keys, float *values, float *hidden,
               gpt2_scratch scratch) {
    int width = model.width;
    float *x = scratch.residual, *normalized = scratch.normalized, *query = scratch.qkv;
    float *attended = scratch.attended, *expanded = scratch.expanded;

    embed_kernel<<<1, width>>>(model, token, position, x);
    for (int layer = 0; layer < model.layers; layer++) {
        size_t offset = (size_t)layer * width;
        float *layer_keys = keys + offset * model.context;
        float *layer_values = values + offset * model.context;

        normalize_kernel<<<1, width>>>(x, model.attention_norm + 2 * offset, normalized);
        float *outputs[] = {query, layer_keys + position * width, layer_values + position * width};
        for (int part = 0; part < 3; part++) {
            size_t first_row = 3 * offset + part * width;
            linear(model.qkv_weights + first_row * width, model.qkv_bias + first_row, normalized,
                   outputs[part], width, width);
        }
        attend_kernel<<<width / HEAD_SIZE, BLOCK_SIZE>>>((float2 *)query, (float2 *)layer_keys,
                                                         (float2 *)layer_values, (float2 *)attended,
                                                         position + 1);
        launch_linear(model.projection_weights + offset * width, model.projection_bias + offset,
                      attended, x, width, width, ADD_TO_OUTPUT);

        normalize_kernel<<<1, width>>>(x, model.mlp_norm + 2 * offset, normalized);
        launch_linear(model.up_weights + 4 * offset * width, model.up_bias + 4 * offset, normalized,
                      expanded, 4 * width, width, STORE_GELU);
        launch_linear(model.down_weights + 4 * offset * width, model.down_bias + offset, expanded,
                      x, width, 4 * width, ADD_TO_OUTPUT);
    }
    normalize_kernel<<<1, width>>>(x, model.final_norm, hidden);
    CUDA_CHECK(cudaGetLastError());
}
