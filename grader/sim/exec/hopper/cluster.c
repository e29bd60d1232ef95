/* Starts and ends the blocks of a cluster, and implements its barrier and special registers. */
#include "sim/checks/cluster/deadlock.h"
#include "sim/exec/hopper/hopper.h"

#include <string.h>

static cluster_state *acquire_cluster_state(worker_state *worker) {
    cluster_state *cluster = nullptr;
    LIST_EACH(candidate, worker->clusters) {
        if (!cluster && !(*candidate)->live_block_count) cluster = *candidate;
    }
    if (!cluster) {
        cluster = sim_alloc(1, sizeof *cluster);
        LIST_PUSH(worker->clusters, cluster);
    }
    bump_reset(&cluster->allocator);
    hash_table_clear(&cluster->mbarriers);
    hash_table_clear(&cluster->flag_clocks);
    hash_table_clear(&cluster->site_indexes);
    hash_table_clear(&cluster->global_uses);
    cluster->sites.count = 0;
    memset(&cluster->block_count, 0, sizeof *cluster - offsetof(cluster_state, block_count));
    return cluster;
}

static void add_member(cluster_state *cluster, uint32_t rank, block_state *block) {
    const launch_state *launch = block->worker->launch;
    cluster_block *member = block->member = &cluster->blocks[rank];
    member->cluster = cluster;
    member->block = block;
    member->rank = rank;
    member->warps =
        bump_alloc_zeroed(&cluster->allocator, launch->warp_count * sizeof *member->warps);
    for (uint32_t i = 0; i < launch->warp_count; i++) {
        member->warps[i].agent = rank * launch->warp_count + i;
        cluster_clock_raise(cluster, &member->warps[i].clock, member->warps[i].agent, 1);
    }
    for (size_t i = 0; i < launch->kernel->arrays.count; i++)
        if (launch->kernel->arrays.items[i].slot != RESERVED_SLOT)
            block->arrays[i].base = cluster_map_address(block->arrays[i].base, rank);
    cluster->live_block_count++;
}

void cluster_start(worker_state *worker, uint32_t index) {
    const launch_state *launch = worker->launch;
    const uint32_t *grid = launch->request->grid;
    uint32_t width = request_get_cluster_extent(launch->request, 0),
             height = request_get_cluster_extent(launch->request, 1);
    if (index % grid[0] % width || index / grid[0] % grid[1] % height ||
        index / grid[0] / grid[1] % request_get_cluster_extent(launch->request, 2))
        return;
    cluster_state *cluster = acquire_cluster_state(worker);
    cluster->block_count = request_count_cluster_blocks(launch->request);
    cluster->live_thread_count = cluster->block_count * launch->thread_count;
    cluster->first_block_index = index;
    cluster->warp_count = cluster->block_count * launch->warp_count;
    cluster->agent_count = 2 * cluster->warp_count;
    cluster->blocks =
        bump_alloc_zeroed(&cluster->allocator, cluster->block_count * sizeof *cluster->blocks);
    for (uint32_t rank = 0; rank < cluster->block_count; rank++) {
        uint32_t row = rank / width % height + rank / width / height * grid[1];
        add_member(cluster, rank, block_start(worker, index + rank % width + row * grid[0]));
    }
}

void cluster_abandon(block_state *block) {
    block->member->cluster->live_block_count = 0;
}

static void complete_barrier_if_ready(cluster_state *cluster) {
    cluster->progress++;
    if (cluster->barrier.arrived_thread_count < MAX(cluster->live_thread_count, 1)) return;
    cluster->barrier.arrived_thread_count = 0;
    cluster->barrier.phase++;
    cluster_order_complete_phase(cluster, &cluster->barrier.completed, &cluster->barrier.arrivals);
}

const op *cluster_arrive(warp_state *warp, const op *self) {
    cluster_state *cluster = warp_get_cluster(warp);
    uint32_t *phases = warp_get_cluster_warp(warp)->arrival_phases;
    EACH_LANE(lane, warp->active) {
        cluster->barrier.arrived_thread_count += phases[lane] <= cluster->barrier.phase;
        phases[lane] = cluster->barrier.phase + 1;
    }
    cluster_order_release(warp, &cluster->barrier.arrivals);
    complete_barrier_if_ready(cluster);
    return self + 1;
}

const op *cluster_wait(warp_state *warp, const op *self) {
    cluster_state *cluster = warp_get_cluster(warp);
    uint32_t *phases = warp_get_cluster_warp(warp)->arrival_phases;
    EACH_LANE(lane, warp->active) {
        if (phases[lane] && phases[lane] <= cluster->barrier.phase) continue;
        /* The instruction is counted when it completes. */
        uint64_t *counters = warp->worker->stats[self->id].counters;
        counters[COUNTER_warp_instructions]--;
        counters[COUNTER_thread_instructions] -= warp->active_count;
        return deadlock_yield(warp, self);
    }
    EACH_LANE(lane, warp->active) phases[lane] = 0;
    cluster_order_acquire(warp, &cluster->barrier.completed);
    return self + 1;
}

/* As on a GPU, the cluster barrier does not wait for threads that have exited. */
void cluster_handle_exit(warp_state *warp, const op *exit_op) {
    cluster_block *member = warp->block->member;
    cluster_state *cluster = member->cluster;
    EACH_LANE(lane, warp->active) {
        cluster->barrier.arrived_thread_count -=
            member->warps[warp->index].arrival_phases[lane] > cluster->barrier.phase;
    }
    cluster->live_thread_count -= warp->active_count;
    if (cluster->block_count > 1) cluster_order_release(warp, &cluster->barrier.arrivals);
    complete_barrier_if_ready(cluster);
    if (warp->block->live_warps) return;
    member->last_exit = warp_locate_thread(warp, exit_op, get_first_lane(warp->active));
    hazards_check_exit(warp->worker, member);
    member->block = nullptr;
    warp->block->member = nullptr;
    cluster->live_block_count--;
}

uint64_t cluster_read_special(const warp_state *warp, const op *self) {
    const block_state *block = warp->block;
    const launch_state *launch = warp->worker->launch;
    const exec_request *request = launch->request;
    switch (self->variant) {
    case SPECIAL_SHARED_ADDRESS: {
        size_t index = 0;
        while (launch->kernel->arrays.items[index].module_slot != self->displacement >> 32) index++;
        return (uint32_t)(block->arrays[index].base + self->displacement);
    }
    case SPECIAL_CLUSTER_CTARANK: return block->member ? block->member->rank : 0;
    case SPECIAL_CLUSTER_NCTARANK: return request_count_cluster_blocks(request);
    case SPECIAL_IS_EXPLICIT_CLUSTER: return request->cluster[0] ? UINT32_MAX : 0;
    default: break;
    }
    int axis = (self->variant - SPECIAL_CLUSTERID_X) % 3;
    uint32_t extent = request_get_cluster_extent(request, axis);
    const uint32_t values[] = {block->coordinates[axis] / extent, request->grid[axis] / extent,
                               block->coordinates[axis] % extent, extent};
    return values[(self->variant - SPECIAL_CLUSTERID_X) / 3];
}
