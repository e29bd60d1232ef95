/*
 * Much of a short kernel depends only on its parameters and threadIdx, and so gives the same
 * results in every block. Such ops move to a prologue, which a worker runs once for each warp that
 * it allocates.
 */
#include "sim/decode/decode.h"
#include "sim/decode/graph.h"

#include <stdlib.h>

/* Each hoisted result has dedicated rows, which must fit the host's cache. */
constexpr int MAX_HOISTED_ROWS = 96;

typedef struct {
    uint32_t writes;
    size_t block;              /* Of its first write. */
    bool may_be_uninitialized; /* That write may not dominate all of its reads. */
    bool hoisted;
} register_info;

typedef struct {
    decoder *decoder;
    register_info *infos;
    uint32_t rows;
} hoister;

static register_info *get_info(const hoister *self, operand register_operand) {
    return &self->infos[self->decoder->register_of_row.items[register_operand / ROW_BYTES]];
}

static virtual_register *get_register(const hoister *self, operand register_operand) {
    return &self->decoder->registers.items[get_info(self, register_operand) - self->infos];
}

static void record_op(const hoister *self, const op *current_op, size_t block) {
    for (int i = 0; i < current_op->operand_count; i++) {
        if (current_op->operands[i] & OPERAND_CONSTANT) continue;
        register_info *read = get_info(self, current_op->operands[i]);
        read->may_be_uninitialized |= !read->writes || (read->block && read->block != block);
    }
    for (int i = 0; i < current_op->result_count; i++)
        if (!get_info(self, current_op->results[i])->writes++)
            get_info(self, current_op->results[i])->block = block;
}

static bool try_hoist(hoister *self, const op *current_op) {
    if (!current_op->is_pure || self->rows >= MAX_HOISTED_ROWS) return false;
    for (int i = 0; i < current_op->operand_count; i++)
        if (!(current_op->operands[i] & OPERAND_CONSTANT) &&
            !get_info(self, current_op->operands[i])->hoisted)
            return false;
    for (int i = 0; i < current_op->result_count; i++) {
        const register_info *result = get_info(self, current_op->results[i]);
        if (result->writes > 1 || result->may_be_uninitialized ||
            get_register(self, current_op->results[i])->is_pinned)
            return false;
    }
    for (int i = 0; i < current_op->result_count; i++) {
        get_info(self, current_op->results[i])->hoisted =
            get_register(self, current_op->results[i])->is_pinned = true;
        self->rows += count_rows(current_op->result_bits[i]);
    }
    return true;
}

void decode_hoist_invariants(decoder *source) {
    function *code = source->code;
    hoister self = {source, sim_alloc(source->registers.count, sizeof *self.infos), 0};
    graph flow = graph_build(code);
    LIST_EACH(block, flow.blocks) {
        for (size_t index = block->first; index < block->end; index++)
            record_op(&self, &code->ops.items[index], (size_t)(block - flow.blocks.items));
    }
    size_t *new_indexes = sim_alloc(code->ops.count, sizeof *new_indexes), remaining_count = 0;
    LIST(op) prologue = {};
    LIST_EACH(block, flow.blocks) {
        for (size_t index = block->first; index < block->end; index++) {
            op current_op = code->ops.items[index];
            new_indexes[index] = remaining_count;
            /* A hoisted op is counted with the next remaining op, so a block's last op remains. */
            if (index + 1 < block->end && try_hoist(&self, &current_op)) {
                current_op.targets[0].index = index;
                LIST_PUSH(prologue, current_op);
            } else {
                code->ops.items[remaining_count++] = current_op;
            }
        }
    }
    code->ops.count = remaining_count;
    code->hoisted_count = prologue.count;
    LIST_EACH(current_op, prologue) LIST_PUSH(code->ops, *current_op);
    LIST_EACH(current_op, code->ops)
    for (int i = 0; i < 2; i++)
        current_op->targets[i].index = new_indexes[current_op->targets[i].index];
    LIST_PUSH(code->ops, (op){.kind = OP_TRAP, .control = CONTROL_END});
    free(prologue.items);
    free(new_indexes);
    free(self.infos);
    graph_free(&flow);
}
