// C = A B with the instructions beneath WMMA, whose layouts are known. That allows shared memory
// without padding, several stages in flight, and fragments that are loaded a step before their use.
// It needs compute capability 8.0.
#include <stdint.h>

#include "lab.h"

constexpr int TILE_M = 128, TILE_N = 128, DEPTH = 64, STAGES = 3;
constexpr int WARP_M = 64, WARP_N = 64;
constexpr int BAND = 8; // Rows of tiles that run concurrently, to share the L2 cache.

constexpr int THREADS = TILE_M / WARP_M * (TILE_N / WARP_N) * 32;
constexpr int TILES_M = WARP_M / 16, TILES_N = WARP_N / 16, STEPS = DEPTH / 16;
constexpr int A_BYTES = TILE_M * DEPTH * 2, STAGE_BYTES = A_BYTES + DEPTH * TILE_N * 2;

// The byte offset of a chunk of 8 halves. The XOR spreads any 8 rows over all the banks.
template <int COLUMNS> __device__ uint32_t swizzled(int row, int chunk) {
    return row * COLUMNS * 2 + (chunk ^ row % 8) * 16;
}

// Starts to copy a tile. A chunk outside the matrix has a source size of 0, so it is not read and
// becomes zero. With IS_FULL_TILE, the tile is either entirely inside or entirely outside.
template <int ROWS, int COLUMNS, bool IS_FULL_TILE>
__device__ void prefetch_tile(uint32_t tile, const half *corner, int width, int rows, int columns) {
    constexpr int CHUNKS = COLUMNS / 8, STRIDE = THREADS / CHUNKS;
    static_assert(STRIDE % 8 == 0, "all of a thread's rows must have one swizzle");
    int row = threadIdx.x / CHUNKS, chunk = threadIdx.x % CHUNKS;
    uint32_t to = tile + swizzled<COLUMNS>(row, chunk);
    const half *from = corner + row * width + chunk * 8;
#pragma unroll
    for (int down = 0; down < ROWS; down += STRIDE) {
        bool inside =
            IS_FULL_TILE ? rows > 0 && columns > 0 : down < rows - row && chunk * 8 < columns;
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to + down * COLUMNS * 2),
                     "l"(from + down * width), "r"(inside ? 16 : 0));
    }
}

struct fragments {
    uint32_t a[TILES_M][4], b[TILES_N][4];
};

__device__ void load_fragments(fragments &into, uint32_t stage_base, int step, int top, int left) {
    int row = threadIdx.x % 16, side = threadIdx.x % 32 / 16;
#pragma unroll
    for (int i = 0; i < TILES_M; i++) {
        uint32_t *r = into.a[i];
        asm volatile(
            "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
            : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
            : "r"(stage_base + swizzled<DEPTH>(row, 2 * step + side) + (top + 16 * i) * DEPTH * 2));
    }
#pragma unroll
    for (int j = 0; j < TILES_N; j++) {
        uint32_t *r = into.b[j];
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
                     : "r"(stage_base + A_BYTES + swizzled<TILE_N>(row, left / 8 + 2 * j + side) +
                           16 * step * TILE_N * 2));
    }
}

// A tile of 16 by 8 is four accumulators in each lane.
__device__ void multiply(float4 sums[TILES_M][2 * TILES_N], const fragments &from) {
#pragma unroll
    for (int i = 0; i < TILES_M; i++)
#pragma unroll
        for (int j = 0; j < 2 * TILES_N; j++) {
            const uint32_t *a = from.a[i], *b = from.b[j / 2] + j % 2 * 2;
            float4 &sum = sums[i][j];
            asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, "
                         "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                         : "+f"(sum.x), "+f"(sum.y), "+f"(sum.z), "+f"(sum.w)
                         : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
        }
}

