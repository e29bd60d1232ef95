#include "sim/checks/sync.h"

#include "sim/checks/cluster/order.h"
#include "sim/checks/race.h"

#include <stdlib.h>
#include <string.h>

/* What a release covers: a warp's accesses, only its strong ones, or a whole block's. */
enum { COVERS_WARP = 0, COVERS_STRONG = MAX_WARPS, COVERS_BLOCK = 2 * MAX_WARPS, COVERS_NOTHING };
/* Added to one of those, it excludes writes. */
constexpr int ONLY_READS = 128;

/* The union of both parents' sets, and at most one more release. Node 0 is the empty set. */
typedef struct sync_node {
    uint32_t parents[2];
    uint32_t time, block, barrier_time, mark;
    uint8_t coverage;
    bool block_scope;
} sync_node;

static uint32_t advance_clock(worker_state *worker) {
    return ++worker->checks.clock;
}

bool sync_is_clock_exhausted(const worker_state *worker) {
    return worker->checks.clock > INT32_MAX || worker->checks.sync_nodes.count > 1U << 25;
}

static uint32_t add_node(worker_state *worker, sync_node node) {
    node.time = advance_clock(worker);
    LIST_PUSH(worker->checks.sync_nodes, node);
    return (uint32_t)worker->checks.sync_nodes.count;
}

static uint32_t unite_sets(worker_state *worker, uint32_t a, uint32_t b) {
    if (!a || !b || a == b) return a ? a : b;
    const uint32_t *newer = worker->checks.sync_nodes.items[MAX(a, b) - 1].parents;
    if (newer[0] == MIN(a, b) || newer[1] == MIN(a, b)) return MAX(a, b);
    return add_node(worker, (sync_node){.parents = {a, b}, .coverage = COVERS_NOTHING});
}

void sync_start_block(block_state *block) {
    for (uint32_t i = 0; block->checks.has_sync_nodes && i < block->worker->launch->warp_count;
         i++) {
        warp_sync_state *order = &block->warps[i].order;
        order->acquired = order->released = order->last_acquired = 0;
    }
    block->checks.has_sync_nodes = false;
    sync_block_barrier(block);
}

/* Gives the warps in `receivers` the union of the sets of the warps in `senders`. */
static void merge_warp_sets(block_state *block, uint32_t senders, uint32_t receivers) {
    uint32_t acquired = 0, released = 0;
    EACH_LANE(i, senders) {
        acquired = unite_sets(block->worker, acquired, block->warps[i].order.acquired);
        released = unite_sets(block->worker, released, block->warps[i].order.released);
    }
    EACH_LANE(i, receivers) {
        block->warps[i].order.acquired = acquired;
        block->warps[i].order.released = released;
    }
}

void sync_block_barrier(block_state *block) {
    block->checks.barrier_time = advance_clock(block->worker);
    race_pass_barrier(block);
    if (block->member) {
        uint32_t all_warps = (uint32_t)make_low_mask(block->worker->launch->warp_count);
        cluster_order_pass_barrier(block, all_warps, all_warps);
    }
    if (block->checks.has_sync_nodes)
        merge_warp_sets(block, (uint32_t)make_low_mask(block->worker->launch->warp_count),
                        block->live_warps);
}

static uint32_t add_fence_node(warp_state *warp, uint32_t extra_parent, bool block_scope) {
    warp->block->checks.has_sync_nodes = true;
    return add_node(warp->worker, (sync_node){.parents = {warp->order.acquired, extra_parent},
                                              .block = warp->block->index,
                                              .barrier_time = warp->block->checks.barrier_time,
                                              .coverage = (uint8_t)(COVERS_WARP + warp->index),
                                              .block_scope = block_scope});
}

void sync_fence(warp_state *warp, bool block_scope) {
    warp->order.released = add_fence_node(warp, warp->order.released, block_scope);
    if (warp->block->member) cluster_order_fence(warp);
}

uint32_t sync_release(warp_state *warp, uint32_t set) {
    return add_fence_node(warp, set, false);
}

