/* Decodes a function: dispatches each instruction by opcode, and then runs the passes. */
#include "sim/decode/decode.h"
#include "sim/machine/debug_hooks.h"

#include <stdlib.h>
#include <string.h>

static void decode_hint(decoder *) {
    /* It affects only a GPU's timing. */
}

static void decode_trap(decoder *self) {
    decode_emit(self, (op){.kind = OP_TRAP, .control = CONTROL_END});
}

static const struct {
    const char *opcode;
    void (*decode)(decoder *self);
} DECODERS[] = {
    {"mov", decode_move},
    {"ld", decode_load},
    {"ldu", decode_load},
    {"st", decode_store},
    {"cvta", decode_convert_address},
    {"isspacep", decode_is_space},
    {"bra", decode_jump},
    {"brx", decode_switch},
    {"call", decode_call},
    {"ret", decode_return},
    {"exit", decode_return},
    {"trap", decode_trap},
    {"brkpt", decode_trap},
    {"atom", decode_atomic},
    {"red", decode_atomic},
    {"membar", decode_fence},
    {"fence", decode_fence},
    {"mbarrier", decode_mbarrier},
    {"cp.async.mbarrier", decode_mbarrier_after_copies},
    {"cp.async", decode_async_copy},
    {"bar.warp", decode_collective},
    {"bar", decode_barrier},
    {"barrier", decode_barrier},
    {"shfl", decode_collective},
    {"vote", decode_collective},
    {"match", decode_collective},
    {"redux", decode_collective},
    {"activemask", decode_collective},
    {"wmma", decode_tensor},
    {"mma", decode_tensor},
    {"ldmatrix", decode_matrix_rows},
    {"tex", decode_texture},
    {"tld4", decode_texture},
    {"suld.b", decode_surface},
    {"sust.b", decode_surface},
    {"nanosleep", decode_hint},
    {"prefetch", decode_hint},
    {"prefetchu", decode_hint},
    {"pmevent", decode_hint},
};

static void decode_by_opcode(decoder *self) {
    if (program_is_for_hopper(self->code->module) && decode_hopper(self)) return;
    for (size_t i = 0; i < COUNT_OF(DECODERS); i++) {
        if (!ptx_has_opcode(self->mnemonic, DECODERS[i].opcode)) continue;
        DECODERS[i].decode(self);
        return;
    }
    decode_arithmetic(self);
}

static void decode_instruction(decoder *self, size_t index) {
    const ptx_instruction *instruction = &self->source->instructions.items[index];
    function *code = self->code;
    self->instruction = instruction;
    self->mnemonic = instruction->mnemonic;
    self->failed = false;
    size_t first = code->ops.count;
    /* Any other predicated instruction is rare, and becomes a branch around an unpredicated one. */
    if (instruction->guard.kind != PTX_SINK && !ptx_has_opcode(self->mnemonic, "bra")) {
        operand guard = decode_value(self, &instruction->guard, (ptx_type){'p', 1});
        decode_branch(self, guard, code->ops.count + 1, DECODE_LABEL + index + 1);
    }
    size_t unguarded = code->ops.count;
    decode_by_opcode(self);
    if (self->failed) {
        code->ops.count = unguarded;
        decode_emit(self, (op){.kind = OP_UNSUPPORTED,
                               .control = CONTROL_END,
                               .feature = sim_format("the PTX instruction %s", self->mnemonic)});
    }
    if (code->ops.count > first) code->ops.items[code->ops.count - 1].is_counted = true;
    for (size_t i = first; i < code->ops.count; i++) {
        code->ops.items[i].instruction = (uint32_t)index + 1;
        code->ops.items[i].starts_instruction = i == first;
    }
}

