/*
 * Instruments the instructions that may touch a wgmma's accumulators, so that a read before
 * `wgmma.wait_group` is found. nvcc copies such registers freely, and ptxas removes those copies.
 */
#include "sim/decode/hopper/hopper.h"

static bool is_multiplication(const ptx_instruction *instruction) {
    return ptx_has_opcode(instruction->mnemonic, "wgmma.mma_async");
}

static bool is_copy(const ptx_instruction *instruction) {
    return ptx_has_opcode(instruction->mnemonic, "mov") ||
           ptx_has_opcode(instruction->mnemonic, "selp");
}

/* Appends the index of each tracked register in `source_operand` to the sources or the targets. */
static void collect_registers(const decoder *self, const ptx_operand *source_operand,
                              accumulator_form *form, bool is_target) {
    LIST_EACH(item, source_operand->items) collect_registers(self, item, form, is_target);
    if (source_operand->kind != PTX_REGISTER) return;
    uint32_t number = self->accumulator_indexes[source_operand->index];
    if (number && is_target) LIST_PUSH(form->targets, number - 1);
    if (number && !is_target) LIST_PUSH(form->sources, number - 1);
}

static bool has_tracked_register(const decoder *self, const ptx_operand *source_operand) {
    LIST_EACH(item, source_operand->items) if (has_tracked_register(self, item)) return true;
    return source_operand->kind == PTX_REGISTER && self->accumulator_indexes[source_operand->index];
}

static void add_tracked_registers(decoder *self, const ptx_operand *target) {
    LIST_EACH(item, target->items) add_tracked_registers(self, item);
    if (target->kind == PTX_REGISTER && !self->accumulator_indexes[target->index])
        self->accumulator_indexes[target->index] = ++self->accumulator_count;
}

void decode_find_accumulators(decoder *self) {
    /* With -G, each result is stored at once, and ptxas waits for it. */
    if (self->code->module->source->is_unoptimized) return;
    LIST_EACH(instruction, self->source->instructions) {
        if (!is_multiplication(instruction) || !instruction->operands.count) continue;
        if (!self->accumulator_indexes)
            self->accumulator_indexes =
                sim_alloc(self->source->register_bits.count + 1, sizeof *self->accumulator_indexes);
        add_tracked_registers(self, instruction->operands.items);
    }
    for (uint32_t previous_count = 0; previous_count < self->accumulator_count;) {
        previous_count = self->accumulator_count;
        LIST_EACH(instruction, self->source->instructions) {
            for (size_t i = 1; is_copy(instruction) && i < instruction->operands.count; i++)
                if (has_tracked_register(self, &instruction->operands.items[i]))
                    add_tracked_registers(self, instruction->operands.items);
        }
    }
}

void decode_track_accumulators(decoder *self) {
    const ptx_instruction *instruction = self->instruction;
    /* An array that is in local memory is stored after each wgmma, and ptxas waits for that too. */
    if (ptx_has_opcode(self->mnemonic, "st.local") || ptx_has_opcode(self->mnemonic, "st.param"))
        return;
    accumulator_form form = {.action = is_multiplication(instruction) ? ACCUMULATORS_ISSUED
                                       : is_copy(instruction)         ? ACCUMULATORS_COPIED
                                                                      : ACCUMULATORS_USED,
                             .register_count = self->accumulator_count};
    for (size_t i = 0; i < instruction->operands.count; i++)
        collect_registers(self, &instruction->operands.items[i], &form, i == 0);
    if (form.sources.count || form.targets.count)
        decode_emit(self, decode_make_hopper_op(HOPPER_TRACK_ACCUMULATORS, &form, sizeof form));
}
