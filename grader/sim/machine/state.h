/**
 * @file state.h
 * The state of a running kernel. A *launch* is run by *workers*, one for each host thread. A worker
 * runs *blocks*, a block runs *warps*, and a warp runs one *group* of converged lanes at a time.
 *
 * A launch's result must not depend on the number of workers, so it runs in speculative *attempts*.
 * On any event whose outcome could depend on the order of blocks, a parallel attempt is rolled
 * back, and the next attempt is *serial*: it runs the blocks in order on one worker.
 */
#ifndef GPULAB_SIM_MACHINE_STATE_H
#define GPULAB_SIM_MACHINE_STATE_H

#include "sim/machine/check_state.h"
#include "sim/machine/program.h"
#include "sim/util/bump_allocator.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>

constexpr int MAX_WARPS = 32;
constexpr int MAX_BARRIERS = 16;
constexpr int MAX_CALL_DEPTH = 1024;
constexpr int MAX_WORKERS = 64;

/** The frame of a call that some of a warp's lanes are executing. */
typedef struct call_frame {
    const function *code;
    struct call_frame *caller; /**< In worker_state::free_frames, the next entry. */
    const op *call;
    uint32_t lanes, first_row, depth;
    uint32_t path;      /**< The call stack, as 1 + an index in worker_state::paths, or 0. */
    size_t stack_bytes; /**< A thread's local memory in this call and its callers. */
    uint8_t *locals;    /**< Each lane's local memory, followed by the `BYTE_` states. */
    size_t local_capacity;
} call_frame;

typedef enum { GROUP_READY, GROUP_YIELDED, GROUP_AT_BARRIER, GROUP_AT_COLLECTIVE } group_state;

/** Suspended lanes, and the op at which they resume. */
typedef struct {
    const op *next_op;
    call_frame *frame;
    uint32_t lanes;
    group_state state;
} lane_group;

typedef struct warp_state {
    char *operand_bases[2]; /**< The base addresses of registers and constants. */
    uint32_t active, active_count;
    bool tainted;               /**< Some register may hold tainted bits. */
    bool disables_fast_paths;   /**< Every access goes through memory_access_run(). */
    const op *chain_end;        /**< See warp_run_next_op(). nullptr runs one op at a time. */
    struct op_stats *stats;     /**< The worker's. */
    const op *reconvergence_op; /**< Where the active lanes rejoin a ready group. */
    call_frame *frame;
    struct block_state *block;
    struct worker_state *worker;
    uint32_t index, live_lanes, group_count, row_capacity;
    uint32_t spin_count; /**< Grows with each poll. The warp yields at the spin limit. */
    lane_row *rows;
    warp_sync_state order;
    warp_taint taint;
    struct collective_state *collective;
    struct copy_queue *copies;
    struct load_history *source_loads; /**< See checks/lost_update.c. May be nullptr. */
    lane_group groups[LANES];
    lane_row thread_ids[3];
} warp_state;

/** The state of a barrier since its last release. */
typedef struct {
    uint32_t lanes[MAX_WARPS], waiting[MAX_WARPS]; /**< For each warp: arrived, and blocked. */
    uint32_t arrived_warps;       /**< A bit for each warp whose live lanes have all arrived. */
    uint32_t expected_warp_count; /**< 0 for every live warp. */
    uint32_t votes, voters;
    thread_location first;
} barrier_state;

typedef struct block_state {
    struct worker_state *worker;
    uint32_t index, coordinates[3];
    uint32_t live_warps, used_barriers; /**< A bit for each. */
    uint32_t initialized_barriers;      /**< A bit for each. They are zeroed lazily. */
    thread_location first_exit;         /**< Its op is nullptr until a thread exits. */
    const op *last_full_barrier;        /**< The last one released before `first_exit`. */
    uint64_t instruction_count, clock_reads;
    bool reads_grid_workspace;    /**< It has read the address of launch_state::workspace. */
    struct observer *observers;   /**< A linked list, or nullptr. */
    struct cluster_block *member; /**< See cluster.h. nullptr unless launch_uses_clusters(). */
    warp_state *warps;
    struct memory_region *arrays; /**< As in exec_kernel::arrays. */
    block_checks checks;
    barrier_state barriers[MAX_BARRIERS];
} block_state;

