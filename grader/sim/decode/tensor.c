/* Decodes `wmma`, `mma`, `ldmatrix` and `stmatrix`. */
#include "sim/decode/decode.h"
#include "sim/isa/fragment.h"

static void add_fragment(decoder *self, op *decoded, size_t position, size_t count, uint32_t bits,
                         bool is_result) {
    const ptx_operand *list = decode_get_operand(self, position);
    self->failed |= decode_count_items(list) != count;
    for (size_t i = 0; i < count && !self->failed; i++) {
        const ptx_operand *item = decode_get_item(self, list, i);
        if (is_result)
            decode_add_result(self, decoded, decode_target(self, item, bits), bits);
        else
            decode_add_value(self, decoded, item, (ptx_type){'b', (uint8_t)bits});
    }
}

static void add_address(decoder *self, op *decoded, size_t position) {
    bool shared = decoded->access.shared = ptx_has_modifier(self->mnemonic, "shared");
    decoded_address address = decode_address(self, decode_get_operand(self, position), shared);
    decode_add_operand(self, decoded, address.base, shared ? 32 : 64);
    decoded->displacement = address.displacement;
}

void decode_emit_convergence(decoder *self) {
    op converge = {.kind = OP_TENSOR_CONVERGE, .flow = FLOW_CUSTOM, .variant = COLLECTIVE_SYNC};
    decode_add_operand(self, &converge, decode_constant(self, ALL_LANES, 32), 32);
    decode_emit(self, converge);
}

static void emit_converged(decoder *self, op decoded) {
    decode_emit_convergence(self);
    decoded.flow = FLOW_CUSTOM;
    decode_emit(self, decoded);
}

static op decode_multiply(decoder *self, const fragment_form *form) {
    op decoded = {.kind = OP_TENSOR_MULTIPLY,
                  .counter = COUNTER_tensor_flops,
                  .weight = (uint16_t)form->flops};
    for (int kind = 0; kind < FRAGMENT_KINDS; kind++) {
        const fragment *matrix = &form->matrices[kind];
        add_fragment(self, &decoded, (kind + 1) % FRAGMENT_KINDS, matrix->registers,
                     fragment_get_register_bits(matrix), kind == FRAGMENT_D);
    }
    return decoded;
}

static op decode_fragment_access(decoder *self, const fragment_form *form) {
    const fragment *matrix = form->matrices;
    bool loads = form->action == FRAGMENT_LOAD;
    op decoded = {.kind = loads ? OP_TENSOR_LOAD : OP_TENSOR_STORE};
    add_address(self, &decoded, loads);
    uint32_t packed = form->column_major == matrix->transposed ? matrix->length : matrix->lines;
    if (self->instruction->operands.count > 2)
        decode_add_value(self, &decoded, decode_get_operand(self, 2), (ptx_type){'u', 32});
    else
        decode_add_operand(self, &decoded, decode_constant(self, packed, 32), 32);
    add_fragment(self, &decoded, !loads, matrix->registers, fragment_get_register_bits(matrix),
                 loads);
    return decoded;
}

void decode_tensor(decoder *self) {
    fragment_form form;
    self->failed |= !fragment_decode(self->mnemonic, &form);
    if (self->failed) return;
    op decoded = form.action == FRAGMENT_PRODUCT ? decode_multiply(self, &form)
                                                 : decode_fragment_access(self, &form);
    fragment_form *stored_form = sim_alloc(1, sizeof form);
    *stored_form = form;
    decoded.detail = stored_form;
    emit_converged(self, decoded);
}

static void decode_rows_access(decoder *self, bool loads) {
    const char *mnemonic = self->mnemonic;
    op decoded = {.kind = loads ? OP_TENSOR_LOAD_ROWS : OP_TENSOR_STORE_ROWS,
                  .variant = ptx_has_modifier(mnemonic, "trans")};
    self->failed |= !ptx_has_modifier(mnemonic, "m8n8") || !ptx_has_modifier(mnemonic, "b16");
    add_address(self, &decoded, loads);
    size_t count = ptx_has_modifier(mnemonic, "x4") ? 4 : ptx_has_modifier(mnemonic, "x2") ? 2 : 1;
    add_fragment(self, &decoded, !loads, count, 32, loads);
    emit_converged(self, decoded);
}

void decode_matrix_rows(decoder *self) {
    decode_rows_access(self, true);
}

void decode_store_matrix_rows(decoder *self) {
    decode_rows_access(self, false);
}
