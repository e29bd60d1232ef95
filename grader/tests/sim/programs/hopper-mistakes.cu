/* Mistakes with clusters, transaction barriers, bulk copies and wgmma, and their fixed forms. Each
 * kernel is right unless its argument selects a fault. */
#include "cases.h"
#include "hopper.h"

#include <cuda/barrier>
#include <cuda/ptx>
#include <cuda_fp16.h>

// clang-format off
enum fault {
    NONE,
    NO_FIRST_SYNC, NO_MIDDLE_SYNC, NO_LAST_SYNC, PLAIN_UPDATE, WRONG_RANK, PAST_THE_END, LONE_SYNC,
    NO_WAIT, SAME_PARITY, INVERTED_PARITY, FEWER_BYTES, MORE_BYTES, NO_RELEASE_WAIT, EARLY_RELEASE,
    LOCAL_RELEASE, HIGH_COUNT, NO_INIT, NO_FENCE, EARLY_FENCE, NO_COMMIT, LATE_WAIT,
    ODD_SIZE, ODD_ADDRESS, EARLY_READ, PART_OF_WARPGROUP, UNWRITTEN_ROW, WARP_DESCRIPTOR,
    NEGATIVE_START, ODD_START, LATE_RESET, READ_WAIT,
};
// clang-format on

/* Each block adds its rank + 1 to the other's counters. */
__global__ void __cluster_dims__(2) count_remotely(int *out, fault fault) {
    __shared__ int counters[64];
    int t = threadIdx.x, rank = CLUSTER.block_rank();
    counters[t] = 0;
    if (fault != NO_FIRST_SYNC) CLUSTER_SYNC();
    int *remote = CLUSTER.map_shared_rank(counters, fault == WRONG_RANK ? blockIdx.x : rank ^ 1);
    if (fault == PLAIN_UPDATE)
        // Found here: PLAIN_UPDATE
        remote[t % 32] += rank + 1;
    else
        // Found here: NO_FIRST_SYNC WRONG_RANK PAST_THE_END NO_MIDDLE_SYNC
        atomicAdd(remote + t % 32 + (fault == PAST_THE_END ? 64 : 0), rank + 1);
    if (fault == LATE_RESET) { // The flag has no fence, so it does not order the two accesses.
        CLUSTER_SYNC();
        int *flag = out + blockIdx.x / 2 * 64 + t;
        if (rank == 0) counters[t] = 0;
        if (rank == 0) atomicExch(flag, 1);
        while (!atomicAdd(flag, 0)) continue;
        // Found here: LATE_RESET
        if (rank == 1) atomicAdd(remote + t, 1);
    }
    if (fault == LONE_SYNC && t >= 32) __syncthreads();
    // Found here: LONE_SYNC
    if (fault != NO_MIDDLE_SYNC) CLUSTER_SYNC();
    if (fault == LONE_SYNC && t < 32) __syncthreads();
    // Found here: NO_MIDDLE_SYNC
    int own = counters[t];
    // Found here: NO_LAST_SYNC
    out[global_index()] = own + 10 * remote[t];
    if (fault != NO_LAST_SYNC) CLUSTER_SYNC();
}

static void run_counters(fault fault) {
    int *out = zeros(256);
    count_remotely<<<4, 64>>>(out, fault);
    CHECK(fault || (fetch(out) == 24 && fetch(out + 192) == 42));
}

constexpr int STEPS = 6, STAGE_BYTES = 256;

