/**
 * @file hopper.h
 * The functions that the files of decode/hopper/ share. They decode modules whose target is compute
 * capability 9.0.
 */
#ifndef GPULAB_SIM_DECODE_HOPPER_HOPPER_H
#define GPULAB_SIM_DECODE_HOPPER_HOPPER_H

#include "sim/decode/decode.h"
#include "sim/machine/hopper_form.h"

#include <string.h>

/** Returns an OP_HOPPER without operands. `form`, which may be nullptr, is copied to op::detail. */
static inline op decode_make_hopper_op(hopper_variant variant, const void *form, size_t bytes) {
    return (op){.kind = OP_HOPPER,
                .variant = variant,
                .flow = FLOW_CUSTOM,
                .detail = form ? memcpy(sim_alloc(1, bytes), form, bytes) : nullptr};
}

/** Adds the instruction's operand at `position` to `decoded`, as an integer of `bits` bits. */
static inline void decode_add_integer(decoder *self, op *decoded, size_t position, uint8_t bits) {
    decode_add_value(self, decoded, decode_get_operand(self, position), (ptx_type){'u', bits});
}

/** Adds a 32-bit constant to `decoded`. */
static inline void decode_add_constant(decoder *self, op *decoded, uint32_t value) {
    decode_add_operand(self, decoded, decode_constant(self, value, 32), 32);
}

/* transaction_barrier.c */
void decode_transaction_barrier(decoder *self);
void decode_arrival_after_copies(decoder *self);

/* bulk_copy.c */
void decode_bulk_copy(decoder *self);
void decode_async_store(decoder *self);

/* wgmma.c */
void decode_wgmma(decoder *self);

/* accumulators.c */
/** Emits the HOPPER_TRACK_ACCUMULATORS of the current instruction, if it needs one. */
void decode_track_accumulators(decoder *self);

#endif
