/* Splits a function into basic blocks. */
#include "sim/decode/graph.h"

#include <stdlib.h>

graph graph_build(const function *code) {
    size_t count = code->ops.count;
    /* Holds whether each op starts a block, and is then overwritten with each op's block index. */
    size_t *block_at = sim_alloc(count + 1, sizeof *block_at);
    for (size_t i = 0; i < count; i++) {
        const op *current_op = &code->ops.items[i];
        if (current_op->control != CONTROL_NEXT) block_at[i + 1] = true;
        for (int k = 0; k < op_count_targets(current_op); k++)
            block_at[current_op->targets[k].index] = true;
    }
    graph self = {};
    for (size_t i = 0; i < count; i++) {
        if (!i || block_at[i]) LIST_PUSH(self.blocks, (basic_block){.first = i});
        block_at[i] = self.blocks.count - 1;
        self.blocks.items[block_at[i]].end = i + 1;
    }
    for (size_t i = 0; i < self.blocks.count; i++) {
        basic_block *block = &self.blocks.items[i];
        const op *last = &code->ops.items[block->end - 1];
        if (last->control == CONTROL_NEXT) block->successors[block->successor_count++] = i + 1;
        for (int k = 0; k < op_count_targets(last); k++)
            block->successors[block->successor_count++] = block_at[last->targets[k].index];
        for (int k = 0; k < block->successor_count; k++)
            LIST_PUSH(self.blocks.items[block->successors[k]].predecessors, i);
    }
    free(block_at);
    return self;
}

void graph_free(graph *self) {
    LIST_EACH(block, self->blocks) free(block->predecessors.items);
    free(self->blocks.items);
}
