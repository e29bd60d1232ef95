/* Branches, calls, returns and exits. */
#include "sim/checks/finding_builder.h"
#include "sim/checks/liveness.h"
#include "sim/checks/taint.h"
#include "sim/exec/handlers.h"
#include "sim/machine/vector/vector.h"

#include <string.h>

constexpr int MAX_PATHS = 1 << 16;
constexpr int MAX_ROWS = 1 << 20;

const op *control_jump(warp_state *, const op *self) {
    return self->targets[0].op;
}

const op *control_branch(warp_state *warp, const op *self, uint32_t taken) {
    if (warp->tainted) taint_check_use(warp, self, self->operands[0], 1, "decides a branch");
    if (taken == warp->active) return self->targets[0].op;
    if (!taken) return self->targets[1].op;
    warp->stats[self->id].counters[COUNTER_divergent_branches] += self->counter == COUNTER_branches;
    int later = self->targets[1].op > self->targets[0].op;
    uint32_t parked_lanes = later ? warp->active & ~taken : taken;
    warp_park_lanes(warp, self->targets[later].op, parked_lanes, GROUP_READY);
    warp->reconvergence_op = MIN(warp->reconvergence_op, self->targets[later].op);
    warp_activate_lanes(warp, warp->active & ~parked_lanes);
    return self->targets[!later].op;
}

/* Returns the path of `call` within `parent`. Past MAX_PATHS, as in deep recursion, returns
 * `parent`. */
static uint32_t intern_call_path(worker_state *worker, const op *call, uint32_t parent) {
    uint64_t key = (uint64_t)call->id << 32 | parent;
    uint32_t path = (uint32_t)hash_table_get(&worker->path_indexes, key);
    if (path || worker->paths.count == MAX_PATHS) return path ? path : parent;
    uint64_t hash = hash_pair(parent ? worker->paths.items[parent - 1].hash : 0, call->id + 1ULL);
    LIST_PUSH(worker->paths, (call_path){call, parent, hash});
    *hash_table_get_or_insert(&worker->path_indexes, key) = worker->paths.count;
    return (uint32_t)worker->paths.count;
}

static uint32_t get_call_path(const warp_state *warp, const op *call, uint32_t parent) {
    op_stats *stats = &warp->stats[call->id];
    if (!stats->last_call.path || stats->last_call.parent != parent)
        stats->last_call =
            (typeof(stats->last_call)){parent, intern_call_path(warp->worker, call, parent)};
    return stats->last_call.path;
}

[[gnu::noinline]] static void reserve_rows(warp_state *warp, uint32_t count) {
    if (count > MAX_ROWS)
        worker_refuse_launch(warp->worker, findings_report_limit, "4 MiB of registers a thread");
    count = MAX(count, warp->row_capacity * 2);
    lane_row *rows = bump_alloc_zeroed(&warp->worker->allocator, (size_t)count * ROW_BYTES);
    if (warp->rows) memcpy(rows, warp->rows, (size_t)warp->row_capacity * ROW_BYTES);
    warp->rows = rows;
    warp->row_capacity = count;
    if (warp->tainted) taint_reserve_rows(warp);
}

static void init_local_memory(worker_state *worker, call_frame *frame) {
    size_t bytes = frame->code->local_bytes * LANES;
    if (bytes > frame->local_capacity) {
        frame->local_capacity = MAX(bytes, frame->local_capacity * 2);
        frame->locals = bump_alloc(&worker->allocator, frame->local_capacity * 2);
    }
    memset(frame->locals, SIM_UNINITIALIZED_BYTE, bytes);
    memset(frame->locals + bytes, BYTE_UNWRITTEN, bytes);
}

void control_push_frame(warp_state *warp, const function *code, const op *call) {
    worker_state *worker = warp->worker;
    call_frame *caller = call ? warp->frame : nullptr, *entered = worker->free_frames;
    if (!entered) entered = bump_alloc_zeroed(&worker->allocator, sizeof *entered);
    worker->free_frames = entered->caller;
    *entered = (call_frame){.code = code,
                            .caller = caller,
                            .call = call,
                            .lanes = warp->active,
                            .stack_bytes = code->local_bytes,
                            .locals = entered->locals,
                            .local_capacity = entered->local_capacity};
    if (caller) {
        entered->first_row = caller->first_row + caller->code->row_count;
        entered->depth = caller->depth + 1;
        entered->path = get_call_path(warp, call, caller->path);
        entered->stack_bytes += caller->stack_bytes;
    }
    if (entered->depth > MAX_CALL_DEPTH)
        worker_refuse_launch(worker, findings_report_limit, "calls nested 1024 deep in a kernel");
    if (entered->stack_bytes > MAX_LOCAL_BYTES)
        worker_refuse_launch(worker, findings_report_limit, "512 KiB of local memory a thread");
    /* A handler may form the address of a second row that it does not use. */
    uint32_t row_count = entered->first_row + code->row_count + 2;
    if (row_count > warp->row_capacity) reserve_rows(warp, row_count);
    if (code->local_bytes) init_local_memory(worker, entered);
    warp_enter_frame(warp, entered);
    if (code->uninitialized_rows.count || warp->tainted) taint_enter_frame(warp);
}

