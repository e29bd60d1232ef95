// GPT-2 with no fusion: a kernel for each operation, copies into the cache, and attention with its
// scores in shared memory.
#include "lab.h"

#define ROW_THREADS 8 // The threads that share a row of a matrix.

__global__ void linear_kernel(const float4 *weights, const float *bias, const float4 *x, float *y,
                              int rows, int vectors) {
    int row = blockIdx.x * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int j = threadIdx.x; j < vectors && row < rows; j += ROW_THREADS) {
        float4 a = weights[(size_t)row * vectors + j], b = x[j];
        sum += a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
    }
    for (int bit = 1; bit < ROW_THREADS; bit *= 2) sum += __shfl_xor_sync(ALL_LANES, sum, bit);
    if (threadIdx.x == 0 && row < rows) y[row] = sum + bias[row];
}

void linear(const float *weights, const float *bias, const float *x, float *y, int rows,
            int columns) {
    linear_kernel<<<(rows + 15) / 16, dim3(ROW_THREADS, 16)>>>(
        (const float4 *)weights, bias, (const float4 *)x, y, rows, columns / 4);
}

__global__ void add_kernel(const float *a, const float *b, float *sum) {
    sum[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}

__global__ void gelu_kernel(float *values) {
    float *value = &values[blockIdx.x * blockDim.x + threadIdx.x], u = *value;
    *value = u / (1 + __expf(-2 * 0.7978845608F * (u + 0.044715F * u * u * u)));
}

// One warp, in which every lane sums the whole vector.
__global__ void normalize_kernel(const float *x, const float *norm, float *out, int width) {
    float mean = 0, variance = 0;
    for (int j = 0; j < width; j++) mean += x[j] / width;
    for (int j = 0; j < width; j++) variance += (x[j] - mean) * (x[j] - mean) / width;
    for (int j = threadIdx.x; j < width; j += WARP_SIZE)
        out[j] = (x[j] - mean) / sqrtf(variance + GPT2_EPSILON) * norm[j] + norm[width + j];
}

// A block of HEAD_SIZE threads for each head.
__global__ void attend_kernel(const float *query, const float *keys, const float *values,
                              float *out, int count, int width) {
    __shared__ float scores[MAX_CONTEXT];
    int head = blockIdx.x * HEAD_SIZE;
    for (int j = threadIdx.x; j < count; j += HEAD_SIZE) {
        float dot = 0;
        for (int d = 0; d < HEAD_SIZE; d++) dot += query[head + d] * keys[j * width + head + d];
        scores[j] = dot * SCORE_SCALE;
    }
    __syncthreads();
    float maximum = -INFINITY, sum = 0, result = 0;
    for (int j = 0; j < count; j++) maximum = fmaxf(maximum, scores[j]);
    for (int j = 0; j < count; j++) {
        float weight = __expf(scores[j] - maximum);
        sum += weight;
        result += weight * values[j * width + head + threadIdx.x];
    }
    out[head + threadIdx.x] = result / sum;
}

void gpt2_step(gpt2_model model, int token, int position, float *keys, float *values, float *hidden,
               gpt2_scratch scratch) {
    size_t width = model.width, bytes = width * sizeof(float);
    float *x = scratch.residual, *narrow = scratch.normalized, *wide = scratch.expanded;
    add_kernel<<<1, width>>>(model.token_embedding + token * width,
                             model.position_embedding + position * width, x);
    for (size_t layer = 0; layer < model.layers; layer++) {
        size_t offset = layer * width, cache = offset * model.context;
        normalize_kernel<<<1, WARP_SIZE>>>(x, model.attention_norm + 2 * offset, narrow, width);
        linear(model.qkv_weights + 3 * offset * width, model.qkv_bias + 3 * offset, narrow, wide,
               3 * width, width);
        cudaMemcpy(keys + cache + position * width, wide + width, bytes, cudaMemcpyDeviceToDevice);
        cudaMemcpy(values + cache + position * width, wide + 2 * width, bytes,
                   cudaMemcpyDeviceToDevice);
        attend_kernel<<<width / HEAD_SIZE, HEAD_SIZE>>>(wide, keys + cache, values + cache, narrow,
                                                        position + 1, width);
        linear(model.projection_weights + offset * width, model.projection_bias + offset, narrow,
               wide, width, width);
        add_kernel<<<1, width>>>(x, wide, x);

        normalize_kernel<<<1, WARP_SIZE>>>(x, model.mlp_norm + 2 * offset, narrow, width);
        linear(model.up_weights + 4 * offset * width, model.up_bias + 4 * offset, narrow, wide,
               4 * width, width);
        gelu_kernel<<<4, width>>>(wide);
        linear(model.down_weights + 4 * offset * width, model.down_bias + offset, wide, narrow,
               width, 4 * width);
        add_kernel<<<1, width>>>(x, narrow, x);
    }
    normalize_kernel<<<1, WARP_SIZE>>>(x, model.final_norm, hidden, width);
}
