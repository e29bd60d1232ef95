// Causal attention with the structure of FlashAttention-3 (Shah et al., 2024). At this head size
// the exponentials take as long as the matrix multiplications, so the two must overlap:
//
// - Three consumer warpgroups share each tile of keys and values, which a producer loads. While
//   one computes its softmax, the others use the tensor cores.
// - Within a warpgroup, the softmax of one key tile starts during the previous tile's weighted sum.
// - The kernel is persistent, so the loads for a query tile overlap the end of the previous one.
#include <math.h>

#include "hopper.cuh"
#include "lab.h"

constexpr int CONSUMER_COUNT = 3, CONSUMER_QUERY_COUNT = 64;
constexpr int QUERY_TILE_SIZE = CONSUMER_COUNT * CONSUMER_QUERY_COUNT, KEY_TILE_SIZE = 128;
constexpr int QUERY_STAGE_COUNT = 2, KEY_STAGE_COUNT = 4;
constexpr int THREAD_COUNT = (CONSUMER_COUNT + 1) * WARPGROUP_SIZE;

// Each thread's accumulators. Element i of either array belongs to the thread's row i / 2 % 2.
constexpr int SCORE_COUNT = KEY_TILE_SIZE / 2, OUTPUT_COUNT = HEAD_SIZE / 2;
typedef uint32_t weight_fragments[KEY_TILE_SIZE / 16][4];

// exp(SCORE_SCALE * x) is exp2(EXP2_SCALE * x).
constexpr float EXP2_SCALE = SCORE_SCALE * 1.44269504F;

// The barriers of a ring of STAGE_COUNT buffers, with one producer thread and all consumer warps.
template <int STAGE_COUNT> struct ring_barriers {
    uint64_t full[STAGE_COUNT], empty[STAGE_COUNT];

    __device__ void initialize() {
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            mbarrier_init(&full[stage], 1);
            mbarrier_init(&empty[stage], 4 * CONSUMER_COUNT);
        }
    }
    // Waits until the stage is empty, and returns the barrier for loads of `byte_count` bytes.
    __device__ uint64_t *acquire_stage(pipeline_state<STAGE_COUNT> state, int byte_count) {
        mbarrier_wait(&empty[state.stage], state.parity ^ 1);
        mbarrier_arrive_expect_bytes(&full[state.stage], byte_count);
        return &full[state.stage];
    }
    __device__ void wait_until_full(pipeline_state<STAGE_COUNT> state) {
        mbarrier_wait(&full[state.stage], state.parity);
    }
    __device__ void release_stage(int stage) {
        if (threadIdx.x % 32 == 0) mbarrier_arrive(&empty[stage]);
    }
};

struct shared_storage {
    half q[QUERY_STAGE_COUNT][QUERY_TILE_SIZE][HEAD_SIZE];
    half k[KEY_STAGE_COUNT][KEY_TILE_SIZE][HEAD_SIZE], v[KEY_STAGE_COUNT][KEY_TILE_SIZE][HEAD_SIZE];
    ring_barriers<QUERY_STAGE_COUNT> query_ring;
    ring_barriers<KEY_STAGE_COUNT> key_ring;
};

struct attention_problem {
    CUtensorMap q, k, v;
    half *out;
    int head_count, length, tile_count;
};

struct query_tile {
    int head, first_row;
};

// Returns the index of this block's tile in `round`. Tiles are sorted by decreasing work, so
// reversing the blocks' order in odd rounds balances the load.
__device__ int get_tile_index(int round) {
    return round * gridDim.x + (round % 2 ? gridDim.x - 1 - blockIdx.x : blockIdx.x);
}

// Tiles are aligned to the end of the sequence, so that the incomplete tile is the one with the
// least work. Its first row is negative.
__device__ query_tile get_tile(const attention_problem &problem, int index) {
    int end_row = problem.length + (-problem.length & (CONSUMER_QUERY_COUNT - 1));
    return {index % problem.head_count,
            end_row - (index / problem.head_count + 1) * QUERY_TILE_SIZE};
}

