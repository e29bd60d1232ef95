/* Matches volatile stores with the loads that they derive from, and checks what orders them. */
#include "sim/checks/lost_update.h"

#include "sim/checks/race.h"
#include "sim/checks/sync.h"

constexpr uint32_t LOADS_PER_LANE = 16;

typedef struct {
    uint64_t address;
    uint32_t block;
    uint32_t unordered_write; /* The tag of the write that it read, if that is unordered, or 0. */
    op_derivation derivation;
} source_load;

/* A ring of each lane's last loads that have op_access::feeds_update. */
typedef struct load_history {
    uint32_t load_counts[LANES];
    source_load loads[LANES][LOADS_PER_LANE];
} load_history;

/* Returns the tag of the last write to a lane's address if it was volatile or atomic, or 0. */
static uint32_t get_last_write(const shadow_query *query, uint32_t lane) {
    if (query->cells->is_coarse) return 0;
    uint32_t cell = (query->part->offsets[lane] - query->start) >> query->cells->shift;
    uint32_t tag = shadow_get_tag(query->cells, LAST_WRITE, cell);
    return tag >= query->ordered.floor && shadow_get_record(query, tag)->op->access.is_volatile
               ? tag
               : 0;
}

/* `warp_index` is MAX_WARPS for the whole block. */
static uint64_t get_observation_key(const shadow_query *query, uint32_t lane, uint32_t warp_index) {
    return hash_pair(memory_access_get_address(query->access, lane),
                     (uint64_t)query->warp->block->index << 32 | warp_index);
}

void lost_update_record_observations(const shadow_query *query, uint32_t lanes) {
    const op *access_op = query->access->op;
    if (!access_op->access.polls &&
        (access_op->kind != OP_ATOMIC || access_op->access.result_unused))
        return;
    hash_table *observations = &query->warp->worker->checks.observed_writes;
    EACH_LANE(lane, lanes) {
        uint32_t tag = get_last_write(query, lane);
        if (!tag) continue;
        *hash_table_get_or_insert(observations,
                                  get_observation_key(query, lane, query->warp->index)) = tag;
        uint64_t *first =
            hash_table_get_or_insert(observations, get_observation_key(query, lane, MAX_WARPS));
        if ((uint32_t)*first != tag)
            *first = (uint64_t)query->warp->block->checks.barrier_time << 32 | tag;
    }
}

/* Whether this warp has observed the write, or another warp has before the last barrier. */
static bool is_observed(const shadow_query *query, uint32_t lane, uint32_t tag) {
    const hash_table *observations = &query->warp->worker->checks.observed_writes;
    if (hash_table_get(observations, get_observation_key(query, lane, query->warp->index)) == tag)
        return true;
    uint64_t first = hash_table_get(observations, get_observation_key(query, lane, MAX_WARPS));
    return (uint32_t)first == tag && first >> 32 < query->warp->block->checks.barrier_time;
}

static bool is_unordered(const shadow_query *query, uint32_t lane, uint32_t tag) {
    return tag && !is_observed(query, lane, tag) &&
           !sync_happens_before_plain(query->warp, lane, shadow_get_record(query, tag),
                                      tag & TAG_LANE);
}

static void record_loads(const shadow_query *query, uint32_t lanes) {
    warp_state *warp = query->warp;
    if (!warp->source_loads)
        warp->source_loads = bump_alloc_zeroed(&warp->worker->allocator, sizeof(load_history));
    load_history *history = warp->source_loads;
    EACH_LANE(lane, lanes) {
        uint32_t tag = query->access->op->access.polls ? 0 : get_last_write(query, lane);
        history->loads[lane][history->load_counts[lane]++ % LOADS_PER_LANE] =
            (source_load){.address = memory_access_get_address(query->access, lane),
                          .block = warp->block->index,
                          .derivation = query->access->op->access.feeds_update,
                          .unordered_write = is_unordered(query, lane, tag) ? tag : 0};
    }
}

/* Returns the load that makes a lane's store an update, or nullptr. */
static const source_load *find_source_load(const shadow_query *query, uint32_t lane) {
    const load_history *history = query->warp->source_loads;
    if (!history || !query->access->op->access.may_update) return nullptr;
    for (uint32_t age = 1; age <= LOADS_PER_LANE; age++) {
        const source_load *load =
            &history->loads[lane][(history->load_counts[lane] - age) % LOADS_PER_LANE];
        if (load->address == memory_access_get_address(query->access, lane) &&
            load->block == query->warp->block->index)
            return load;
    }
    return nullptr;
}

/* Returns the tag of an earlier write that races with a lane's write, or 0. */
static uint32_t find_racing_write(const shadow_query *query, uint32_t lane,
                                  const source_load *load) {
    if (load && load->unordered_write) return load->unordered_write;
    uint32_t tag = get_last_write(query, lane);
    bool involves_update = load || (tag && shadow_get_record(query, tag)->update);
    return involves_update && is_unordered(query, lane, tag) ? tag : 0;
}

/* Returns the tag of a lower lane of this store that has the same address, or 0. */
static uint32_t find_racing_lane(const shadow_query *query, uint32_t lanes, uint32_t lane) {
    if (query->part->is_consecutive) return 0;
    EACH_LANE(other, lanes & (uint32_t)make_low_mask(lane)) {
        if (query->part->offsets[other] == query->part->offsets[lane]) return query->tag | other;
    }
    return 0;
}

/* Threads that select the same value, as with `min`, lose nothing. Those that add to it do. */
static bool is_harmless(const shadow_query *query, uint32_t lane, uint32_t tag, bool is_pending) {
    const memory_access *store = query->access;
    if (store->kind != ACCESS_WRITE ||
        shadow_get_record(query, query->tag)->update == DERIVED_BY_ARITHMETIC ||
        shadow_get_record(query, tag)->update == DERIVED_BY_ARITHMETIC)
        return false;
    const uint8_t *memory = query->part->region->data + query->part->offsets[lane];
    for (uint32_t i = 0; i < store->bytes; i++) {
        uint8_t earlier = is_pending ? memory_access_get_byte(store, tag & TAG_LANE, i) : memory[i];
        if (memory_access_get_byte(store, lane, i) != earlier) return false;
    }
    return true;
}

static void check_writes(const shadow_query *query, uint32_t lanes) {
    const memory_access *access = query->access;
    EACH_LANE(lane, lanes) {
        const source_load *load = find_source_load(query, lane);
        if (load)
            shadow_get_record_at(query->warp->block, SPACE_GLOBAL, query->tag >> TAG_SHIFT)
                ->update = load->derivation;
        uint32_t pending = load ? find_racing_lane(query, lanes, lane) : 0;
        uint32_t tag = pending ? pending : find_racing_write(query, lane, load);
        if (!tag || is_harmless(query, lane, tag, pending)) continue;
        thread_location earlier = shadow_get_thread(query, tag);
        race_pair pair = {warp_locate_thread(query->warp, access->op, lane), earlier,
                          earlier.op->kind == OP_ATOMIC ? ACCESS_ATOMIC : ACCESS_WRITE};
        race_report(query->warp->worker, pair, query->part->region, query->part->offsets[lane],
                    access->bytes);
    }
}

void lost_update_check_access(const shadow_query *query, uint32_t lanes) {
    const op_access *access = &query->access->op->access;
    if (access->feeds_update)
        record_loads(query, lanes);
    else if (query->access->kind != ACCESS_READ && !access->polls)
        check_writes(query, lanes);
}
