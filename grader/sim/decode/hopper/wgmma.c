/* Decodes `wgmma`. Its registers are too many for one op, so other ops move them in and out. */
#include "sim/decode/hopper/hopper.h"

#include <stdlib.h>

static const struct {
    const char *name;
    uint32_t bytes;
} TYPES[WGMMA_TYPE_COUNT] = {{"f16", 2},  {"bf16", 2}, {"tf32", 4}, {"e4m3", 1},
                             {"e5m2", 1}, {"s8", 1},   {"u8", 1}};

/* Returns the modifier after the one at `cursor`, skipping `satfinite`, or an empty string. */
static const char *get_next_modifier(const char *cursor) {
    cursor += strcspn(cursor, ".");
    cursor += *cursor == '.';
    return ptx_has_opcode(cursor, "satfinite") ? get_next_modifier(cursor) : cursor;
}

static bool parse_mnemonic(const char *mnemonic, wgmma_form *form) {
    static const char SHAPE[] = ".m64n";
    const char *cursor = strstr(mnemonic, SHAPE);
    if (!cursor || ptx_has_modifier(mnemonic, "sp")) return false;
    char *end;
    form->column_count = (uint32_t)strtoul(cursor + strlen(SHAPE), &end, 10);
    form->depth = *end == 'k' ? (uint32_t)strtoul(end + 1, &end, 10) : 0;
    form->saturates = ptx_has_modifier(mnemonic, "satfinite");
    cursor = get_next_modifier(end);
    form->accumulator_format = ptx_has_opcode(cursor, "f32")   ? FLOAT_F32
                               : ptx_has_opcode(cursor, "f16") ? FLOAT_F16
                                                               : FLOAT_NONE;
    form->accumulator_rows = form->column_count / (form->accumulator_format == FLOAT_F16 ? 4 : 2);
    for (int i = 0; i < 2; i++) {
        cursor = get_next_modifier(cursor);
        wgmma_type type = 0;
        while (type < WGMMA_TYPE_COUNT && !ptx_has_opcode(cursor, TYPES[type].name)) type++;
        if (type == WGMMA_TYPE_COUNT || form->depth != WGMMA_DEPTH_BYTES / TYPES[type].bytes ||
            (type >= WGMMA_S8) != !form->accumulator_format)
            return false;
        form->factors[i].type = type;
    }
    return form->column_count && form->column_count % 8 == 0 &&
           form->column_count <= WGMMA_MAX_COLUMNS;
}

/* The immediates after scale-d: each factor's sign, and the transposition of those in memory. */
static void parse_immediates(decoder *self, wgmma_form *form) {
    size_t position = 4;
    for (int i = 0; form->accumulator_format && i < 2; i++)
        form->factors[i].is_negated = (int32_t)decode_get_operand(self, position++)->value < 0;
    for (int i = form->has_a_in_registers; form->factors[0].type <= WGMMA_BF16 && i < 2; i++)
        form->factors[i].is_transposed = decode_get_operand(self, position++)->value;
    self->failed |= position != self->instruction->operands.count;
}

static void emit_register_moves(decoder *self, hopper_variant variant, const ptx_operand *list,
                                uint32_t first_row, uint32_t count) {
    uint32_t capacity = variant == HOPPER_WGMMA_STAGE ? MAX_OP_OPERANDS : MAX_OP_RESULTS;
    self->failed |= decode_count_items(list) != count;
    for (uint32_t first = 0; first < count; first += capacity) {
        op decoded = decode_make_hopper_op(variant, nullptr, 0);
        decoded.displacement = first_row + first;
        for (uint32_t i = first; i < MIN(first + capacity, count); i++) {
            const ptx_operand *item = decode_get_item(self, list, i);
            if (variant == HOPPER_WGMMA_STAGE)
                decode_add_value(self, &decoded, item, (ptx_type){'b', 32});
            else
                decode_add_result(self, &decoded, decode_target(self, item, 32), 32);
        }
        decode_emit(self, decoded);
    }
}

static void decode_multiply(decoder *self) {
    wgmma_form form;
    memset(&form, 0, sizeof form); /* Forms are compared with their padding. */
    const ptx_operand *accumulators = decode_get_operand(self, 0), *a = decode_get_operand(self, 1);
    form.has_a_in_registers = a->kind == PTX_LIST;
    self->failed |= !parse_mnemonic(self->mnemonic, &form);
    if (self->failed) return;
    parse_immediates(self, &form);
    decode_emit_convergence(self);
    emit_register_moves(self, HOPPER_WGMMA_STAGE, accumulators, 0, form.accumulator_rows);
    op arrival = decode_make_hopper_op(HOPPER_WGMMA_ARRIVE, &form, sizeof form);
    if (form.has_a_in_registers) {
        emit_register_moves(self, HOPPER_WGMMA_STAGE, a, WGMMA_FIRST_A_ROW, WGMMA_A_ROWS);
        decode_add_constant(self, &arrival, 0);
    } else {
        decode_add_integer(self, &arrival, 1, 64);
    }
    decode_add_integer(self, &arrival, 2, 64);
    decode_add_value(self, &arrival, decode_get_operand(self, 3), (ptx_type){'p', 1});
    decode_emit(self, arrival);
    decode_emit(self, decode_make_hopper_op(HOPPER_WGMMA_JOIN, nullptr, 0));
    emit_register_moves(self, HOPPER_WGMMA_RESULTS, accumulators, 0, form.accumulator_rows);
}

void decode_wgmma(decoder *self) {
    if (ptx_has_modifier(self->mnemonic, "mma_async")) {
        decode_multiply(self);
        return;
    }
    bool waits = ptx_has_modifier(self->mnemonic, "wait_group");
    self->failed |= !waits && !ptx_has_modifier(self->mnemonic, "commit_group");
    op decoded = decode_make_hopper_op(waits ? HOPPER_WGMMA_WAIT : HOPPER_WGMMA_COMMIT, nullptr, 0);
    if (waits) decoded.displacement = decode_get_operand(self, 0)->value;
    decode_emit_convergence(self);
    decode_emit(self, decoded);
}
