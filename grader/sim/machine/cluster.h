/**
 * @file cluster.h
 * The state of a thread block cluster, whose blocks start together and run on one worker. If a
 * kernel has an OP_HOPPER, a block that is launched without a cluster forms one of its own.
 *
 * Code for compute capability 9.0 computes with the bits of shared addresses. So there, the low
 * bits of an array's address are its offset in the block's shared memory, as on a GPU, and the high
 * bits are the block's rank.
 */
#ifndef GPULAB_SIM_MACHINE_CLUSTER_H
#define GPULAB_SIM_MACHINE_CLUSTER_H

#include "sim/machine/access.h"
#include "sim/machine/hopper_form.h"

constexpr int MAX_CLUSTER_BLOCKS = 1 << (32 - RANK_SHIFT);
constexpr int CLUSTER_PAGE_BYTES = 1024;

/** A vector clock, with a time for each agent. See checks/cluster/order.h. */
typedef struct {
    uint32_t *times;
    uint32_t count; /**< Later agents have time 0. */
} cluster_clock;

/** The releases that a barrier has collected, in both of the happens-before relations. */
typedef struct {
    cluster_clock clock;
    uint32_t sync_node; /**< See checks/sync.h. */
} release_set;

typedef struct {
    uint32_t address, agent;
    bool is_valid;
    uint32_t expected_count, pending_count;
    int64_t expected_bytes, delivered_bytes; /**< In the current phase. */
    uint32_t phase;                          /**< The number of completed phases. */
    uint32_t first_time;                     /**< The agent's time before phase 0 completes. */
    release_set arrivals, completed;
    thread_location initializer;
    uint32_t initializer_agent, initializer_time;
} mbarrier;

/** A sequence of commit groups. An agent's time is the number of groups that have completed. */
typedef struct {
    uint32_t agent;       /**< For their reads. 0 until first use. */
    uint32_t write_agent; /**< For their writes. */
    uint32_t commit_count;
} commit_queue;

/** The wgmma that last wrote a register. */
typedef struct {
    const op *op;
    uint32_t group;
} accumulator_tag;

/** One warp's operands of a wgmma. */
typedef struct {
    lane_row rows[WGMMA_FIRST_A_ROW + WGMMA_A_ROWS];
    uint32_t tainted_lanes[WGMMA_FIRST_A_ROW + WGMMA_A_ROWS];
    taint_value taints[WGMMA_FIRST_A_ROW + WGMMA_A_ROWS][LANES];
    const op *op;
    uint64_t descriptors[2];
    bool adds_accumulators;
} wgmma_staging;

typedef struct {
    uint32_t agent;
    cluster_clock clock, clock_at_fence;
    /** For each lane, 1 + the cluster barrier's phase at its arrival, or 0 once it has waited. */
    uint32_t arrival_phases[LANES];
    commit_queue bulk_queues[LANES];
    uint32_t wgmma_commit_count;
    wgmma_staging *staging;
    accumulator_tag *accumulator_tags;
    uint32_t accumulator_tag_count;
    struct {
        const mbarrier *barrier;
        thread_location thread;
        uint32_t parity;
    } failed_wait; /**< Its latest wait for an mbarrier, if that failed. */
    uint64_t progress_at_stall;
    uint32_t stall_count; /**< Failed waits since cluster_state::progress changed. */
} cluster_warp;

typedef struct {
    uint32_t arrived_warps; /**< Those that wait for the others at a wgmma. */
    uint32_t agent;
    cluster_clock issue_clock; /**< Of all four warps, at the latest wgmma. */
} warpgroup_state;

typedef struct cluster_block {
    struct cluster_state *cluster;
    block_state *block; /**< nullptr once it has exited. */
    uint32_t rank;
    thread_location last_exit;
    cluster_warp *warps;
    warpgroup_state warpgroups[MAX_WARPS / WARPGROUP_WARPS];
    struct page_history *pages[MAX_SHARED_BYTES / CLUSTER_PAGE_BYTES];
    struct remote_use
        *remote_uses; /**< A linked list of the accesses that must precede its exit. */
} cluster_block;

typedef struct cluster_state {
    bump_allocator allocator; /**< Reset when the state is reused. */
    hash_table mbarriers, flag_clocks, site_indexes;
    hash_table global_uses; /**< See checks/cluster/global_hazards.h. */
    LIST(thread_location) sites;
    /* The rest is zeroed for each cluster. */
    uint32_t block_count, live_block_count, live_thread_count;
    uint32_t first_block_index;
    uint32_t warp_count, agent_count; /**< Over all blocks. */
    cluster_block *blocks;
    cluster_clock scratch_clock;
    uint64_t progress; /**< Counts the events that may end a wait. */
    struct {
        uint32_t phase, arrived_thread_count;
        release_set arrivals, completed;
    } barrier;
} cluster_state;

/** Returns the rank of the block that owns a shared address. */
static inline uint32_t cluster_get_address_rank(uint64_t address) {
    return (uint32_t)address >> RANK_SHIFT;
}

/** Returns the offset of a shared address in its block's shared memory. */
static inline uint32_t cluster_get_address_offset(uint64_t address) {
    return (uint32_t)address % MAX_SHARED_BYTES;
}

/** Returns the address of the same byte in the block of `rank`. */
static inline uint64_t cluster_map_address(uint64_t address, uint32_t rank) {
    return address ^ (cluster_get_address_rank(address) ^ rank) << RANK_SHIFT;
}

/** Returns the cluster of a warp whose block has one. */
static inline cluster_state *warp_get_cluster(const warp_state *warp) {
    return warp->block->member->cluster;
}

/** Returns a warp's state in its cluster. */
static inline cluster_warp *warp_get_cluster_warp(const warp_state *warp) {
    return &warp->block->member->warps[warp->index];
}

#endif