/** One worker's counters and caches for one op. */
typedef struct op_stats {
    /** The instruction counters are kept in the last op of a segment, until they are collected. */
    uint64_t counters[COUNTER_COUNT];
    uint64_t last_polled; /**< A hash of the address and value of its last poll. */
    struct {
        uint32_t parent, path;
    } last_call; /**< The caller's and the callee's call_frame::path, or zeros. */
    op_checks checks;
    address_pattern addresses; /**< It persists across attempts, but its cache does not. */
} op_stats;

typedef struct {
    const op *call;
    uint32_t parent;
    uint64_t hash; /**< Of the whole path. Unlike its index, it is the same in every worker. */
} call_path;

/** One warp's global atomic, which is applied later. See exec/atomic_log.c. */
typedef struct {
    const op *op;
    struct allocation_use *use;
    uint32_t block, lane_count;
} logged_atomic;

typedef struct {
    LIST(logged_atomic) atomics;
    LIST(uint32_t)
    words; /**< For each atomic: the lanes' offsets, their low words, and high ones. */
} atomic_log;

/** The `printf` output of one block: the worker's output from `start` to `end`. */
typedef struct {
    uint32_t block;
    const struct worker_state *worker;
    size_t start, end;
} printed_range;

typedef struct worker_state {
    /** Its unstarted blocks: the first index in the high half, and the end in the low half. */
    alignas(ROW_ALIGNMENT) _Atomic uint64_t range;
    struct launch_state *launch;
    op_stats *stats; /**< By op::id. */
    size_t stats_count;
    bump_allocator allocator; /**< Reset after each attempt. */
    LIST(block_state *) running, free_blocks;
    LIST(struct cluster_state *) clusters; /**< They retain their memory for the next launch. */
    call_frame *free_frames;
    LIST(call_path) paths; /**< Path 0 is the kernel itself. */
    hash_table path_indexes;
    atomic_log ordered_atomics, commutative_atomics;
    LIST(char) printf_output;
    LIST(printed_range) printed_ranges;
    bool has_stolen; /**< It has taken blocks from another worker, in this attempt. */

    uint64_t instruction_count, count_at_checkpoint, count_at_progress;
    uint64_t max_block_instructions; /**< The maximum over the blocks that it has finished. */
    bool has_progressed;             /**< State that a spinning thread can observe has changed. */
    thread_location spinning_thread; /**< The last to reach the spin limit in this round, if any. */
    bool waits_for_host, waits_for_peer;
    worker_checks checks;
    pthread_t thread;
    jmp_buf abort_target;
} worker_state;

typedef struct launch_state {
    const exec_request *request;
    exec_kernel *kernel;
    exec_result result;
    uint32_t block_count, thread_count, warp_count;
    uint64_t budget;
    uint8_t *parameters;
    allocation *workspace; /**< For grid-wide barriers. */
    worker_state *workers;
    int worker_count; /**< In this attempt, so far. */
    bool is_serial;   /**< No further worker may start. */
    bool is_parallel; /**< More than one worker has started. */
    /** Each odd block precedes its even neighbour, so code that assumes the order of blocks fails.
     */
    bool swaps_blocks;
    atomic_bool is_aborted, is_over_budget;
    atomic_uint_fast64_t instruction_count, printed_bytes;
    launch_checks checks;
} launch_state;

/** Whether the launch's blocks run as members of clusters, whose written memory has no fast path.
 */
static inline bool launch_uses_clusters(const launch_state *launch) {
    return launch->kernel->info.uses_clusters || request_count_cluster_blocks(launch->request) > 1;
}