/* Two consumer warps and a producer warp. Each block multicasts half of every stage. */
__global__ void __cluster_dims__(2) sum_stages(const int *in, int *out, fault fault) {
    __shared__ alignas(16) int stages[2][64];
    __shared__ uint64_t full[2], empty[2];
    int t = threadIdx.x, rank = CLUSTER.block_rank(), sum = 0;
    int release_count = fault == LOCAL_RELEASE ? 2 : fault == HIGH_COUNT ? 5 : 4;
    if (t < 2 && fault != NO_INIT) BARRIER_INIT(&full[t], 1);
    if (t < 2) BARRIER_INIT(&empty[t], release_count);
    if (fault != NO_FIRST_SYNC) CLUSTER_SYNC();
    for (int step = 0; step < STEPS; step++) {
        int stage = step % 2, parity = step / 2 % 2;
        if (t == 64) {
            // Found here: HIGH_COUNT
            if (fault != NO_RELEASE_WAIT) BARRIER_WAIT(&empty[stage], parity ^ 1);
            int bytes = fault == FEWER_BYTES ? 100 : fault == MORE_BYTES ? 512 : STAGE_BYTES;
            // Found here: NO_RELEASE_WAIT NO_INIT
            BARRIER_EXPECT(&full[stage], bytes);
            // Found here: EARLY_RELEASE LOCAL_RELEASE NO_WAIT SAME_PARITY INVERTED_PARITY
            BULK_MULTICAST(stages[stage] + 32 * rank, in + 64 * step + 32 * rank, 128, &full[stage],
                           3);
        } else if (t < 64) {
            if (fault == SAME_PARITY) parity = 0;
            // Found here: FEWER_BYTES MORE_BYTES NO_FIRST_SYNC
            if (fault != NO_WAIT) BARRIER_WAIT(&full[stage], parity ^ (fault == INVERTED_PARITY));
            // Found here: NO_WAIT SAME_PARITY INVERTED_PARITY
            if (fault != EARLY_RELEASE) sum += stages[stage][t];
            __syncwarp();
            if (t % 32 < 2 && (fault != LOCAL_RELEASE || t % 32 == rank))
                // Found here: NO_LAST_SYNC
                BARRIER_ARRIVE_AT(&empty[stage], t % 32);
            // Found here: EARLY_RELEASE
            if (fault == EARLY_RELEASE) sum += *(volatile int *)&stages[stage][t];
        }
    }
    if (t < 64) out[blockIdx.x * 64 + t] = sum;
    if (fault != NO_LAST_SYNC) CLUSTER_SYNC();
}

static void run_pipeline(fault fault) {
    int *out = zeros(256);
    sum_stages<<<4, 96>>>(ramp(64 * STEPS), out, fault);
    CHECK(fault || fetch(out + 255) == 63 * STEPS + 64 * 15);
}

__global__ void store_tiles(int *out, fault fault) {
    __shared__ alignas(16) int tile[68];
    int t = threadIdx.x;
    for (int step = 0; step < 3; step++) {
        if (fault == EARLY_FENCE) FENCE_PROXY();
        // Found here: NO_WAIT NO_COMMIT LATE_WAIT NO_LAST_SYNC
        tile[t] = step + t;
        if (fault != NO_FENCE && fault != EARLY_FENCE) FENCE_PROXY();
        if (fault != NO_MIDDLE_SYNC) __syncthreads();
        if (t == 32) {
            // Found here: NO_FENCE EARLY_FENCE NO_MIDDLE_SYNC ODD_SIZE ODD_ADDRESS PAST_THE_END
            BULK_STORE(out + 64 * step, tile + (fault == ODD_ADDRESS),
                       fault == ODD_SIZE       ? 250
                       : fault == PAST_THE_END ? 512
                                               : 256);
            if (fault != NO_COMMIT) BULK_COMMIT();
            if (fault == LATE_WAIT) BULK_WAIT(1);
            if (fault != NO_WAIT && fault != LATE_WAIT) BULK_WAIT(0);
        }
        if (fault != NO_LAST_SYNC) __syncthreads();
    }
}

static void run_stores(fault fault) {
    int *out = fresh(256);
    store_tiles<<<1, 64>>>(out, fault);
    CHECK(fault || fetch(out + 191) == 65);
}

