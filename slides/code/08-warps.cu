// What the lanes of a warp can do together.
#include <limits.h>

#include "example.h"

#define ALL 0xffffffffU

// [best]
__device__ int warp_max(int best) {
    for (int bit = 16; bit > 0; bit /= 2)
        best = max(best, __shfl_xor_sync(ALL, best, bit));
    return best; // Every lane has the answer.
}
// [end]

__global__ void winners_of(int *scores, int n) {
    // [lane]
    int lane = threadIdx.x % 32;
    int warp = threadIdx.x / 32;
    // [end]
    // [spare]
    int score = lane < n ? scores[lane] : INT_MIN;
    int best = warp_max(score);
    // [end]
    // [ballot]
    unsigned winners = __ballot_sync(ALL, score == best);
    int count = __popc(winners);
    int first = __ffs(winners) - 1;
    // [end]
    if (lane == 0) scores[n + warp] = 100 * count + first;
}

// Never launched.
__global__ void mistake(int *scores, int n) {
    int lane = threadIdx.x;
    // [absent]
    if (lane >= n) return;
    int best = warp_max(scores[lane]);
    // [end]
    scores[lane] = best;
}

int main(void) {
    int *scores = counting<int>(21);
    winners_of<<<1, 32>>>(scores, 20);
    wait_for_gpu();
    assert(scores[20] == 119);
    CUDA_CHECK(cudaFree(scores));
}
