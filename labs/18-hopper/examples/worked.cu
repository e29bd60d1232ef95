// The worked kernels of lab 18: a cluster, a tensor copy, a pipeline, and three uses of wgmma.
// Run it with: gpulab run -arch=sm_90a --profile examples/worked.cu
#include <cooperative_groups.h>

#include "../../example.h"
#include "../hopper.cuh"

namespace cg = cooperative_groups;

constexpr int TABLE_SIZE = 65536, CLUSTER_SIZE = 8, SLICE_SIZE = TABLE_SIZE / CLUSTER_SIZE;
constexpr int STAGE_COUNT = 4;

__global__ void gather_global(const int *table, const int *indices, int *out, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i] = table[indices[i]];
}

// Each cluster holds the whole table, and each of its blocks one slice.
__global__ void __cluster_dims__(CLUSTER_SIZE)
    gather_cluster(const int *table, const int *indices, int *out, int n) {
    __shared__ int slice[SLICE_SIZE];
    cg::cluster_group cluster = cg::this_cluster();
    for (int i = threadIdx.x; i < SLICE_SIZE; i += blockDim.x)
        slice[i] = table[cluster.block_rank() * SLICE_SIZE + i];
    cluster.sync(); // Every block has started, and has stored its slice.

    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        const int *remote_slice = cluster.map_shared_rank(slice, indices[i] / SLICE_SIZE);
        out[i] = remote_slice[indices[i] % SLICE_SIZE];
    }
    cluster.sync(); // No block exits while another may still read its slice.
}

__global__ void downsample_threads(const int *in, int *out, int out_height, int out_width) {
    __shared__ int box[16][64];
    int x = threadIdx.x, y = threadIdx.y;
    for (int i = y * 32 + x; i < 16 * 64; i += 256) {
        int row = 16 * blockIdx.y + i / 64, column = 64 * blockIdx.x + i % 64;
        bool is_inside = row < 2 * out_height && column < 2 * out_width;
        box[i / 64][i % 64] = is_inside ? in[row * 2 * out_width + column] : 0;
    }
    __syncthreads();
    int row = 8 * blockIdx.y + y, column = 32 * blockIdx.x + x;
    if (row < out_height && column < out_width)
        out[row * out_width + column] = box[2 * y][2 * x] + box[2 * y][2 * x + 1] +
                                        box[2 * y + 1][2 * x] + box[2 * y + 1][2 * x + 1];
}

// Blocks of 32 x 8 threads. Each output is the sum of 2 x 2 inputs.
__global__ void downsample_tma(const __grid_constant__ CUtensorMap map, int *out, int out_height,
                               int out_width) {
    __shared__ __align__(128) int box[16][64];
    __shared__ uint64_t barrier;
    int x = threadIdx.x, y = threadIdx.y;
    if (x == 0 && y == 0) {
        mbarrier_init(&barrier, 1); // One arrival: this thread's.
        mbarrier_fence_init();
        mbarrier_arrive_expect_bytes(&barrier, sizeof box);
        tma_load_2d(box, &map, 16 * blockIdx.y, 64 * blockIdx.x, &barrier);
    }
    __syncthreads();            // The barrier is initialized,
    mbarrier_wait(&barrier, 0); // and now the box has arrived.

    int row = 8 * blockIdx.y + y, column = 32 * blockIdx.x + x;
    if (row < out_height && column < out_width)
        out[row * out_width + column] = box[2 * y][2 * x] + box[2 * y][2 * x + 1] +
                                        box[2 * y + 1][2 * x] + box[2 * y + 1][2 * x + 1];
}

static void launch_downsample(const int *in, int *out, int height, int width) {
    CUtensorMap map = tensor_map_create_2d(in, height, width, 16, 64);
    dim3 grid((width + 63) / 64, (height + 15) / 16);
    downsample_tma<<<grid, dim3(32, 8)>>>(map, out, height / 2, width / 2);
}