__device__ void store(float4 sums[TILES_M][2 * TILES_N], float *c, int m, int n, int top,
                      int left) {
#pragma unroll
    for (int i = 0; i < TILES_M; i++)
#pragma unroll
        for (int j = 0; j < 2 * TILES_N; j++) {
            int row = top + 16 * i + threadIdx.x % 32 / 4;
            int column = left + 8 * j + threadIdx.x % 4 * 2;
            if (row >= m || column >= n) continue;
            *(float2 *)&c[row * n + column] = make_float2(sums[i][j].x, sums[i][j].y);
            *(float2 *)&c[(row + 8) * n + column] = make_float2(sums[i][j].z, sums[i][j].w);
        }
}

// Waits until the oldest stage has arrived, and every warp has finished reading the previous one.
__device__ void wait_for_stage(void) {
    asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
    __syncthreads();
}

template <bool IS_FULL_TILE>
__global__ void __launch_bounds__(THREADS)
    hgemm_kernel(const half *a, const half *b, float *c, int m, int n, int k) {
    extern __shared__ __align__(128) char shared[];
    uint32_t stages_base = __cvta_generic_to_shared(shared);
    int top = (blockIdx.y * BAND + blockIdx.x % BAND) * TILE_M, left = blockIdx.x / BAND * TILE_N;
    if (top >= m) return;
    int warp = threadIdx.x / 32;
    int warp_top = warp / (TILE_N / WARP_N) * WARP_M, warp_left = warp % (TILE_N / WARP_N) * WARP_N;

    auto prefetch_a = [&](int start, int stage) {
        prefetch_tile<TILE_M, DEPTH, IS_FULL_TILE>(stages_base + stage * STAGE_BYTES,
                                                   a + top * k + start, k, m - top, k - start);
    };
    auto prefetch_b_and_commit = [&](int start, int stage) {
        prefetch_tile<DEPTH, TILE_N, IS_FULL_TILE>(stages_base + stage * STAGE_BYTES + A_BYTES,
                                                   b + start * n + left, n, k - start, n - left);
        asm volatile("cp.async.commit_group;");
    };

    float4 sums[TILES_M][2 * TILES_N] = {};
    fragments loaded[2];
    for (int stage = 0; stage < STAGES - 1; stage++) {
        prefetch_a(stage * DEPTH, stage);
        prefetch_b_and_commit(stage * DEPTH, stage);
    }
    wait_for_stage();
    load_fragments(loaded[0], stages_base, 0, warp_top, warp_left);
    // Stages beyond k are filled with zeros and not skipped. The loop's body then has no branch, so
    // the compiler can interleave its copies with its multiplications.
    for (int start = 0, stage = 0, free_stage = STAGES - 1; start < k; start += DEPTH) {
#pragma unroll
        for (int step = 0; step < STEPS; step++) {
            bool last = step == STEPS - 1;
            if (last) {
                wait_for_stage();
                free_stage = stage;
                stage = stage == STAGES - 1 ? 0 : stage + 1;
            }
            load_fragments(loaded[(step + 1) % 2], stages_base + stage * STAGE_BYTES,
                           (step + 1) % STEPS, warp_top, warp_left);
            if (step == 0) prefetch_a(start + (STAGES - 1) * DEPTH, free_stage);
            if (step == 1) prefetch_b_and_commit(start + (STAGES - 1) * DEPTH, free_stage);
            multiply(sums, loaded[step % 2]);
        }
    }
    asm volatile("cp.async.wait_all;");
    store(sums, c, m, n, top + warp_top, left + warp_left);
}

void hgemm(const half *a, const half *b, float *c, int m, int n, int k) {
    bool is_aligned = m % TILE_M == 0 && n % TILE_N == 0 && k % DEPTH == 0;
    auto kernel = is_aligned ? hgemm_kernel<true> : hgemm_kernel<false>;
    CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    STAGES * STAGE_BYTES));
    dim3 blocks((n + TILE_N - 1) / TILE_N * BAND, (m + BAND * TILE_M - 1) / (BAND * TILE_M));
    kernel<<<blocks, THREADS, STAGES * STAGE_BYTES>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
