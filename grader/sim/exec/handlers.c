/* Maps each op_kind to its handler, and prefers a vectorized one where it exists. */
#include "sim/exec/handlers.h"

#include "sim/exec/load_groups.h"
#include "sim/exec/segments.h"
#include "sim/machine/vector/vector.h"

#include <stdlib.h>
#include <string.h>

static op_handler *const HANDLERS[OP_KIND_COUNT] = {
    [OP_ARITHMETIC] = arithmetic_run,
    [OP_REPACK] = arithmetic_repack,
    [OP_READ_SPECIAL] = special_read,
    [OP_JUMP] = control_jump,
    [OP_CALL] = control_call,
    [OP_RETURN] = control_return,
    [OP_EXIT] = control_exit,
    [OP_TRAP] = control_trap,
    [OP_UNSUPPORTED] = control_unsupported,
    [OP_PRINTF] = builtin_printf,
    [OP_ASSERT] = builtin_assert,
    [OP_SET_CONDITION] = builtin_set_condition,
    [OP_DEVICE_CALL] = builtin_device_call,
    [OP_MALLOC] = builtin_malloc,
    [OP_FREE] = builtin_free,
    [OP_LOAD] = access_load,
    [OP_PLAIN_LOAD] = access_load,
    [OP_LOAD_PARAMETER] = access_load_parameter,
    [OP_STORE] = access_store,
    [OP_ATOMIC] = atomic_run,
    [OP_FENCE] = atomic_fence,
    [OP_ASYNC_COPY] = async_copy_start,
    [OP_ASYNC_COMMIT] = async_copy_commit,
    [OP_ASYNC_WAIT] = async_copy_wait,
    [OP_BARRIER] = barrier_arrive,
    [OP_COLLECTIVE] = collective_arrive,
    [OP_TENSOR_CONVERGE] = tensor_converge,
    [OP_TENSOR_LOAD] = tensor_load,
    [OP_TENSOR_STORE] = tensor_store,
    [OP_TENSOR_LOAD_ROWS] = tensor_load_rows,
    [OP_TENSOR_MULTIPLY] = tensor_multiply,
    [OP_TENSOR_STORE_ROWS] = tensor_store_rows,
    [OP_HOPPER] = hopper_run,
    [OP_TEXTURE] = texture_sample,
    [OP_SURFACE_ADDRESS] = surface_locate,
};

static const vector_handlers *const VECTOR_HANDLERS[] = {
    [VECTOR_ID_portable] = &vector_handlers_portable,
#ifdef __x86_64__
    [VECTOR_ID_avx2] = &vector_handlers_avx2,
    [VECTOR_ID_avx512] = &vector_handlers_avx512,
#endif
};

static op_handler *select_by_layout(const vector_form *form, const op *arithmetic) {
    const operand *sources = arithmetic->operands;
    operand_layout layout = (sources[0] | sources[2]) & OPERAND_CONSTANT ? LAYOUT_ANY
                            : sources[1] & OPERAND_CONSTANT              ? LAYOUT_SECOND_CONSTANT
                                                                         : LAYOUT_REGISTERS;
    return form->run[layout] ? form->run[layout] : form->run[LAYOUT_ANY];
}

/* Returns the vectorized handler of an OP_ARITHMETIC, or nullptr. */
static op_handler *find_vector_handler(const op *arithmetic) {
    static hash_table found_forms; /* From a set and a mnemonic's hash to the vector_form. */
    const isa_form *form = arithmetic->form;
    if (arithmetic->result_count != 1 ||
        count_rows(arithmetic->result_bits[0]) != count_rows(form->results[0].bits))
        return nullptr;
    uint64_t key = hash_bytes(form->mnemonic, strlen(form->mnemonic)) + (uint64_t)vector->id;
    const vector_form *entry = hash_table_get_pointer(&found_forms, key);
    if (entry) return select_by_layout(entry, arithmetic);
    const vector_handlers *handlers = VECTOR_HANDLERS[vector->id];
    char *delimited = sim_format(" %s ", form->mnemonic);
    for (size_t i = 0; i < COUNT_OF(handlers->forms) && (!entry || !entry->mnemonics); i++)
        for (entry = handlers->forms[i]; entry->mnemonics && !strstr(entry->mnemonics, delimited);)
            entry++;
    free(delimited);
    *hash_table_get_or_insert(&found_forms, key) = (uintptr_t)entry;
    return select_by_layout(entry, arithmetic);
}

static op_handler *find_access_handler(const op *access_op, const vector_handlers *handlers) {
    const op_access *access = &access_op->access;
    uint32_t bytes = op_get_access_bytes(access_op);
    /* A fast load writes its results before it may fall back, so they must not hold its address. */
    if (access->is_volatile || (access->element_bytes < 4 && access->elements > 1) ||
        __builtin_popcount(bytes) != 1 ||
        op_overwrites_operand(access_op, access_op->operands[0], access_op->operand_bits[0]))
        return nullptr;
    return access->shared ? handlers->shared_access : handlers->generic_access;
}

/* Returns the op's handler in exec/vector/, or nullptr. */
static op_handler *find_fast_handler(const op *decoded) {
    const vector_handlers *handlers = VECTOR_HANDLERS[vector->id];
    switch (decoded->kind) {
    case OP_ARITHMETIC: return find_vector_handler(decoded);
    case OP_BRANCH: return handlers->branch;
    case OP_PLAIN_LOAD:
    case OP_STORE: return find_access_handler(decoded, handlers);
    case OP_LOAD_PARAMETER:
        return decoded->access.element_bytes >= 4 && decoded->access.elements == 1
                   ? handlers->load_word_parameter
                   : nullptr;
    case OP_SPLIT: return handlers->split;
    case OP_JOIN: return handlers->join;
    case OP_REPACK:
        if (decoded->operand_bits[0] == 16 && decoded->operand_count == 2 &&
            decoded->result_count == 1)
            return handlers->join_halves;
        return decoded->result_bits[0] == 16 && decoded->result_count == 2 &&
                       decoded->operand_count == 1
                   ? handlers->split_halves
                   : nullptr;
    case OP_COLLECTIVE:
        if (decoded->variant == VOTE_BALLOT) return handlers->ballot;
        if (decoded->variant == COLLECTIVE_SYNC) return handlers->warp_sync;
        return decoded->variant >= SHUFFLE_UP && decoded->variant <= SHUFFLE_INDEX
                   ? handlers->shuffle
                   : nullptr;
    case OP_READ_SPECIAL:
        return decoded->variant >= SPECIAL_CTAID_X && decoded->variant <= SPECIAL_CTAID_Z
                   ? handlers->read_block_index
                   : nullptr;
    default: return nullptr;
    }
}

void handlers_bind(function *code) {
    LIST_EACH(decoded, code->ops) {
        op_handler *fast_handler = find_fast_handler(decoded);
        decoded->run = fast_handler ? fast_handler : HANDLERS[decoded->kind];
    }
    segments_divide(code);
    load_groups_form(code, VECTOR_HANDLERS[vector->id]);
}