// Returns how many key tiles the queries before `end_row` attend to.
__device__ int count_key_tiles(int end_row) {
    return max(0, end_row + KEY_TILE_SIZE - 1) / KEY_TILE_SIZE;
}

// One thread runs this. It loads the key tiles from the diagonal backwards.
__device__ void run_producer(shared_storage &shared, const attention_problem &problem) {
    pipeline_state<QUERY_STAGE_COUNT> queries;
    pipeline_state<KEY_STAGE_COUNT> keys;
    for (int round = 0; get_tile_index(round) < problem.tile_count; round++, queries.advance()) {
        query_tile tile = get_tile(problem, get_tile_index(round));
        uint64_t *full = shared.query_ring.acquire_stage(queries, sizeof shared.q[0]);
        tma_load_3d(shared.q[queries.stage], &problem.q, tile.head, tile.first_row, 0, full);
        for (int i = count_key_tiles(tile.first_row + QUERY_TILE_SIZE) - 1; i >= 0; i--) {
            full = shared.key_ring.acquire_stage(keys, sizeof shared.k[0] + sizeof shared.v[0]);
            tma_load_3d(shared.k[keys.stage], &problem.k, tile.head, i * KEY_TILE_SIZE, 0, full);
            tma_load_3d(shared.v[keys.stage], &problem.v, tile.head, i * KEY_TILE_SIZE, 0, full);
            keys.advance();
        }
    }
}

// Starts scores = Q K^T.
__device__ void start_scores(float (&scores)[SCORE_COUNT], const void *queries, const void *keys) {
    uint64_t q = wgmma_make_descriptor(queries), k = wgmma_make_descriptor(keys);
    wgmma_fence(scores);
#pragma unroll
    for (int i = 0; i < HEAD_SIZE; i += 16)
        wgmma_multiply<WGMMA_K_MAJOR>(scores, wgmma_advance_descriptor(q, i * sizeof(half)),
                                      wgmma_advance_descriptor(k, i * sizeof(half)), i > 0);
    wgmma_commit();
}

// Starts outputs += weights V, with the weights in registers.
__device__ void start_weighted_sum(float (&outputs)[OUTPUT_COUNT], weight_fragments &weights,
                                   const void *values) {
    uint64_t v = wgmma_make_descriptor(values);
#pragma unroll
    for (int i = 0; i < KEY_TILE_SIZE / 16; i++) wgmma_order_registers(weights[i]);
    wgmma_fence(outputs);
#pragma unroll
    for (int i = 0; i < KEY_TILE_SIZE / 16; i++)
        wgmma_multiply<WGMMA_N_MAJOR>(
            outputs, weights[i], wgmma_advance_descriptor(v, i * 16 * HEAD_SIZE * sizeof(half)));
    wgmma_commit();
}

// Masks the keys after each query. The warpgroup's first query is at key `offset` of the tile.
__device__ void mask_scores(float (&scores)[SCORE_COUNT], int offset) {
#pragma unroll
    for (int i = 0; i < SCORE_COUNT; i++)
        if (wgmma_get_column(i) > offset + wgmma_get_row(i)) scores[i] = -INFINITY;
}

// exp2f() would add instructions for subnormal results, which are zero in half precision anyway.
__device__ float approximate_exp2(float exponent) {
    float power;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(exponent));
    return power;
}

// The online softmax of the thread's two rows. Four lanes share a row, each with a partial sum.
struct softmax_state {
    float maxima[2] = {-INFINITY, -INFINITY}, sums[2] = {};
    float corrections[2]; // The factors that rescale earlier outputs to the new maxima.
};

