/* Decodes loads, stores, atomics, fences and asynchronous copies. */
#include "sim/decode/decode.h"

#include <stdio.h>
#include <string.h>

static const ptx_type WORD = {'u', 32};

op decode_begin_access(decoder *self, op_kind kind, const ptx_operand *address) {
    const char *mnemonic = self->mnemonic;
    op decoded = {.kind = kind, .flow = FLOW_CUSTOM};
    op_access *access = &decoded.access;
    ptx_type type = ptx_get_last_type(mnemonic);
    access->element_bytes = type.bits / 8;
    access->elements = ptx_has_modifier(mnemonic, "v4")   ? 4
                       : ptx_has_modifier(mnemonic, "v2") ? 2
                                                          : 1;
    access->counted_bytes =
        self->merged_bytes[self->instruction - self->source->instructions.items];
    if (access->counted_bytes == UINT8_MAX)
        access->counted_bytes = (uint8_t)(access->element_bytes * access->elements);
    access->shared = ptx_has_modifier(mnemonic, "shared");
    access->sign_extends = type.kind == 's';
    access->releases =
        ptx_has_modifier(mnemonic, "release") || ptx_has_modifier(mnemonic, "acq_rel");
    access->strong = access->releases || ptx_has_modifier(mnemonic, "relaxed") ||
                     ptx_has_modifier(mnemonic, "acquire") || ptx_has_modifier(mnemonic, "cg") ||
                     ptx_has_modifier(mnemonic, "cv") || ptx_has_modifier(mnemonic, "wt");
    access->is_volatile = access->strong || ptx_has_modifier(mnemonic, "volatile");
    access->block_scope = ptx_has_modifier(mnemonic, "cta");
    access->dynamic_array = decode_get_dynamic_array(self, address);
    self->failed |= !access->element_bytes || access->element_bytes * access->elements > 16 ||
                    ptx_has_modifier(mnemonic, "v8");
    decoded_address effective_address = decode_address(self, address, access->shared);
    decode_add_operand(self, &decoded, effective_address.base, access->shared ? 32 : 64);
    decoded.displacement = effective_address.displacement;
    return decoded;
}

/* Returns a load's destination: its register or, if that has more rows than `type`, a temporary. */
static operand get_load_destination(decoder *self, const ptx_operand *target, ptx_type type) {
    if (count_rows(decode_get_width(self, target, 0)) > count_rows(type.bits))
        return decode_allocate_temporary(self, 1);
    return decode_target(self, target, type.bits);
}

static void emit_widening(decoder *self, const ptx_operand *target, ptx_type type, operand loaded) {
    if (count_rows(decode_get_width(self, target, 0)) > count_rows(type.bits))
        decode_emit_arithmetic(self, type.kind == 's' ? "cvt.s64.s32" : "cvt.u64.u32",
                               decode_target(self, target, 64), &loaded);
}

/* Copies one element between a register and the rows of a call's parameter. */
static void copy_parameter_element(decoder *self, const ptx_variable *parameter, uint64_t offset,
                                   const ptx_operand *element, bool loads) {
    ptx_type type = ptx_get_last_type(self->mnemonic);
    uint32_t bytes = type.bits / 8U;
    operand row = decode_parameter(self, parameter) + (operand)(offset / 4) * ROW_BYTES;
    self->failed |= !bytes || offset > parameter->size || offset % MIN(bytes + !bytes, 4) ||
                    offset + bytes > ROUND_UP(parameter->size, 4);
    if (self->failed) return;
    operand position = decode_constant(self, offset % 4 * 8, 32);
    operand length = decode_constant(self, type.bits, 32);
    const char *move = bytes == 8 ? "mov.b64" : "mov.b32";
    if (loads) {
        operand loaded = get_load_destination(self, element, type);
        const char *extract = type.kind == 's' ? "bfe.s32" : "bfe.u32";
        decode_emit_arithmetic(self, bytes < 4 ? extract : move, loaded,
                               (operand[]){row, position, length});
        emit_widening(self, element, type, loaded);
    } else {
        operand value = decode_value(self, element, type);
        decode_emit_arithmetic(self, bytes < 4 ? "bfi.b32" : move, row,
                               (operand[]){value, row, position, length});
    }
}