static void decode_instructions(decoder *self) {
    function *code = self->code;
    size_t count = self->source->instructions.count;
    size_t *first_ops = sim_alloc(count + 1, sizeof *first_ops);
    for (size_t i = 0; i < count; i++) {
        decode_instruction(self, i);
        first_ops[i + 1] = code->ops.count;
    }
    decode_emit(self, (op){.kind = OP_RETURN, .control = CONTROL_END});
    LIST_EACH(current_op, code->ops) for (int i = 0; i < 2; i++) {
        size_t *target = &current_op->targets[i].index;
        if (*target >= DECODE_LABEL) *target = first_ops[*target - DECODE_LABEL];
    }
    free(first_ops);
}

/* A device function's parameters and results are rows, which a call copies in and out. */
static void declare_signature(decoder *self) {
    LIST_EACH(parameter, self->source->parameters) {
        operand first = decode_parameter(self, *parameter);
        for (uint32_t row = 0; !self->failed && row * 4UL < (*parameter)->size; row++)
            LIST_PUSH(self->code->parameters, first + row * ROW_BYTES);
    }
    LIST_EACH(result, self->source->results) {
        operand first = decode_parameter(self, *result);
        for (uint32_t row = 0; !self->failed && row * 4UL < (*result)->size; row++)
            LIST_PUSH(self->code->results, first + row * ROW_BYTES);
    }
}

static void finalize_function(decoder *self) {
    function *code = self->code;
    code->constants = sim_alloc_aligned(MAX(self->constants.count, 2) * ROW_BYTES);
    for (size_t i = 0; i < self->constants.count * LANES; i++)
        code->constants[i] = self->constants.items[i / LANES];
    LIST_EACH(current_op, code->ops) {
        current_op->id = code->module->op_count++;
        current_op->owner = code;
        code->uses_device_runtime |= current_op->kind == OP_DEVICE_CALL;
        code->reserves_indices |= op_reserves_index(current_op);
        code->reserves_global_indices |=
            op_reserves_index(current_op) && !current_op->access.shared;
        code->uses_clusters |= current_op->kind == OP_HOPPER;
        code->uses_heap |= current_op->kind == OP_MALLOC || current_op->kind == OP_FREE;
        if (current_op->kind == OP_ATOMIC && current_op->variant == ATOMIC_CAS)
            code->last_cas = current_op;
        for (int i = 0; i < 2; i++)
            current_op->targets[i].op = code->ops.items + current_op->targets[i].index;
    }
}

void decode_function(function *code, ptx_function *source) {
    if (!source->body) {
        char *name = sim_demangle_name(source->name);
        code->error = sim_format("a call of the external device function %s", name);
        free(name);
        return;
    }
    code->module->source->keeps_symbols = debugger_hooks;
    code->error = ptx_parse_body(code->module->source, source);
    if (code->error) return;
    decoder self = {.code = code, .source = source};
    if (debugger_hooks) self.variable_registers = debugger_hooks->find_variable_registers(code);
    self.carry = decode_allocate_temporary(&self, 1);
    self.merged_bytes = decode_find_merges(source, code->module->source);
    if (!source->is_kernel) declare_signature(&self);
    if (self.failed) code->error = sim_format("a device function with parameters past 32 KiB");
    decode_trace_dynamic_arrays(&self);
    if (program_is_for_hopper(code->module)) decode_find_accumulators(&self);
    decode_instructions(&self);
    decode_order_blocks(code);
    decode_classify_volatile_accesses(&self);
    decode_find_load_stalls(&self);
    if (source->is_kernel && !self.variable_registers) decode_hoist_invariants(&self);
    decode_allocate_registers(&self);
    finalize_function(&self);

    free(self.merged_bytes);
    free(self.register_arrays);
    free(self.accumulator_indexes);
    free(self.registers.items);
    free(self.register_of_row.items);
    free(self.constants.items);
    hash_table_clear(&self.constant_rows);
    hash_table_clear(&self.register_rows);
    hash_table_clear(&self.parameter_rows);
    if (self.variable_registers)
        code->local_offsets = self.local_offsets;
    else
        hash_table_clear(&self.local_offsets);
}
