/* Reports races, and records the candidates for a replay. */
#include "sim/checks/finding_builder.h"
#include "sim/checks/race.h"
#include "sim/checks/settled.h"
#include "sim/checks/taint.h"

#include <stdlib.h>

constexpr int MAX_CANDIDATES_PER_OP_PAIR = 1 << 15;
constexpr int MAX_CANDIDATES = 1 << 22;

static uint64_t make_op_key(const op *read) {
    return hash_pair((uintptr_t)read, 0);
}

/* A cell records only two readers, so a candidate represents all threads that ran the same op. */
static uint64_t make_read_key(const op *read, uint64_t address, uint32_t block, uint32_t phase) {
    return hash_pair(hash_pair((uintptr_t)read, address), (uint64_t)block << 32 | phase);
}

/* A read of these unwritten bytes is a consequence of the race, and not a second fault. */
static uint64_t make_unwritten_key(uint64_t address) {
    return hash_pair(1, address);
}

static void add_candidate(launch_checks *checks, uint64_t key, thread_location write) {
    uint64_t *index = hash_table_get_or_insert(&checks->race_candidates, key);
    if (*index) return;
    LIST_PUSH(checks->racing_writes, write);
    *index = checks->racing_writes.count;
}

void race_add_candidate(warp_state *warp, thread_location write, const access_record *read,
                        const memory_region *region, uint32_t offset) {
    launch_state *launch = warp->worker->launch;
    launch_checks *checks = &launch->checks;
    if (checks->is_last_replay) return;
    uint64_t address = region->base + offset;
    uint64_t read_key = make_read_key(read->op, address, read->block, read->barrier_time);
    uint64_t pair_key = hash_pair((uintptr_t)read->op, (uintptr_t)write.op);
    if (checks->is_replaying && hash_table_get(&checks->race_candidates, read_key)) return;
    /* The first replay has already run the blocks that used up this pair's candidates. */
    if (race_may_have_candidates(launch, warp->block->index) &&
        hash_table_get(&checks->race_candidates, pair_key) >= MAX_CANDIDATES_PER_OP_PAIR)
        return;
    /* A key holds a time, so the replay must run the blocks up to this one in the same order. */
    __atomic_store_n(&checks->collects_serially, true, __ATOMIC_RELAXED);
    if (launch->is_parallel) worker_retry_launch(warp->worker);
    launch->is_serial = checks->has_new_candidates = true;
    bool is_unwritten = offset >= region->written_below && region->state[offset] == BYTE_UNWRITTEN;
    if (is_unwritten && checks->racing_writes.count < MAX_CANDIDATES)
        add_candidate(checks, make_unwritten_key(address), write);
    uint64_t *pair_count = hash_table_get_or_insert(&checks->race_candidates, pair_key);
    bool is_kept = (*pair_count)++ < MAX_CANDIDATES_PER_OP_PAIR;
    if (is_kept || is_unwritten)
        checks->candidate_block_end =
            MAX(checks->candidate_block_end, MAX(write.block, read->block) + 1);
    if (!is_kept) return;
    *hash_table_get_or_insert(&checks->race_candidates, make_op_key(read->op)) = 1;
    add_candidate(checks, read_key, write);
}

void race_taint_candidates(warp_state *warp, memory_access *read, const region_access *part) {
    const launch_checks *checks = &warp->worker->launch->checks;
    const memory_region *region = part->region;
    const block_state *block = warp->block;
    bool is_candidate = hash_table_get(&checks->race_candidates, make_op_key(read->op));
    EACH_LANE(lane, is_candidate ? part->lanes : part->lanes & read->tainted_lanes) {
        for (uint32_t offset = part->offsets[lane]; offset < part->offsets[lane] + read->bytes;
             offset++) {
            uint64_t index = hash_table_get(
                &checks->race_candidates, make_read_key(read->op, region->base + offset,
                                                        block->index, block->checks.barrier_time));
            if (!index && offset >= region->written_below &&
                region->state[offset] == BYTE_UNWRITTEN)
                index = hash_table_get(&checks->race_candidates,
                                       make_unwritten_key(region->base + offset));
            if (!index) continue;
            thread_location write = checks->racing_writes.items[index - 1];
            if (region->space == SPACE_SHARED) write.block = block->index;
            if (write.block == block->index && write.thread == warp->index * LANES + lane) continue;
            taint_mark_race(warp, read, part, lane, write, offset,
                            part->offsets[lane] + read->bytes - offset);
            break;
        }
    }
}