// Initializes the barriers of a ring, for the whole block.
__device__ void init_barriers(uint64_t *full, uint64_t *empty, int release_count) {
    if (threadIdx.x == 0) {
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            mbarrier_init(&full[stage], 1);
            mbarrier_init(&empty[stage], release_count);
        }
        mbarrier_fence_init();
    }
    __syncthreads();
}

// Blocks of 9 warps. Warps 0 to 7 each find the maximum of one row. No element is negative.
__global__ void find_row_maxima(const __grid_constant__ CUtensorMap map, int *maxima, int width) {
    __shared__ __align__(128) int tiles[STAGE_COUNT][8][128];
    __shared__ uint64_t full[STAGE_COUNT], empty[STAGE_COUNT];
    init_barriers(full, empty, 8);
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    pipeline_state<STAGE_COUNT> state;

    if (warp < 8) { // The consumers.
        int maximum = 0;
        for (int left = 0; left < width; left += 128, state.advance()) {
            mbarrier_wait(&full[state.stage], state.parity);
            for (int i = lane; i < 128; i += 32)
                maximum = max(maximum, tiles[state.stage][warp][i]);
            __syncwarp(); // Lane 0 releases the stage for all 32 lanes.
            if (lane == 0) mbarrier_arrive(&empty[state.stage]);
        }
        maximum = __reduce_max_sync(0xffffffff, maximum);
        if (lane == 0) maxima[8 * blockIdx.x + warp] = maximum;
    } else if (lane == 0) { // The producer.
        for (int left = 0; left < width; left += 128, state.advance()) {
            mbarrier_wait(&empty[state.stage], state.parity ^ 1); // The previous pass's release.
            mbarrier_arrive_expect_bytes(&full[state.stage], sizeof tiles[0]);
            tma_load_2d(tiles[state.stage], &map, 8 * blockIdx.x, left, &full[state.stage]);
        }
    }
}

typedef half swizzled_box[64][64];

// Adds the dot product of each row of `a` with each row of `b` to a warpgroup's accumulators.
__device__ void multiply_rows(float (&accumulators)[32], swizzled_box &a, swizzled_box &b) {
    wgmma_fence(accumulators);
#pragma unroll
    for (int i = 0; i < 64; i += 16)
        wgmma_multiply<WGMMA_K_MAJOR>(accumulators, wgmma_make_descriptor(&a[0][i]),
                                      wgmma_make_descriptor(&b[0][i]));
    wgmma_commit();
    wgmma_wait(accumulators);
}

// Stores a warpgroup's 64 x 64 results, starting at `corner` in a matrix of n columns.
__device__ void store_tile(float *corner, int n, const float (&accumulators)[32]) {
#pragma unroll
    for (int i = 0; i < 32; i++)
        corner[wgmma_get_row(i) * n + wgmma_get_column(i)] = accumulators[i];
}

// Each block is one warpgroup, and computes 64 x 64 outputs.
__global__ void gram_wgmma(const __grid_constant__ CUtensorMap map, float *out, int n, int k) {
    __shared__ __align__(1024) swizzled_box a, b;
    __shared__ uint64_t barrier;
    int top = 64 * blockIdx.y, left = 64 * blockIdx.x;
    if (threadIdx.x == 0) {
        mbarrier_init(&barrier, 1);
        mbarrier_fence_init();
    }
    float accumulators[32] = {};
    for (int step = 0; 64 * step < k; step++) {
        __syncthreads(); // The barrier is initialized, and the previous boxes have been read.
        if (threadIdx.x == 0) {
            mbarrier_arrive_expect_bytes(&barrier, sizeof a + sizeof b);
            tma_load_2d(a, &map, top, 64 * step, &barrier);
            tma_load_2d(b, &map, left, 64 * step, &barrier);
        }
        mbarrier_wait(&barrier, step % 2);
        multiply_rows(accumulators, a, b);
    }
    store_tile(&out[top * n + left], n, accumulators);
}

