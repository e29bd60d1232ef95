/**
 * @file isa.h
 * The semantics of PTX's arithmetic: every instruction whose results depend only on its own lane's
 * operands. It is independent of registers, warps and memory.
 */
#ifndef GPULAB_SIM_ISA_ISA_H
#define GPULAB_SIM_ISA_ISA_H

#include <stdint.h>

constexpr int ISA_LANES = 32;
constexpr int ISA_OPERANDS = 5;
constexpr int ISA_RESULTS = 2;

/** The type of an operand or a result. Packed pairs such as `f16x2` are 32 bits of kind 'b'. */
typedef struct {
    char kind;    /**< 'b', 'u', 's', 'f', or 'p' for a predicate */
    uint8_t bits; /**< 1 for a predicate */
} isa_type;

/** A decoded mnemonic. */
typedef struct isa_form {
    const char *mnemonic; /**< The argument of isa_decode(), which is not copied. */
    /** In PTX's order. A carry flag that is read or written comes last, as a predicate. */
    isa_type operands[ISA_OPERANDS], results[ISA_RESULTS];
    uint8_t operand_count, result_count; /**< `setp` has two results; PTX may omit the second. */
    bool reads_carry, writes_carry;
    uint8_t flops;       /**< For each lane: 1 for an addition, 2 for a multiply-add. */
    uint8_t flop_bits;   /**< 16, 32 or 64. */
    uint64_t details[4]; /**< Private to isa/. */
} isa_form;

/** Decodes a mnemonic such as `fma.rn.ftz.f32`. Returns false if no rule matches it. */
bool isa_decode(const char *mnemonic, isa_form *form);

/**
 * Computes the lanes in `mask`. Operand bits above the type's width may hold anything, and a
 * predicate is its lowest bit. Results are extended to 64 bits by their type's sign, and a true
 * predicate is all ones.
 */
void isa_run(const isa_form *form, uint32_t mask, uint64_t operands[][ISA_LANES],
             uint64_t results[][ISA_LANES]);

/** Returns a mask of the lowest `count` bits, up to 64. */
static inline uint64_t make_low_mask(uint64_t count) {
    return count >= 64 ? UINT64_MAX : (1ULL << count) - 1;
}

#endif
