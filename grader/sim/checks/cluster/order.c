#include "sim/checks/cluster/order.h"

#include "sim/checks/sync.h"

#include <string.h>

constexpr uint32_t CLOCK_GROWTH_STEP = 16;

static void reserve_agents(cluster_state *cluster, cluster_clock *clock, uint32_t count) {
    if (count <= clock->count) return;
    /* Clocks have the same few sizes, so that joining two does not grow both in turn. */
    uint32_t capacity = CLOCK_GROWTH_STEP;
    while (capacity < count) capacity *= 2;
    uint32_t *times = bump_alloc_zeroed(&cluster->allocator, capacity * sizeof *times);
    if (clock->count) memcpy(times, clock->times, clock->count * sizeof *times);
    *clock = (cluster_clock){times, capacity};
}

void cluster_clock_raise(cluster_state *cluster, cluster_clock *clock, uint32_t agent,
                         uint32_t time) {
    reserve_agents(cluster, clock, agent + 1);
    clock->times[agent] = MAX(clock->times[agent], time);
}

void cluster_clock_join(cluster_state *cluster, cluster_clock *clock, const cluster_clock *other) {
    reserve_agents(cluster, clock, other->count);
    uint32_t *times = clock->times;
    const uint32_t *other_times = other->times, count = other->count;
#pragma omp simd
    for (uint32_t i = 0; i < count; i++) times[i] = MAX(times[i], other_times[i]);
}

void cluster_order_release_clock(warp_state *warp, cluster_clock *clock) {
    cluster_warp *self = warp_get_cluster_warp(warp);
    cluster_clock_join(warp_get_cluster(warp), clock, &self->clock);
    self->clock.times[self->agent]++;
}

void cluster_order_release(warp_state *warp, release_set *releases) {
    cluster_order_release_clock(warp, &releases->clock);
    releases->sync_node = sync_release(warp, releases->sync_node);
}

void cluster_order_acquire(warp_state *warp, const release_set *releases) {
    cluster_clock_join(warp_get_cluster(warp), &warp_get_cluster_warp(warp)->clock,
                       &releases->clock);
    sync_acquire(warp, releases->sync_node);
}

void cluster_order_complete_phase(cluster_state *cluster, release_set *completed,
                                  const release_set *arrivals) {
    cluster_clock_join(cluster, &completed->clock, &arrivals->clock);
    completed->sync_node = arrivals->sync_node;
}

void cluster_order_fence_proxy(warp_state *warp) {
    cluster_state *cluster = warp_get_cluster(warp);
    cluster_warp *self = warp_get_cluster_warp(warp);
    reserve_agents(cluster, &self->clock, 2 * cluster->warp_count);
    memcpy(self->clock.times + cluster->warp_count, self->clock.times,
           cluster->warp_count * sizeof *self->clock.times);
    self->clock.times[self->agent]++;
}

void cluster_order_pass_barrier(block_state *block, uint32_t arrived, uint32_t waited) {
    if (!waited) return;
    cluster_block *member = block->member;
    cluster_clock *joined = &member->warps[get_first_lane(waited)].clock;
    EACH_LANE(index, arrived) {
        const cluster_warp *sender = &member->warps[index];
        cluster_clock_join(member->cluster, joined,
                           waited >> index & 1 ? &sender->clock : &sender->clock_at_fence);
    }
    EACH_LANE(index, waited)
    cluster_clock_join(member->cluster, &member->warps[index].clock, joined);
    EACH_LANE(index, waited) member->warps[index].clock.times[member->warps[index].agent]++;
}

void cluster_order_fence(warp_state *warp) {
    cluster_order_release_clock(warp, &warp_get_cluster_warp(warp)->clock_at_fence);
}

void cluster_order_propagate(warp_state *warp, const memory_access *access, uint32_t lanes) {
    cluster_state *cluster = warp_get_cluster(warp);
    cluster_warp *self = warp_get_cluster_warp(warp);
    /* A reduction by many lanes accumulates data, and would cost a clock for each element. */
    bool is_reduction = access->op->access.result_unused || access->op->kind == OP_HOPPER;
    bool acquires = access->kind != ACCESS_WRITE && !is_reduction;
    bool releases = access->kind != ACCESS_READ && self->clock_at_fence.count &&
                    !(is_reduction && count_lanes(lanes) > 1);
    if (!releases && !(acquires && cluster->flag_clocks.count)) return;
    EACH_LANE(lane, lanes) {
        uint64_t address = memory_access_get_address(access, lane);
        cluster_clock *flag = hash_table_get_pointer(&cluster->flag_clocks, address);
        if (flag && acquires) cluster_clock_join(cluster, &self->clock, flag);
        if (!releases) continue;
        if (!flag) flag = bump_alloc_zeroed(&cluster->allocator, sizeof *flag);
        *hash_table_get_or_insert(&cluster->flag_clocks, address) = (uintptr_t)flag;
        cluster_clock_join(cluster, flag, &self->clock_at_fence);
    }
}
