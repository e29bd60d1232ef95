/**
 * @file 18-hopper/hopper-cluster.cuh
 * Shared memory addresses, thread block clusters and warp specialization.
 */
#ifndef LAB_18_HOPPER_CLUSTER_CUH
#define LAB_18_HOPPER_CLUSTER_CUH

#include <stdint.h>

/** The threads of a warpgroup: four consecutive warps, from a warp index that 4 divides. */
constexpr int WARPGROUP_SIZE = 128;

/** Converts a pointer into this block's shared memory to the 32-bit address that PTX takes. */
__device__ inline uint32_t get_shared_address(const void *pointer) {
    return (uint32_t)__cvta_generic_to_shared(pointer);
}

/** Returns this block's rank in its cluster, from 0. */
__device__ inline int cluster_get_rank() {
    int rank;
    asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
    return rank;
}

/** Returns the address of the shared variable at `pointer` in the cluster's block `rank`. */
__device__ inline uint32_t cluster_map_address(const void *pointer, int rank) {
    uint32_t address;
    asm("mapa.shared::cluster.u32 %0, %1, %2;"
        : "=r"(address)
        : "r"(get_shared_address(pointer)), "r"(rank));
    return address;
}

/** Like __syncthreads(), for all threads of all blocks of the cluster. */
__device__ inline void cluster_sync() {
    asm volatile("barrier.cluster.arrive;\n"
                 "barrier.cluster.wait;" ::
                     : "memory");
}

/** Returns the index of this thread's warpgroup in a one-dimensional block. Whole warps call it. */
__device__ inline int warpgroup_get_index() {
    // The shuffle tells the compiler that the result is uniform across the warp.
    return __shfl_sync(0xffffffff, threadIdx.x / WARPGROUP_SIZE, 0);
}

/**
 * Lowers the register count of each thread of the warpgroup to COUNT, a multiple of 8 from 24.
 * The whole warpgroup calls it, in a kernel with `__launch_bounds__(threads, 1)`. Needs sm_90a.
 */
template <int COUNT> __device__ inline void warpgroup_decrease_registers() {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(COUNT));
}

/** Raises the register count to COUNT, waiting until other warpgroups have released enough. */
template <int COUNT> __device__ inline void warpgroup_increase_registers() {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(COUNT));
}

/**
 * Waits until `thread_count` threads, a multiple of 32, have arrived at the block's barrier `id`.
 * `id` is from 1 to 15, since __syncthreads() uses 0.
 */
__device__ inline void named_barrier_sync(int id, int thread_count) {
    asm volatile("bar.sync %0, %1;" ::"r"(id), "r"(thread_count) : "memory");
}

/** Arrives at the block's barrier `id`, as named_barrier_sync() does, but does not wait. */
__device__ inline void named_barrier_arrive(int id, int thread_count) {
    asm volatile("bar.arrive %0, %1;" ::"r"(id), "r"(thread_count) : "memory");
}

#endif
