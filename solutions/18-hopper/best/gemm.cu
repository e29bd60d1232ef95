// C = A B with a persistent, warp-specialized kernel. It adds four optimizations to the solution:
//
// - Each block computes many tiles, in an order that keeps A and B in the L2 cache. Its producer
//   loads the next tile's first stages while the consumers finish the current tile.
// - The two blocks of a cluster compute vertically adjacent tiles, and share B by multicast.
// - The consumers keep most of a finished tile in spare registers, and store it during the next
//   tile's main loop. The tensor cores therefore do not wait for global memory in the epilogue.
// - The tile's width is chosen for each problem, so that few SMs are idle in the last wave.
#include "hopper.cuh"
#include "lab.h"

constexpr int TILE_M = 128, TILE_K = 64, STAGE_COUNT = 4, CLUSTER_SIZE = 2;
constexpr int CONSUMER_COUNT = 2, CONSUMER_WARP_COUNT = 4 * CONSUMER_COUNT;
constexpr int THREAD_COUNT = (CONSUMER_COUNT + 1) * WARPGROUP_SIZE;

// Each block of a cluster loads BOX_K rows of every box of B.
constexpr int BOX_N = 64, BOX_K = TILE_K / CLUSTER_SIZE;

// A warp stores its 16 rows of a tile in chunks, through its own buffers in shared memory.
constexpr int CHUNK_M = 16, CHUNK_N = 32, CHUNK_BUFFER_COUNT = 2;
constexpr int CHUNK_REGISTER_COUNT = CHUNK_M * CHUNK_N / 32;

// The rows of cluster tiles that are visited together, so that one wave covers a square of C.
constexpr int GROUP_HEIGHT = 8;

typedef float chunk_buffer[CHUNK_M][CHUNK_N];

template <int TILE_N> struct shared_storage {
    half a[STAGE_COUNT][TILE_M][TILE_K];
    half b[STAGE_COUNT][TILE_N / BOX_N][TILE_K][BOX_N];
    chunk_buffer c[CONSUMER_WARP_COUNT][CHUNK_BUFFER_COUNT];
    uint64_t full[STAGE_COUNT], empty[STAGE_COUNT];
};

struct gemm_problem {
    CUtensorMap a, b, c;
    int grid_height, grid_width; // The size of C in cluster tiles, which are CLUSTER_SIZE tiles.
    int step_count;              // The steps of TILE_K along k.
};

struct coordinates {
    int row, column;
};

// Returns where this block's part of cluster tile `tile` starts in C.
template <int TILE_N> __device__ coordinates get_origin(const gemm_problem &problem, int tile) {
    int group_size = GROUP_HEIGHT * problem.grid_width;
    int group = tile / group_size, index = tile % group_size;
    int height = min(GROUP_HEIGHT, problem.grid_height - group * GROUP_HEIGHT);
    int row = group * GROUP_HEIGHT + index % height, column = index / height;
    // Odd groups go from right to left, to start with the columns of B that are still cached.
    if (group % 2) column = problem.grid_width - 1 - column;
    return {(row * CLUSTER_SIZE + cluster_get_rank()) * TILE_M, column * TILE_N};
}

// One thread runs this. The TMA loads zeros beyond the edges, so there are no bounds checks.
template <int TILE_N>
__device__ void run_producer(shared_storage<TILE_N> &shared, const gemm_problem &problem) {
    constexpr uint16_t ALL_RANKS = (1 << CLUSTER_SIZE) - 1;
    int box_row = cluster_get_rank() * BOX_K, tile_count = problem.grid_height * problem.grid_width;
    pipeline_state<STAGE_COUNT> state;
    for (int tile = blockIdx.y; tile < tile_count; tile += gridDim.y) {
        coordinates origin = get_origin<TILE_N>(problem, tile);
        for (int step = 0; step < problem.step_count; step++, state.advance()) {
            int k = step * TILE_K;
            uint64_t *full = &shared.full[state.stage];
            mbarrier_wait(&shared.empty[state.stage], state.parity ^ 1);
            // This count includes the half of B that the other block sends.
            mbarrier_arrive_expect_bytes(full, sizeof shared.a[0] + sizeof shared.b[0]);
            tma_load_2d(shared.a[state.stage], &problem.a, origin.row, k, full);
#pragma unroll
            for (int box = 0; box < TILE_N / BOX_N; box++)
                tma_load_2d_multicast(shared.b[state.stage][box][box_row], &problem.b, k + box_row,
                                      origin.column + box * BOX_N, full, ALL_RANKS);
        }
    }
}