void sync_partial_barrier(block_state *block, uint32_t arrived, uint32_t waited) {
    if (block->member) cluster_order_pass_barrier(block, arrived, waited);
    uint32_t releases = 0;
    EACH_LANE(i, arrived) {
        warp_state *warp = &block->warps[i];
        /* A warp that did not wait made its release on arrival, and has continued since. */
        releases = waited >> i & 1 ? add_fence_node(warp, releases, true)
                                   : unite_sets(block->worker, releases, warp->order.released);
    }
    EACH_LANE(i, waited) block->warps[i].order.acquired = releases;
}

void sync_lanes(warp_state *warp, uint32_t lanes, bool orders_memory) {
    lane_sync_times *times = orders_memory ? &warp->order.synced : &warp->order.shuffled;
    if (!(warp->live_lanes & ~lanes)) {
        sync_whole_warp(warp, times);
        return;
    }
    uint32_t now = advance_clock(warp->worker), clock[LANES] = {};
    if (!times->pairs)
        times->pairs = bump_alloc_zeroed(&warp->worker->allocator, LANES * sizeof *times->pairs);
    EACH_LANE(lane, lanes)
    for (int other = 0; other < LANES; other++)
        clock[other] = MAX((int32_t)clock[other], (int32_t)times->pairs[lane][other]);
    EACH_LANE(lane, lanes) clock[lane] = now;
    EACH_LANE(lane, lanes) memcpy(times->pairs[lane], clock, sizeof clock);
}

void sync_acquire(warp_state *warp, uint32_t node) {
    if (!node || node == warp->order.last_acquired) return;
    warp->order.acquired = unite_sets(warp->worker, warp->order.acquired, node);
    warp->order.last_acquired = node;
    warp->block->checks.has_sync_nodes = true;
}

/* A thread that sets a flag without a fence has still completed its own and its block's earlier
 * reads. In-place scans rely on that. */
static bool is_flag_store(const memory_access *access) {
    return access->kind == ACCESS_WRITE && !(access->lanes & (access->lanes - 1));
}

/* Returns the set at an address after a strong write, where `previous` was the set before it. */
static uint32_t add_write_node(warp_state *warp, const memory_access *access, uint32_t previous) {
    sync_node node = {.parents = {warp->order.released, previous}, .block = warp->block->index};
    if (is_flag_store(access)) {
        sync_node reads = {.parents = {warp->order.acquired, previous},
                           .block = node.block,
                           .barrier_time = warp->block->checks.barrier_time,
                           .coverage = (uint8_t)(COVERS_WARP + ONLY_READS + warp->index)};
        node.parents[1] = add_node(warp->worker, reads);
    }
    /* A thread that observes this write is ordered after the write itself. */
    node.coverage = (uint8_t)(COVERS_STRONG + warp->index);
    return add_node(warp->worker, node);
}

void sync_propagate_access(warp_state *warp, const memory_access *access,
                           const region_access *part) {
    const cluster_block *member = warp->block->member;
    if (member) cluster_order_propagate(warp, access, part->lanes);
    hash_table *released_by_address = &warp->worker->checks.released_by_address;
    bool is_release =
        access->kind != ACCESS_READ && (warp->order.released || is_flag_store(access));
    if (!is_release && !released_by_address->count) return;
    uint32_t owner_index = member ? member->cluster->first_block_index : warp->block->index;
    uint64_t scope = part->region->space == SPACE_SHARED ? owner_index + 1ULL : 0;
    uint32_t new_node = 0, new_node_parent = 0;
    EACH_LANE(lane, part->lanes) {
        uint64_t key = hash_pair(scope, memory_access_get_address(access, lane));
        uint32_t previous = (uint32_t)hash_table_get(released_by_address, key);
        /* An atomic whose result is used also acquires from an earlier lane of the same op. */
        bool follows_lane = new_node && previous == new_node;
        if (access->kind != ACCESS_WRITE && !(follows_lane && access->op->access.result_unused))
            sync_acquire(warp, previous);
        if (!is_release || follows_lane) continue;
        if (!new_node || previous != new_node_parent)
            new_node = add_write_node(warp, access, previous);
        new_node_parent = previous;
        *hash_table_get_or_insert(released_by_address, key) = new_node;
    }
}

