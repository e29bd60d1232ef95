// Fused causal attention. Each thread keeps one query and its output in registers, and the block
// streams the keys and values through shared memory. No score is ever stored.
#include "lab.h"

#define BLOCK_SIZE 128 // Queries in a block.
#define KEY_TILE 32    // Keys and values in shared memory.
#define KEY_BATCH 8    // Keys for each rescaling of the accumulators.
#define VECTORS (HEAD_SIZE / 4)

__device__ float add_dot(float sum, float4 a, float4 b) {
    return fmaf(a.w, b.w, fmaf(a.z, b.z, fmaf(a.y, b.y, fmaf(a.x, b.x, sum))));
}

__device__ float4 add_scaled(float4 sum, float factor, float4 a) {
    return {sum.x + factor * a.x, sum.y + factor * a.y, sum.z + factor * a.z, sum.w + factor * a.w};
}

__device__ float4 scale_vector(float4 a, float factor) {
    return {factor * a.x, factor * a.y, factor * a.z, factor * a.w};
}

__global__ void attention_kernel(const float4 *queries, const float4 *keys, const float4 *values,
                                 float4 *out, int length) {
    __shared__ float4 key_tile[KEY_TILE][VECTORS], value_tile[KEY_TILE][VECTORS];
    int head_offset = blockIdx.x * length * VECTORS;
    // The last queries have the most keys, so their blocks start first.
    int first_query = (gridDim.y - 1 - blockIdx.y) * BLOCK_SIZE;
    int i = min(first_query + threadIdx.x, length - 1); // Spare threads repeat the last query.

    float4 query[VECTORS], accumulators[VECTORS] = {};
#pragma unroll
    for (int d = 0; d < VECTORS; d++)
        query[d] = scale_vector(queries[head_offset + i * VECTORS + d], SCORE_SCALE);
    float maximum = -INFINITY, sum = 0;

    int key_count = min(first_query + BLOCK_SIZE, length);
    for (int first_key = 0; first_key < key_count; first_key += KEY_TILE) {
        for (int t = threadIdx.x; t < KEY_TILE * VECTORS; t += BLOCK_SIZE) {
            bool exists = first_key + t / VECTORS < length;
            int index = head_offset + first_key * VECTORS + t;
            key_tile[t / VECTORS][t % VECTORS] = exists ? keys[index] : float4{};
            value_tile[t / VECTORS][t % VECTORS] = exists ? values[index] : float4{};
        }
        __syncthreads();

#pragma unroll 1
        for (int batch = 0; batch < KEY_TILE && first_key + batch <= i; batch += KEY_BATCH) {
            float scores[KEY_BATCH] = {}, new_maximum = maximum;
#pragma unroll
            for (int k = 0; k < KEY_BATCH; k++) {
#pragma unroll
                for (int d = 0; d < VECTORS; d++)
                    scores[k] = add_dot(scores[k], query[d], key_tile[batch + k][d]);
                if (first_key + batch + k > i) scores[k] = -INFINITY; // The causal mask.
                new_maximum = fmaxf(new_maximum, scores[k]);
            }

            float correction = __expf(maximum - new_maximum);
            maximum = new_maximum;
            sum *= correction;
#pragma unroll
            for (int d = 0; d < VECTORS; d++)
                accumulators[d] = scale_vector(accumulators[d], correction);

#pragma unroll
            for (int k = 0; k < KEY_BATCH; k++) {
                float weight = __expf(scores[k] - maximum);
                sum += weight;
#pragma unroll
                for (int d = 0; d < VECTORS; d++)
                    accumulators[d] = add_scaled(accumulators[d], weight, value_tile[batch + k][d]);
            }
        }
        __syncthreads(); // The next iteration overwrites the tiles.
    }

    if (first_query + threadIdx.x >= length) return;
#pragma unroll
    for (int d = 0; d < VECTORS; d++)
        out[head_offset + i * VECTORS + d] = scale_vector(accumulators[d], 1 / sum);
}

void causal_attention(const float *queries, const float *keys, const float *values, float *out,
                      int heads, int length) {
    dim3 grid(heads, (length + BLOCK_SIZE - 1) / BLOCK_SIZE);
    attention_kernel<<<grid, BLOCK_SIZE>>>((const float4 *)queries, (const float4 *)keys,
                                           (const float4 *)values, (float4 *)out, length);
    CUDA_CHECK(cudaGetLastError());
}
