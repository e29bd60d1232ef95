// Two passes over the keys instead of an online softmax: the first finds each row's maximum. There
// is one stage, and the weights go through shared memory.
#include "hopper.cuh"
#include "lab.h"

typedef half box[64][64];

template <wgmma_layout LAYOUT> __device__ void multiply_boxes(float (&d)[32], box &a, box &b) {
    wgmma_fence(d);
#pragma unroll
    for (int i = 0; i < 64; i += 16)
        wgmma_multiply<LAYOUT>(d, wgmma_make_descriptor(&a[0][i]),
                               wgmma_make_descriptor(LAYOUT == WGMMA_K_MAJOR ? &b[0][i] : b[i]));
    wgmma_commit();
    wgmma_wait(d);
}

__device__ void load_box(box &destination, const CUtensorMap *map, int row, uint64_t *barrier,
                         int &parity) {
    __syncthreads();
    if (threadIdx.x == 0) {
        mbarrier_arrive_expect_bytes(barrier, sizeof(box));
        tma_load_3d(destination, map, blockIdx.y, row, 0, barrier);
    }
    mbarrier_wait(barrier, parity);
    parity ^= 1;
}

__global__ void attend_in_two_passes(const __grid_constant__ CUtensorMap q_map,
                                     const __grid_constant__ CUtensorMap k_map,
                                     const __grid_constant__ CUtensorMap v_map, half *out,
                                     int length) {
    __shared__ __align__(1024) box queries, operand, weights;
    __shared__ uint64_t barrier;
    if (threadIdx.x == 0) {
        mbarrier_init(&barrier, 1);
        mbarrier_fence_init();
    }
    int top = 64 * blockIdx.x, parity = 0;
    load_box(queries, &q_map, top, &barrier, parity);

    float maxima[2] = {-INFINITY, -INFINITY}, sums[2] = {}, outputs[32] = {};
    for (int left = 0; left <= top; left += 64) {
        float dots[32] = {};
        load_box(operand, &k_map, left, &barrier, parity);
        multiply_boxes<WGMMA_K_MAJOR>(dots, queries, operand);
#pragma unroll
        for (int i = 0; i < 32; i++)
            if (left + wgmma_get_column(i) <= top + wgmma_get_row(i))
                maxima[i / 2 % 2] = fmaxf(maxima[i / 2 % 2], dots[i]);
    }
    for (float &maximum : maxima)
        for (int mask : {1, 2}) maximum = fmaxf(maximum, __shfl_xor_sync(~0U, maximum, mask));

    for (int left = 0; left <= top; left += 64) {
        float dots[32] = {};
        load_box(operand, &k_map, left, &barrier, parity);
        multiply_boxes<WGMMA_K_MAJOR>(dots, queries, operand);
#pragma unroll
        for (int i = 0; i < 32; i++) {
            int row = wgmma_get_row(i), column = wgmma_get_column(i);
            float exponent = SCORE_SCALE * (dots[i] - maxima[i / 2 % 2]);
            half weight = left + column <= top + row ? expf(exponent) : 0;
            sums[i / 2 % 2] += __half2float(weight);
            *(half *)((char *)weights + get_swizzled_offset(row, 2 * column)) = weight;
        }
        fence_async_proxy();
        load_box(operand, &v_map, left, &barrier, parity);
        multiply_boxes<WGMMA_N_MAJOR>(outputs, weights, operand);
    }
    for (float &sum : sums)
        for (int mask : {1, 2}) sum += __shfl_xor_sync(~0U, sum, mask);
#pragma unroll
    for (int i = 0; i < 32; i++) {
        int row = top + wgmma_get_row(i);
        if (row < length)
            out[(blockIdx.y * length + row) * 64 + wgmma_get_column(i)] =
                outputs[i] / sums[i / 2 % 2];
    }
}

void causal_attention(const half *q, const half *k, const half *v, half *out, int head_count,
                      int length) {
    auto swizzle = CU_TENSOR_MAP_SWIZZLE_128B;
    attend_in_two_passes<<<dim3((length + 63) / 64, head_count), WARPGROUP_SIZE>>>(
        tensor_map_create_3d(q, head_count, length, 64, 64, 64, swizzle),
        tensor_map_create_3d(k, head_count, length, 64, 64, 64, swizzle),
        tensor_map_create_3d(v, head_count, length, 64, 64, 64, swizzle), out, length);
}
