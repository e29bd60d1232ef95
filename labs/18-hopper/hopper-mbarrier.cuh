/**
 * @file 18-hopper/hopper-mbarrier.cuh
 * Transaction barriers. An mbarrier is a `uint64_t` in shared memory. Its current phase completes
 * when all expected arrivals have been made and all expected bytes have been copied. The next
 * phase then starts, and expects the same number of arrivals.
 */
#ifndef LAB_18_HOPPER_MBARRIER_CUH
#define LAB_18_HOPPER_MBARRIER_CUH

#include "hopper-cluster.cuh"

/**
 * Starts phase 0 of `barrier`, with `arrival_count` arrivals in each phase. One thread calls it and
 * then mbarrier_fence_init(). Others may use the barrier after __syncthreads() or cluster_sync().
 */
__device__ inline void mbarrier_init(uint64_t *barrier, int arrival_count) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(get_shared_address(barrier)),
                 "r"(arrival_count)
                 : "memory");
}

/** Makes this thread's calls of mbarrier_init() visible to the cluster and to the TMA. */
__device__ inline void mbarrier_fence_init() {
    asm volatile("fence.mbarrier_init.release.cluster;\n"
                 "fence.proxy.async.shared::cta;" ::
                     : "memory");
}

/** Makes one arrival. */
__device__ inline void mbarrier_arrive(uint64_t *barrier) {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(get_shared_address(barrier))
                 : "memory");
}

/** Makes one arrival at `barrier` in the cluster's block `rank`, which must not have exited. */
__device__ inline void mbarrier_arrive_remote(uint64_t *barrier, int rank) {
    asm volatile(
        "mbarrier.arrive.shared::cluster.b64 _, [%0];" ::"r"(cluster_map_address(barrier, rank))
        : "memory");
}

/** Adds `byte_count` to the bytes that the current phase expects, and makes one arrival. */
__device__ inline void mbarrier_arrive_expect_bytes(uint64_t *barrier, int byte_count) {
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(get_shared_address(barrier)),
        "r"(byte_count)
        : "memory");
}

/**
 * Waits until the phase with `parity` has completed: pass `p % 2` to wait for phase `p`. On a new
 * barrier, a wait for parity 1 returns immediately.
 */
__device__ inline void mbarrier_wait(uint64_t *barrier, int parity) {
    uint32_t address = get_shared_address(barrier), is_complete;
    do {
        asm volatile("{\n"
                     ".reg .pred complete;\n"
                     "mbarrier.try_wait.parity.shared::cta.b64 complete, [%1], %2;\n"
                     "selp.u32 %0, 1, 0, complete;\n"
                     "}"
                     : "=r"(is_complete)
                     : "r"(address), "r"(parity)
                     : "memory");
    } while (!is_complete);
}

/** An index into a ring of STAGE_COUNT buffers, with the parity of the pass through the ring. */
template <int STAGE_COUNT> struct pipeline_state {
    int stage = 0;  /**< From 0 to STAGE_COUNT - 1. */
    int parity = 0; /**< Flips whenever `stage` wraps around. */

    /** Moves to the next stage. */
    __device__ void advance() {
        if (++stage < STAGE_COUNT) return;
        stage = 0;
        parity ^= 1;
    }
};

#endif
