/* Decodes `mbarrier` for compute capability 9.0, where a phase also counts bytes. */
#include "sim/decode/hopper/hopper.h"

static op begin_barrier_op(decoder *self, hopper_variant variant, size_t address_position) {
    const char *mnemonic = self->mnemonic;
    mbarrier_form form = {.drops = ptx_has_modifier(mnemonic, "arrive_drop"),
                          .completes_bytes = ptx_has_modifier(mnemonic, "complete_tx"),
                          .uses_parity = ptx_has_modifier(mnemonic, "parity"),
                          .may_be_remote = ptx_has_modifier(mnemonic, "shared::cluster") ||
                                           !ptx_has_modifier(mnemonic, "shared")};
    op decoded = decode_make_hopper_op(variant, &form, sizeof form);
    decode_add_integer(self, &decoded, address_position, 32);
    return decoded;
}

static void emit_update(decoder *self, op decoded, const ptx_operand *token) {
    decode_add_result(self, &decoded, decode_target(self, token, 64), 64);
    decode_emit(self, decoded);
}

static void decode_arrival(decoder *self) {
    op decoded = begin_barrier_op(self, HOPPER_MBARRIER_UPDATE, 1);
    bool expects_bytes = ptx_has_modifier(self->mnemonic, "expect_tx");
    if (!expects_bytes && self->instruction->operands.count > 2)
        decode_add_integer(self, &decoded, 2, 32);
    else
        decode_add_constant(self, &decoded, 1);
    if (expects_bytes)
        decode_add_integer(self, &decoded, 2, 32);
    else
        decode_add_constant(self, &decoded, 0);
    emit_update(self, decoded, decode_get_operand(self, 0));
}

void decode_transaction_barrier(decoder *self) {
    const char *mnemonic = self->mnemonic;
    if (ptx_has_modifier(mnemonic, "init")) {
        op decoded = begin_barrier_op(self, HOPPER_MBARRIER_INIT, 0);
        decode_add_integer(self, &decoded, 1, 32);
        decode_emit(self, decoded);
    } else if (ptx_has_modifier(mnemonic, "inval")) {
        decode_emit(self, begin_barrier_op(self, HOPPER_MBARRIER_INVALIDATE, 0));
    } else if (ptx_has_modifier(mnemonic, "arrive") || ptx_has_modifier(mnemonic, "arrive_drop")) {
        decode_arrival(self);
    } else if (ptx_has_modifier(mnemonic, "expect_tx") ||
               ptx_has_modifier(mnemonic, "complete_tx")) {
        op decoded = begin_barrier_op(self, HOPPER_MBARRIER_UPDATE, 0);
        decode_add_constant(self, &decoded, 0);
        decode_add_integer(self, &decoded, 1, 32);
        emit_update(self, decoded, &(ptx_operand){.kind = PTX_SINK});
    } else if (ptx_has_modifier(mnemonic, "test_wait") || ptx_has_modifier(mnemonic, "try_wait")) {
        op decoded = begin_barrier_op(self, HOPPER_MBARRIER_WAIT, 1);
        decode_add_integer(self, &decoded, 2, 32);
        decode_add_result(self, &decoded, decode_target(self, decode_get_operand(self, 0), 1), 1);
        decode_emit(self, decoded);
    } else if (ptx_has_modifier(mnemonic, "pending_count")) {
        operand token = decode_value(self, decode_get_operand(self, 1), (ptx_type){'u', 64});
        decode_emit_arithmetic(self, "mov.b32",
                               decode_target(self, decode_get_operand(self, 0), 32),
                               (operand[]){token + ROW_BYTES});
    } else {
        self->failed = true;
    }
}

/* Completes the thread's copies at once. The arrival then releases them to the waiting threads. */
void decode_arrival_after_copies(decoder *self) {
    decode_emit(self, (op){.kind = OP_ASYNC_COMMIT});
    decode_emit(self, (op){.kind = OP_ASYNC_WAIT});
    op decoded = begin_barrier_op(self, HOPPER_MBARRIER_UPDATE, 0);
    decode_add_constant(self, &decoded, ptx_has_modifier(self->mnemonic, "noinc"));
    decode_add_constant(self, &decoded, 0);
    emit_update(self, decoded, &(ptx_operand){.kind = PTX_SINK});
}
