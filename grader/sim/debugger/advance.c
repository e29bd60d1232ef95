/*
 * Runs a replica's launch up to a limit or a hit.
 *
 * Only a segment that may hold a stop is *observed*, op by op. The others are *scanned* in ranges,
 * on all cores and without an observer: only the ops at breakpoints are patched, to evaluate their
 * conditions. A range with a hit is rolled back, and then runs again up to the block of the hit.
 */
#include "sim/debugger/replica.h"
#include "sim/observers/provenance/provenance.h"

#include <time.h>

/* A pause lets the debugger take a checkpoint, and notice an interrupt. */
constexpr int64_t TIME_SLICE_MICROSECONDS = 30000;
constexpr uint64_t OPS_PER_CLOCK_READ = 4096;
/* The work that a hit wastes is at most the launch's divided by this. */
constexpr uint32_t MIN_RANGE_COUNT = 16;

static struct {
    json_t *command;
    replica_position limit;
    bool finds_last, ignores_findings, saw_finding;
    int64_t deadline;
    stop_hit hit;
    uint64_t attempt_time; /* Behind the position while a retried attempt repeats its ops. */
    uint32_t range_length, hit_segment;
    _Atomic uint32_t first_hit_block, last_hit_block;
} state = {.range_length = 1, .hit_segment = UINT32_MAX};

/* Returns microseconds of this thread's CPU time, so that a loaded machine gets no shorter slices.
 */
static int64_t read_thread_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * G_USEC_PER_SEC + now.tv_nsec / 1000;
}

static bool is_at_limit(void) {
    return replica.position.segment != state.limit.segment
               ? replica.position.segment > state.limit.segment
               : replica.position.time >= state.limit.time;
}

static void record_hit(stop_hit hit) {
    if (!hit.kind) return;
    json_decref(state.hit.details);
    state.hit = hit;
}

static bool is_done(void) {
    return is_at_limit() || (state.hit.kind && !state.finds_last);
}

static json_t *make_position(replica_position position) {
    return json_pack("{sI sI}", "segment", (json_int_t)position.segment, "time",
                     (json_int_t)position.time);
}

static void receive_advance(void) {
    json_decref(state.command);
    state.command = server_wait_for_advance();
    const json_t *limit = json_object_get(state.command, "limit");
    state.limit = (replica_position){(uint32_t)protocol_get_integer(limit, "segment"),
                                     (uint64_t)protocol_get_integer(limit, "time")};
    state.finds_last = protocol_get_flag(state.command, "finds_last");
    state.ignores_findings = protocol_get_flag(state.command, "ignores_findings");
    stops_load(state.command);
    state.deadline = read_thread_clock() + TIME_SLICE_MICROSECONDS;
    if (replica.warp && !is_at_limit() && protocol_get_flag(state.command, "includes_current"))
        record_hit(stops_test_op(replica.warp, replica.next_op));
}

/* Replies to the current command. Returns once a later one requires running. */
static void pause_replica(void) {
    do {
        json_t *reply = make_position(replica.position);
        json_object_set_new(reply, "is_done", json_boolean(is_done()));
        json_object_set_new(reply, "saw_finding", json_boolean(state.saw_finding));
        if (state.hit.kind) {
            json_t *hit = make_position(state.hit.position);
            json_object_update_new(hit, json_pack("{ss sI sI sI sI}", "kind", state.hit.kind, "id",
                                                  (json_int_t)state.hit.id, "block",
                                                  (json_int_t)state.hit.block, "thread",
                                                  (json_int_t)state.hit.thread, "phase",
                                                  (json_int_t)state.hit.phase));
            json_object_update_new(hit, state.hit.details);
            json_object_set_new(reply, "hit", hit);
        }
        state.hit = (stop_hit){};
        state.saw_finding = false;
        protocol_send(reply);
        receive_advance();
    } while (is_done());
}

static void check_findings(const launch_state *launch) {
    state.saw_finding |= !state.ignores_findings &&
                         (launch->checks.findings.count || launch->checks.racing_writes.count);
}

static bool commit_range(launch_state *launch) {
    check_findings(launch);
    return true;
}

bool advance_run_blocks(uint32_t first_block, uint32_t end_block, observer *observers,
                        bool is_serial, bool (*should_commit)(launch_state *launch)) {
    exec_request request = replica.request;
    request.control = &(exec_control){first_block, end_block, should_commit};
    request.observers = observers;
    if (is_serial) request.options.threads = 1;
    provenance_attach(&request);
    exec_result result = exec_launch(&request);
    exec_result_free(&result);
    return result.status == EXEC_DONE;
}

