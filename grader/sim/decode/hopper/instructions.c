/* Dispatches the instructions of compute capability 9.0, and decodes the short ones. */
#include "sim/decode/hopper/hopper.h"

static const ptx_type WORD = {'u', 32}, ADDRESS = {'u', 64};
constexpr uint32_t RANK_BITS = 32 - RANK_SHIFT;

static operand emit_arithmetic(decoder *self, const char *mnemonic, const operand *operands) {
    operand result = decode_allocate_temporary(self, 2);
    decode_emit_arithmetic(self, mnemonic, result, operands);
    return result;
}

static operand emit_special_read(decoder *self, const char *name) {
    return decode_value(self, &(ptx_operand){.kind = PTX_NAME, .name = (char *)name}, WORD);
}

static void emit_address_rank(decoder *self, operand result, const ptx_operand *address) {
    decode_emit_arithmetic(
        self, "shr.u32", result,
        (operand[]){decode_value(self, address, WORD), decode_constant(self, RANK_SHIFT, 32)});
}

/* `.relaxed` arrivals are ordered like the others. */
static void decode_cluster_barrier(decoder *self) {
    bool arrives = ptx_has_modifier(self->mnemonic, "arrive");
    op decoded =
        decode_make_hopper_op(arrives ? HOPPER_CLUSTER_ARRIVE : HOPPER_CLUSTER_WAIT, nullptr, 0);
    decoded.counter = arrives ? COUNTER_cluster_barriers : 0;
    decoded.weight = 1;
    decode_emit(self, decoded);
}

static void decode_map_address(decoder *self) {
    self->code->uses_clusters = true;
    bool is_wide = ptx_get_last_type(self->mnemonic).bits == 64;
    operand rank =
        emit_arithmetic(self, "min.u32",
                        (operand[]){decode_value(self, decode_get_operand(self, 2), WORD),
                                    decode_constant(self, (1 << RANK_BITS) - 1, 32)});
    if (is_wide) rank = emit_arithmetic(self, "cvt.u64.u32", &rank);
    operand address = decode_value(self, decode_get_operand(self, 1), is_wide ? ADDRESS : WORD);
    decode_emit_arithmetic(self, is_wide ? "bfi.b64" : "bfi.b32",
                           decode_target(self, decode_get_operand(self, 0), is_wide ? 64 : 32),
                           (operand[]){rank, address, decode_constant(self, RANK_SHIFT, 32),
                                       decode_constant(self, RANK_BITS, 32)});
}

static void decode_get_rank(decoder *self) {
    emit_address_rank(self, decode_target(self, decode_get_operand(self, 0), 32),
                      decode_get_operand(self, 1));
}

/* Another block's shared memory is in `.shared::cluster`, but not in `.shared`. */
static void decode_is_shared(decoder *self) {
    decode_is_space(self);
    if (ptx_has_modifier(self->mnemonic, "shared::cluster")) return;
    operand result = decode_target(self, decode_get_operand(self, 0), 1);
    operand rank = decode_allocate_temporary(self, 1);
    emit_address_rank(self, rank, decode_get_operand(self, 1));
    decode_emit_arithmetic(self, "setp.eq.and.u32", result,
                           (operand[]){rank, emit_special_read(self, "%cluster_ctarank"), result});
}

/* Elects the lowest lane of the mask. */
static void decode_elect(decoder *self) {
    op ballot = {.kind = OP_COLLECTIVE, .flow = FLOW_CUSTOM, .variant = VOTE_BALLOT};
    operand members = decode_allocate_temporary(self, 1);
    decode_add_integer(self, &ballot, 1, 32);
    decode_add_operand(self, &ballot, decode_constant(self, UINT32_MAX, 32), 1);
    decode_add_result(self, &ballot, members, 32);
    decode_emit(self, ballot);
    const ptx_operand *targets = decode_get_operand(self, 0);
    operand leader = decode_target(self, decode_get_item(self, targets, 0), 32);
    operand reversed = emit_arithmetic(self, "brev.b32", &members);
    decode_emit_arithmetic(self, "clz.b32", leader, &reversed);
    decode_emit_arithmetic(self, "setp.eq.u32",
                           decode_target(self, decode_get_item(self, targets, 1), 1),
                           (operand[]){leader, emit_special_read(self, "%laneid")});
}