// Starts the multiplications of one stage. They overwrite the accumulators unless `accumulate`.
template <int TILE_N>
__device__ void multiply_stage(float (&accumulators)[TILE_N / 2], shared_storage<TILE_N> &shared,
                               int stage, int consumer, bool accumulate) {
    uint64_t a = wgmma_make_descriptor(shared.a[stage][consumer * 64]);
    uint64_t b = wgmma_make_descriptor(shared.b[stage], sizeof shared.b[0][0]);
    wgmma_fence(accumulators);
#pragma unroll
    for (int k = 0; k < TILE_K; k += 16)
        wgmma_multiply<WGMMA_N_MAJOR>(accumulators, wgmma_advance_descriptor(a, k * sizeof(half)),
                                      wgmma_advance_descriptor(b, k * BOX_N * sizeof(half)),
                                      accumulate || k > 0);
    wgmma_commit();
}

// Both producers write to each block's stages, so a warp releases a stage in both blocks.
__device__ void release_previous_stage(uint64_t *empty, unsigned stage) {
    int lane = threadIdx.x % 32;
    if (lane < CLUSTER_SIZE)
        mbarrier_arrive_remote(&empty[(stage + STAGE_COUNT - 1) % STAGE_COUNT], lane);
}

// Starts to store chunk `chunk` of the warp's rows. The TMA skips elements beyond the edges of C.
__device__ void store_chunk(const CUtensorMap *c, coordinates origin, int chunk,
                            const float *values, chunk_buffer *buffers) {
    char *buffer = (char *)buffers[chunk % CHUNK_BUFFER_COUNT];
    int lane = threadIdx.x % 32;
    if (lane == 0) tma_wait_for_store_reads<CHUNK_BUFFER_COUNT - 1>();
    __syncwarp();
#pragma unroll
    for (int i = 0; i < CHUNK_REGISTER_COUNT; i += 4) {
        char *upper = buffer + get_swizzled_offset(lane / 4, wgmma_get_column(i) * sizeof(float));
        char *lower = upper + 8 * CHUNK_N * sizeof(float);
        *(float2 *)upper = make_float2(values[i], values[i + 1]);
        *(float2 *)lower = make_float2(values[i + 2], values[i + 3]);
    }
    fence_async_proxy();
    __syncwarp();
    if (lane == 0) {
        tma_store_2d(c, origin.row, origin.column + chunk * CHUNK_N, buffer);
        tma_commit_stores();
    }
}

template <int TILE_N>
__device__ void run_consumer(shared_storage<TILE_N> &shared, const gemm_problem &problem) {
    // A tile's first chunks go to the free buffers immediately. The others are deferred.
    constexpr int DEFERRED_COUNT = TILE_N / CHUNK_N - CHUNK_BUFFER_COUNT;
    float accumulators[TILE_N / 2] = {}, deferred[DEFERRED_COUNT * CHUNK_REGISTER_COUNT];
    coordinates origin; // Of this warp's rows of the last finished tile.
    int warp = __shfl_sync(0xffffffff, threadIdx.x / 32, 0);
    auto store_deferred_chunk = [&](int index) {
        store_chunk(&problem.c, origin, CHUNK_BUFFER_COUNT + index,
                    &deferred[index * CHUNK_REGISTER_COUNT], shared.c[warp]);
    };

    int tile_count = problem.grid_height * problem.grid_width;
    pipeline_state<STAGE_COUNT> state;
    for (int tile = blockIdx.y; tile < tile_count; tile += gridDim.y) {
        // The main loop is divided into parts, with one deferred chunk between every two. The
        // parts are unrolled, because an array in registers needs constant indices.
        int step = 0;
#pragma unroll
        for (int part = 0; part <= DEFERRED_COUNT; part++) {
            if (part > 0 && tile != blockIdx.y) store_deferred_chunk(part - 1);
            int end_step = problem.step_count * (part + 1) / (DEFERRED_COUNT + 1);
#pragma unroll 1
            for (; step < end_step; step++, state.advance()) {
                mbarrier_wait(&shared.full[state.stage], state.parity);
                multiply_stage(accumulators, shared, state.stage, warp / 4, step > 0);
                wgmma_wait<1>(accumulators); // This step stays in flight.
                if (step > 0) release_previous_stage(shared.empty, state.stage);
            }
        }
        origin = get_origin<TILE_N>(problem, tile);
        origin.row += warp * CHUNK_M;
        wgmma_wait<0>(accumulators);
        release_previous_stage(shared.empty, state.stage);
#pragma unroll
        for (int chunk = 0; chunk < CHUNK_BUFFER_COUNT; chunk++)
            store_chunk(&problem.c, origin, chunk, &accumulators[chunk * CHUNK_REGISTER_COUNT],
                        shared.c[warp]);
#pragma unroll
        for (int i = 0; i < DEFERRED_COUNT * CHUNK_REGISTER_COUNT; i++)
            deferred[i] = accumulators[CHUNK_BUFFER_COUNT * CHUNK_REGISTER_COUNT + i];
    }
#pragma unroll
    for (int index = 0; index < DEFERRED_COUNT; index++) store_deferred_chunk(index);
    tma_wait_for_store_reads();
}

