/* Decodes the instructions that compute within a lane: arithmetic, moves and address casts. */
#include "sim/decode/decode.h"

#include <stdlib.h>
#include <string.h>

static const ptx_type ADDRESS = {'u', 64};

const isa_form *decode_form(decoder *self, const char *mnemonic) {
    static hash_table forms; /* There are few mnemonics, and each is used many times. */
    uint64_t key = hash_bytes(mnemonic, strlen(mnemonic));
    isa_form *form = hash_table_get_pointer(&forms, key), decoded;
    if (!form && isa_decode(mnemonic, &decoded)) {
        form = memcpy(sim_alloc(1, sizeof *form), &decoded, sizeof decoded);
        form->mnemonic = sim_format("%s", mnemonic);
        *hash_table_get_or_insert(&forms, key) = (uintptr_t)form;
    }
    self->failed |= !form;
    return form;
}

static void set_flow(op *decoded, const char *mnemonic) {
    static const struct {
        const char *opcode;
        op_flow flow;
        uint8_t moved_operands;
    } flows[] = {
        {"mov", FLOW_MOVE, 1}, {"shl", FLOW_MOVE, 1},    {"shr", FLOW_MOVE, 1},
        {"bfe", FLOW_MOVE, 1}, {"bfi", FLOW_MOVE, 3},    {"prmt", FLOW_MOVE, 3},
        {"shf", FLOW_MOVE, 3}, {"selp", FLOW_SELECT, 3}, {"and", FLOW_AND, 3},
        {"or", FLOW_OR, 3},
    };
    for (size_t i = 0; i < COUNT_OF(flows); i++) {
        if (!ptx_has_opcode(mnemonic, flows[i].opcode)) continue;
        decoded->flow = flows[i].flow;
        decoded->moved_operands = flows[i].moved_operands;
    }
    /* A conversion with no modifier and no float only truncates or extends an integer. */
    if (ptx_has_opcode(mnemonic, "cvt") && !strpbrk(mnemonic + 3, "fa")) {
        decoded->flow = FLOW_MOVE;
        decoded->moved_operands = 1;
    }
}

static void emit_form(decoder *self, op decoded) {
    const isa_form *form = decoded.form;
    decoded.kind = OP_ARITHMETIC;
    set_flow(&decoded, form->mnemonic);
    decoded.is_pure = true;
    if (form->flops) {
        decoded.counter = form->flop_bits == 16   ? COUNTER_fp16_flops
                          : form->flop_bits == 32 ? COUNTER_fp32_flops
                                                  : COUNTER_fp64_flops;
        decoded.weight = form->flops;
        decoded.counts_per_lane = true;
    }
    decode_emit(self, decoded);
}

void decode_emit_arithmetic(decoder *self, const char *mnemonic, operand result,
                            const operand *operands) {
    op decoded = {.form = decode_form(self, mnemonic)};
    if (!decoded.form) return;
    decode_add_result(self, &decoded, result, decoded.form->results[0].bits);
    for (int i = 0; i < decoded.form->operand_count; i++)
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): callers know their mnemonics.
        decode_add_operand(self, &decoded, operands[i], decoded.form->operands[i].bits);
    emit_form(self, decoded);
}

void decode_arithmetic(decoder *self) {
    const isa_form *form = decode_form(self, self->mnemonic);
    if (!form) return;
    op decoded = {.form = form};
    size_t explicit_count = (size_t)form->operand_count - form->reads_carry;
    self->failed |= self->instruction->operands.count != explicit_count + 1;
    for (size_t i = 0; i < explicit_count; i++)
        decode_add_value(self, &decoded, decode_get_operand(self, i + 1),
                         (ptx_type){form->operands[i].kind, form->operands[i].bits});
    if (form->reads_carry) decode_add_operand(self, &decoded, self->carry, 1);
    const ptx_operand *targets = decode_get_operand(self, 0);
    size_t count = MAX(decode_count_items(targets), 1);
    self->failed |= count + form->writes_carry > form->result_count;
    for (size_t i = 0; i < count && !self->failed; i++) {
        const ptx_operand *target = decode_get_item(self, targets, i);
        /* cvt may write a register that is wider than its type. */
        uint32_t bits = MAX(decode_get_width(self, target, 0), form->results[i].bits);
        decode_add_result(self, &decoded, decode_target(self, target, bits), bits);
    }
    if (form->writes_carry) decode_add_result(self, &decoded, self->carry, 1);
    emit_form(self, decoded);
}

