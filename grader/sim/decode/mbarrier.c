/*
 * Decodes the `mbarrier` objects behind `cuda::barrier`. Each is a word of shared memory, whose
 * layout is in machine/op_kind.h. An arrival is a release atomic, and a test is an acquire load.
 */
#include "sim/decode/decode.h"

static const ptx_type WORD = {'u', 32}, STATE = {'u', 64};
static const uint64_t PENDING = 1, PENDING_AND_EXPECTED = 1 + (1ULL << MBARRIER_EXPECTED_SHIFT);

static operand emit_binary(decoder *self, const char *mnemonic, operand first, operand second) {
    operand result = decode_allocate_temporary(self, 2);
    decode_emit_arithmetic(self, mnemonic, result, (operand[]){first, second});
    return result;
}

/* Returns the count operand at `position`, or 1 if there is none, multiplied by `fields`. */
static operand decode_count(decoder *self, size_t position, uint64_t fields) {
    if (position >= self->instruction->operands.count) return decode_constant(self, fields, 64);
    return emit_binary(self, "mul.wide.u32",
                       decode_value(self, decode_get_operand(self, position), WORD),
                       decode_constant(self, fields, 32));
}

static op begin_strong_access(decoder *self, op_kind kind, size_t position) {
    op decoded = decode_begin_access(self, kind, decode_get_operand(self, position));
    decoded.access.strong = decoded.access.is_volatile = true;
    decoded.access.counted_bytes = 0;
    return decoded;
}

static void emit_arrival(decoder *self, size_t address, operand counts, operand state) {
    op decoded = begin_strong_access(self, OP_ATOMIC, address);
    decoded.variant = ATOMIC_ARRIVE;
    decoded.access.releases = true;
    decode_add_operand(self, &decoded, counts, 64);
    decode_add_result(self, &decoded, state, 64);
    decode_emit(self, decoded);
}

static void decode_test(decoder *self) {
    op load = begin_strong_access(self, OP_LOAD, 1);
    operand state = decode_allocate_temporary(self, 2),
            shift = decode_constant(self, MBARRIER_PHASE_SHIFT, 32);
    decode_add_result(self, &load, state, 64);
    decode_emit(self, load);
    const ptx_operand *phase_operand = decode_get_operand(self, 2);
    operand awaited =
        ptx_has_modifier(self->mnemonic, "parity")
            ? decode_count(self, 2, 1)
            : emit_binary(self, "shr.u64", decode_value(self, phase_operand, STATE), shift);
    decode_emit_arithmetic(self, "setp.ne.u64", decode_target(self, decode_get_operand(self, 0), 1),
                           (operand[]){emit_binary(self, "shr.u64", state, shift), awaited});
}

void decode_mbarrier(decoder *self) {
    const char *mnemonic = self->mnemonic;
    bool drops = ptx_has_modifier(mnemonic, "arrive_drop");
    if (ptx_has_modifier(mnemonic, "init")) {
        op store = begin_strong_access(self, OP_STORE, 0);
        decode_add_operand(self, &store, decode_count(self, 1, PENDING_AND_EXPECTED), 64);
        decode_emit(self, store);
    } else if (drops || ptx_has_modifier(mnemonic, "arrive")) {
        emit_arrival(self, 1, decode_count(self, 2, drops ? PENDING_AND_EXPECTED : PENDING),
                     decode_target(self, decode_get_operand(self, 0), 64));
    } else if (ptx_has_modifier(mnemonic, "test_wait")) {
        decode_test(self);
    } else {
        self->failed |= !ptx_has_modifier(mnemonic, "inval");
    }
}

/* Completes the thread's copies at once. The arrival then releases them to the waiting threads. */
void decode_mbarrier_after_copies(decoder *self) {
    decode_emit(self, (op){.kind = OP_ASYNC_COMMIT});
    decode_emit(self, (op){.kind = OP_ASYNC_WAIT});
    emit_arrival(self, 0, decode_constant(self, ptx_has_modifier(self->mnemonic, "noinc"), 64),
                 decode_allocate_temporary(self, 2));
}
