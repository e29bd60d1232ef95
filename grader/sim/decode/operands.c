/* Turns PTX operands into rows: registers, constants, special registers and addresses. */
#include "sim/decode/decode.h"

#include <string.h>

constexpr int MAX_ROWS = 1 << 22;

static const ptx_operand SINK = {.kind = PTX_SINK};

/* Fails the instruction, and returns a valid placeholder operand. */
static operand fail_instruction(decoder *self) {
    self->failed = true;
    return self->carry;
}

const ptx_operand *decode_get_operand(decoder *self, size_t position) {
    if (position < self->instruction->operands.count)
        return &self->instruction->operands.items[position];
    fail_instruction(self);
    return &SINK;
}

size_t decode_count_items(const ptx_operand *list) {
    return list->kind == PTX_LIST ? list->items.count : 1;
}

const ptx_operand *decode_get_item(decoder *self, const ptx_operand *list, size_t position) {
    if (position < decode_count_items(list))
        return list->kind == PTX_LIST ? &list->items.items[position] : list;
    fail_instruction(self);
    return &SINK;
}

operand decode_allocate_temporary(decoder *self, uint32_t rows) {
    uint32_t first = (uint32_t)self->register_of_row.count;
    if (first > MAX_ROWS) return fail_instruction(self);
    for (uint32_t i = 0; i < rows; i++)
        LIST_PUSH(self->register_of_row, (uint32_t)self->registers.count);
    LIST_PUSH(self->registers, (virtual_register){first, rows, false});
    return first * ROW_BYTES;
}

static operand add_constant(decoder *self, uint64_t value, uint32_t rows) {
    operand first = (operand)self->constants.count * ROW_BYTES + OPERAND_CONSTANT;
    for (uint32_t i = 0; i < rows; i++) LIST_PUSH(self->constants, (uint32_t)(value >> i * 32));
    return first;
}

operand decode_constant(decoder *self, uint64_t value, uint32_t bits) {
    if (bits <= 32) value = (uint32_t)value;
    uint64_t *cached = hash_table_get_or_insert(&self->constant_rows, value);
    if (!*cached) *cached = add_constant(self, value, 2);
    return (operand)*cached;
}

/* Returns the rows cached under `key`, allocated on first use. Row 0, the carry flag, means
 * none. */
static operand get_cached_rows(decoder *self, hash_table *cached, size_t key, uint32_t rows) {
    uint64_t *first = hash_table_get_or_insert(cached, key);
    if (!*first) *first = decode_allocate_temporary(self, rows);
    return *first ? (operand)*first : fail_instruction(self);
}

operand decode_parameter(decoder *self, const ptx_variable *parameter) {
    if (parameter->space != PTX_PARAM || parameter->size > MAX_PARAMETER_BYTES)
        return fail_instruction(self);
    uint32_t rows = (uint32_t)MAX((parameter->size + 3) / 4, 1);
    operand first = get_cached_rows(self, &self->parameter_rows, parameter->index, rows);
    self->registers.items[self->register_of_row.items[first / ROW_BYTES]].is_pinned = true;
    return first;
}

const ptx_variable *decode_get_variable(const decoder *self, const ptx_operand *source_operand) {
    if (source_operand->kind != PTX_VARIABLE) return nullptr;
    return self->code->module->source->variables.items[source_operand->index];
}

uint32_t decode_get_width(const decoder *self, const ptx_operand *source_operand,
                          uint32_t default_bits) {
    return source_operand->kind == PTX_REGISTER
               ? self->source->register_bits.items[source_operand->index]
               : default_bits;
}

static operand get_register_rows(decoder *self, const ptx_operand *source_operand, uint32_t bits) {
    uint32_t rows = count_rows(decode_get_width(self, source_operand, 0));
    if (rows < count_rows(bits)) return fail_instruction(self);
    return get_cached_rows(self, &self->register_rows, source_operand->index, rows);
}