/* `mov.b64 d, {a, b}` and `mov.b64 {a, b}, d`. */
static void decode_repack(decoder *self, const ptx_operand *targets, const ptx_operand *sources) {
    size_t target_count = decode_count_items(targets), source_count = decode_count_items(sources);
    uint32_t bits = ptx_get_last_type(self->mnemonic).bits;
    if (!target_count || !source_count || bits < 16 || bits % (target_count * 8) ||
        bits % (source_count * 8)) {
        self->failed = true;
        return;
    }
    op decoded = {.kind = OP_REPACK, .flow = FLOW_MOVE, .moved_operands = 0xff};
    uint32_t target_bits = bits / (uint32_t)target_count;
    for (size_t i = 0; i < source_count; i++)
        decode_add_value(self, &decoded, decode_get_item(self, sources, i),
                         (ptx_type){'b', (uint8_t)(bits / source_count)});
    for (size_t i = 0; i < target_count; i++)
        decode_add_result(self, &decoded,
                          decode_target(self, decode_get_item(self, targets, i), target_bits),
                          target_bits);
    if (bits == 64 && target_count * source_count == 2)
        decoded.kind = target_count == 2 ? OP_SPLIT : OP_JOIN;
    decode_emit(self, decoded);
}

void decode_move(decoder *self) {
    const ptx_operand *target = decode_get_operand(self, 0), *source = decode_get_operand(self, 1);
    if (target->kind == PTX_LIST || source->kind == PTX_LIST) {
        decode_repack(self, target, source);
        return;
    }
    size_t first_index = self->code->ops.count;
    decode_arithmetic(self);
    /* A special register can be read straight into the register that it is moved to. */
    op *ops = self->code->ops.items + first_index;
    if (!self->failed && source->kind == PTX_NAME && ops[0].kind == OP_READ_SPECIAL &&
        count_rows(ops[0].result_bits[0]) == count_rows(ops[1].result_bits[0])) {
        ops[0].results[0] = ops[1].results[0];
        self->code->ops.count--;
    }
}

void decode_convert_address(decoder *self) {
    self->failed |= ptx_get_last_type(self->mnemonic).bits != 64;
    operand operands[2] = {decode_value(self, decode_get_operand(self, 1), ADDRESS)};
    operand result = decode_target(self, decode_get_operand(self, 0), 64);
    if (!ptx_has_modifier(self->mnemonic, "shared")) { /* Every other address is generic already. */
        decode_emit_arithmetic(self, "mov.b64", result, operands);
    } else if (ptx_has_modifier(self->mnemonic, "to")) {
        decode_emit_arithmetic(self, "cvt.u64.u32", result, operands);
    } else {
        op join = {.kind = OP_JOIN, .flow = FLOW_MOVE, .moved_operands = 3};
        decode_add_operand(self, &join, operands[0], 32);
        decode_add_operand(self, &join, decode_constant(self, WINDOW_SHARED, 32), 32);
        decode_add_result(self, &join, result, 64);
        decode_emit(self, join);
    }
}

void decode_is_space(decoder *self) {
    const char *mnemonic = self->mnemonic;
    bool global = ptx_has_modifier(mnemonic, "global");
    /* Constant memory has no window, so `isspacep.const` is always false. */
    uint32_t window = global || ptx_has_modifier(mnemonic, "shared") ? WINDOW_SHARED
                      : ptx_has_modifier(mnemonic, "local")          ? WINDOW_LOCAL
                      : ptx_has_modifier(mnemonic, "param")          ? WINDOW_PARAMETERS
                                                                     : UINT32_MAX;
    operand high = decode_value(self, decode_get_operand(self, 1), ADDRESS) + ROW_BYTES;
    operand result = decode_target(self, decode_get_operand(self, 0), 1);
    decode_emit_arithmetic(self, global ? "setp.lt.u32" : "setp.eq.u32", result,
                           (operand[]){high, decode_constant(self, window, 32)});
}