/** Returns the row of an operand in the warp's current frame. */
static inline uint32_t *warp_get_row(const warp_state *warp, operand register_operand) {
    return __builtin_assume_aligned(
        warp->operand_bases[register_operand & OPERAND_CONSTANT] + register_operand, ROW_ALIGNMENT);
}

/** As warp_get_row(), for an operand that is not a constant. */
static inline uint32_t *warp_get_result_row(const warp_state *warp, operand register_operand) {
    return __builtin_assume_aligned(warp->operand_bases[0] + register_operand, ROW_ALIGNMENT);
}

/**
 * Ends the handler of `self` with a tail call of the next op's, which saves a return to the
 * dispatch loop. A handler that may have tainted the warp must return `self + 1` instead.
 */
[[gnu::always_inline]] static inline const op *warp_run_next_op(warp_state *warp, const op *self) {
    const op *next = self + 1;
    return next < warp->chain_end ? next->run(warp, next) : next;
}

/** Returns the index in warp_state::rows of a register of `frame`. */
static inline uint32_t frame_get_row_index(const call_frame *frame, operand register_operand) {
    return frame->first_row + register_operand / ROW_BYTES;
}

/** Returns one lane's value of an operand. Bits above `bits` are unspecified. */
static inline uint64_t warp_get_value(const warp_state *warp, operand register_operand,
                                      uint32_t bits, uint32_t lane) {
    const uint32_t *low = warp_get_row(warp, register_operand);
    return bits > 32 ? (uint64_t)low[LANES + lane] << 32 | low[lane] : low[lane];
}

/** Sets one lane's value of a register of `bits` bits. */
static inline void warp_set_value(warp_state *warp, operand register_operand, uint32_t bits,
                                  uint32_t lane, uint64_t value) {
    uint32_t *low = warp_get_row(warp, register_operand);
    low[lane] = (uint32_t)value;
    if (bits > 32) low[LANES + lane] = (uint32_t)(value >> 32);
}

/** Returns the thread in `lane`, at `current_op` in the warp's current call. */
static inline thread_location warp_locate_thread(const warp_state *warp, const op *current_op,
                                                 uint32_t lane) {
    return (thread_location){current_op, warp->frame->path, warp->block->index,
                             warp->index * LANES + lane};
}

/** Sets the warp's active lanes. */
static inline void warp_activate_lanes(warp_state *warp, uint32_t lanes) {
    warp->active = lanes;
    warp->active_count = count_lanes(lanes);
}

/** Makes operands refer to the registers of `frame`. */
static inline void warp_enter_frame(warp_state *warp, call_frame *frame) {
    warp->frame = frame;
    warp->operand_bases[0] = (char *)warp->rows[frame->first_row];
    warp->operand_bases[OPERAND_CONSTANT] = (char *)frame->code->constants - OPERAND_CONSTANT;
}

/** Suspends `lanes` of the current frame, to resume at `current_op`. Returns `OP_PARKED`. */
static inline const op *warp_park_lanes(warp_state *warp, const op *current_op, uint32_t lanes,
                                        group_state state) {
    warp->groups[warp->group_count++] = (lane_group){current_op, warp->frame, lanes, state};
    return OP_PARKED;
}

/* attempt.c */

/** Aborts this attempt, so that the launch is rolled back and retried. */
[[noreturn]] void worker_retry_launch(worker_state *worker);
/** Makes this attempt serial, or aborts it if it is already parallel. */
void worker_require_serial(worker_state *worker);
/** Ends the launch with `status`. The caller has already reported the finding. */
[[noreturn]] void worker_stop_launch(worker_state *worker, exec_status status);
/** Calls `report(reason)`, and ends the launch with `EXEC_REFUSED`. */
[[noreturn]] void worker_refuse_launch(worker_state *worker, void (*report)(const char *),
                                       const char *reason);

#endif