// blockIdx.y is the cluster's index. There must be no more clusters than cluster tiles.
template <int TILE_N>
__global__ void __cluster_dims__(CLUSTER_SIZE, 1, 1) __launch_bounds__(THREAD_COUNT, 1)
    gemm_kernel(const __grid_constant__ gemm_problem problem) {
    extern __shared__ __align__(1024) char shared_bytes[];
    auto &shared = *(shared_storage<TILE_N> *)shared_bytes;
    if (threadIdx.x == 0) {
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            mbarrier_init(&shared.full[stage], 1);
            mbarrier_init(&shared.empty[stage], CLUSTER_SIZE * CONSUMER_WARP_COUNT);
        }
        mbarrier_fence_init();
    }
    cluster_sync();
    if (warpgroup_get_index() == CONSUMER_COUNT) {
        warpgroup_decrease_registers<24>();
        if (threadIdx.x % WARPGROUP_SIZE == 0) run_producer(shared, problem);
    } else {
        warpgroup_increase_registers<240>();
        run_consumer(shared, problem);
    }
    cluster_sync(); // A block must not exit while the other can still arrive at its barriers.
}

static int divide_up(int dividend, int divisor) {
    return (dividend + divisor - 1) / divisor;
}

template <int TILE_N>
static void launch_gemm(const half *a, const half *b, float *c, int m, int n, int k,
                        int max_cluster_count) {
    constexpr CUtensorMapSwizzle SWIZZLE = CU_TENSOR_MAP_SWIZZLE_128B;
    constexpr int SHARED_BYTES = sizeof(shared_storage<TILE_N>);
    gemm_problem problem = {tensor_map_create_2d(a, m, k, TILE_M, TILE_K, SWIZZLE),
                            tensor_map_create_2d(b, k, n, BOX_K, BOX_N, SWIZZLE),
                            tensor_map_create_2d(c, m, n, CHUNK_M, CHUNK_N, SWIZZLE),
                            divide_up(m, CLUSTER_SIZE * TILE_M),
                            divide_up(n, TILE_N),
                            divide_up(k, TILE_K)};
    CUDA_CHECK(cudaFuncSetAttribute(gemm_kernel<TILE_N>,
                                    cudaFuncAttributeMaxDynamicSharedMemorySize, SHARED_BYTES));
    // More clusters than this would not save a wave, and would only compete for the L2 cache.
    int tile_count = problem.grid_height * problem.grid_width;
    dim3 blocks(CLUSTER_SIZE, divide_up(tile_count, divide_up(tile_count, max_cluster_count)));
    gemm_kernel<TILE_N><<<blocks, THREAD_COUNT, SHARED_BYTES>>>(problem);
    CUDA_CHECK(cudaGetLastError());
}

// Returns a number proportional to the run time: the waves, times a tile's width plus its overhead.
static int estimate_cost(int m, int n, int tile_n, int cluster_count) {
    constexpr int OVERHEAD_COLUMNS = 16;
    int tile_count = divide_up(m, CLUSTER_SIZE * TILE_M) * divide_up(n, tile_n);
    return divide_up(tile_count, cluster_count) * (tile_n + OVERHEAD_COLUMNS);
}

void gemm(const half *a, const half *b, float *c, int m, int n, int k) {
    int device, sm_count;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&sm_count, cudaDevAttrMultiProcessorCount, device));
    int cluster_count = max(1, sm_count / CLUSTER_SIZE);
    if (estimate_cost(m, n, 256, cluster_count) <= estimate_cost(m, n, 192, cluster_count))
        launch_gemm<256>(a, b, c, m, n, k, cluster_count);
    else
        launch_gemm<192>(a, b, c, m, n, k, cluster_count);
}
