/**
 * @file fragment.h
 * The semantics of the tensor cores, and the distribution of a matrix's elements over lanes. PTX
 * leaves much of both unspecified; this matches an H100 bit for bit.
 */
#ifndef GPULAB_SIM_ISA_FRAGMENT_H
#define GPULAB_SIM_ISA_FRAGMENT_H

#include "sim/isa/float_format.h"
#include "sim/isa/isa.h"

#include <stddef.h>

/** A product is D = A B + C. */
enum { FRAGMENT_A, FRAGMENT_B, FRAGMENT_C, FRAGMENT_D, FRAGMENT_KINDS };
constexpr int FRAGMENT_MAX_REGISTERS = 8;
constexpr int FRAGMENT_MAX_ELEMENTS = 512;

/**
 * A matrix that is distributed over a warp's registers. It is divided into tiles of 8 lines. Four
 * lanes share a line of a tile, and each holds a run of consecutive elements.
 */
typedef struct {
    uint8_t lines, length; /**< The lines are the matrix's rows, unless it is `transposed`. */
    bool transposed;
    uint8_t run;
    uint8_t stacked; /**< The number of tiles in a column before the next column starts. */
    isa_type element;
    uint8_t format; /**< A float_format, or none for integers. */
    /** The registers that PTX names, and how many of them hold the matrix. The rest repeat it. */
    uint8_t registers, distinct_registers;
} fragment;

/** A decoded `wmma` or `mma`. */
typedef struct {
    enum { FRAGMENT_LOAD, FRAGMENT_STORE, FRAGMENT_PRODUCT } action;
    fragment matrices[FRAGMENT_KINDS]; /**< A load or a store has only the first. */
    bool column_major;                 /**< The layout in memory. */
    bool saturates;
    uint8_t group; /**< The number of products accumulated between two roundings. */
    uint32_t flops;
} fragment_form;

/** Decodes a mnemonic such as `wmma.mma.sync.aligned.row.col.m16n16k16.f32.f32`. */
bool fragment_decode(const char *mnemonic, fragment_form *form);

/** A position in a fragment's matrix: a line, and an offset within it. */
typedef struct {
    int line, offset;
} fragment_position;

/** Returns the position of a lane's element, counted from the low end of its first register. */
static inline fragment_position fragment_locate(const fragment *self, int lane, int element) {
    int tile = element / self->run, tiles_per_line = self->length / (4 * self->run);
    if (!tiles_per_line)
        __builtin_unreachable(); /* A line holds at least one run for each of four lanes. */
    int stack = tile / self->stacked;
    int tile_row = tile % self->stacked + stack / tiles_per_line * self->stacked;
    return (fragment_position){tile_row * 8 + lane / 4,
                               (stack % tiles_per_line * 4 + lane % 4) * self->run +
                                   element % self->run};
}

/** Returns the number of elements in one register. */
static inline int fragment_count_per_register(const fragment *self) {
    return self->element.bits < 32 ? 32 / self->element.bits : 1;
}

/** Returns the width in bits of a fragment's registers. */
static inline uint32_t fragment_get_register_bits(const fragment *self) {
    return self->element.bits > 32 ? self->element.bits : 32;
}

/** The registers of a warp that hold a fragment. */
typedef uint64_t fragment_registers[FRAGMENT_MAX_REGISTERS][ISA_LANES];

/** Computes a product, into the registers of D. */
void fragment_multiply(const fragment_form *form, fragment_registers registers[FRAGMENT_KINDS]);

enum {
    FRAGMENT_PRECISION_BITS = 25,       /**< Below the largest exponent of a sum's terms. */
    FRAGMENT_ZERO_EXPONENT = -1000,     /**< Represents zero, which does not affect alignment. */
    FRAGMENT_NONFINITE_EXPONENT = 4000, /**< Represents infinity and NaN. */
};

/** One line of each factor, with the exponents that its format stores. */
typedef struct {
    const double *a, *b;
    const int16_t *a_exponents, *b_exponents;
} fragment_lines;

/** Returns the aligned sum of `count` products and an `addend` in `format`, before rounding. */
double fragment_sum_products(fragment_lines lines, int count, float_format format, double addend);
/** Returns the bits of such a sum in the accumulators' `format`. */
uint64_t fragment_round_sum(float_format format, double sum);

#endif
