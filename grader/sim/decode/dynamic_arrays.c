/*
 * Finds the `extern __shared__` declaration that each register's address derives from. All such
 * declarations have one address, so only the code can tell checks/alias.c which one an access uses.
 */
#include "sim/decode/decode.h"

/* The address may derive from more than one declaration. */
constexpr uint16_t AMBIGUOUS_ARRAY = UINT16_MAX;

static bool is_dynamic_array(const ptx_variable *variable) {
    return variable->external && variable->space == PTX_SHARED;
}

static uint16_t get_operand_array(const decoder *self, const ptx_operand *value) {
    if (value->kind == PTX_REGISTER) return self->register_arrays[value->index];
    const ptx_variable *variable = decode_get_variable(self, value);
    if (!variable || !is_dynamic_array(variable)) return 0;
    return (uint16_t)MIN(variable->index + 1, AMBIGUOUS_ARRAY);
}

static bool passes_address(const ptx_instruction *instruction) {
    static const char *const OPCODES[] = {"mov", "cvt",  "cvta", "add", "sub",
                                          "mad", "selp", "and",  "or"};
    if (!instruction->operands.count || instruction->operands.items[0].kind != PTX_REGISTER)
        return false;
    for (size_t i = 0; i < COUNT_OF(OPCODES); i++)
        if (ptx_has_opcode(instruction->mnemonic, OPCODES[i])) return true;
    return false;
}

/* Returns whether the entry of the instruction's result has changed. */
static bool propagate_array(decoder *self, const ptx_instruction *instruction) {
    uint16_t *result = &self->register_arrays[instruction->operands.items[0].index];
    uint16_t previous = *result;
    for (size_t i = 1; i < instruction->operands.count; i++) {
        uint16_t array = get_operand_array(self, &instruction->operands.items[i]);
        if (array && array != *result) *result = *result ? AMBIGUOUS_ARRAY : array;
    }
    return *result != previous;
}

void decode_trace_dynamic_arrays(decoder *self) {
    size_t array_count = 0;
    LIST_EACH(variable, self->code->module->source->variables)
    array_count += is_dynamic_array(*variable);
    if (array_count < 2) return;
    self->register_arrays =
        sim_alloc(self->source->register_bits.count + 1, sizeof *self->register_arrays);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        LIST_EACH(instruction, self->source->instructions) {
            if (passes_address(instruction)) has_changed |= propagate_array(self, instruction);
        }
    }
}

uint16_t decode_get_dynamic_array(const decoder *self, const ptx_operand *address) {
    uint16_t array = self->register_arrays ? get_operand_array(self, address) : 0;
    return array == AMBIGUOUS_ARRAY ? 0 : array;
}