/* Returns the index of `variable` among the kernel's parameters, or SIZE_MAX. */
static size_t find_kernel_parameter(const decoder *self, const ptx_variable *variable) {
    for (size_t i = 0; self->source->is_kernel && i < self->source->parameters.count; i++)
        if (self->source->parameters.items[i] == variable) return i;
    return SIZE_MAX;
}

static bool copy_parameter(decoder *self, const ptx_operand *address, const ptx_operand *elements,
                           bool loads) {
    const ptx_variable *variable = decode_get_variable(self, address);
    if (!variable || variable->space != PTX_PARAM ||
        find_kernel_parameter(self, variable) != SIZE_MAX)
        return false;
    for (size_t i = 0; i < decode_count_items(elements); i++)
        copy_parameter_element(self, variable,
                               address->value + i * (ptx_get_last_type(self->mnemonic).bits / 8),
                               decode_get_item(self, elements, i), loads);
    return true;
}

void decode_load(decoder *self) {
    const ptx_operand *targets = decode_get_operand(self, 0),
                      *address = decode_get_operand(self, 1);
    if (copy_parameter(self, address, targets, true)) return;
    op decoded = decode_begin_access(self, OP_LOAD, address);
    if (!decoded.access.is_volatile && !ptx_has_modifier(self->mnemonic, "local"))
        decoded.kind = OP_PLAIN_LOAD;
    ptx_type type = ptx_get_last_type(self->mnemonic);
    const ptx_variable *variable = decode_get_variable(self, address);
    size_t position = find_kernel_parameter(self, variable);
    size_t bytes = (size_t)decoded.access.element_bytes * decoded.access.elements;
    if (position != SIZE_MAX && address->value < variable->size &&
        address->value + bytes <= variable->size) {
        decoded.kind = OP_LOAD_PARAMETER;
        decoded.is_pure = true;
        decoded.flow = FLOW_COMPUTE;
        decoded.displacement += program_get_parameter_offset(self->source, position);
    }
    for (size_t i = 0; i < decoded.access.elements; i++)
        decode_add_result(self, &decoded,
                          get_load_destination(self, decode_get_item(self, targets, i), type),
                          type.bits);
    decode_emit(self, decoded);
    for (size_t i = 0; i < decoded.access.elements; i++)
        emit_widening(self, decode_get_item(self, targets, i), type, decoded.results[i]);
}

void decode_store(decoder *self) {
    const ptx_operand *address = decode_get_operand(self, 0), *values = decode_get_operand(self, 1);
    if (copy_parameter(self, address, values, false)) return;
    op decoded = decode_begin_access(self, OP_STORE, address);
    for (size_t i = 0; i < decoded.access.elements; i++)
        decode_add_value(self, &decoded, decode_get_item(self, values, i),
                         ptx_get_last_type(self->mnemonic));
    decode_emit(self, decoded);
}

void decode_store_word(decoder *self, decoded_address address, operand word) {
    op decoded = {.kind = OP_STORE,
                  .flow = FLOW_CUSTOM,
                  .access = {.element_bytes = 4, .elements = 1, .counted_bytes = 4},
                  .displacement = address.displacement};
    decode_add_operand(self, &decoded, address.base, 64);
    decode_add_operand(self, &decoded, word, 32);
    decode_emit(self, decoded);
}

/* Floating-point atomics add as the `add` instruction does. */
static const isa_form *decode_float_addition(decoder *self) {
    static const char *const types[] = {"f16", "f16x2", "bf16", "bf16x2", "f32", "f64"};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (!ptx_has_modifier(self->mnemonic, types[i])) continue;
        char mnemonic[32];
        snprintf(mnemonic, sizeof mnemonic, "add.rn.%s", types[i]);
        self->failed |= !ptx_has_modifier(self->mnemonic, "add");
        return decode_form(self, mnemonic);
    }
    return nullptr;
}

