// Multiply two matrices, with 8 by 8 accumulators per thread, 16-byte vector loads from shared
// memory, and double buffering with prefetch.
#include "lab.h"

#define THREADS 256
#define TILE 128 // A block computes TILE by TILE elements of c.
#define STEP 8   // Each pair of tiles adds STEP terms to every accumulator.
// A thread computes THREAD_TILE by THREAD_TILE: two runs of 4 each way, half a tile apart.
#define THREAD_TILE 8
#define LOADS (TILE * STEP / THREADS)

// The tile of a is transposed, so that a thread's run of rows is one float4. Its padding spreads
// the transposing stores over the banks, and keeps each row aligned.
typedef struct __align__(16) {
    float a[STEP][TILE + 4];
    float b[STEP][TILE];
} tile_pair;

// A thread's elements of a pair of tiles, prefetched from global memory.
typedef struct {
    float a[LOADS], b[LOADS];
} tile_elements;

__device__ float element(const float *matrix, int rows, int columns, int row, int column) {
    return row < rows && column < columns ? matrix[row * columns + column] : 0;
}

__device__ tile_elements load_elements(const float *a, const float *b, int m, int n, int k,
                                       int start) {
    tile_elements elements;
    for (int j = 0; j < LOADS; j++) {
        int e = threadIdx.x + j * THREADS;
        elements.a[j] = element(a, m, k, blockIdx.y * TILE + e / STEP, start + e % STEP);
        elements.b[j] = element(b, k, n, start + e / TILE, blockIdx.x * TILE + e % TILE);
    }
    return elements;
}

__device__ void store_elements(tile_pair *tiles, tile_elements elements) {
    for (int j = 0; j < LOADS; j++) {
        int e = threadIdx.x + j * THREADS;
        tiles->a[e % STEP][e / STEP] = elements.a[j];
        tiles->b[e / TILE][e % TILE] = elements.b[j];
    }
}

// The offset in the tile of a thread's j-th row or column, given its index among the 16 by 16
// threads.
__device__ int get_offset(int index, int j) {
    return j / 4 * (TILE / 2) + index * 4 + j % 4;
}

__device__ void add_products(float sums[THREAD_TILE][THREAD_TILE], const tile_pair *tiles, int y,
                             int x) {
#pragma unroll
    for (int i = 0; i < STEP; i++) {
        __align__(16) float from_a[THREAD_TILE], from_b[THREAD_TILE];
        for (int j = 0; j < THREAD_TILE; j += 4) {
            *(float4 *)&from_a[j] = *(const float4 *)&tiles->a[i][get_offset(y, j)];
            *(float4 *)&from_b[j] = *(const float4 *)&tiles->b[i][get_offset(x, j)];
        }
        for (int r = 0; r < THREAD_TILE; r++)
            for (int s = 0; s < THREAD_TILE; s++) sums[r][s] += from_a[r] * from_b[s];
    }
}

// Two blocks on a multiprocessor let one work while the other waits at its barrier.
__global__ void __launch_bounds__(THREADS, 2)
    matmul_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    __shared__ tile_pair tiles[2];
    int y = threadIdx.x / 16, x = threadIdx.x % 16;

    float sums[THREAD_TILE][THREAD_TILE] = {};
    tile_elements elements = load_elements(a, b, m, n, k, 0);
    for (int start = 0, stage = 0; start < k; start += STEP, stage = 1 - stage) {
        // This pair was last read two steps ago, and the barrier of the last step lies between.
        store_elements(&tiles[stage], elements);
        __syncthreads();
        // A load stalls a thread only when its value is used, which is in the next step.
        elements = load_elements(a, b, m, n, k, start + STEP);
        add_products(sums, &tiles[stage], y, x);
    }

#pragma unroll
    for (int r = 0; r < THREAD_TILE; r++) {
#pragma unroll
        for (int s = 0; s < THREAD_TILE; s++) {
            int row = blockIdx.y * TILE + get_offset(y, r);
            int column = blockIdx.x * TILE + get_offset(x, s);
            if (row < m && column < n) c[row * n + column] = sums[r][s];
        }
    }
}

void matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
    matmul_kernel<<<grid, THREADS>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