struct gram_ring {
    alignas(1024) swizzled_box a[STAGE_COUNT][2], b[STAGE_COUNT];
    uint64_t full[STAGE_COUNT], empty[STAGE_COUNT];
};

// Two consumer warpgroups and a producer warp compute 128 x 64 outputs.
__global__ void gram_specialized(const __grid_constant__ CUtensorMap map, float *out, int n,
                                 int k) {
    extern __shared__ gram_ring ring[];
    init_barriers(ring->full, ring->empty, 8); // One release from each consumer warp.
    int top = 128 * blockIdx.y, left = 64 * blockIdx.x, warpgroup = warpgroup_get_index();
    pipeline_state<STAGE_COUNT> state;

    if (warpgroup < 2) {
        float accumulators[32] = {};
        for (int start = 0; start < k; start += 64, state.advance()) {
            mbarrier_wait(&ring->full[state.stage], state.parity);
            multiply_rows(accumulators, ring->a[state.stage][warpgroup], ring->b[state.stage]);
            if (threadIdx.x % 32 == 0) mbarrier_arrive(&ring->empty[state.stage]);
        }
        store_tile(&out[(top + 64 * warpgroup) * n + left], n, accumulators);
    } else if (threadIdx.x == 2 * WARPGROUP_SIZE) {
        for (int start = 0; start < k; start += 64, state.advance()) {
            uint64_t *full = &ring->full[state.stage];
            mbarrier_wait(&ring->empty[state.stage], state.parity ^ 1);
            mbarrier_arrive_expect_bytes(full, 3 * sizeof(swizzled_box));
            tma_load_2d(ring->a[state.stage][0], &map, top, start, full);
            tma_load_2d(ring->a[state.stage][1], &map, top + 64, start, full);
            tma_load_2d(ring->b[state.stage], &map, left, start, full);
        }
    }
}

static void launch_gram(const half *x, float *out, int n, int k) {
    CUtensorMap map = tensor_map_create_2d(x, n, k, 64, 64, CU_TENSOR_MAP_SWIZZLE_128B);
    CUDA_CHECK(cudaFuncSetAttribute(gram_specialized, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    sizeof(gram_ring))); // Required above 48 KiB.
    dim3 grid(n / 64, n / 128);
    gram_specialized<<<grid, 2 * WARPGROUP_SIZE + 32, sizeof(gram_ring)>>>(map, out, n, k);
}

// Computes H = X X', subtracts from each row of H its maximum, and multiplies the result by X.
// X has 64 x 64 elements, and the launch has one warpgroup.
__global__ void multiply_twice(const __grid_constant__ CUtensorMap map, float *out) {
    __shared__ __align__(1024) swizzled_box x;
    __shared__ uint64_t barrier;
    if (threadIdx.x == 0) {
        mbarrier_init(&barrier, 1);
        mbarrier_fence_init();
        mbarrier_arrive_expect_bytes(&barrier, sizeof x);
        tma_load_2d(x, &map, 0, 0, &barrier);
    }
    __syncthreads();
    mbarrier_wait(&barrier, 0);
    float h[32] = {}, results[32] = {}, maxima[2] = {-INFINITY, -INFINITY};
    multiply_rows(h, x, x);

    for (int i = 0; i < 32; i++) maxima[i / 2 % 2] = fmaxf(maxima[i / 2 % 2], h[i]);
    for (int row = 0; row < 2; row++)
        for (int mask = 1; mask <= 2; mask *= 2) // Across the four lanes that share the row.
            maxima[row] = fmaxf(maxima[row], __shfl_xor_sync(0xffffffff, maxima[row], mask));

    uint32_t fragments[4][4]; // Four registers for each step of 16 columns.
    for (int i = 0; i < 16; i++) {
        half2 pair = __floats2half2_rn(h[2 * i] - maxima[i % 2], h[2 * i + 1] - maxima[i % 2]);
        fragments[i / 4][i % 4] = *(uint32_t *)&pair;
    }
    for (int step = 0; step < 4; step++) wgmma_order_registers(fragments[step]);
    wgmma_fence(results);
    for (int step = 0; step < 4; step++)
        wgmma_multiply<WGMMA_N_MAJOR>(results, fragments[step],
                                      wgmma_make_descriptor(&x[16 * step][0]));
    wgmma_commit();
    wgmma_wait(results);
    store_tile(out, 64, results);
}

