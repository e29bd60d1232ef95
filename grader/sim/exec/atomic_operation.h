/**
 * @file atomic_operation.h
 * What an atomic does to one address.
 */
#ifndef GPULAB_SIM_EXEC_ATOMIC_OPERATION_H
#define GPULAB_SIM_EXEC_ATOMIC_OPERATION_H

#include "sim/exec/vector/float_lanes.h"
#include "sim/machine/program.h"

/** Flushing subnormal operands does not change a sum above this magnitude. */
constexpr float MIN_UNFLUSHED_SUM = 0x1p-100F;

/* Global memory's adder flushes subnormal numbers, and shared memory's does not. */
static inline uint32_t add_f32(uint32_t old, uint32_t value, bool in_global) {
    float a = f32_from_bits(old), b = f32_from_bits(value);
    if (__builtin_expect(fabsf(a + b) > MIN_UNFLUSHED_SUM, 1)) return f32_to_raw_bits(a + b);
    return f32_to_bits(
        in_global ? f32_flush_subnormal(f32_flush_subnormal(a) + f32_flush_subnormal(b)) : a + b);
}

static inline uint64_t add_floats(const op *self, uint64_t old, uint64_t value) {
    uint64_t operands[2][ISA_LANES], results[ISA_RESULTS][ISA_LANES];
    operands[0][0] = old;
    operands[1][0] = value;
    isa_run(self->form, 1, operands, results);
    return results[0][0];
}

/* The last arrival starts the next phase. */
static inline uint64_t advance_mbarrier_phase(uint64_t state) {
    uint64_t field = make_low_mask(MBARRIER_EXPECTED_SHIFT);
    if (state & field) return state;
    return (state ^ 1ULL << MBARRIER_PHASE_SHIFT) | (state >> MBARRIER_EXPECTED_SHIFT & field);
}

static inline uint64_t atomic_compute_integer(const op *self, uint64_t old, uint64_t value,
                                              uint64_t replacement) {
    uint64_t sign = (uint64_t)self->access.sign_extends
                    << ((self->access.element_bytes * 8U - 1) % 64);
    switch (self->variant) {
    case ATOMIC_ADD: return old + value;
    case ATOMIC_MIN: return (value ^ sign) < (old ^ sign) ? value : old;
    case ATOMIC_MAX: return (value ^ sign) > (old ^ sign) ? value : old;
    case ATOMIC_AND: return old & value;
    case ATOMIC_OR: return old | value;
    case ATOMIC_XOR: return old ^ value;
    case ATOMIC_INCREMENT: return old >= value ? 0 : old + 1;
    case ATOMIC_DECREMENT: return !old || old > value ? value : old - 1;
    case ATOMIC_EXCHANGE: return value;
    case ATOMIC_ARRIVE: return advance_mbarrier_phase(old - value);
    default: return old == value ? replacement : old;
    }
}

static inline bool is_word_addition(const op *self) {
    return self->access.element_bytes == 4 && self->variant == ATOMIC_ADD &&
           (!self->form || self->form->operands[0].kind == 'f');
}

/* Applies the atomic at `address`, and returns the old value. */
static inline uint64_t apply_atomic_at(uint8_t *address, const op *self, uint64_t value,
                                       uint64_t replacement, bool in_global) {
    uint32_t bytes = self->access.element_bytes;
    uint64_t old = bytes == 4   ? *(uint32_t *)address
                   : bytes == 8 ? *(uint64_t *)address
                                : *(uint16_t *)address;
    value &= make_low_mask(bytes * 8);
    uint64_t updated = !self->form ? atomic_compute_integer(self, old, value, replacement)
                       : is_word_addition(self) ? add_f32((uint32_t)old, (uint32_t)value, in_global)
                                                : add_floats(self, old, value);
    if (bytes == 4)
        *(uint32_t *)address = (uint32_t)updated;
    else if (bytes == 8)
        *(uint64_t *)address = updated;
    else
        *(uint16_t *)address = (uint16_t)updated;
    return old;
}

#endif
