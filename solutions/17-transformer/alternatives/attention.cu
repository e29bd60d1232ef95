// Fused causal attention as two register-tiled matrix multiplications for each tile of keys. The
// 16 threads that share 8 queries are half a warp, so shuffles reduce their rows.
#include "lab.h"

#define TILE 64 // Queries in a block, and keys in a tile.
#define ROWS 8  // Queries for each thread, by 4 keys or 4 elements of the output.
#define THREADS (TILE / ROWS * 16)
#define VECTORS (HEAD_SIZE / 4)

// Permutes the vectors of each row, so that a column of vectors has no bank conflicts.
__device__ int swizzle(int row, int vector) {
    return row * VECTORS + (vector ^ row % 8);
}

__device__ void load_tile(float4 *tile, const float4 *matrix, int row_count, bool is_swizzled) {
    for (int t = threadIdx.x; t < TILE * VECTORS; t += THREADS)
        tile[is_swizzled ? swizzle(t / VECTORS, t % VECTORS) : t] =
            t / VECTORS < row_count ? matrix[t] : float4{};
}

__global__ void __launch_bounds__(THREADS)
    attention_kernel(const float4 *queries, const float4 *keys, const float4 *values, float4 *out,
                     int length) {
    __shared__ float4 query_tile[TILE * VECTORS], key_tile[TILE * VECTORS],
        value_tile[TILE * VECTORS];
    float *weights = (float *)key_tile; // [TILE][TILE], once the scores are computed.
    int column = threadIdx.x % 16, first_row = threadIdx.x / 16 * ROWS;
    int first_query = (gridDim.y - 1 - blockIdx.y) * TILE, head_row = blockIdx.x * length;
    load_tile(query_tile, queries + (head_row + first_query) * VECTORS, length - first_query,
              false);

    float accumulators[ROWS][4] = {}, maxima[ROWS], sums[ROWS] = {};
    for (int r = 0; r < ROWS; r++) maxima[r] = -INFINITY;
    for (int first_key = 0; first_key <= first_query; first_key += TILE) {
        load_tile(key_tile, keys + (head_row + first_key) * VECTORS, length - first_key, true);
        load_tile(value_tile, values + (head_row + first_key) * VECTORS, length - first_key, false);
        __syncthreads();

        float scores[ROWS][4] = {};
#pragma unroll 2
        for (int d = 0; d < VECTORS; d++) {
            float4 key[4];
            for (int c = 0; c < 4; c++) key[c] = key_tile[swizzle(column + 16 * c, d)];
            for (int r = 0; r < ROWS; r++) {
                float4 q = query_tile[(first_row + r) * VECTORS + d];
                for (int c = 0; c < 4; c++)
                    scores[r][c] = scores[r][c] + q.x * key[c].x + q.y * key[c].y + q.z * key[c].z +
                                   q.w * key[c].w;
            }
        }
        __syncthreads();

#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            float maximum = maxima[r];
            for (int c = 0; c < 4; c++) {
                bool is_masked = first_key + column + 16 * c > first_query + first_row + r;
                scores[r][c] = is_masked ? -INFINITY : scores[r][c] * SCORE_SCALE;
                maximum = fmaxf(maximum, scores[r][c]);
            }
            for (int bit = 8; bit > 0; bit /= 2)
                maximum = fmaxf(maximum, __shfl_xor_sync(ALL_LANES, maximum, bit));
            float correction = __expf(maxima[r] - maximum);
            maxima[r] = maximum;
            sums[r] *= correction;
            for (int c = 0; c < 4; c++) {
                float weight = __expf(scores[r][c] - maximum);
                weights[(first_row + r) * TILE + column + 16 * c] = weight;
                sums[r] += weight;
                accumulators[r][c] *= correction;
            }
        }
        __syncwarp();

#pragma unroll 2
        for (int k = 0; k < TILE; k += 4) {
            float4 value[4];
            for (int c = 0; c < 4; c++) value[c] = value_tile[(k + c) * VECTORS + column];
            for (int r = 0; r < ROWS; r++) {
                float4 loaded = *(float4 *)&weights[(first_row + r) * TILE + k];
                float weight[4] = {loaded.x, loaded.y, loaded.z, loaded.w};
                for (int c = 0; c < 4; c++) {
                    accumulators[r][0] += weight[c] * value[c].x;
                    accumulators[r][1] += weight[c] * value[c].y;
                    accumulators[r][2] += weight[c] * value[c].z;
                    accumulators[r][3] += weight[c] * value[c].w;
                }
            }
        }
        __syncthreads();
    }

#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        for (int bit = 8; bit > 0; bit /= 2) sums[r] += __shfl_xor_sync(ALL_LANES, sums[r], bit);
        float scale = 1 / sums[r], *row = accumulators[r];
        int i = first_query + first_row + r;
        if (i < length)
            out[(head_row + i) * VECTORS + column] = {row[0] * scale, row[1] * scale,
                                                      row[2] * scale, row[3] * scale};
    }
}

void causal_attention(const float *queries, const float *keys, const float *values, float *out,
                      int heads, int length) {
    attention_kernel<<<dim3(heads, (length + TILE - 1) / TILE), THREADS>>>(
        (const float4 *)queries, (const float4 *)keys, (const float4 *)values, (float4 *)out,
        length);
    CUDA_CHECK(cudaGetLastError());
}
