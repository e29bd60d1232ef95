/* Correct kernels whose threads are ordered by something other than one barrier. */
#include "cases.h"
#include <cuda/atomic>

__global__ void greatest_by_swapping(int *most) {
    int seen = *most, assumed;
    do {
        assumed = seen;
        seen = atomicCAS(most, assumed, max(assumed, global_index()));
    } while (seen != assumed);
}
CASE(a_swap_loop_starts_from_a_plain_read) {
    int *most = zeros(1);
    greatest_by_swapping<<<4, 64>>>(most);
    CHECK(fetch(most) == 255);
}

__global__ void hand_over(int *flag, int *message, int *out) {
    cuda::atomic_ref<int, cuda::thread_scope_device> ready(*flag);
    if (global_index() == 200) {
        *message = 42;
        ready.store(1, cuda::memory_order_release);
    } else if (global_index() == 3) {
        while (!ready.load(cuda::memory_order_acquire)) continue;
        *out = *message;
    }
}
CASE(release_and_acquire) {
    int *out = fresh(1);
    hand_over<<<2, 128>>>(zeros(1), fresh(1), out);
    CHECK(fetch(out) == 42);
}

__global__ void last_block_sums(int *parts, unsigned *done, int *total) {
    __shared__ bool is_last;
    parts[global_index()] = 1;
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        is_last = atomicAdd(done, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (!is_last) return;
    for (int i = threadIdx.x; i < gridDim.x * blockDim.x; i += blockDim.x)
        atomicAdd(total, parts[i]);
    if (threadIdx.x == 0) *done = 0;
}
CASE(one_fence_speaks_for_a_block) {
    int *total = zeros(1);
    last_block_sums<<<20, 64>>>(fresh(20 * 64), zeros<unsigned>(1), total);
    CHECK(fetch(total) == 20 * 64);
}

__global__ void shift_down_in_place(int *x, volatile int *has_read) {
    int value = x[global_index() + 1];
    x[4096 + global_index()] = value;
    __syncthreads();
    if (threadIdx.x == 0) {
        has_read[blockIdx.x + 1] = 1;
        while (blockIdx.x && !has_read[blockIdx.x]) continue;
    }
    __syncthreads();
    x[global_index()] = value;
}
CASE(a_flag_says_that_reads_are_done) {
    int *x = ramp(8192);
    shift_down_in_place<<<8, 64>>>(x, zeros(9));
    CHECK(fetch(x + 63) == 64);
}

__global__ void produce_and_consume(int *out) {
    __shared__ int slots[32];
    for (int turn = 0; turn < 3; turn++) {
        if (threadIdx.x < 32) {
            slots[threadIdx.x] = turn + 1;
            asm volatile("bar.arrive 1, 64; bar.sync 2, 64;" ::: "memory");
        } else {
            asm volatile("bar.sync 1, 64;" ::: "memory");
            out[threadIdx.x] += slots[63 - threadIdx.x];
            asm volatile("bar.arrive 2, 64;" ::: "memory");
        }
    }
}
CASE(named_barriers) {
    int *out = zeros(64);
    produce_and_consume<<<1, 64>>>(out);
    CHECK(fetch(out + 40) == 6);
}

__global__ void swap_in_halves(int *out) {
    __shared__ int slots[32];
    slots[threadIdx.x] = threadIdx.x;
    __syncwarp(threadIdx.x < 16 ? 0x0000ffff : 0xffff0000);
    out[threadIdx.x] = slots[threadIdx.x ^ 5];
}
CASE(halves_of_a_warp_meet_apart) {
    int *out = fresh(32);
    swap_in_halves<<<1, 32>>>(out);
    CHECK(fetch(out + 16) == 21);
}

struct fields {
    unsigned low : 3, middle : 9, unset : 4;
};
__global__ void copy_fields(fields *all, int *out) {
    __shared__ fields tile[32];
    tile[threadIdx.x].low = tile[threadIdx.x].middle = threadIdx.x;
    __syncthreads();
    fields other = all[threadIdx.x] = tile[31 - threadIdx.x];
    out[threadIdx.x] = other.low + other.middle;
}
CASE(bit_fields_beside_unset_ones) {
    int *out = fresh(32);
    copy_fields<<<1, 32>>>(fresh<fields>(32), out);
    CHECK(fetch(out) == 7 + 31);
}

/* It runs on all cores until its last block, whose atomic makes the simulator undo it all. */
__global__ void add_then_count(int *x, int *partly_written, int *count) {
    x[global_index()] += 1;
    if (global_index() % 2) partly_written[global_index()] = 5;
    if (blockIdx.x == gridDim.x - 1) x[global_index()] += atomicAdd(count, 1) >= 0;
}
CASE(a_long_launch_is_undone_exactly) {
    enum { COUNT = 1 << 18 };
    int *x = ramp(COUNT), *count = zeros(1);
    add_then_count<<<COUNT / 256, 256>>>(x, fresh(COUNT), count);
    std::vector<int> got(COUNT);
    cudaMemcpy(got.data(), x, sizeof(int[COUNT]), cudaMemcpyDeviceToHost);
    for (int i = 0; i < COUNT; i++) CHECK(got[i] == i + 1 + (i >= COUNT - 256));
    CHECK(fetch(count) == 256);
}

__global__ void add_and_read_back(float *total, int *counts, int *copies) {
    if (threadIdx.x == 0) atomicAdd(total, 1.0f / (1 + blockIdx.x % 97));
    atomicAdd(&counts[blockIdx.x], threadIdx.x < 3);
    __syncthreads();
    if (copies && blockIdx.x > 1000) copies[blockIdx.x] = counts[blockIdx.x];
}
CASE(atomics_land_in_the_order_of_the_blocks) {
    enum { BLOCKS = 4000 };
    float in_order = 0;
    for (int i = 0; i < BLOCKS; i++) in_order += 1.0f / (1 + i % 97);
    for (int *copies : {(int *)NULL, zeros(BLOCKS)}) {
        float *total = zeros<float>(1);
        int *counts = zeros(BLOCKS);
        add_and_read_back<<<BLOCKS, 32>>>(total, counts, copies);
        CHECK(fetch(total) == in_order && fetch((copies ? copies : counts) + 3000) == 3);
    }
}

template <typename T> __global__ void rank_lanes(T *counter, int *ranks) {
    ranks[threadIdx.x] = atomicAdd(counter, T(1));
}
__global__ void rank_warps(int barrier_count, int *counter, int *ranks) {
    for (int i = 0; i < barrier_count; i++) __syncthreads();
    if (threadIdx.x % 32 == 0) ranks[threadIdx.x / 32] = atomicAdd(counter, 1);
}
/* Checks that `ranks` is a permutation of 0 to `count` - 1 that neither ascends nor descends. */
static void check_unordered_ranks(const int *ranks, int count) {
    unsigned long long seen_ranks = 0;
    int ascent_count = 0;
    for (int i = 0; i < count; i++) {
        seen_ranks |= 1ULL << fetch(ranks + i);
        ascent_count += i > 0 && fetch(ranks + i) > fetch(ranks + i - 1);
    }
    CHECK(seen_ranks == (1ULL << count) - 1);
    CHECK(ascent_count > 0 && ascent_count < count - 1);
}
CASE(ranks_from_atomics_are_not_in_thread_order) {
    int *ranks = fresh(32);
    rank_lanes<<<1, 32>>>(zeros(1), ranks);
    check_unordered_ranks(ranks, 32);
    rank_lanes<<<1, 32>>>(zeros<unsigned long long>(1), ranks);
    check_unordered_ranks(ranks, 32);
    /* Each barrier changes which warp runs first. */
    for (int barrier_count = 0; barrier_count <= 8; barrier_count++) {
        rank_warps<<<1, 256>>>(barrier_count, zeros(1), ranks);
        check_unordered_ranks(ranks, 8);
    }
}

__global__ void flip_twice(char *x, int n) {
    for (int pass = 0; pass < 2; pass++)
        for (int i = threadIdx.x + 3; i < n; i += blockDim.x) x[i] += 1 + pass;
}
CASE(threads_come_back_to_their_own_bytes) {
    char *x = zeros<char>(1 << 20);
    flip_twice<<<1, 256>>>(x, 1 << 20);
    CHECK(fetch(x + 77777) == 3);
}

__global__ void sum_upwards(int *tree, int *visits, int leaves) {
    int node = leaves + global_index();
    tree[node] = 1;
    while (node /= 2) {
        __threadfence();
        if (atomicAdd(&visits[node], 1) == 0) return;
        __threadfence();
        tree[node] = tree[2 * node] + tree[2 * node + 1];
    }
}
CASE(lanes_of_one_atomic_hand_over) {
    int *tree = fresh(1024);
    sum_upwards<<<4, 128>>>(tree, zeros(512), 512);
    CHECK(fetch(tree + 1) == 512);
}

__global__ void publish_to_host(int *value, volatile int *ready) {
    *value = 7;
    __threadfence_system();
    *ready = 5;
}
CASE(host_polls_a_flag_beside_its_data) {
    int *both = pinned(2);
    publish_to_host<<<1, 1>>>(both, both + 1);
    while (__atomic_load_n(both + 1, __ATOMIC_ACQUIRE) != 5) continue;
    CHECK(both[0] == 7 && cudaDeviceSynchronize() == cudaSuccess);
}
