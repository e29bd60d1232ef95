/* Searches a kernel's control flow. It relies on the order that decode/layout.c gives the ops:
 * only a loop branches backwards, and each loop is contiguous. */
#include "sim/checks/barrier_skip.h"

typedef struct {
    const op *first, *last;
} op_range;

/* Returns the outermost loop around `inner`, or `inner` alone if there is none. */
static op_range find_outermost_loop(const op *inner) {
    op_range loop = {inner, inner};
    for (const op *current_op = inner; current_op < program_get_prologue(inner->owner);
         current_op++)
        for (int i = 0; i < op_count_targets(current_op); i++)
            if (current_op->targets[i].op <= inner)
                loop = (op_range){MIN(loop.first, current_op->targets[i].op), current_op};
    return loop;
}

/* The compiler merges similar stores and global loads from an early return and from the normal
 * path, so those do not show that the source has the two paths rejoin. */
static bool is_source_statement(const op *current_op) {
    bool loads_shared =
        current_op->access.shared && current_op->result_count && current_op->kind != OP_ATOMIC;
    return current_op->control == CONTROL_BRANCH || loads_shared;
}

/* Returns the first statement beyond `barrier` that lies on every path from `start` to an exit. */
static const op *find_unavoidable_statement(const op *start, const op *barrier) {
    const op *loop_end = find_outermost_loop(barrier).last, *furthest_target = start;
    for (const op *current_op = start; current_op < program_get_prologue(start->owner);
         current_op++) {
        /* Leaving a loop that cannot be bypassed compiles to the same code as returning from it. */
        if (current_op == barrier && loop_end != barrier && furthest_target <= barrier)
            return nullptr;
        if (current_op > loop_end && furthest_target <= current_op &&
            is_source_statement(current_op))
            return current_op;
        if (current_op->kind == OP_RETURN || current_op->kind == OP_EXIT) return nullptr;
        for (int i = 0; i < op_count_targets(current_op); i++)
            furthest_target = MAX(furthest_target, current_op->targets[i].op);
    }
    return nullptr;
}

/* Returns the op of the kernel's own function that is, or that calls, the op of `thread`. */
static const op *get_kernel_op(const worker_state *worker, thread_location thread) {
    const op *outermost = thread.op;
    for (uint32_t path = thread.path; path; path = worker->paths.items[path - 1].parent)
        outermost = worker->paths.items[path - 1].call;
    return outermost;
}

const op *barrier_skip_find_continuation(block_state *block, thread_location waiter) {
    worker_state *worker = block->worker;
    const function *entry = worker->launch->kernel->entry;
    const op *barrier = get_kernel_op(worker, waiter), *start = block->last_full_barrier;
    if (block->first_exit.op->owner != entry || barrier->owner != entry) return nullptr;
    if (!start || start->owner != entry) start = entry->ops.items;
    /* The cache holds 1 for no op, and otherwise 2 more than the op's index. */
    uint64_t *cached = hash_table_get_or_insert(&worker->checks.barrier_continuations,
                                                (uint64_t)start->id << 32 | barrier->id);
    if (!*cached) {
        const op *found =
            find_unavoidable_statement(find_outermost_loop(MIN(start, barrier)).first, barrier);
        *cached = found ? (uint64_t)(found - entry->ops.items) + 2 : 1;
    }
    return *cached == 1 ? nullptr : &entry->ops.items[*cached - 2];
}