static void check_gather() {
    constexpr int n = 131072;
    managed_array<int> table(TABLE_SIZE, 1000), indices(n, TABLE_SIZE), out(n), expected(n);
    for (int i = 0; i < n; i++) expected[i] = table[indices[i]];
    gather_global<<<CLUSTER_SIZE, 512>>>(table, indices, out, n);
    check_and_clear<int>(out, expected, n);
    gather_cluster<<<CLUSTER_SIZE, 512>>>(table, indices, out, n);
    check_and_clear<int>(out, expected, n);
}

static void check_downsample() {
    constexpr int height = 100, width = 200, count = height * width / 4;
    managed_array<int> in(height * width, 256), out(count), expected(count);
    for (int i = 0; i < height * width; i++)
        expected[i / width / 2 * (width / 2) + i % width / 2] += in[i];
    downsample_threads<<<dim3(4, 7), dim3(32, 8)>>>(in, out, height / 2, width / 2);
    check_and_clear<int>(out, expected, count);
    launch_downsample(in, out, height, width);
    check_and_clear<int>(out, expected, count);
}

static void check_row_maxima() {
    constexpr int height = 16, width = 1500;
    managed_array<int> in(height * width, 1000000), maxima(height), expected(height);
    for (int i = 0; i < height * width; i++) expected[i / width] = max(expected[i / width], in[i]);
    CUtensorMap map = tensor_map_create_2d(in.data, height, width, 8, 128);
    find_row_maxima<<<height / 8, 9 * 32>>>(map, maxima, width);
    check_and_clear<int>(maxima, expected, height);
}

// The elements of `x` are small integers, so that every sum is exact.
static void compute_gram_on_host(const half *x, float *out, int n, int k) {
    managed_array<float> floats(n * k);
    for (int i = 0; i < n * k; i++) floats[i] = __half2float(x[i]);
    for (int i = 0; i < n * n; i++)
        for (int j = 0; j < k; j++) out[i] += floats[i / n * k + j] * floats[i % n * k + j];
}

static void check_gram() {
    constexpr int n = 128, k = 512;
    managed_array<half> x(n * k, 4);
    managed_array<float> out(n * n), expected(n * n);
    compute_gram_on_host(x, expected, n, k);
    CUtensorMap map = tensor_map_create_2d(x.data, n, k, 64, 64, CU_TENSOR_MAP_SWIZZLE_128B);
    gram_wgmma<<<dim3(n / 64, n / 64), WARPGROUP_SIZE>>>(map, out, n, k);
    check_and_clear<float>(out, expected, n * n);
    launch_gram(x, out, n, k);
    check_and_clear<float>(out, expected, n * n);
}

static void check_multiply_twice() {
    constexpr int n = 64;
    managed_array<half> x(n * n, 4);
    managed_array<float> h(n * n), out(n * n), expected(n * n);
    compute_gram_on_host(x, h, n, n);
    for (int row = 0; row < n; row++) {
        float maximum = 0;
        for (int j = 0; j < n; j++) maximum = fmaxf(maximum, h[row * n + j]);
        for (int i = 0; i < n * n; i++)
            expected[row * n + i % n] += (h[row * n + i / n] - maximum) * __half2float(x[i]);
    }
    CUtensorMap map = tensor_map_create_2d(x.data, n, n, 64, 64, CU_TENSOR_MAP_SWIZZLE_128B);
    multiply_twice<<<1, WARPGROUP_SIZE>>>(map, out);
    check_and_clear<float>(out, expected, n * n);
}

int main() {
    check_gather();
    check_downsample();
    check_row_maxima();
    check_gram();
    check_multiply_twice();
    puts("All results are correct.");
}