/* Returns the `SPECIAL_` enumerator of the register `name`, or -1. */
static int find_special_register(const char *name) {
#define SPECIAL_NAME(enumerator, ptx_name) ptx_name,
    static const char *const names[] = {SPECIAL_REGISTERS(SPECIAL_NAME)};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!strcmp(name, names[i])) return (int)i;
    return -1;
}

static uint32_t get_special_bits(int variant) {
    return variant >= SPECIAL_CLOCK64 && variant <= SPECIAL_SHARED_ADDRESS ? 64 : 32;
}

/* Whether a thread with the same index reads the same value in every block of a launch. */
static bool is_block_invariant(int variant) {
    return variant < SPECIAL_CTAID_X ||
           (variant >= SPECIAL_NCTAID_X && variant <= SPECIAL_WARP_SZ) ||
           (variant >= SPECIAL_LANEID && variant <= SPECIAL_LANEMASK_GE);
}

static operand emit_special_read(decoder *self, int variant, uint64_t displacement) {
    op read = {.kind = OP_READ_SPECIAL,
               .variant = (uint8_t)variant,
               .displacement = displacement,
               .is_pure = is_block_invariant(variant)};
    operand value = decode_allocate_temporary(self, 2);
    decode_add_result(self, &read, value, get_special_bits(variant));
    decode_emit(self, read);
    return value;
}

/* Returns the generic address of a variable in the current frame's local memory. */
static operand decode_local_address(decoder *self, const ptx_variable *variable, uint64_t offset) {
    uint64_t *start_plus_one = hash_table_get_or_insert(&self->local_offsets, variable->index);
    if (!*start_plus_one) {
        size_t start = ROUND_UP(self->code->local_bytes, variable->alignment);
        if (start + ROUND_UP(variable->size, 4) > MAX_LOCAL_BYTES) return fail_instruction(self);
        self->code->local_bytes = start + ROUND_UP(variable->size, 4);
        *start_plus_one = start + 1;
    }
    return emit_special_read(self, SPECIAL_LOCALS, *start_plus_one - 1 + offset);
}

static operand decode_parameter_address(decoder *self, const ptx_variable *parameter,
                                        uint64_t offset) {
    if (self->source->is_kernel) {
        for (size_t i = 0; i < self->source->parameters.count; i++) {
            if (self->source->parameters.items[i] != parameter) continue;
            offset += SLOT_START + program_get_parameter_offset(self->source, i);
            return decode_constant(self, ((uint64_t)WINDOW_PARAMETERS << 32) + offset, 64);
        }
        return fail_instruction(self);
    }
    /* A device function that takes its parameter's address gets a copy in local memory. */
    operand rows = decode_parameter(self, parameter),
            copy = decode_local_address(self, parameter, 0);
    for (uint32_t row = 0; !self->failed && row * 4UL < parameter->size; row++)
        decode_store_word(self, (decoded_address){copy, row * 4UL}, rows + row * ROW_BYTES);
    return decode_local_address(self, parameter, offset);
}

static operand decode_variable_address(decoder *self, const ptx_variable *variable,
                                       uint64_t offset) {
    function *code = self->code;
    if (variable->space == PTX_LOCAL) return decode_local_address(self, variable, offset);
    if (variable->space == PTX_PARAM) return decode_parameter_address(self, variable, offset);
    if (variable->space == PTX_SHARED) {
        uint32_t slot = program_get_shared_slot(code->module, variable);
        if (!slot) return fail_instruction(self);
        LIST_PUSH(code->variables, variable->index);
        if (program_is_for_hopper(code->module))
            return emit_special_read(self, SPECIAL_SHARED_ADDRESS,
                                     (uint64_t)slot << 32 | (uint32_t)offset);
        return decode_constant(self, get_slot_address(slot) + offset, 32);
    }
    if (variable->external) return fail_instruction(self);
    LIST_PUSH(code->addresses,
              (struct address_constant){variable->index, self->constants.count, offset});
    return add_constant(self, 0, 2);
}

