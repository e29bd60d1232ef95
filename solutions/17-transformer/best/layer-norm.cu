// Layer normalization with each row in registers, and every access aligned to a cache line.
#include "lab.h"

#define LINE_FLOATS 32 // A cache line.

__device__ inline float reduce_warp_sum(float value) {
    for (int bit = WARP_SIZE / 2; bit > 0; bit /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, bit);
    return value;
}

// Each thread holds COUNT vectors of WIDTH floats, and each warp a contiguous part of the row. The
// parts are shifted left to the start of a cache line, so that every access is aligned whatever the
// row's length. Elements outside the row are masked.
template <int WIDTH, int COUNT> struct row_fragment {
    alignas(sizeof(float) * WIDTH) float values[COUNT][WIDTH];
    int columns, first_column;
    size_t row_start;

    __device__ explicit row_fragment(int columns)
        : columns(columns), row_start((size_t)blockIdx.x * columns) {
        int lane = threadIdx.x % WARP_SIZE, warp = threadIdx.x / WARP_SIZE;
        first_column = (warp * WARP_SIZE * COUNT + lane) * WIDTH - (int)(row_start % LINE_FLOATS);
    }

    static int count_threads(int columns) {
        int span = columns + (columns % LINE_FLOATS ? LINE_FLOATS - 1 : 0);
        int per_warp = WARP_SIZE * WIDTH * COUNT;
        return (span + per_warp - 1) / per_warp * WARP_SIZE;
    }

    __device__ int get_column(int k, int e) const {
        return first_column + k * WARP_SIZE * WIDTH + e;
    }

    __device__ bool is_inside(int k, int e) const {
        return (unsigned)get_column(k, e) < columns;
    }

    __device__ bool is_whole_vector(int k) const {
        return WIDTH == 4 && get_column(k, 0) >= 0 && get_column(k, WIDTH) <= columns;
    }

    // `row` must have the alignment of the block's row.
    __device__ void load_vector(int k, const float *row, float fill) {
        if (is_whole_vector(k)) {
            *(float4 *)values[k] = *(const float4 *)&row[get_column(k, 0)];
            return;
        }
        for (int e = 0; e < WIDTH; e++)
            values[k][e] = is_inside(k, e) ? row[get_column(k, e)] : fill;
    }

    __device__ void store_vector(int k, float *row) const {
        if (is_whole_vector(k)) {
            *(float4 *)&row[get_column(k, 0)] = *(const float4 *)values[k];
            return;
        }
        for (int e = 0; e < WIDTH; e++)
            if (is_inside(k, e)) row[get_column(k, e)] = values[k][e];
    }
};

__device__ float reduce_block_sum(float value, float *warp_sums) {
    int lane = threadIdx.x % WARP_SIZE;
    value = reduce_warp_sum(value);
    if (lane == 0) warp_sums[threadIdx.x / WARP_SIZE] = value;
    __syncthreads();
    return reduce_warp_sum(lane < blockDim.x / WARP_SIZE ? warp_sums[lane] : 0);
}

template <int WIDTH, int COUNT>
__global__ void layer_norm_kernel(const float *__restrict__ in, const float *__restrict__ gamma,
                                  const float *__restrict__ beta, float *__restrict__ out,
                                  int columns, float epsilon) {
    __shared__ float warp_sums[WARP_SIZE], warp_squares[WARP_SIZE];
    row_fragment<WIDTH, COUNT> row(columns), scales(columns), shifts(columns);
#pragma unroll
    for (int k = 0; k < COUNT; k++) row.load_vector(k, in + row.row_start, 0);

    float sum = 0, squares = 0;
#pragma unroll
    for (int k = 0; k < COUNT; k++)
        for (float value : row.values[k]) sum += value;
    float mean = reduce_block_sum(sum, warp_sums) / columns;
#pragma unroll
    for (int k = 0; k < COUNT; k++) {
        for (int e = 0; e < WIDTH; e++) {
            float centered = row.values[k][e] -= mean;
            if (row.is_inside(k, e)) squares += centered * centered;
        }
    }
    float scale = rsqrtf(reduce_block_sum(squares, warp_squares) / columns + epsilon);

#pragma unroll
    for (int k = 0; k < COUNT; k++) {
        scales.load_vector(k, gamma, 0);
        shifts.load_vector(k, beta, 0);
        for (int e = 0; e < WIDTH; e++)
            row.values[k][e] = row.values[k][e] * scale * scales.values[k][e] + shifts.values[k][e];
        row.store_vector(k, out + row.row_start);
    }
}

template <int WIDTH, int COUNT>
static void launch_kernel(const float *in, const float *gamma, const float *beta, float *out,
                          int rows, int columns, float epsilon) {
    int threads = row_fragment<WIDTH, COUNT>::count_threads(columns);
    layer_norm_kernel<WIDTH, COUNT><<<rows, threads>>>(in, gamma, beta, out, columns, epsilon);
    CUDA_CHECK(cudaGetLastError());
}

void layer_norm(const float *in, const float *gamma, const float *beta, float *out, int rows,
                int columns, float epsilon) {
    // Vectors need every row to have the alignment of gamma and beta.
    auto launch = columns % 4 == 0 ? launch_kernel<4, 4> : launch_kernel<1, 16>;
    launch(in, gamma, beta, out, rows, columns, epsilon);
}
