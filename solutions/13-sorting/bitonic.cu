// A bitonic sort in shared memory, with a block for each segment and a thread for each comparator.
#include <limits.h>

#include "lab.h"

#define BLOCK_SIZE 256

// `padded_length` is the least power of two that is at least `length`.
__global__ void sort_kernel(int *keys, int length, int padded_length) {
    __shared__ int tile[MAX_SEGMENT_LENGTH];
    int *segment = keys + blockIdx.x * length;
    for (int i = threadIdx.x; i < padded_length; i += BLOCK_SIZE)
        tile[i] = i < length ? segment[i] : INT_MAX; // The padding sorts to the end.
    __syncthreads();

    for (int size = 2; size <= padded_length; size *= 2) {
        for (int stride = size / 2; stride > 0; stride /= 2) {
            for (int pair = threadIdx.x; pair < padded_length / 2; pair += BLOCK_SIZE) {
                int i = 2 * pair - (pair & (stride - 1)); // Inserts a 0 at the bit of `stride`.
                bool is_ascending = (i & size) == 0;
                int left = tile[i], right = tile[i + stride];
                if ((left > right) == is_ascending) {
                    tile[i] = right;
                    tile[i + stride] = left;
                }
            }
            __syncthreads(); // The next step reads other threads' results.
        }
    }
    for (int i = threadIdx.x; i < length; i += BLOCK_SIZE) segment[i] = tile[i];
}

void sort_segments(int *keys, int length, int segment_count) {
    int padded_length = 1;
    while (padded_length < length) padded_length *= 2;
    sort_kernel<<<segment_count, BLOCK_SIZE>>>(keys, length, padded_length);
    CUDA_CHECK(cudaGetLastError());
}