/* Moves 64 values from `in` to `out` through shared memory, and then updates both in place. */
__global__ void relay_tile(int *in, int *out, fault fault) {
    __shared__ alignas(16) int tile[64];
    __shared__ uint64_t full;
    int t = threadIdx.x;
    if (t == 0) {
        BARRIER_INIT(&full, 1);
        BARRIER_EXPECT(&full, (int)sizeof tile);
        BULK_LOAD(tile, in, (int)sizeof tile, &full);
    }
    __syncthreads();
    // Found here: NO_WAIT
    if (fault == NO_WAIT) in[t] = 1;
    BARRIER_WAIT(&full, 0);
    in[t] = 2;
    for (int repeat = 0; t == 0 && repeat < 2; repeat++) { // Equal values do not race.
        BULK_STORE(out, tile, (int)sizeof tile);
        BULK_COMMIT();
    }
    if (fault == READ_WAIT)
        BULK_WAIT(0);
    else if (fault == LATE_WAIT)
        BULK_WAIT_FOR_WRITES(1);
    else
        BULK_WAIT_FOR_WRITES(0);
    __syncthreads();
    // Found here: READ_WAIT LATE_WAIT
    out[t] += 3;
}

static void run_relay(fault fault) {
    int *in = zeros(64), *out = fresh(64);
    relay_tile<<<1, 64>>>(in, out, fault);
    CHECK(fault || (fetch(in + 63) == 2 && fetch(out + 63) == 3));
}

/* A and B are the same 64 x 16 tile, of ones and then of twos. */
__global__ void multiply_tiles(float *out, fault fault) {
    __shared__ alignas(128) half tile[1024];
    int t = threadIdx.x;
    uint64_t descriptor = encode_address(tile) | 8 << 16 | 16ULL << 32;
    if (fault == WARP_DESCRIPTOR) descriptor += t / 32;
    if (fault == PAST_THE_END) descriptor += 8;
    float d[4], early = 0;
    for (int step = 0; step < 2; step++) {
        for (int i = t; i < 1024; i += 128)
            // Found here: LATE_WAIT
            if (fault != UNWRITTEN_ROW || i != 1000) tile[i] = __int2half_rn(step + 1);
        if (fault != NO_FENCE) FENCE_PROXY();
        __syncthreads();
        WGMMA_FENCE();
        if (fault != PART_OF_WARPGROUP || t < 96)
            // Found here: NO_FENCE PART_OF_WARPGROUP WARP_DESCRIPTOR PAST_THE_END UNWRITTEN_ROW
            asm volatile("{ .reg .pred keep; setp.ne.b32 keep, %5, 0;"
                         "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 "
                         "{%0, %1, %2, %3}, %4, %4, keep, 1, 1, 0, 0; }"
                         : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
                         : "l"(descriptor), "r"(step)
                         : "memory");
        WGMMA_COMMIT();
        // Found here: EARLY_READ
        if (fault == EARLY_READ) asm volatile("add.f32 %0, %0, %1;" : "+f"(early) : "f"(d[0]));
        if (fault == LATE_WAIT)
            WGMMA_WAIT(1);
        else
            WGMMA_WAIT(0);
        if (fault == PART_OF_WARPGROUP) __syncthreads();
    }
    WGMMA_WAIT(0);
    asm volatile("" : "+f"(d[0]), "+f"(d[3])::"memory");
    out[t] = d[0] + d[3] + early;
}

static void run_wgmma(fault fault) {
    float *out = fresh<float>(128);
    multiply_tiles<<<1, 128>>>(out, fault);
    CHECK(fault || fetch(out + 127) == 2 * (16 + 64));
}

/* The programming guide's form, with libcu++. It adds 1 to a box of 4 x 16 elements. */
__global__ void increment_box(const __grid_constant__ CUtensorMap map, fault fault) {
    __shared__ alignas(128) int box[72];
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    int t = threadIdx.x;
    if (t == 0) init(&barrier, blockDim.x);
    FENCE_PROXY();
    __syncthreads();
    if (t == 0) {
        // Found here: ODD_ADDRESS ODD_START NO_INIT
        PTX("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
            "[%0], [%1, {%2, 1}], [%3]",
            SHARED(box + (fault == ODD_ADDRESS ? 4 : 0)), "l"(&map),
            "r"(fault == ODD_START ? 3 : 4), SHARED(&barrier));
    }
    barrier.wait(t == 0 ? cuda::device::barrier_arrive_tx(barrier, 1, 256) : barrier.arrive());
    box[t]++;
    FENCE_PROXY();
    __syncthreads();
    if (t > 0) return;
    // Found here: NEGATIVE_START
    PTX("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {4, %1}], [%2]", "l"(&map),
        "r"(fault == NEGATIVE_START ? -1 : 1), SHARED(box));
    cuda::ptx::cp_async_bulk_commit_group();
    cuda::ptx::cp_async_bulk_wait_group_read(cuda::ptx::n32_t<0>());
}