// Replaces each score with its unnormalized weight.
__device__ void update_softmax(softmax_state &softmax, float (&scores)[SCORE_COUNT]) {
#pragma unroll
    for (int row = 0; row < 2; row++) {
        float maximum = softmax.maxima[row];
#pragma unroll
        for (int i = 2 * row; i < SCORE_COUNT; i += 4)
            maximum = fmaxf(maximum, fmaxf(scores[i], scores[i + 1]));
        maximum = fmaxf(maximum, __shfl_xor_sync(0xffffffff, maximum, 1));
        maximum = fmaxf(maximum, __shfl_xor_sync(0xffffffff, maximum, 2));
        softmax.corrections[row] = approximate_exp2(EXP2_SCALE * (softmax.maxima[row] - maximum));
        softmax.maxima[row] = maximum;
        softmax.sums[row] *= softmax.corrections[row];
    }
#pragma unroll
    for (int i = 0; i < SCORE_COUNT; i++) {
        int row = i / 2 % 2;
        scores[i] =
            approximate_exp2(fmaf(EXP2_SCALE, scores[i], -EXP2_SCALE * softmax.maxima[row]));
        softmax.sums[row] += scores[i];
    }
}

// The accumulators' layout is also that of an A operand, so no data moves between threads.
__device__ void pack_weights(weight_fragments &weights, const float (&scores)[SCORE_COUNT]) {
#pragma unroll
    for (int i = 0; i < SCORE_COUNT; i += 2) {
        half2 pair = __floats2half2_rn(scores[i], scores[i + 1]);
        memcpy(&weights[i / 8][i / 2 % 4], &pair, sizeof pair);
    }
}

// Normalizes the warpgroup's outputs, and stores the first `row_count` rows at `out`.
__device__ void store_outputs(half *out, int row_count, const float (&outputs)[OUTPUT_COUNT],
                              const softmax_state &softmax) {
#pragma unroll
    for (int row = 0; row < 2; row++) {
        float sum = softmax.sums[row];
        sum += __shfl_xor_sync(0xffffffff, sum, 1);
        sum += __shfl_xor_sync(0xffffffff, sum, 2);
        float inverse = __fdividef(1, sum);
        if (wgmma_get_row(2 * row) >= row_count) continue;
#pragma unroll
        for (int i = 2 * row; i < OUTPUT_COUNT; i += 4)
            *(half2 *)&out[wgmma_get_row(i) * HEAD_SIZE + wgmma_get_column(i)] =
                __floats2half2_rn(outputs[i] * inverse, outputs[i + 1] * inverse);
    }
}

// The consumers take turns to start their multiplications, once for each key tile, which keeps
// their softmax phases apart. This is called ping-pong scheduling. Consumer c waits at barrier c
// + 1.
__device__ void wait_for_turn(int consumer) {
    named_barrier_sync(consumer + 1, 2 * WARPGROUP_SIZE);
}

__device__ void pass_turn(int consumer) {
    named_barrier_arrive(consumer == CONSUMER_COUNT - 1 ? 1 : consumer + 2, 2 * WARPGROUP_SIZE);
}

// Computes the 64 rows of `head` from `first_row`. Only the first key tile needs the mask.
__device__ void compute_rows(shared_storage &shared, const attention_problem &problem,
                             pipeline_state<KEY_STAGE_COUNT> &keys, const void *queries,
                             int consumer, int head, int first_row) {
    float scores[SCORE_COUNT], outputs[OUTPUT_COUNT] = {};
    weight_fragments weights;
    softmax_state softmax;

    shared.key_ring.wait_until_full(keys);
    wait_for_turn(consumer);
    start_scores(scores, queries, shared.k[keys.stage]);
    pass_turn(consumer);
    wgmma_wait(scores);
    mask_scores(scores, first_row % KEY_TILE_SIZE);
    update_softmax(softmax, scores);
    pack_weights(weights, scores);
#pragma unroll 1
    for (int i = count_key_tiles(first_row + CONSUMER_QUERY_COUNT); i > 1; i--) {
        int previous_stage = keys.stage;
        keys.advance();
        shared.key_ring.wait_until_full(keys);
        wait_for_turn(consumer);
        start_scores(scores, queries, shared.k[keys.stage]);
        start_weighted_sum(outputs, weights, shared.v[previous_stage]);
        pass_turn(consumer);
        wgmma_wait<1>(scores); // The softmax starts while the weighted sum is in flight.
        update_softmax(softmax, scores);
        wgmma_wait<0>(outputs);
        shared.key_ring.release_stage(previous_stage);
#pragma unroll
        for (int j = 0; j < OUTPUT_COUNT; j++) outputs[j] *= softmax.corrections[j / 2 % 2];
        pack_weights(weights, scores);
    }
    start_weighted_sum(outputs, weights, shared.v[keys.stage]);
    wgmma_wait(outputs);
    shared.key_ring.release_stage(keys.stage);
    keys.advance();
    store_outputs(problem.out + (head * problem.length + first_row) * HEAD_SIZE,
                  problem.length - first_row, outputs, softmax);
    // Reconvergence lets ptxas keep the pipeline's state and the descriptors in uniform registers.
    __syncwarp();
}

