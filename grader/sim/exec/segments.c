#include "sim/exec/segments.h"

#include <stdlib.h>

/* Whether the op always continues with the next one, and keeps the active lanes. */
static bool is_sequential(const op *self) {
    switch (self->kind) {
    case OP_ARITHMETIC:
    case OP_REPACK:
    case OP_SPLIT:
    case OP_JOIN:
    case OP_READ_SPECIAL:
    case OP_PLAIN_LOAD:
    case OP_LOAD_PARAMETER:
    case OP_STORE: return true;
    case OP_LOAD: return !self->access.is_volatile;
    default: return false;
    }
}

/* Whether the op may end a longer segment, since no lane that it suspends runs it again. */
static bool can_end_segment(const op *self) {
    switch (self->kind) {
    case OP_BRANCH:
    case OP_JUMP:
    case OP_RETURN:
    case OP_EXIT:
    case OP_BARRIER:
    case OP_COLLECTIVE:
    case OP_LOAD:
    case OP_ATOMIC: return true;
    case OP_CALL: return self->call->callee;
    default: return is_sequential(self);
    }
}

void segments_divide(function *code) {
    op *ops = code->ops.items;
    bool *is_target = sim_alloc(code->ops.count + 1, sizeof *is_target);
    LIST_EACH(current_op, code->ops)
    for (int i = 0; i < op_count_targets(current_op); i++)
        is_target[current_op->targets[i].op - ops] = true;
    for (size_t i = code->ops.count; i-- > 0;) {
        bool continues = i + 1 < code->ops.count && is_sequential(&ops[i]) && !is_target[i + 1] &&
                         can_end_segment(&ops[i + 1]) && ops[i + 1].segment_length < UINT8_MAX;
        ops[i].segment_length = continues ? ops[i + 1].segment_length + 1 : 1;
    }
    free(is_target);
}

void segments_spread_counters(const function *code, op_stats *stats) {
    LIST_EACH(current_op, code->ops) {
        const op_stats *last = &stats[current_op->id + current_op->segment_length - 1];
        for (int i = COUNTER_warp_instructions; i <= COUNTER_thread_instructions; i++)
            stats[current_op->id].counters[i] = last->counters[i];
    }
}