static void run_tensor(fault fault) {
    int *matrix = ramp(32 * 8);
    CUtensorMap map = {};
    cuuint64_t extents[] = {32, 8}, stride = 128;
    cuuint32_t box[] = {16, 4}, steps[] = {1, 1};
    if (fault != NO_INIT)
        CHECK(!cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, matrix, extents,
                                      &stride, box, steps, {}, {}, {}, {}));
    increment_box<<<1, 64>>>(map, fault);
    CHECK(fault || (fetch(matrix + 35) == 35 && fetch(matrix + 36) == 37));
}

__global__ void reverse_with_library(const int *in, int *out) {
    __shared__ alignas(16) int tile[64];
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    auto block = cooperative_groups::this_thread_block();
    if (threadIdx.x == 0) init(&barrier, blockDim.x);
    block.sync();
    for (int step = 0; step < 3; step++) {
        if (step == 1) /* Too little alignment for a bulk copy. */
            cuda::memcpy_async(block, tile, in + 65, cuda::aligned_size_t<4>(256), barrier);
        else
            cuda::memcpy_async(block, tile, in + 64 * step, cuda::aligned_size_t<16>(256), barrier);
        barrier.arrive_and_wait();
        out[64 * step + threadIdx.x] = tile[63 - threadIdx.x];
        block.sync();
    }
}

/* Block 1 hands data to block 0 behind a flag in distributed shared memory. */
__global__ void __cluster_dims__(1, 2) pass_behind_flag(int *out, fault fault) {
    __shared__ int value, flag;
    flag = 0;
    CLUSTER.sync();
    if (blockIdx.y == 1) {
        *CLUSTER.map_shared_rank(&value, 0) = 7;
        if (fault != NO_FENCE) __threadfence();
        atomicExch(CLUSTER.map_shared_rank(&flag, 0), 1);
    } else {
        while (!atomicOr(&flag, 0)) continue;
        __threadfence();
        // Found here: NO_FENCE
        out[blockIdx.x] = value;
    }
    CLUSTER.sync();
}

static void run_flag(fault fault) {
    int *out = zeros(2);
    pass_behind_flag<<<dim3(2, 2), 1>>>(out, fault);
    CHECK(fault || fetch(out + 1) == 7);
}

__global__ void add_vectors(float4 *sums) {
    atomicAdd(sums, make_float4(1, 2, 3, threadIdx.x));
}

CASE(vector_atomics) {
    float *sums = zeros<float>(4);
    add_vectors<<<2, 32>>>((float4 *)sums);
    CHECK(fetch(sums) == 64 && fetch(sums + 2) == 192 && fetch(sums + 3) == 992);
}
CASE(counters) {
    run_counters(NONE);
}
CASE(pipeline) {
    run_pipeline(NONE);
}
CASE(stores) {
    run_stores(NONE);
}
CASE(relay) {
    run_relay(NONE);
}
CASE(wgmma) {
    run_wgmma(NONE);
}
CASE(tensor) {
    run_tensor(NONE);
}
CASE(flag) {
    run_flag(NONE);
}
CASE(library_copies) {
    int *out = fresh(192);
    reverse_with_library<<<1, 64>>>(ramp(192), out);
    CHECK(fetch(out) == 63 && fetch(out + 64) == 128 && fetch(out + 191) == 128);
}

/* The finding must have this kind and text. It must lead with a statement whose comment names the
 * fault. */
#define FAULT(group, fault, kind, text)                                                            \
    CASE(group##_##fault) {                                                                        \
        run_##group(fault);                                                                        \
    }

