/* PTX of compute capability 9.0 for the hopper-*.cu programs. They are macros, so that a finding
 * names the line that uses one. */
#pragma once
#include <cooperative_groups.h>
#include <cuda.h>
#include <stdint.h>

#define SHARED(pointer) "r"((uint32_t)__cvta_generic_to_shared(pointer))
#define PTX(text, ...) asm volatile(text ";" ::__VA_ARGS__ : "memory")

#define CLUSTER cooperative_groups::this_cluster()
#define CLUSTER_SYNC() PTX("barrier.cluster.arrive; barrier.cluster.wait")
#define FENCE_PROXY() PTX("fence.proxy.async")

#define BARRIER_INIT(barrier, count)                                                               \
    PTX("mbarrier.init.shared.b64 [%0], %1; fence.mbarrier_init.release.cluster", SHARED(barrier), \
        "r"(count))
#define BARRIER_ARRIVE(barrier) PTX("mbarrier.arrive.shared.b64 _, [%0]", SHARED(barrier))
#define BARRIER_ARRIVE_AT(barrier, rank)                                                           \
    PTX("mbarrier.arrive.shared::cluster.b64 _, [%0]", "r"(map_to_rank(barrier, rank)))
#define BARRIER_EXPECT(barrier, bytes)                                                             \
    PTX("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1", SHARED(barrier), "r"(bytes))
#define BARRIER_WAIT(barrier, parity)                                                              \
    asm volatile("{ .reg .pred done; retry: mbarrier.try_wait.parity.shared.b64 done, [%0], %1;"   \
                 "@!done bra retry; }" ::SHARED(barrier),                                          \
                 "r"(parity)                                                                       \
                 : "memory")

#define BULK_LOAD(destination, source, bytes, barrier)                                             \
    PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3]",  \
        SHARED(destination), "l"(source), "r"(bytes), SHARED(barrier))
#define BULK_MULTICAST(destination, source, bytes, barrier, mask)                                  \
    PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster "    \
        "[%0], [%1], %2, [%3], %4",                                                                \
        SHARED(destination), "l"(source), "r"(bytes), SHARED(barrier), "h"((uint16_t)(mask)))
#define BULK_STORE(destination, source, bytes)                                                     \
    PTX("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2", "l"(destination),            \
        SHARED(source), "r"(bytes))
#define BULK_COMMIT() PTX("cp.async.bulk.commit_group")
#define BULK_WAIT(pending) PTX("cp.async.bulk.wait_group.read " #pending)
#define BULK_WAIT_FOR_WRITES(pending) PTX("cp.async.bulk.wait_group " #pending)

#define WGMMA_FENCE() PTX("wgmma.fence.sync.aligned")
#define WGMMA_COMMIT() PTX("wgmma.commit_group.sync.aligned")
#define WGMMA_WAIT(pending) PTX("wgmma.wait_group.sync.aligned " #pending)

__device__ inline uint32_t map_to_rank(const void *pointer, uint32_t rank) {
    uint32_t address;
    asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : SHARED(pointer), "r"(rank));
    return address;
}

/* A wgmma descriptor's field for the address of `pointer`. */
__device__ inline uint64_t encode_address(const void *pointer) {
    return (__cvta_generic_to_shared(pointer) & 0x3ffff) / 16;
}
