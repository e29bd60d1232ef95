// SGEMM in plain single precision, at the speed of cuBLAS.
//
// A multiprocessor issues one instruction a cycle from each of its schedulers, so every instruction
// that is not a multiply-add is lost time. Nearly every trick here removes some from the main loop.
#include "lab.h"

#define TILE_M 64 // A block computes TILE_M by TILE_N elements of c.
#define TILE_N 256
#define THREAD_M 16 // A thread computes THREAD_M by THREAD_N, in runs of 4 each way.
#define THREAD_N 8
#define STEP 16         // Each pair of tiles adds STEP terms to every accumulator.
#define STAGES 3        // One stage is in use while the others are prefetched.
#define BLOCKS_PER_SM 2 // So that one works while the other waits at its barrier.
#define THREADS (TILE_M * TILE_N / (THREAD_M * THREAD_N))
#define SLICE 8 // The terms that one round of copies loads: a whole sector of each row of a.

// The tile of a is transposed, so that a run of rows is one float4. Its padding spreads the
// transposing copies over the banks.
typedef struct __align__(16) {
    float a[STEP][TILE_M + 4];
    float b[STEP][TILE_N];
} tile_pair;

// A thread's operands for one outer product.
typedef struct __align__(16) {
    float a[THREAD_M], b[THREAD_N];
} operand_set;

// From compute capability 8.0, a copy goes straight to shared memory. It needs no register, and
// nothing waits for it until wait_for_tiles().
template <int FLOATS> __device__ void start_copy(float *to, const float *from) {
#if __CUDA_ARCH__ >= 800
    unsigned address = __cvta_generic_to_shared(to);
    if (FLOATS == 4)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(from));
    else
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(address), "l"(from));
#else
    for (int i = 0; i < FLOATS; i++) to[i] = from[i];
#endif
}

__device__ void end_of_tiles(void) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;");
#endif
}

// Waits for every thread's copies to the oldest stage in flight.
__device__ void wait_for_tiles(void) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
#endif
    __syncthreads();
}

// Each copies this thread's part of the terms from `first` to `first + SLICE`. `from` is its first
// element in this step. Terms before `missing` lie outside the matrix, and become zeros.
__device__ void copy_a(tile_pair *tiles, const float *from, int k, int first, int missing) {
    unsigned term = threadIdx.x % SLICE + first, row = threadIdx.x / SLICE;
#pragma unroll
    for (int r = 0; r < TILE_M; r += THREADS / SLICE) {
        float *to = &tiles->a[term][row] + r;
        if (term < missing)
            *to = 0;
        else
            start_copy<1>(to, from + (size_t)r * k + first);
    }
}

template <int WIDTH>
__device__ void copy_b(tile_pair *tiles, const float *from, int n, int first, int missing) {
    const int across = THREADS / SLICE;
    unsigned term = threadIdx.x / across + first, column = threadIdx.x % across * WIDTH;
#pragma unroll
    for (int s = 0; s < TILE_N; s += across * WIDTH) {
        float *to = &tiles->b[term][column] + s;
        if (term < missing)
            for (int i = 0; i < WIDTH; i++) to[i] = 0;
        else
            start_copy<WIDTH>(to, from + (size_t)first * n + s);
    }
}

// A warp is 4 by 8 threads, so a thread's runs are 16 rows or 32 columns apart.
__device__ void load_operands(operand_set *operands, const tile_pair *tiles, int term, int y,
                              int x) {
    for (int r = 0; r < THREAD_M; r += 4)
        *(float4 *)&operands->a[r] = *(const float4 *)(&tiles->a[term][y] + 4 * r);
    for (int s = 0; s < THREAD_N; s += 4)
        *(float4 *)&operands->b[s] = *(const float4 *)(&tiles->b[term][x] + 8 * s);
}

// The order reverses at the end of each row, so each multiply-add shares an operand with the last.
// The hardware then reuses that operand, and the other two can come from different register banks.
__device__ void add_products(float sums[THREAD_M][THREAD_N], const operand_set *operands) {
#pragma unroll
    for (int r = 0; r < THREAD_M; r++) {
#pragma unroll
        for (int along = 0; along < THREAD_N; along++) {
            int s = r % 2 ? THREAD_N - 1 - along : along;
            sums[r][s] += operands->a[r] * operands->b[s];
        }
    }
}

