#include "sim/checks/race_rules.h"

#include "sim/checks/race.h"
#include "sim/checks/sync.h"
#include "sim/checks/taint.h"

static uint32_t get_cell_offset(const shadow_query *query, uint32_t cell) {
    return query->start + (cell << query->cells->shift);
}

static bool is_ordered(const shadow_query *query, int slot, uint32_t tag, uint32_t lane) {
    return shadow_is_known_ordered(&query->ordered, slot, tag, lane) ||
           sync_happens_before(query->warp, lane, shadow_get_record(query, tag), tag & TAG_LANE,
                               slot >= LAST_READ);
}

/* A spin-wait on a flag is strong, and in shared memory the volatile store that ends it is not. */
static bool is_flag_pair(const op_access *load, const op_access *store) {
    return load->polls && load->strong && !load->feeds_update && store->is_volatile;
}

static bool is_conflict(const shadow_query *query, int slot, uint32_t tag, uint32_t lane) {
    if (tag & query->tag & TAG_STRONG || is_ordered(query, slot, tag, lane)) return false;
    const access_record *record = shadow_get_record(query, tag);
    region_space space = query->part->region->space;
    const op_access *earlier = &record->op->access, *current = &query->access->op->access;
    if (space == SPACE_SHARED &&
        (slot >= LAST_READ ? is_flag_pair(earlier, current)
                           : query->access->kind == ACCESS_READ && is_flag_pair(current, earlier)))
        return false;
    /* Strong accesses whose scope is their block are safe within it. */
    if (op_is_strong_access(record->op, space) && op_is_strong_access(query->access->op, space) &&
        record->block == query->warp->block->index)
        return false;
    worker_state *worker = query->warp->worker;
    if (settled_has_race(worker, record->op, query->access->op)) return false;
    settled_note_occurrence(worker, SETTLES_RACES,
                            settled_make_race_key(record->op, query->access->op));
    if (slot >= LAST_READ || query->access->kind == ACCESS_READ)
        settled_note_occurrence(
            worker, SETTLES_RACES,
            settled_make_race_key(slot >= LAST_READ ? record->op : query->access->op, nullptr));
    return true;
}

/* Ranks how likely `tag` is to race with the block's later accesses. The higher rank is
 * retained. */
static int get_retention_rank(const shadow_query *query, uint32_t tag) {
    if (tag < query->ordered.floor) return 0;
    const access_record *record = shadow_get_record(query, tag);
    const block_state *block = query->warp->block;
    int distance = record->block != block->index               ? 3
                   : record->time < block->checks.barrier_time ? 0
                   : record->warp != query->warp->index        ? 2
                                                               : 1;
    return distance * 2 + (tag & TAG_STRONG ? 1 : 2);
}

static bool is_same_thread(const shadow_query *query, uint32_t tag, uint32_t lane) {
    const access_record *record = shadow_get_record(query, tag);
    return (tag & TAG_LANE) == lane && record->warp == query->warp->index &&
           record->block == query->warp->block->index;
}

/* Returns the tag in OTHER_WRITE, or 0 if the last write subsumes it. An ordered plain write
 * subsumes all earlier ones, and an atomic whose result is used subsumes the atomics that it
 * observed. */
static uint32_t get_other_write(const shadow_query *query, uint32_t cell) {
    uint32_t last = shadow_get_tag(query->cells, LAST_WRITE, cell);
    if (last < query->ordered.floor || !(last & TAG_FLAGS)) return 0;
    uint32_t other = shadow_get_tag(query->cells, OTHER_WRITE, cell);
    const op *writer = shadow_get_record(query, last)->op;
    bool has_observed = writer->kind == OP_ATOMIC && !writer->access.result_unused;
    return has_observed && other & TAG_STRONG ? 0 : other;
}

/* A compare-and-swap loop starts with a plain read, whose value the atomic then validates. */
static bool is_cas_initial_read(const op *read, const op *write) {
    if (write->kind != OP_ATOMIC || write->variant != ATOMIC_CAS) return false;
    return read->owner != write->owner || read < read->owner->last_cas;
}

/* Returns the tag of a write that races with a read, or 0. */
static uint32_t find_racing_write(const shadow_query *query, uint32_t cell, uint32_t lane) {
    uint32_t last = shadow_get_tag(query->cells, LAST_WRITE, cell);
    if (is_conflict(query, LAST_WRITE, last, lane)) {
        const access_record *record = shadow_get_record(query, last);
        bool is_also_writer = last & TAG_SAME_VALUE && record->lanes >> lane & 1 &&
                              is_same_thread(query, (last & ~TAG_LANE) | lane, lane);
        return is_also_writer ? 0 : last;
    }
    uint32_t other = last & TAG_STRONG ? get_other_write(query, cell) : 0;
    return is_conflict(query, OTHER_WRITE, other, lane) ? other : 0;
}

/* A cell's atomic may be deferred, so any other kind of access requires a serial attempt. */
static void serialize_if_after_atomic(const shadow_query *query, uint32_t cell) {
    if (query->part->region->space == SPACE_GLOBAL && !(query->tag & TAG_STRONG) &&
        shadow_get_tag(query->cells, LAST_WRITE, cell) & TAG_STRONG)
        worker_require_serial(query->warp->worker);
}