void race_end_block(worker_state *worker, uint32_t block) {
    launch_state *launch = worker->launch;
    if (launch->checks.is_replaying || block + 1 >= launch->block_count ||
        worker->running.count > 1 || launch->request->control || launch->request->selector)
        return;
    launch->checks.collects_serially = false;
    worker_retry_launch(worker);
}

bool race_begin_replay(launch_state *launch) {
    launch_checks *checks = &launch->checks;
    /* race_end_block() aborts with this flag clear. After any other abort, collection restarts. */
    bool is_early = launch->is_aborted && !checks->collects_serially;
    if (!checks->has_new_candidates || (launch->is_aborted && !is_early)) return false;
    checks->is_replaying = true;
    checks->is_last_replay = !is_early;
    checks->has_new_candidates = false;
    return true;
}

void race_free_candidates(launch_state *launch) {
    free(launch->checks.racing_writes.items);
    hash_table_clear(&launch->checks.race_candidates);
}

/* Returns advice for a misused synchronization mechanism, or nullptr. */
static const char *get_mechanism_advice(race_pair pair, const memory_region *region) {
    const op *write = pair.write.op, *other = pair.other.op;
    if (write->kind == OP_ASYNC_COPY || other->kind == OP_ASYNC_COPY)
        return "An asynchronous copy may write at any time until its thread has waited for it, as "
               "with __pipeline_commit and then __pipeline_wait_prior, or "
               "cooperative_groups::wait. Other threads need a barrier after that wait, and one "
               "before the buffer is filled again.";
    if (pair.write.block != pair.other.block &&
        (write->access.block_scope || other->access.block_scope))
        return "An atomic whose scope is its block, such as atomicAdd_block, is not atomic for "
               "other blocks. Use one for the whole device, such as atomicAdd.";
    if (region->space == SPACE_GLOBAL && write->access.is_volatile && other->access.is_volatile &&
        (write->access.may_update || other->access.may_update))
        return "volatile does not make a read-modify-write atomic, so a write between its load and "
               "its store is lost. Use an atomic such as atomicAdd or atomicMax, or hold a lock, "
               "with __threadfence() after acquiring it and before releasing it.";
    return nullptr;
}

static bool are_on_same_line(const op *first_op, const op *other) {
    source_location first_location = {}, other_location = {};
    program_append_source_frames(first_op->owner, first_op->location, &first_location);
    program_append_source_frames(other->owner, other->location, &other_location);
    return source_location_is_same_line(&first_location, &other_location);
}

/* For an atomic that races with a plain store, which usually initializes its variable. */
static const char *get_initialization_advice(race_pair pair) {
    if (pair.write.block != pair.other.block)
        return "A plain store is not ordered with other blocks' atomics. Set the initial value "
               "before the launch, with cudaMemset or an earlier kernel, and make every update "
               "atomic.";
    return "A plain store is not ordered with other threads' atomics. Store the initial value, "
           "call __syncthreads() where every thread of the block reaches it, and make every update "
           "after that atomic.";
}

static const char *get_warp_advice(bool is_in_place) {
    if (is_in_place)
        return "The lanes of a warp need not run in lockstep. If the threads update one value, use "
               "an atomic. Otherwise read into a variable, synchronize, write, and synchronize "
               "again. Use __syncwarp() if no other warp shares the data, as inside `if (t < 32)`, "
               "or else __syncthreads() where every thread of the block reaches it.";
    return "The lanes of a warp need not run in lockstep. If the threads update one value, use an "
           "atomic. Otherwise synchronize between the two, and in a loop also before the next "
           "iteration. Use __syncwarp() if no other warp shares the data, as inside `if (t < 32)`, "
           "or else __syncthreads() where every thread of the block reaches it.";
}