static uint64_t make_release_key(uint32_t block, uint32_t coverage) {
    return (uint64_t)block << 8 | coverage;
}

static void add_release(hash_table *releases, uint64_t key, uint32_t time) {
    uint64_t *latest_time = hash_table_get_or_insert(releases, key);
    *latest_time = MAX(*latest_time, time);
}

static bool is_covered(const hash_table *releases, const access_record *access, bool was_read) {
    for (uint32_t kind = 0; kind <= (was_read ? ONLY_READS : 0); kind += ONLY_READS)
        if (hash_table_get(releases, make_release_key(access->block, kind + COVERS_BLOCK)) >
                access->time ||
            hash_table_get(releases,
                           make_release_key(access->block, kind + COVERS_WARP + access->warp)) >
                access->time)
            return true;
    return access->op->access.is_volatile &&
           hash_table_get(releases, make_release_key(access->block, COVERS_STRONG + access->warp)) >
               access->time;
}

/* Whether the warp has acquired a release that covers `access`. Searches from the newest node, only
 * as far as needed, and caches the search for the next query. */
static bool is_acquired(warp_state *warp, const access_record *access, bool was_read) {
    worker_checks *checks = &warp->worker->checks;
    sync_node *nodes = checks->sync_nodes.items;
    typeof(checks->search) *search = &checks->search;
    if (search->node != warp->order.acquired || search->block != warp->block->index) {
        search->cursor = search->node = warp->order.acquired;
        search->block = warp->block->index;
        nodes[search->node - 1].mark = ++search->mark;
        hash_table_clear(&search->releases);
    }
    bool covered = is_covered(&search->releases, access, was_read);
    for (; !covered && search->cursor && nodes[search->cursor - 1].time > access->time;
         search->cursor--) {
        const sync_node *node = &nodes[search->cursor - 1];
        if (node->mark != search->mark) continue;
        for (int i = 0; i < 2; i++)
            if (node->parents[i]) nodes[node->parents[i] - 1].mark = search->mark;
        if (node->coverage == COVERS_NOTHING || (node->block_scope && node->block != search->block))
            continue;
        add_release(&search->releases, make_release_key(node->block, node->coverage), node->time);
        add_release(&search->releases,
                    make_release_key(node->block, COVERS_BLOCK + (node->coverage & ONLY_READS)),
                    node->barrier_time);
        covered = node->block == access->block && is_covered(&search->releases, access, was_read);
    }
    return covered;
}

static bool have_synchronized(const lane_sync_times *times, uint32_t lane, uint32_t other,
                              uint32_t since) {
    return times->full_warp > since || (times->pairs && times->pairs[lane][other] > since);
}

bool sync_happens_before(warp_state *warp, uint32_t lane, const access_record *earlier,
                         uint32_t earlier_lane, bool was_read) {
    if (earlier->block == warp->block->index) {
        if (earlier->time < warp->block->checks.barrier_time) return true;
        if (earlier->warp == warp->index &&
            (lane == earlier_lane ||
             have_synchronized(&warp->order.synced, lane, earlier_lane, earlier->time) ||
             (was_read &&
              have_synchronized(&warp->order.shuffled, lane, earlier_lane, earlier->time))))
            return true;
    } else {
        worker_require_serial(warp->worker); /* Clocks of different workers are not comparable. */
    }
    return warp->order.acquired && is_acquired(warp, earlier, was_read);
}

bool sync_happens_before_plain(warp_state *warp, uint32_t lane, const access_record *earlier,
                               uint32_t earlier_lane) {
    static const op PLAIN_ACCESS = {};
    access_record plain = *earlier;
    plain.op = &PLAIN_ACCESS;
    return sync_happens_before(warp, lane, &plain, earlier_lane, false);
}

void sync_reset(worker_state *worker) {
    worker_checks *checks = &worker->checks;
    free(checks->sync_nodes.items);
    hash_table_clear(&checks->released_by_address);
    hash_table_clear(&checks->observed_writes);
    hash_table_clear(&checks->barrier_continuations);
    hash_table_clear(&checks->search.releases);
    *checks = (worker_checks){};
}
