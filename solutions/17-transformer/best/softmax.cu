// Softmax with each row in registers: one read, one exponential and one write for each element.
#include <float.h>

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

#define MAX_THREADS 512

__device__ float reduce_warp_max(float value) {
    for (int bit = WARP_SIZE / 2; bit > 0; bit /= 2)
        value = fmaxf(value, __shfl_xor_sync(ALL_LANES, value, bit));
    return value;
}

template <int WIDTH, int COUNT>
__global__ void __launch_bounds__(MAX_THREADS)
    softmax_kernel(const float *__restrict__ in, float *__restrict__ out, int columns) {
    __shared__ float2 warp_states[WARP_SIZE];
    row_fragment<WIDTH, COUNT> row(columns);
#pragma unroll
    for (int k = 0; k < COUNT; k++) row.load_vector(k, in + row.row_start, -INFINITY);

    // Each warp exponentiates relative to its own maximum, so one barrier suffices.
    float maximum = -FLT_MAX, sum = 0;
#pragma unroll
    for (int k = 0; k < COUNT; k++)
        for (float value : row.values[k]) maximum = fmaxf(maximum, value);
    maximum = reduce_warp_max(maximum);
#pragma unroll
    for (int k = 0; k < COUNT; k++)
        for (float &value : row.values[k]) sum += value = __expf(value - maximum);
    sum = reduce_warp_sum(sum);

    int lane = threadIdx.x % WARP_SIZE;
    if (lane == 0) warp_states[threadIdx.x / WARP_SIZE] = {maximum, sum};
    __syncthreads();
    float2 state = lane < blockDim.x / WARP_SIZE ? warp_states[lane] : float2{-FLT_MAX, 0};
    float row_maximum = reduce_warp_max(state.x);
    float scale = __fdividef(__expf(maximum - row_maximum),
                             reduce_warp_sum(state.y * __expf(state.x - row_maximum)));
#pragma unroll
    for (int k = 0; k < COUNT; k++) {
        for (float &value : row.values[k]) value *= scale;
        row.store_vector(k, out + row.row_start);
    }
}

// Returns false if a row does not fit in a block.
template <int WIDTH, int COUNT>
static bool try_launch(const float *in, float *out, int rows, int columns) {
    int threads = row_fragment<WIDTH, COUNT>::count_threads(columns);
    if (threads > MAX_THREADS) return false;
    softmax_kernel<WIDTH, COUNT><<<rows, threads>>>(in, out, columns);
    CUDA_CHECK(cudaGetLastError());
    return true;
}

void softmax(const float *in, float *out, int rows, int columns) {
    static_assert(MAX_THREADS * 100 >= MAX_SOFTMAX_COLUMNS + LINE_FLOATS, "A row must fit.");
    if (try_launch<4, 4>(in, out, rows, columns)) return;
    if (try_launch<4, 8>(in, out, rows, columns)) return;
    try_launch<4, 25>(in, out, rows, columns);
}
