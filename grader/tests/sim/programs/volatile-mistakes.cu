/* Read-modify-writes through volatile pointers, and barriers that some threads skip. */
#include "cases.h"

__global__ void increment_counter(volatile int *counter, int thread_stride) {
    if (threadIdx.x % thread_stride == 0) *counter = *counter + 1; // here
}
MISTAKE(increment_within_a_warp, "global-race") {
    increment_counter<<<1, 32>>>(zeros(1), 1);
}

__global__ void add_warp_index(volatile float *total) {
    if (threadIdx.x % 32 == 0) *total += threadIdx.x / 32; // here
}
MISTAKE(addition_across_warps, "global-race") {
    add_warp_index<<<1, 64>>>(zeros<float>(1));
}

__global__ void add_between_fences(volatile long long *total, int *tickets) {
    int ticket = atomicAdd(tickets, 1);
    __threadfence();
    *total += ticket; // here
    __threadfence();
}
MISTAKE(fences_without_a_lock, "global-race") {
    add_between_fences<<<2, 1>>>(zeros<long long>(1), zeros(1));
}

__global__ void raise_maximum(const int *values, volatile int *maximum) {
    int value = values[blockIdx.x] + 1;
    if (value > *maximum) *maximum = value; // here
}
MISTAKE(maximum_by_test_and_store, "global-race") {
    raise_maximum<<<4, 1>>>(ramp(4), zeros(1));
}

__global__ void set_bits(volatile unsigned char *mask) {
    *mask |= 1 << threadIdx.x; // here
}
MISTAKE(bits_of_one_byte, "global-race") {
    set_bits<<<1, 8>>>(zeros<unsigned char>(1));
}

__global__ void mix_update_and_atomic(int *counter) {
    if (blockIdx.x == 0)
        *(volatile int *)counter += 2; // here
    else
        atomicAdd(counter, 1); // here
}
MISTAKE(update_beside_an_atomic, "global-race") {
    mix_update_and_atomic<<<2, 1>>>(zeros(1));
}

__global__ void arrive_and_wait(volatile int *arrivals) {
    *arrivals += 1; // here
    while (*arrivals < gridDim.x) continue;
}
MISTAKE(grid_barrier_without_an_atomic, "global-race") {
    arrive_and_wait<<<2, 1>>>(zeros(1));
}

__global__ void read_before_locking(int *lock, volatile int *counter) {
    int previous = *counter;
    while (atomicCAS(lock, 0, 1)) continue;
    __threadfence();
    *counter = previous + 1; // here
    __threadfence();
    atomicExch(lock, 0);
}
MISTAKE(load_outside_the_lock, "global-race") {
    read_before_locking<<<2, 1>>>(zeros(1), zeros(1));
}

__global__ void increment_shared(int *output) {
    __shared__ volatile int counter;
    if (threadIdx.x == 0) counter = 0;
    __syncthreads();
    counter = counter + 1; // here
    __syncthreads();
    if (threadIdx.x == 0) *output = counter;
}
MISTAKE(shared_increment_within_a_warp, "shared-race") {
    increment_shared<<<1, 32>>>(fresh(1));
}

__global__ void count_shared_arrivals(int *output) {
    __shared__ volatile int arrivals;
    if (threadIdx.x == 0) arrivals = 0;
    __syncthreads();
    if (threadIdx.x % 32 == 0) arrivals = arrivals + 1; // here
    while (arrivals < 2) continue;
    output[threadIdx.x] = 1;
}
MISTAKE(shared_increment_across_warps, "shared-race") {
    count_shared_arrivals<<<1, 64>>>(fresh(64));
}

__global__ void sum_with_barrier_in_one_warp(int *total) {
    __shared__ int sums[64];
    if (blockIdx.x > 0) return;
    sums[threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.x < 32) {
        for (int stride = 32; stride > 0; stride /= 2) {
            int other = sums[threadIdx.x + stride];
            __syncthreads(); // here
            sums[threadIdx.x] += other;
            __syncthreads();
        }
    }
    if (threadIdx.x == 0) *total = sums[0];
}
MISTAKE(barrier_in_one_warp, "barrier-divergence") {
    sum_with_barrier_in_one_warp<<<1, 64>>>(fresh(1));
}

__global__ void sum_with_barrier_in_branch(int *total) {
    __shared__ int sums[64];
    sums[threadIdx.x] = 1;
    __syncthreads();
    for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
        if (threadIdx.x < stride) {
            sums[threadIdx.x] += sums[threadIdx.x + stride];
            __syncthreads(); // here
        }
    }
    if (threadIdx.x == 0) *total = sums[0];
}
MISTAKE(barrier_in_the_branch_of_a_loop, "barrier-divergence") {
    sum_with_barrier_in_branch<<<1, 64>>>(fresh(1));
}