__device__ void run_consumer(shared_storage &shared, const attention_problem &problem,
                             int consumer) {
    pipeline_state<QUERY_STAGE_COUNT> queries;
    pipeline_state<KEY_STAGE_COUNT> keys;
    if (consumer == CONSUMER_COUNT - 1) pass_turn(consumer); // Consumer 0 has the first turn.
    for (int round = 0; get_tile_index(round) < problem.tile_count; round++, queries.advance()) {
        query_tile tile = get_tile(problem, get_tile_index(round));
        int offset = consumer * CONSUMER_QUERY_COUNT, first_row = tile.first_row + offset;
        shared.query_ring.wait_until_full(queries);
        // Release the key tiles that only later warpgroups attend to.
        int skip_count = count_key_tiles(tile.first_row + QUERY_TILE_SIZE) -
                         count_key_tiles(first_row + CONSUMER_QUERY_COUNT);
        for (int i = 0; i < skip_count; i++, keys.advance()) {
            shared.key_ring.wait_until_full(keys);
            shared.key_ring.release_stage(keys.stage);
            wait_for_turn(consumer);
            pass_turn(consumer);
        }
        if (first_row >= 0)
            compute_rows(shared, problem, keys, shared.q[queries.stage][offset], consumer,
                         tile.head, first_row);
        shared.query_ring.release_stage(queries.stage);
    }
    if (consumer == 0) wait_for_turn(consumer); // This matches the last pass_turn().
}

__global__ void __launch_bounds__(THREAD_COUNT, 1)
    attention_kernel(const __grid_constant__ attention_problem problem) {
    extern __shared__ __align__(1024) char shared_bytes[];
    auto &shared = *(shared_storage *)shared_bytes;
    if (threadIdx.x == 0) {
        shared.query_ring.initialize();
        shared.key_ring.initialize();
        mbarrier_fence_init();
    }
    __syncthreads();
    int warpgroup = warpgroup_get_index();
    if (warpgroup == CONSUMER_COUNT) {
        warpgroup_decrease_registers<32>();
        if (threadIdx.x % WARPGROUP_SIZE == 0) run_producer(shared, problem);
    } else {
        warpgroup_increase_registers<160>();
        run_consumer(shared, problem, warpgroup);
    }
}

void causal_attention(const half *q, const half *k, const half *v, half *out, int head_count,
                      int length) {
    auto create_map = [&](const half *array, int box_row_count) {
        return tensor_map_create_3d(array, head_count, length, HEAD_SIZE, box_row_count, HEAD_SIZE,
                                    CU_TENSOR_MAP_SWIZZLE_128B);
    };
    int tile_count = head_count * ((length + QUERY_TILE_SIZE - 1) / QUERY_TILE_SIZE);
    attention_problem problem = {create_map(q, QUERY_TILE_SIZE),
                                 create_map(k, KEY_TILE_SIZE),
                                 create_map(v, KEY_TILE_SIZE),
                                 out,
                                 head_count,
                                 length,
                                 tile_count};
    int device, sm_count;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&sm_count, cudaDevAttrMultiProcessorCount, device));
    CUDA_CHECK(cudaFuncSetAttribute(attention_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    sizeof(shared_storage)));
    attention_kernel<<<min(sm_count, tile_count), THREAD_COUNT, sizeof(shared_storage)>>>(problem);
    CUDA_CHECK(cudaGetLastError());
}