static void decode_proxy_fence(decoder *self) {
    if (!ptx_has_modifier(self->mnemonic, "global"))
        decode_emit(self, decode_make_hopper_op(HOPPER_PROXY_FENCE, nullptr, 0));
}

/* A cache policy is only ever a hint. */
static void decode_create_policy(decoder *self) {
    decode_emit_arithmetic(self, "mov.b64", decode_target(self, decode_get_operand(self, 0), 64),
                           (operand[]){decode_constant(self, 0, 64)});
}

/* `atomicAdd` of a float2 or a float4 is atomic only for each element. */
static void decode_vector_atomic(decoder *self) {
    bool has_result = ptx_has_opcode(self->mnemonic, "atom");
    op vector_op = decode_begin_access(self, OP_ATOMIC, decode_get_operand(self, has_result));
    vector_op.access.strong = vector_op.access.is_volatile = true;
    vector_op.form = decode_form(self, "add.rn.f32");
    const ptx_operand *values = decode_get_operand(self, has_result + 1U);
    for (size_t i = 0; i < vector_op.access.elements; i++) {
        op decoded = vector_op;
        decoded.access.elements = 1;
        decoded.access.counted_bytes = decoded.access.element_bytes;
        decoded.displacement += i * decoded.access.element_bytes;
        decode_add_value(self, &decoded, decode_get_item(self, values, i), (ptx_type){'f', 32});
        operand result =
            has_result
                ? decode_target(self, decode_get_item(self, decode_get_operand(self, 0), i), 32)
                : decode_allocate_temporary(self, 1);
        decode_add_result(self, &decoded, result, 32);
        decode_emit(self, decoded);
    }
}

static bool is_vector_atomic(const char *mnemonic) {
    return (ptx_has_opcode(mnemonic, "atom") || ptx_has_opcode(mnemonic, "red")) &&
           ptx_has_modifier(mnemonic, "f32") &&
           (ptx_has_modifier(mnemonic, "v2") || ptx_has_modifier(mnemonic, "v4"));
}

static void decode_hint(decoder *) {
    /* Registers are unlimited, prefetches change no result, and kernels never overlap. */
}

static const struct {
    const char *opcode;
    void (*decode)(decoder *self);
} DECODERS[] = {
    {"barrier.cluster", decode_cluster_barrier},
    {"mapa", decode_map_address},
    {"getctarank", decode_get_rank},
    {"isspacep.shared", decode_is_shared},
    {"elect", decode_elect},
    {"fence.proxy.async", decode_proxy_fence},
    {"mbarrier", decode_transaction_barrier},
    {"cp.async.mbarrier", decode_arrival_after_copies},
    {"cp.async.bulk.prefetch", decode_hint},
    {"cp.async.bulk", decode_bulk_copy},
    {"cp.reduce.async.bulk", decode_bulk_copy},
    {"st.async", decode_async_store},
    {"red.async", decode_async_store},
    {"wgmma.fence", decode_hint},
    {"wgmma", decode_wgmma},
    {"stmatrix", decode_store_matrix_rows},
    {"createpolicy", decode_create_policy},
    {"setmaxnreg", decode_hint},
    {"griddepcontrol", decode_hint},
};

bool decode_hopper(decoder *self) {
    if (self->accumulator_indexes) decode_track_accumulators(self);
    for (size_t i = 0; i < COUNT_OF(DECODERS); i++) {
        if (!ptx_has_opcode(self->mnemonic, DECODERS[i].opcode)) continue;
        DECODERS[i].decode(self);
        return true;
    }
    if (!is_vector_atomic(self->mnemonic)) return false;
    decode_vector_atomic(self);
    return true;
}
