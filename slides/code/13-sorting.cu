// The building blocks of parallel sorts, within one warp.
#include "example.h"

#define ALL 0xffffffffU

__device__ int sort_warp(int key, int lane) {
    // [bitonic]
    for (int size = 2; size <= 32; size *= 2)
        for (int stride = size / 2; stride; stride /= 2) {
            int other = __shfl_xor_sync(ALL, key, stride);
            bool ascends = (lane & size) == 0;
            bool is_lower = (lane & stride) == 0;
            key = is_lower == ascends ? min(key, other)
                                      : max(key, other);
        }
    // [end]
    return key;
}

static int find_co_rank(int k, const int *a, int a_count,
                        const int *b, int b_count) {
    // [search]
    int low = k > b_count ? k - b_count : 0;
    int high = k < a_count ? k : a_count;
    while (low < high) {
        int i = (low + high) / 2, j = k - i;
        if (a[i] <= b[j - 1])
            low = i + 1; // a[i] is among the first k too.
        else
            high = i;
    }
    // [end]
    return low;
}

__global__ void sort_and_rank(int *keys, int *ranks) {
    int lane = threadIdx.x, digit = lane % 4;
    keys[lane] = sort_warp(keys[lane] * 7 % 32, lane);
    // [match]
    unsigned peers = __match_any_sync(ALL, digit);
    unsigned lower_lanes = (1U << lane) - 1;
    int rank = __popc(peers & lower_lanes);
    // [end]
    ranks[lane] = rank;
}

int main(void) {
    int *keys = counting<int>(32), *ranks = counting<int>(32);
    sort_and_rank<<<1, 32>>>(keys, ranks);
    wait_for_gpu();
    for (int i = 0; i < 32; i++)
        assert(keys[i] == i && ranks[i] == i / 4);
    const int a[] = {1, 4, 5, 8, 9}, b[] = {2, 5, 6, 7};
    assert(find_co_rank(4, a, 5, b, 4) == 3);
    CUDA_CHECK(cudaFree(keys));
    CUDA_CHECK(cudaFree(ranks));
}
