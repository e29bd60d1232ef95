/*
 * Orders a function's basic blocks. A divergent warp runs the lanes at the lowest op first. They
 * reconverge if every block follows its forward predecessors, each loop is contiguous, and each
 * loop's only back edge is at its end. nvcc's order guarantees none of that.
 */
#include "sim/decode/decode.h"
#include "sim/decode/graph.h"

#include <stdlib.h>

#define NONE SIZE_MAX

typedef struct {
    size_t rank; /* In reverse post-order, or NONE if it is never reached. */
    size_t loop; /* The head of the innermost loop around it, other than its own. */
    size_t first_child, next_sibling;
    size_t op_index;
    int visited_successors;
} node;

typedef struct {
    const function *code;
    graph flow;
    node *nodes;
    LIST(size_t) post_order, stack;
    LIST(op) ops; /* Their targets are blocks, or ops when marked with DECODE_LABEL. */
} layout;

static void rank_blocks(layout *self) {
    LIST_PUSH(self->stack, 0);
    self->nodes[0].rank = 0;
    while (self->stack.count) {
        size_t current = self->stack.items[self->stack.count - 1];
        const basic_block *block = &self->flow.blocks.items[current];
        if (self->nodes[current].visited_successors == block->successor_count) {
            self->stack.count--;
            self->nodes[current].rank = self->flow.blocks.count - self->post_order.count;
            LIST_PUSH(self->post_order, current);
            continue;
        }
        size_t next = block->successors[self->nodes[current].visited_successors++];
        if (self->nodes[next].rank != NONE) continue;
        self->nodes[next].rank = 0;
        LIST_PUSH(self->stack, next);
    }
}

static void push_predecessors(layout *self, size_t block_index, size_t min_rank) {
    LIST_EACH(predecessor, self->flow.blocks.items[block_index].predecessors) {
        size_t rank = self->nodes[*predecessor].rank;
        if (rank != NONE && rank >= min_rank) LIST_PUSH(self->stack, *predecessor);
    }
}

/* Walks backwards from the back edges of `head`. Its inner loops have been found already. */
static void find_loop(layout *self, size_t head) {
    size_t rank = self->nodes[head].rank;
    push_predecessors(self, head, rank);
    while (self->stack.count) {
        size_t current = self->stack.items[--self->stack.count];
        while (self->nodes[current].loop != NONE) current = self->nodes[current].loop;
        if (current == head) continue;
        self->nodes[current].loop = head;
        push_predecessors(self, current, rank);
    }
}

static void emit_jump(layout *self, size_t target, uint32_t location) {
    LIST_PUSH(self->ops, (op){.kind = OP_JUMP,
                              .control = CONTROL_JUMP,
                              .targets[0].index = target,
                              .location = location});
}

static void emit_block(layout *self, size_t index) {
    /* Removes a jump that was added only to reach this block. */
    op *previous = self->ops.count ? &self->ops.items[self->ops.count - 1] : nullptr;
    if (previous && previous->control == CONTROL_JUMP && !previous->is_counted &&
        previous->targets[0].index == index)
        self->ops.count--;
    const basic_block *block = &self->flow.blocks.items[index];
    self->nodes[index].op_index = self->ops.count;
    for (size_t i = block->first; i < block->end; i++)
        LIST_PUSH(self->ops, self->code->ops.items[i]);
    op *last = &self->ops.items[self->ops.count - 1];
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): no block is empty.
    if (last->control == CONTROL_NEXT) {
        emit_jump(self, block->successors[0], last->location);
        return;
    }
    for (int k = 0; k < block->successor_count; k++) last->targets[k].index = block->successors[k];
}

/* Redirects every early back edge through one jump at the loop's end. */
static void close_loop(layout *self, size_t head) {
    size_t end = self->ops.count, back_edge = NONE;
    for (int redirect = 0; redirect < 2; redirect++) {
        for (size_t i = self->nodes[head].op_index; i + !redirect < end; i++) {
            op *current_op = &self->ops.items[i];
            int targets = op_count_targets(current_op);
            for (int k = 0; k < targets; k++) {
                if (current_op->targets[k].index != head) continue;
                back_edge = i;
                if (redirect) current_op->targets[k].index = DECODE_LABEL + end;
            }
        }
        if (back_edge == NONE) return;
    }
    emit_jump(self, head, self->ops.items[back_edge].location);
}

static void emit_blocks(layout *self) {
    for (size_t current = 0; current != NONE;) {
        emit_block(self, current);
        if (self->nodes[current].first_child != NONE) {
            current = self->nodes[current].first_child;
            continue;
        }
        while (self->nodes[current].next_sibling == NONE && self->nodes[current].loop != NONE) {
            current = self->nodes[current].loop;
            close_loop(self, current);
        }
        current = self->nodes[current].next_sibling;
    }
}

void decode_order_blocks(function *code) {
    layout self = {.code = code, .flow = graph_build(code)};
    self.nodes = sim_alloc(self.flow.blocks.count, sizeof *self.nodes);
    for (size_t i = 0; i < self.flow.blocks.count; i++)
        self.nodes[i] = (node){.rank = NONE, .loop = NONE, .first_child = NONE};
    rank_blocks(&self);
    LIST_EACH(head, self.post_order) find_loop(&self, *head);
    size_t outermost = NONE;
    LIST_EACH(current, self.post_order) {
        size_t loop = self.nodes[*current].loop;
        size_t *first = loop == NONE ? &outermost : &self.nodes[loop].first_child;
        self.nodes[*current].next_sibling = *first;
        *first = *current;
    }
    emit_blocks(&self);
    LIST_EACH(current_op, self.ops) for (int k = 0; k < 2; k++) {
        size_t *target = &current_op->targets[k].index;
        *target = *target >= DECODE_LABEL ? *target - DECODE_LABEL : self.nodes[*target].op_index;
    }
    free(code->ops.items);
    code->ops.items = self.ops.items;
    code->ops.count = code->ops.capacity = self.ops.count;
    free(self.nodes);
    free(self.post_order.items);
    free(self.stack.items);
    graph_free(&self.flow);
}
