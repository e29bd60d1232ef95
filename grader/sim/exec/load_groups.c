#include "sim/exec/load_groups.h"

#include <stdlib.h>

static bool is_ungrouped_load(const op *self, const vector_handlers *handlers) {
    return self->kind == OP_PLAIN_LOAD && self->run == handlers->shared_access &&
           self->access.element_bytes >= 4;
}

/* Whether `load` has the lane pattern and the alignment of `leader`, and its cost or none. */
static bool can_follow(const op *leader, const op *load) {
    int32_t offset = (int32_t)(load->displacement - leader->displacement);
    uint32_t bytes = op_get_access_bytes(leader), counted_bytes = load->access.counted_bytes;
    return load->operands[0] == leader->operands[0] && op_get_access_bytes(load) == bytes &&
           (!counted_bytes || counted_bytes == leader->access.counted_bytes) &&
           !(offset & (int32_t)(bytes - 1)) && llabs(offset) < MAX_SHARED_BYTES;
}

static void add_followers(op *leader, const vector_handlers *handlers) {
    op *last = leader;
    for (op *next = leader + 1; next < leader + leader->segment_length; next++) {
        if (next->kind == OP_STORE || next->kind == OP_LOAD) break;
        if (is_ungrouped_load(next, handlers) && can_follow(leader, next)) {
            next->group.leader_distance = (uint8_t)(next - leader);
            next->group.offset = (int32_t)(next->displacement - leader->displacement);
            next->run = handlers->group_followers[__builtin_ctz(op_get_access_bytes(next) / 4)];
            last->group.next_distance = (uint8_t)(next - last);
            last = next;
            leader->group.min_offset = MIN(leader->group.min_offset, next->group.offset);
            leader->group.max_offset = MAX(leader->group.max_offset, next->group.offset);
            leader->run = handlers->group_leader;
        }
        if (op_overwrites_operand(next, leader->operands[0], 32)) break;
    }
}

void load_groups_form(function *code, const vector_handlers *handlers) {
    LIST_EACH(load, code->ops)
    if (load->kind == OP_PLAIN_LOAD) load->group = (load_group_links){};
    LIST_EACH(load, code->ops)
    if (is_ungrouped_load(load, handlers)) add_followers(load, handlers);
}