void race_check_cell_read(shadow_query *query, uint32_t cell, uint32_t lane) {
    serialize_if_after_atomic(query, cell);
    uint32_t write = query->access ? find_racing_write(query, cell, lane) : 0;
    if (write && !is_cas_initial_read(query->access->op, shadow_get_record(query, write)->op))
        taint_mark_race(query->warp, query->access, query->part, lane,
                        shadow_get_thread(query, write), get_cell_offset(query, cell),
                        1U << query->cells->shift);
    uint32_t *last = &query->cells->slots[LAST_READ][cell];
    if (*last >= query->ordered.floor && !is_same_thread(query, *last, lane)) {
        uint32_t *other = &shadow_get_slot(query->warp->worker, query->cells, OTHER_READ)[cell];
        if (get_retention_rank(query, *last) >= get_retention_rank(query, *other)) *other = *last;
    }
    *last = query->tag | lane;
}

/* Whether a lane stores the same value as the cell's last write, which may be by a lower lane. */
static bool stores_same_value(const shadow_query *query, uint32_t cell, uint32_t lane) {
    const region_access *part = query->part;
    uint32_t last = query->cells->slots[LAST_WRITE][cell], other_lane = last & TAG_LANE;
    bool is_pending = other_lane < lane && part->lanes >> other_lane & 1 &&
                      part->offsets[other_lane] == part->offsets[lane];
    for (uint32_t offset = get_cell_offset(query, cell); offset < get_cell_offset(query, cell + 1);
         offset++) {
        uint32_t byte_index = offset - part->offsets[lane];
        uint8_t old = is_pending ? memory_access_get_byte(query->access, other_lane, byte_index)
                                 : part->region->data[offset];
        if (memory_access_get_byte(query->access, lane, byte_index) != old) return false;
    }
    return true;
}

static void report_race(const shadow_query *query, uint32_t lane, uint32_t tag, access_kind kind) {
    race_pair pair = {warp_locate_thread(query->warp, query->access->op, lane),
                      shadow_get_thread(query, tag), kind};
    race_report(query->warp->worker, pair, query->part->region, query->part->offsets[lane],
                query->access->bytes);
}

/* Checks against earlier writes. Returns `TAG_SAME_VALUE` if racing ones wrote the same value. */
static uint32_t check_writes(const shadow_query *query, uint32_t cell, uint32_t lane) {
    const uint32_t tags[] = {query->cells->slots[LAST_WRITE][cell], get_other_write(query, cell)};
    uint32_t same_value_flag = 0;
    for (int slot = LAST_WRITE; slot <= OTHER_WRITE; slot++) {
        if (!is_conflict(query, slot, tags[slot], lane)) continue;
        bool was_atomic = shadow_get_record(query, tags[slot])->op->kind == OP_ATOMIC;
        /* An atomic that is ordered before this plain store has replaced the other one's value, so
         * the race was reported at the atomic. */
        if (slot == OTHER_WRITE && !was_atomic && !(tags[slot] & TAG_STRONG) &&
            !query->access->op->access.is_volatile &&
            shadow_get_record(query, tags[LAST_WRITE])->op->kind == OP_ATOMIC)
            continue;
        if (was_atomic || query->access->kind == ACCESS_ATOMIC ||
            !stores_same_value(query, cell, lane)) {
            report_race(query, lane, tags[slot], was_atomic ? ACCESS_ATOMIC : ACCESS_WRITE);
            return 0;
        }
        same_value_flag = TAG_SAME_VALUE;
    }
    return same_value_flag;
}

static void check_reads(const shadow_query *query, uint32_t cell, uint32_t lane) {
    for (int slot = LAST_READ; slot <= OTHER_READ; slot++) {
        uint32_t tag = shadow_get_tag(query->cells, slot, cell);
        if (!is_conflict(query, slot, tag, lane)) continue;
        const access_record *read = shadow_get_record(query, tag);
        if (is_cas_initial_read(read->op, query->access->op)) continue;
        if (query->warp->worker->launch->checks.is_irreversible)
            report_race(query, lane, tag, ACCESS_READ);
        else
            race_add_candidate(query->warp,
                               warp_locate_thread(query->warp, query->access->op, lane), read,
                               query->part->region, get_cell_offset(query, cell));
    }
}

/* A strong or same-value write does not subsume the last one, which may move to OTHER_WRITE. */
static void retain_last_write(const shadow_query *query, uint32_t cell, uint32_t lane) {
    uint32_t last = query->cells->slots[LAST_WRITE][cell];
    if (last < query->ordered.floor) return;
    uint32_t *other = &shadow_get_slot(query->warp->worker, query->cells, OTHER_WRITE)[cell];
    /* Atomics race with the plain write before them, and not with each other. */
    bool keeps_plain_write =
        last & TAG_STRONG && !(*other & TAG_STRONG) && *other >= query->ordered.floor;
    if (!(last & TAG_FLAGS) ||
        (!keeps_plain_write && !is_ordered(query, LAST_WRITE, last, lane) &&
         get_retention_rank(query, last) >= get_retention_rank(query, *other)))
        *other = last;
}

void race_check_cell_write(shadow_query *query, uint32_t cell, uint32_t lane) {
    serialize_if_after_atomic(query, cell);
    uint32_t same_value_flag = check_writes(query, cell, lane),
             tag = query->tag | same_value_flag | lane;
    if (!same_value_flag) check_reads(query, cell, lane);
    if (tag & TAG_FLAGS) retain_last_write(query, cell, lane);
    query->cells->slots[LAST_WRITE][cell] = tag;
}
