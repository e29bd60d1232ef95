/* Correct uses of volatile, and of several extern __shared__ arrays. */
#include "cases.h"

__global__ void increment_under_lock(int *lock, volatile int *counter) {
    while (atomicCAS(lock, 0, 1)) continue;
    __threadfence();
    *counter += 1;
    __threadfence();
    atomicExch(lock, 0);
}
CASE(update_under_a_lock) {
    int *counter = zeros(1);
    increment_under_lock<<<3, 40>>>(zeros(1), counter);
    CHECK(fetch(counter) == 120);
}

__global__ void increment_under_ticket_lock(int *tickets, volatile int *serving,
                                            volatile int *counter) {
    int ticket = atomicAdd(tickets, 1);
    while (*serving != ticket) __nanosleep(20);
    __threadfence();
    *counter += 2;
    __threadfence();
    *serving += 1;
}
CASE(ticket_lock) {
    int *counter = zeros(1);
    increment_under_ticket_lock<<<3, 34>>>(zeros(1), zeros(1), counter);
    CHECK(fetch(counter) == 204);
}

__global__ void take_turns(volatile int *turn) {
    int current;
    while ((current = *turn) < blockIdx.x) continue;
    *turn = current + 1;
}
CASE(the_polled_value_is_incremented) {
    int *turn = zeros(1);
    take_turns<<<6, 1>>>(turn);
    CHECK(fetch(turn) == 6);
}

__global__ void sum_in_last_block(volatile int *partial_sums, int *done_count) {
    partial_sums[blockIdx.x] += blockIdx.x;
    __threadfence();
    if (atomicAdd(done_count, 1) != gridDim.x - 1) return;
    for (int i = 1; i < gridDim.x; i++) partial_sums[0] += partial_sums[i];
    *(volatile int *)done_count -= gridDim.x;
}
CASE(last_block_updates_the_partial_sums) {
    int *partial_sums = zeros(5);
    sum_in_last_block<<<5, 1>>>(partial_sums, zeros(1));
    CHECK(fetch(partial_sums) == 10);
}

__global__ void publish_progress(volatile int *progress, volatile int *values, int *output) {
    for (int i = 0; i < 4; i++) {
        if (blockIdx.x == 1) {
            values[i] = i + 1;
            __threadfence();
            *progress += 1;
        } else {
            while (*progress <= i) continue;
            __threadfence();
            *output += values[i];
        }
    }
}
CASE(one_writer_increments_a_polled_counter) {
    int *output = zeros(1);
    publish_progress<<<2, 1>>>(zeros(1), zeros(4), output);
    CHECK(fetch(output) == 10);
}

__global__ void update_between_barriers(volatile int *values) {
    for (int shift = 0; shift < 3; shift++) {
        values[(threadIdx.x + 17 * shift) % 64] += 1;
        __syncthreads();
    }
}
CASE(barriers_order_the_updates) {
    int *values = zeros(64);
    update_between_barriers<<<1, 64>>>(values);
    CHECK(fetch(values + 5) == 3);
}

__global__ void visit_neighbours(volatile int *levels) {
    int source = global_index(), target = 128 + source % 4;
    if (levels[target] == 0) levels[target] = levels[source] + 1;
    int next_level = levels[source] + 1;
    levels[target + 4] = max(levels[target + 4], next_level);
}
CASE(breadth_first_search_stores_one_value) {
    int *levels = zeros(136);
    visit_neighbours<<<2, 64>>>(levels);
    CHECK(fetch(levels + 130) == 1 && fetch(levels + 135) == 1);
}

__global__ void pass_through_shared_flag(int *output) {
    __shared__ int message;
    __shared__ volatile int is_ready;
    if (threadIdx.x == 0) is_ready = 0;
    __syncthreads();
    if (threadIdx.x == 32) {
        message = 42;
        __threadfence_block();
        is_ready = 1;
    } else if (threadIdx.x % 32 == 0) {
        while (!is_ready) continue;
        __threadfence_block();
        output[threadIdx.x / 64] = message;
    }
}
CASE(shared_flag_with_fences) {
    int *output = fresh(2);
    pass_through_shared_flag<<<1, 96>>>(output);
    CHECK(fetch(output) == 42 && fetch(output + 1) == 42);
}

extern __shared__ int integers[];
extern __shared__ float floats[];
extern __shared__ int4 vectors[];

__global__ void partition_buffer(int *output) {
    integers[threadIdx.x] = 10;
    floats[32 + threadIdx.x] = 3;
    __syncthreads();
    output[threadIdx.x] = integers[31 - threadIdx.x] - floats[63 - threadIdx.x];
}
CASE(arrays_partition_the_buffer) {
    int *output = fresh(32);
    partition_buffer<<<1, 32, 256>>>(output);
    CHECK(fetch(output) == 7);
}

__global__ void reuse_buffer(int *output, int phase_count) {
    for (int phase = 0; phase < phase_count; phase++) {
        integers[threadIdx.x] = 10;
        __syncthreads();
        output[global_index()] += integers[31 - threadIdx.x];
        __syncthreads();
        floats[threadIdx.x] = 3;
        __syncthreads();
        output[global_index()] -= floats[31 - threadIdx.x];
        __syncthreads();
    }
}
CASE(arrays_use_the_buffer_in_phases) {
    int *output = zeros(96);
    reuse_buffer<<<3, 32, 128>>>(output, 2);
    CHECK(fetch(output) == 14);
}

__global__ void view_buffer_as_vectors(int4 *values) {
    if (threadIdx.x < 8) vectors[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    integers[threadIdx.x] *= 2;
    __syncthreads();
    if (threadIdx.x < 8) values[threadIdx.x] = vectors[threadIdx.x];
}
CASE(arrays_are_views_of_the_same_data) {
    int *values = ramp(32);
    view_buffer_as_vectors<<<1, 32, 128>>>((int4 *)values);
    CHECK(fetch(values + 9) == 18);
}