void decode_atomic(decoder *self) {
    static const char *const names[ATOMIC_VARIANT_COUNT] = {"add", "min", "max", "and",  "or",
                                                            "xor", "inc", "dec", "exch", "cas"};
    bool has_result = ptx_has_opcode(self->mnemonic, "atom");
    ptx_type type = ptx_get_last_type(self->mnemonic);
    op decoded = decode_begin_access(self, OP_ATOMIC, decode_get_operand(self, has_result));
    decoded.access.strong = decoded.access.is_volatile = true;
    decoded.form = decode_float_addition(self);
    while (decoded.variant < ATOMIC_VARIANT_COUNT &&
           !ptx_has_modifier(self->mnemonic, names[decoded.variant]))
        decoded.variant++;
    self->failed |= decoded.variant == ATOMIC_VARIANT_COUNT || decoded.access.elements != 1;
    for (size_t i = 0; i < (decoded.variant == ATOMIC_CAS ? 2U : 1U); i++)
        decode_add_value(self, &decoded, decode_get_operand(self, has_result + 1 + i), type);
    operand result = has_result ? decode_target(self, decode_get_operand(self, 0), type.bits)
                                : decode_allocate_temporary(self, count_rows(type.bits));
    decode_add_result(self, &decoded, result, type.bits);
    decode_emit(self, decoded);
}

void decode_fence(decoder *self) {
    decode_emit(self, (op){.kind = OP_FENCE,
                           .access.block_scope = ptx_has_modifier(self->mnemonic, "cta")});
}

/* Operands: the shared address, the global address, and how many bytes of the source to read. */
static void decode_copy_start(decoder *self) {
    op decoded = {.kind = OP_ASYNC_COPY, .flow = FLOW_CUSTOM};
    uint64_t bytes = decode_get_operand(self, 2)->value;
    self->failed |= bytes != 4 && bytes != 8 && bytes != 16;
    decoded.access.elements = (uint8_t)(bytes / 4);
    decode_add_value(self, &decoded, decode_get_operand(self, 0), WORD);
    decode_add_value(self, &decoded, decode_get_operand(self, 1), (ptx_type){'u', 64});
    operand source_bytes = decode_constant(self, bytes, 32);
    if (self->instruction->operands.count >
        3U + ptx_has_modifier(self->mnemonic, "L2::cache_hint")) {
        const ptx_operand *limit = decode_get_operand(self, 3);
        operand full_size = source_bytes;
        source_bytes = decode_value(self, limit, WORD);
        if (decode_get_width(self, limit, 32) == 1) { /* A true predicate reads no bytes. */
            operand ignore = source_bytes;
            source_bytes = decode_allocate_temporary(self, 1);
            decode_emit_arithmetic(self, "selp.b32", source_bytes,
                                   (operand[]){decode_constant(self, 0, 32), full_size, ignore});
        }
    }
    decode_add_operand(self, &decoded, source_bytes, 32);
    decode_emit(self, decoded);
}

void decode_async_copy(decoder *self) {
    const char *mnemonic = self->mnemonic;
    bool waits_for_all = ptx_has_modifier(mnemonic, "wait_all");
    if (waits_for_all || ptx_has_modifier(mnemonic, "commit_group"))
        decode_emit(self, (op){.kind = OP_ASYNC_COMMIT});
    if (waits_for_all || ptx_has_modifier(mnemonic, "wait_group"))
        decode_emit(self,
                    (op){.kind = OP_ASYNC_WAIT,
                         .displacement = waits_for_all ? 0 : decode_get_operand(self, 0)->value});
    if (ptx_has_modifier(mnemonic, "ca") || ptx_has_modifier(mnemonic, "cg"))
        decode_copy_start(self);
    self->failed |= ptx_has_modifier(mnemonic, "bulk");
}