// A float4 store would need four neighbouring registers. Single stores leave the compiler free to
// put each accumulator in the register bank that suits the main loop, which is worth more.
__device__ void store_sums(float *corner, int n, float sums[THREAD_M][THREAD_N]) {
#pragma unroll
    for (int r = 0; r < THREAD_M; r++) {
        float *row = corner + (size_t)(r / 4 * 16 + r % 4) * n;
#pragma unroll
        for (int s = 0; s < THREAD_N; s++) row[s / 4 * 32 + s % 4] = sums[r][s];
    }
}

// WIDTH is 4 where the rows of b are aligned for 16-byte copies, and otherwise 1.
template <int WIDTH>
__global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
    large_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    extern __shared__ tile_pair stages[];
    // The main loop has no bounds check. A block at the edge moves inwards until it fits, and
    // writes some of its neighbour's results again. The partial step comes first, before the loop.
    int top = min((int)blockIdx.y * TILE_M, m - TILE_M);
    int left = min((int)blockIdx.x * TILE_N, n - TILE_N);
    int steps = (k + STEP - 1) / STEP, missing = steps * STEP - k;
    int t = threadIdx.x;
    a += (top + t / SLICE) * k + t % SLICE - missing;
    b += (t / (THREADS / SLICE) - missing) * n + left + t % (THREADS / SLICE) * WIDTH;

#pragma unroll
    for (int stage = 0; stage < STAGES - 1; stage++, a += STEP, b += STEP * n) {
        for (int first = 0; first < STEP && stage < steps; first += SLICE) {
            copy_a(&stages[stage], a, k, first, stage ? 0 : missing);
            copy_b<WIDTH>(&stages[stage], b, n, first, stage ? 0 : missing);
        }
        end_of_tiles();
    }
    wait_for_tiles();

    // Lanes 1 apart share their columns, and lanes 2 apart their rows. Shared memory serves a
    // float4 that such a pair shares in half the wavefronts.
    int lane = t % 32, warp = t / 32, warps_across = TILE_N / (8 * THREAD_N);
    int y = warp / warps_across * 4 * THREAD_M + (lane % 2 + lane / 16 * 2) * 4;
    int x = warp % warps_across * 8 * THREAD_N + lane / 2 % 8 * 4;

    float sums[THREAD_M][THREAD_N] = {};
    operand_set operands[2]; // The next term's are read while this term's are multiplied.
    tile_pair *in_use = stages, *to_fill = stages + STAGES - 1;
    load_operands(&operands[0], in_use, 0, y, x);
#pragma unroll 1
    for (; steps > 0; steps--, a += STEP, b += STEP * n) {
#pragma unroll
        for (int term = 0; term < STEP; term++) {
            // The barrier comes one term early, so that there is work to hide the next read behind.
            if (term == STEP - 1) {
                wait_for_tiles();
                to_fill = in_use;
                in_use = in_use == stages + STAGES - 1 ? stages : in_use + 1;
            }
            load_operands(&operands[(term + 1) % 2], in_use, (term + 1) % STEP, y, x);
            // The copies are spread among the terms, since a burst of them would stall.
            if (steps >= STAGES) {
                int first = term / SLICE * SLICE;
                if (term == first + 1) copy_a(to_fill, a, k, first, 0);
                if (term == first + 5) copy_b<WIDTH>(to_fill, b, n, first, 0);
            }
            if (term == STEP - 2) end_of_tiles();
            add_products(sums, &operands[term % 2]);
        }
    }
    store_sums(c + (top + y) * n + left + x, n, sums);
}

// For a matrix c that is narrower than one tile.
__global__ void small_kernel(const float *a, const float *b, float *c, int m, int n, int k) {
    int element = blockIdx.x * blockDim.x + threadIdx.x;
    if (element >= m * n) return;
    float sum = 0;
    for (int i = 0; i < k; i++) sum += a[element / n * k + i] * b[i * n + element % n];
    c[element] = sum;
}

void matmul(const float *a, const float *b, float *c, int m, int n, int k) {
    if (m < TILE_M || n < TILE_N) {
        small_kernel<<<(m * n + THREADS - 1) / THREADS, THREADS>>>(a, b, c, m, n, k);
    } else {
        auto kernel = n % 4 == 0 ? large_kernel<4> : large_kernel<1>;
        int bytes =
            STAGES * sizeof(tile_pair); // More than the 48 KiB that a kernel gets by default.
        CUDA_CHECK(
            cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
        dim3 grid((n + TILE_N - 1) / TILE_N, (m + TILE_M - 1) / TILE_M);
        kernel<<<grid, THREADS, bytes>>>(a, b, c, m, n, k);
    }
    CUDA_CHECK(cudaGetLastError());
}