FAULT(counters, NO_FIRST_SYNC, "shared-race", "may not have started")
FAULT(counters, NO_MIDDLE_SYNC, "shared-race", "between blocks of a cluster")
FAULT(counters, LATE_RESET, "shared-race", "between blocks of a cluster")
FAULT(counters, NO_LAST_SYNC, "shared-race", "may have exited")
FAULT(counters, PLAIN_UPDATE, "shared-race", "use an atomic")
FAULT(counters, WRONG_RANK, "out-of-bounds", "its cluster has 2 blocks")
FAULT(counters, PAST_THE_END, "out-of-bounds", "past the end of shared array `counters`")
FAULT(counters, LONE_SYNC, "hang", "a cluster barrier never completes")
FAULT(pipeline, NO_FIRST_SYNC, "shared-race", "may not be initialized yet")
FAULT(pipeline, NO_INIT, "uninitialised", "mbarrier that is not initialized")
FAULT(pipeline, NO_WAIT, "shared-race", "wait for")
FAULT(pipeline, SAME_PARITY, "shared-race", "parity")
FAULT(pipeline, INVERTED_PARITY, "shared-race", "parity")
FAULT(pipeline, FEWER_BYTES, "hang", "expects 100 bytes and has received 256")
FAULT(pipeline, MORE_BYTES, "hang", "expects 512 bytes and has received 256")
FAULT(pipeline, NO_RELEASE_WAIT, "shared-race", "wait for a phase")
FAULT(pipeline, EARLY_RELEASE, "shared-race", "after its last read")
FAULT(pipeline, LOCAL_RELEASE, "shared-race", "multicast")
FAULT(pipeline, HIGH_COUNT, "hang", "has had 4 of its 5 arrivals")
FAULT(pipeline, NO_LAST_SYNC, "shared-race", "may have exited")
FAULT(stores, NO_FENCE, "shared-race", "for lack of a proxy fence")
FAULT(stores, EARLY_FENCE, "shared-race", "for lack of a proxy fence")
FAULT(stores, NO_MIDDLE_SYNC, "shared-race", "pass a barrier")
FAULT(stores, NO_WAIT, "shared-race", "wait_group.read")
FAULT(stores, NO_COMMIT, "shared-race", "commit_group")
FAULT(stores, LATE_WAIT, "shared-race", "wait_group.read")
FAULT(stores, NO_LAST_SYNC, "shared-race", "barrier after that wait")
FAULT(stores, ODD_SIZE, "misaligned", "copies 250 bytes")
FAULT(stores, ODD_ADDRESS, "misaligned", "4 past a multiple of 16")
FAULT(stores, PAST_THE_END, "out-of-bounds", "but it holds 272")
FAULT(relay, NO_WAIT, "global-race", "before the source is overwritten")
FAULT(relay, READ_WAIT, "global-race", "without .read")
FAULT(relay, LATE_WAIT, "global-race", "may be writing them")
FAULT(wgmma, NO_FENCE, "shared-race", "for lack of a proxy fence")
FAULT(wgmma, LATE_WAIT, "shared-race", "wgmma.wait_group")
FAULT(wgmma, EARLY_READ, "shared-race", "accumulators")
FAULT(wgmma, PART_OF_WARPGROUP, "hang", "only part of a warpgroup")
FAULT(wgmma, WARP_DESCRIPTOR, "warp-mask", "different operands")
FAULT(wgmma, PAST_THE_END, "out-of-bounds", "descriptor of A")
FAULT(wgmma, UNWRITTEN_ROW, "uninitialised", "shared array `tile`")
FAULT(tensor, NO_INIT, "uninitialised", "never encoded")
FAULT(tensor, ODD_ADDRESS, "misaligned", "16 past a multiple of 128")
FAULT(tensor, ODD_START, "misaligned", "at column 3")
FAULT(tensor, NEGATIVE_START, "out-of-bounds", "negative coordinate")
FAULT(flag, NO_FENCE, "shared-race", "between blocks of a cluster")