static inline void copy_rows(warp_state *warp, const call_frame *target_frame,
                             const operand *targets, const call_frame *source_frame,
                             const operand *sources, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t target = frame_get_row_index(target_frame, targets[i]),
                 source = frame_get_row_index(source_frame, sources[i]);
        vector->copy_row(warp->rows[target], warp->rows[source], warp->active);
        if (warp->tainted)
            taint_set_row(warp, target, warp->active, warp->taint.lanes[source],
                          warp->taint.taints[source]);
    }
}

/* Returns the first lane's indirect callee, and suspends the lanes that have a different one. */
static const function *resolve_indirect_call(warp_state *warp, const op *self) {
    if (warp->tainted)
        taint_check_use(warp, self, self->operands[0], 64, "picks a function to call");
    uint32_t lane = get_first_lane(warp->active), others = 0;
    uint64_t address = warp_get_value(warp, self->operands[0], 64, lane);
    EACH_LANE(other, warp->active)
    if (warp_get_value(warp, self->operands[0], 64, other) != address) others |= 1U << other;
    if (others) warp_park_lanes(warp, self, others, GROUP_READY);
    warp_activate_lanes(warp, warp->active & ~others);
    const function *code =
        hash_table_get_pointer(&self->owner->module->functions, (uint32_t)address);
    LIST_EACH(candidate, warp->worker->launch->kernel->functions)
    if (*candidate == code && address >> 32 == WINDOW_FUNCTIONS && !code->source->is_kernel)
        return code;
    finding_report_thread(
        warp, self, lane, "host-pointer", "call through a pointer that leads to no device function",
        "calls it here",
        "A function's address that was taken on the host, or an object with virtual "
        "functions that was made there, means nothing to a kernel.");
    worker_stop_launch(warp->worker, EXEC_ILLEGAL_ADDRESS);
}

const op *control_call(warp_state *warp, const op *self) {
    const function *code =
        self->call->callee ? self->call->callee : resolve_indirect_call(warp, self);
    if (code->error) worker_refuse_launch(warp->worker, findings_report_unsupported, code->error);
    const call_frame *caller = warp->frame;
    control_push_frame(warp, code, self);
    copy_rows(warp, warp->frame, code->parameters.items, caller, self->call->arguments.items,
              MIN(code->parameters.count, self->call->arguments.count));
    warp->reconvergence_op = OP_PARKED;
    return code->ops.items;
}

static void pop_frame(warp_state *warp, call_frame *frame) {
    frame->lanes &= ~warp->active;
    if (frame->lanes) return;
    frame->caller = warp->worker->free_frames;
    warp->worker->free_frames = frame;
}

const op *control_return(warp_state *warp, const op *self) {
    call_frame *callee = warp->frame, *caller = callee->caller;
    if (!caller) return control_exit(warp, self);
    const op_call *call = callee->call->call;
    copy_rows(warp, caller, call->results.items, callee, callee->code->results.items,
              MIN(call->results.count, callee->code->results.count));
    pop_frame(warp, callee);
    warp_enter_frame(warp, caller);
    return warp_park_lanes(warp, callee->call + 1, warp->active, GROUP_READY);
}

const op *control_exit(warp_state *warp, const op *self) {
    block_state *block = warp->block;
    if (!block->first_exit.op)
        block->first_exit = warp_locate_thread(warp, self, get_first_lane(warp->active));
    for (call_frame *frame = warp->frame, *caller; frame; frame = caller) {
        caller = frame->caller;
        pop_frame(warp, frame);
    }
    warp->live_lanes &= ~warp->active;
    if (!warp->live_lanes) block->live_warps &= ~(1U << warp->index);
    warp->worker->has_progressed = true;
    if (warp->collective) collective_resolve(warp, 0);
    if (block->used_barriers) barrier_handle_exit(warp);
    if (block->member) cluster_handle_exit(warp, self);
    return OP_PARKED;
}

const op *control_trap(warp_state *warp, const op *self) {
    liveness_check_trap(warp, self);
    worker_stop_launch(warp->worker, EXEC_TRAP);
}

const op *control_unsupported(warp_state *warp, const op *self) {
    worker_refuse_launch(warp->worker, findings_report_unsupported, self->feature);
}