/* A literal takes the precision of the instruction that uses it. */
static uint64_t get_literal_bits(const ptx_operand *literal, ptx_type type) {
    if (type.kind == 'p') return literal->value ? UINT64_MAX : 0;
    union {
        uint64_t bits;
        float f32_value;
        double f64_value;
    } input = {literal->value}, output = {};
    if (type.kind != 'f' || literal->kind == (type.bits == 32 ? PTX_F32 : PTX_F64))
        return input.bits;
    double value = literal->kind == PTX_F32   ? input.f32_value
                   : literal->kind == PTX_F64 ? input.f64_value
                                              : (double)(int64_t)input.bits;
    if (type.bits == 32)
        output.f32_value = (float)value;
    else
        output.f64_value = value;
    return output.bits;
}

operand decode_value(decoder *self, const ptx_operand *value, ptx_type type) {
    switch (value->kind) {
    case PTX_REGISTER: {
        operand rows = get_register_rows(self, value, type.bits);
        if (!value->negated && !value->value) return rows;
        operand result = decode_allocate_temporary(self, count_rows(type.bits));
        const char *add = type.bits > 32 ? "add.s64" : "add.s32";
        decode_emit_arithmetic(self, value->negated ? "not.pred" : add, result,
                               (operand[]){rows, decode_constant(self, value->value, type.bits)});
        return result;
    }
    case PTX_INTEGER:
    case PTX_F32:
    case PTX_F64: return decode_constant(self, get_literal_bits(value, type), type.bits);
    case PTX_VARIABLE:
        return decode_variable_address(self, decode_get_variable(self, value), value->value);
    case PTX_FUNCTION:
        return decode_constant(self, (uint64_t)WINDOW_FUNCTIONS << 32 | value->index, 64);
    case PTX_NAME: {
        if (!strcmp(value->name, "%reserved_smem_offset_1")) {
            self->code->uses_reserved_slot = true;
            return decode_constant(self, get_slot_address(RESERVED_SLOT), type.bits);
        }
        int variant = find_special_register(value->name);
        if (variant < 0 || variant == SPECIAL_SHARED_ADDRESS ||
            count_rows(get_special_bits(variant)) < count_rows(type.bits))
            return fail_instruction(self);
        return emit_special_read(self, variant, 0);
    }
    default: return fail_instruction(self);
    }
}

decoded_address decode_address(decoder *self, const ptx_operand *address, bool shared) {
    ptx_operand base = *address;
    base.value = 0;
    const ptx_variable *variable = decode_get_variable(self, address);
    uint64_t window = variable && variable->space == PTX_SHARED && !shared ? WINDOW_SHARED : 0;
    return (decoded_address){decode_value(self, &base, (ptx_type){'u', shared ? 32 : 64}),
                             address->value + (window << 32)};
}

operand decode_target(decoder *self, const ptx_operand *target, uint32_t bits) {
    if (target->kind == PTX_SINK) return decode_allocate_temporary(self, count_rows(bits));
    return target->kind == PTX_REGISTER ? get_register_rows(self, target, bits)
                                        : fail_instruction(self);
}

void decode_add_operand(decoder *self, op *decoded, operand value, uint32_t bits) {
    if (decoded->operand_count == MAX_OP_OPERANDS) {
        fail_instruction(self);
        return;
    }
    decoded->operands[decoded->operand_count] = value;
    decoded->operand_bits[decoded->operand_count++] = (uint8_t)bits;
}

void decode_add_value(decoder *self, op *decoded, const ptx_operand *value, ptx_type type) {
    decode_add_operand(self, decoded, decode_value(self, value, type), type.bits);
}

void decode_add_result(decoder *self, op *decoded, operand result, uint32_t bits) {
    if (decoded->result_count == MAX_OP_RESULTS) {
        fail_instruction(self);
        return;
    }
    decoded->results[decoded->result_count] = result;
    decoded->result_bits[decoded->result_count++] = (uint8_t)bits;
}

void decode_emit(decoder *self, op decoded) {
    decoded.location = self->instruction ? self->instruction->location : 0;
    decoded.ptx_line = self->instruction ? self->instruction->line : 0;
    if (self->mnemonic) decoded.derivation = decode_get_derivation(self->mnemonic);
    LIST_PUSH(self->code->ops, decoded);
}
