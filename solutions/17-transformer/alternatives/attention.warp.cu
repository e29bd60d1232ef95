// A warp for each query, with two elements of the head in each lane, and a rescaling for each key.
#include "lab.h"

#define WARPS 8 // Also the keys in a tile.

__global__ void attention_kernel(const float2 *queries, const float2 *keys, const float2 *values,
                                 float2 *out, int length) {
    __shared__ float2 key_tile[WARPS][WARP_SIZE], value_tile[WARPS][WARP_SIZE];
    int lane = threadIdx.x, warp = threadIdx.y, i = blockIdx.x * WARPS + warp;
    int offset = blockIdx.y * length * WARP_SIZE + lane;
    float2 query = i < length ? queries[offset + i * WARP_SIZE] : float2{}, result = {};
    float maximum = -INFINITY, sum = 0;
    for (int first_key = 0; first_key <= blockIdx.x * WARPS; first_key += WARPS) {
        if (first_key + warp < length) {
            key_tile[warp][lane] = keys[offset + (first_key + warp) * WARP_SIZE];
            value_tile[warp][lane] = values[offset + (first_key + warp) * WARP_SIZE];
        }
        __syncthreads();
        for (int k = 0; k < WARPS && first_key + k <= i && i < length; k++) {
            float score = query.x * key_tile[k][lane].x + query.y * key_tile[k][lane].y;
            for (int bit = 1; bit < WARP_SIZE; bit *= 2)
                score += __shfl_xor_sync(ALL_LANES, score, bit);
            score *= SCORE_SCALE;
            float new_maximum = fmaxf(maximum, score);
            float correction = __expf(maximum - new_maximum), weight = __expf(score - new_maximum);
            maximum = new_maximum;
            sum = sum * correction + weight;
            result.x = result.x * correction + weight * value_tile[k][lane].x;
            result.y = result.y * correction + weight * value_tile[k][lane].y;
        }
        __syncthreads();
    }
    if (i < length) out[offset + i * WARP_SIZE] = {result.x / sum, result.y / sum};
}

void causal_attention(const float *queries, const float *keys, const float *values, float *out,
                      int heads, int length) {
    attention_kernel<<<dim3((length + WARPS - 1) / WARPS, heads), dim3(WARP_SIZE, WARPS)>>>(
        (const float2 *)queries, (const float2 *)keys, (const float2 *)values, (float2 *)out,
        length);
}
