/* Decodes bulk and tensor copies, their reductions and their groups, `st.async` and `red.async`. */
#include "sim/decode/hopper/hopper.h"

static const ptx_type WORD = {'u', 32}, ADDRESS = {'u', 64};

static void decode_reduction(decoder *self, copy_form *form) {
    static const char *const NAMES[] = {"add", "min", "max", "and", "or", "xor", "inc", "dec"};
    static const char *const FORMATS[] = {
        [FLOAT_F16] = "f16", [FLOAT_BF16] = "bf16", [FLOAT_F32] = "f32", [FLOAT_F64] = "f64"};
    form->reduces = true;
    while (form->reduction < COUNT_OF(NAMES) &&
           !ptx_has_modifier(self->mnemonic, NAMES[form->reduction]))
        form->reduction++;
    ptx_type type = ptx_get_last_type(self->mnemonic);
    form->element = (element_type){.bytes = type.bits / 8, .is_signed = type.kind == 's'};
    for (float_format format = FLOAT_F16; format <= FLOAT_F64; format++)
        if (ptx_has_modifier(self->mnemonic, FORMATS[format])) form->element.format = format;
    self->failed |=
        form->reduction == COUNT_OF(NAMES) || (!form->dimension_count && type.bits < 16);
}

static copy_form decode_copy_form(decoder *self) {
    const char *mnemonic = self->mnemonic;
    const char *global = strstr(mnemonic, ".global"), *shared = strstr(mnemonic, ".shared");
    copy_form form = {.direction = !global                     ? COPY_BETWEEN_SHARED
                                   : shared && global < shared ? COPY_TO_GLOBAL
                                                               : COPY_TO_SHARED,
                      .is_multicast = ptx_has_modifier(mnemonic, "multicast")};
    for (char name[] = "1d"; name[0] <= '5'; name[0]++)
        if (ptx_has_modifier(mnemonic, name)) form.dimension_count = (uint8_t)(name[0] - '0');
    if (ptx_has_opcode(mnemonic, "cp.reduce")) decode_reduction(self, &form);
    self->failed |= !shared || strstr(mnemonic, ".im2col") || strstr(mnemonic, ".tile::") ||
                    ptx_has_modifier(mnemonic, "cp_mask") ||
                    ptx_has_modifier(mnemonic, "tensor") != (form.dimension_count > 0) ||
                    (form.dimension_count && !global);
    return form;
}

static void decode_copy(decoder *self) {
    copy_form form = decode_copy_form(self);
    bool is_store = form.direction == COPY_TO_GLOBAL, is_tensor = form.dimension_count;
    op decoded = decode_make_hopper_op(is_tensor ? HOPPER_TENSOR_COPY : HOPPER_BULK_COPY, &form,
                                       sizeof form);
    /* A reduction is atomic, so it races only with plain accesses. */
    decoded.access = (op_access){
        .element_bytes = 4, .elements = 4, .is_volatile = form.reduces, .strong = form.reduces};
    const ptx_operand *global = decode_get_operand(self, !is_store);
    size_t barrier_position = is_tensor ? 2 : 3;
    decode_add_integer(self, &decoded, is_store, 32);
    decode_add_value(self, &decoded, decode_get_item(self, global, 0),
                     form.direction == COPY_BETWEEN_SHARED ? WORD : ADDRESS);
    if (is_store)
        decode_add_constant(self, &decoded, 0);
    else
        decode_add_integer(self, &decoded, barrier_position, 32);
    if (form.is_multicast)
        decode_add_integer(self, &decoded, barrier_position + 1, 16);
    else
        decode_add_constant(self, &decoded, 0);
    if (!is_tensor) decode_add_integer(self, &decoded, 2, 32);
    for (size_t i = 0; i < form.dimension_count; i++)
        decode_add_value(self, &decoded, decode_get_item(self, decode_get_item(self, global, 1), i),
                         WORD);
    decode_emit(self, decoded);
}

void decode_bulk_copy(decoder *self) {
    if (ptx_has_modifier(self->mnemonic, "commit_group")) {
        decode_emit(self, decode_make_hopper_op(HOPPER_BULK_COMMIT, nullptr, 0));
    } else if (ptx_has_modifier(self->mnemonic, "wait_group")) {
        bool is_for_reads = ptx_has_modifier(self->mnemonic, "read");
        op decoded = decode_make_hopper_op(
            is_for_reads ? HOPPER_BULK_WAIT_FOR_READS : HOPPER_BULK_WAIT, nullptr, 0);
        decoded.displacement = decode_get_operand(self, 0)->value;
        decode_emit(self, decoded);
    } else {
        decode_copy(self);
    }
}

void decode_async_store(decoder *self) {
    copy_form form = {.direction = COPY_BETWEEN_SHARED};
    if (ptx_has_opcode(self->mnemonic, "red")) decode_reduction(self, &form);
    op decoded = decode_make_hopper_op(HOPPER_ASYNC_STORE, &form, sizeof form);
    const ptx_operand *values = decode_get_operand(self, 1);
    ptx_type type = ptx_get_last_type(self->mnemonic);
    size_t count = decode_count_items(values);
    self->failed |= type.bits < 32 || !count || count == 3 || count * type.bits > 128;
    decoded.access = (op_access){.element_bytes = type.bits / 8, .elements = (uint8_t)count};
    decode_add_integer(self, &decoded, 0, 32);
    decode_add_constant(self, &decoded, 0);
    decode_add_integer(self, &decoded, 2, 32);
    decode_add_constant(self, &decoded, 0);
    for (size_t i = 0; i < count; i++)
        decode_add_value(self, &decoded, decode_get_item(self, values, i), type);
    decode_emit(self, decoded);
}