static const char *get_race_advice(race_pair pair, const memory_region *region) {
    const char *mechanism_advice = get_mechanism_advice(pair, region);
    if (mechanism_advice) return mechanism_advice;
    if (pair.other_kind != ACCESS_READ &&
        (pair.write.op->kind == OP_ATOMIC) != (pair.other.op->kind == OP_ATOMIC))
        return get_initialization_advice(pair);
    if (pair.write.op->kind == OP_ATOMIC && pair.other_kind == ACCESS_READ &&
        region->space == SPACE_GLOBAL)
        return "A plain read does not wait for other threads' atomics. Use the value that the "
               "atomic returns, or read the total in a later kernel. If an old value does no "
               "harm, say so by reading through a volatile pointer.";
    if (pair.write.block != pair.other.block)
        return "If each block should have elements of its own, check that the index and the stride "
               "take the block into account. Otherwise, since no barrier spans the grid, write to "
               "a separate buffer, use an atomic such as atomicAdd, or split the work into two "
               "kernels. A flag or a lock orders other data only with __threadfence(), or release "
               "and acquire.";
    if (pair.other_kind == ACCESS_WRITE && pair.write.op == pair.other.op)
        return "Either store may be the last. Give each thread an element of "
               "its own, or use an atomic such as atomicAdd.";
    bool is_in_place =
        pair.other_kind == ACCESS_READ && are_on_same_line(pair.write.op, pair.other.op);
    if (pair.write.thread / LANES == pair.other.thread / LANES) return get_warp_advice(is_in_place);
    if (is_in_place)
        return "If the threads update one value, use an atomic. Otherwise read into a variable, "
               "call __syncthreads(), write, and call it again. Every thread of the block must "
               "reach both calls, so keep them outside branches that depend on the thread.";
    return "No barrier lies between the two. Put __syncthreads() between them, where every thread "
           "of the block reaches it, and in a loop also before the next iteration. If the threads "
           "update one value, use an atomic.";
}

/* Returns a sentence that precedes the advice, or an empty string. */
static const char *get_advice_prefix(race_pair pair, const memory_region *region) {
    const op_access *write = &pair.write.op->access, *other = &pair.other.op->access;
    if (region->space == SPACE_SHARED &&
        ((write->is_volatile && !write->strong) || (other->is_volatile && !other->strong)))
        return "volatile neither synchronizes threads nor makes an update atomic. ";
    if (region->space == SPACE_GLOBAL && pair.write.block == pair.other.block &&
        !write->is_volatile && !other->is_volatile && pair.write.op != pair.other.op)
        return "If each thread should have elements of its own, check the index and the stride. ";
    return "";
}

void race_report(worker_state *worker, race_pair pair, const memory_region *region, uint32_t offset,
                 uint32_t bytes) {
    const char *kind = region->space == SPACE_SHARED ? "shared-race" : "global-race";
    settled_note_error(worker, SETTLES_RACES, settled_make_race_key(pair.write.op, pair.other.op));
    finding *result = finding_start(worker, kind, pair.write, pair.other.op);
    if (!result) return;
    const char *other_verb = pair.other_kind == ACCESS_READ    ? "reading"
                             : pair.other_kind == ACCESS_WRITE ? "writing"
                                                               : "atomically updating";
    result->race_address = region->base + offset;
    result->message = sim_format("race on %s", format_region(region).text);
    result->advice =
        sim_format("%s%s", get_advice_prefix(pair, region), get_race_advice(pair, region));
    finding_add_thread(
        worker, result, pair.write,
        sim_format("%s %s %s here, while %s may be %s %s at",
                   format_thread(worker, pair.write).text,
                   get_access_verb(pair.write.op->kind == OP_ATOMIC ? ACCESS_ATOMIC : ACCESS_WRITE),
                   format_byte_range(offset, bytes).text,
                   format_other_thread(worker, pair.other, pair.write).text, other_verb,
                   bytes == 1 ? "it" : "them"));
    finding_link_next_location(result);
    finding_add_thread(worker, result, pair.other, nullptr);
}