static void observe_op(observer *, warp_state *warp, const op *next_op) {
    if (!state.attempt_time || next_op == replica.request.kernel->entry->ops.items)
        watchpoints_refresh(warp);
    if (++state.attempt_time <= replica.position.time) return;
    replica.position.time = state.attempt_time;
    replica.warp = warp;
    replica.next_op = next_op;
    if (!is_done()) record_hit(stops_test_op(warp, next_op));
    check_findings(warp->worker->launch);
    if (is_done() || state.saw_finding ||
        (state.attempt_time % OPS_PER_CLOCK_READ == 0 && read_thread_clock() > state.deadline))
        pause_replica();
}

static void observe_access(observer *, warp_state *warp, const memory_access *access,
                           const memory_region *) {
    stop_hit hit = stops_test_access(warp, access);
    if (state.attempt_time == replica.position.time)
        record_hit(hit);
    else
        json_decref(hit.details);
}

static void restart_attempt(observer *) {
    state.attempt_time = 0;
}

static void move_to_segment(uint32_t segment, bool can_continue) {
    replica.position = (replica_position){can_continue ? segment : replica.segment_count, 0};
    replica.warp = nullptr;
}

static void observe_segment(uint32_t segment) {
    observer stepper = {
        .on_op = observe_op, .on_memory_access = observe_access, .on_rollback = restart_attempt};
    state.attempt_time = 0;
    if (protocol_get_flag(state.command, "tracks_origins")) provenance_start();
    uint32_t end_block = replica.is_single_segment ? replica.block_count : segment + 1;
    move_to_segment(segment + 1,
                    advance_run_blocks(segment, end_block, &stepper, true, commit_range));
}

static void record_hit_block(uint32_t block) {
    uint32_t seen = state.first_hit_block;
    while (block < seen && !atomic_compare_exchange_weak(&state.first_hit_block, &seen, block))
        continue;
    seen = state.last_hit_block;
    while (block > seen && !atomic_compare_exchange_weak(&state.last_hit_block, &seen, block))
        continue;
}

static void scan_access(observer *, warp_state *warp, const memory_access *access,
                        const memory_region *) {
    if (watchpoints_is_global_write(access)) record_hit_block(warp->block->index);
}

static bool commit_unless_hit(launch_state *launch) {
    return state.first_hit_block == UINT32_MAX && commit_range(launch);
}

static void scan_range(uint32_t first_block, uint32_t end_block) {
    observer watcher = {.on_memory_access = scan_access};
    state.first_hit_block = UINT32_MAX;
    state.last_hit_block = 0;
    stops_patch_breakpoints(record_hit_block);
    bool can_continue =
        advance_run_blocks(first_block, end_block, watchpoints_have_global() ? &watcher : nullptr,
                           stops_read_global_memory(), commit_unless_hit);
    stops_patch_breakpoints(nullptr);
    if (state.first_hit_block != UINT32_MAX) {
        end_block = state.hit_segment =
            state.finds_last ? state.last_hit_block : state.first_hit_block;
        can_continue = end_block == first_block ||
                       advance_run_blocks(first_block, end_block, nullptr, false, commit_range);
        if (!state.finds_last) state.range_length = 1;
    } else {
        state.range_length =
            MIN(state.range_length * 2, MAX(replica.block_count / MIN_RANGE_COUNT, 1));
    }
    move_to_segment(end_block, can_continue);
}

/* Returns the first segment that must be observed, or else the end of the advance. */
static uint32_t find_scan_end(uint32_t segment) {
    /* A scan cannot pause within a block, so the blocks that may be long are observed. */
    if (replica.segment_count <= MIN_RANGE_COUNT || !segment || state.hit_segment == segment)
        return segment;
    return MIN(stops_find_observed_segment(segment), state.limit.segment);
}

void advance_run_launch(void) {
    receive_advance();
    for (;;) {
        if (is_done() || state.saw_finding || read_thread_clock() > state.deadline) pause_replica();
        uint32_t segment = replica.position.segment, scan_end = find_scan_end(segment);
        if (segment == replica.segment_count) {
            state.limit = replica.position;
        } else if (scan_end == segment) {
            observe_segment(segment);
        } else {
            int64_t start = read_thread_clock();
            scan_range(segment, segment + MIN(state.range_length, scan_end - segment));
            /* Ranges stay short, so that checkpoints are close together. */
            if (read_thread_clock() - start > TIME_SLICE_MICROSECONDS)
                state.range_length = MAX(state.range_length / 2, 1);
            /* A checkpoint just before the block of a hit makes reverse steps in it quick. */
            if (state.hit_segment == replica.position.segment && state.hit_segment != segment)
                state.deadline = 0;
        }
    }
}
