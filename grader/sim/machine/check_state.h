/**
 * @file check_state.h
 * The state that checks/ stores in each warp, block, worker and launch.
 */
#ifndef GPULAB_SIM_MACHINE_CHECK_STATE_H
#define GPULAB_SIM_MACHINE_CHECK_STATE_H

#include "sim/machine/address_pattern.h"

#include <stdatomic.h>

/** A thread, the op that it is at, and its call stack. */
typedef struct {
    const op *op;
    uint32_t path, block, thread;
} thread_location;

/** The tainted bits of a word, and their origin. See checks/taint.h. */
typedef struct {
    uint32_t bits, origin;
} taint_value;

typedef struct {
    uint32_t *lanes;              /**< For each row, the lanes whose entry in `taints` counts. */
    taint_value (*taints)[LANES]; /**< For each row. */
    uint32_t row_capacity;
} warp_taint;

/** The times at which a warp's lanes last synchronized, on worker_checks::clock. */
typedef struct {
    uint32_t full_warp;
    uint32_t (*pairs)[LANES]; /**< A vector clock for each lane. May be nullptr. */
} lane_sync_times;

typedef struct {
    lane_sync_times synced, shuffled;
    /** Happens-before sets in worker_checks::sync_nodes: those acquired, and those to release. */
    uint32_t acquired, released, last_acquired;
} warp_sync_state;

/** One warp's execution of an access. */
typedef struct {
    const op *op;
    uint32_t block, path, lanes, time, barrier_time;
    uint8_t warp, bytes;
    /** Set in the store of a volatile read-modify-write. See lost_update.h. */
    op_derivation update;
} access_record;

/** What the deferred accesses of one op have in common. See checks/deferred.h. */
typedef struct {
    const op *op;
    uint32_t lanes, record_lanes; /**< Those in the array, and those of the whole access. */
    uint32_t deltas[LANES];
    uint8_t bytes;
    bool writes, is_consecutive;
} deferred_form;

/** A warp's access to a shared array, whose race check is deferred. */
typedef struct {
    uint32_t address; /**< The low word of the first lane's. */
    uint32_t time, path;
    uint16_t form; /**< An index in block_checks::deferred_forms. */
    uint8_t warp;
    bool is_group; /**< It stands for every load of its op's group. See exec/load_groups.h. */
} deferred_access;

/** Indexes in block_checks::records, all of one warp. See checks/warp_cells.h. */
typedef struct {
    uint32_t warp, start, synced_end, end;
} warp_records;

typedef struct {
    uint32_t barrier_time;
    uint32_t has_sync_nodes; /**< Whether any warp's `acquired` or `released` is set. */
    /** Shared accesses since the last barrier. The first has the index `first_record`. */
    LIST(access_record) records;
    uint32_t first_record;
    warp_records last_warp;
    LIST(deferred_access) deferred;
    LIST(deferred_form) deferred_forms;
    uint32_t forms_time; /**< When `deferred_forms` was last emptied. It identifies that list. */
    LIST(struct taint_origin) origins;
    uint32_t uninitialized_origin; /**< The initial origin of every uninitialized register. */
    hash_table tainted_bytes;      /**< For shared and local bytes whose state is `BYTE_TAINTED`. */
} block_checks;

typedef struct {
    uint32_t record[2]; /**< Its latest access records: global, then shared. */
    uint32_t origin[2]; /**< Its latest taint origins: not from a race, then from one. */
} op_checks;

/** A finding that a worker made out of the blocks' order. See checks/finding_merge.h. */
typedef struct {
    finding found;
    uint64_t key, settled_key; /**< `settled_key` is 0 if the finding settles nothing. */
    uint32_t block, sequence;
} parallel_finding;

typedef enum { SETTLES_READS, SETTLES_RACES, SETTLED_KIND_COUNT } settled_kind;

typedef struct {
    uint64_t key;
    uint32_t block;
} settled_entry;

/** See checks/settled.h. */
typedef struct {
    hash_table keys;
    LIST(settled_entry) history; /**< What it has settled since the attempt became parallel. */
    /** What the current block has met, and whether it has reported one such error. */
    hash_table seen[SETTLED_KIND_COUNT];
    LIST(uint64_t) seen_keys[SETTLED_KIND_COUNT];
    bool has_error[SETTLED_KIND_COUNT];
    bool has_copied_taint; /**< The current block has marked global bytes as unwritten. */
    bool is_dirty;         /**< One of the members for the current block is set. */
    uint64_t reported_key; /**< The key of the finding that is being started, or 0. */
} settled_state;

typedef struct {
    uint32_t clock;
    settled_state settled;
    LIST(parallel_finding) findings;
    hash_table finding_indexes; /**< For the findings of its current range of blocks. */
    LIST(struct sync_node) sync_nodes;
    /** From an address to the node that a strong read of it acquires. */
    hash_table released_by_address;
    /** The tags that polls and atomics have read. See lost_update.c. */
    hash_table observed_writes;
    hash_table barrier_continuations; /**< The cached results of barrier_skip.c. */
    /** The releases found so far in one node's set, for one block. */
    struct {
        uint32_t node, block, cursor, mark;
        hash_table releases;
    } search;
    uint32_t next_record, end_record; /**< Its chunk of the launch's access records. */
    /** A ring of recently accessed pages with narrow cells, and the slots that packing freed. */
    struct tracked_page **recent_pages;
    uint32_t recent_count;
    struct free_slot *free_slots;
    uint8_t *last_saved_page; /**< The latest whole page in the undo log, or nullptr. */
    uint32_t sampled_block;
    uint64_t *runs_at_half_budget; /**< Each op's count when `sampled_block` reached it. */
    /** The instruction count when a block last finished, and the schedules of checks/termination.h.
     */
    uint64_t count_at_block_end, next_loop_check, next_polling_check;
} worker_checks;

typedef struct {
    LIST(finding) findings;
    hash_table finding_indexes;
    size_t checkpointed_count; /**< The number of `findings` at the last checkpoint. */
    LIST(struct allocation_use *) uses;
    int retry_count;      /**< Attempts aborted by a write to an untracked buffer. */
    bool is_irreversible; /**< This attempt cannot be rolled back. */
    atomic_uint record_count;
    atomic_uint_fast64_t used_bytes; /**< The sizes of the allocations in `uses`. */
    /** The writes of the race candidates. See checks/race.h. */
    LIST(thread_location) racing_writes;
    hash_table race_candidates;
    bool has_cluster_race;        /**< This attempt has a finding of checks/cluster/hazards.h. */
    uint32_t candidate_block_end; /**< No candidate's read is in this block or a later one. */
    bool is_replaying, is_last_replay;
    bool has_new_candidates;            /**< This attempt has added one, so a replay must follow. */
    bool collects_serially;             /**< The attempt must be serial, for its candidates. */
    LIST(uint64_t) serial_settled_keys; /**< Those settled before the attempt became parallel. */
} launch_checks;

#endif
