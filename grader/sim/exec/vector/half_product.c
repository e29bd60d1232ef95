/* The product of two f16 numbers is exact in f32, so a line of sums fits one vector. */
#include "sim/exec/half_product.h"

#include "sim/exec/vector/float_lanes.h"
#include "sim/machine/vector/simd.h"

constexpr int SIDE = 16;
/* As in isa/mma.c. */
constexpr int ALIGNED_BITS = 25;
constexpr int EXPONENT_OF_ZERO = -1000;
/* With an accumulator's exponent in this range, scaling neither overflows nor underflows in f32. */
constexpr int MIN_EXPONENT = -70;
constexpr int MAX_EXPONENT = 100;

typedef struct {
    alignas(ROW_ALIGNMENT) uint32_t bits[SIDE * SIDE];
    float values[SIDE * SIDE];
    int exponents[SIDE * SIDE];
} tile;

/* Stores element `offset` of line `line` at `line * line_stride + offset * offset_stride`. */
INLINE void gather_bits(const fragment *matrix, fragment_registers registers, int line_stride,
                        int offset_stride, tile *result) {
    int packed = fragment_count_per_register(matrix), lane_stride = matrix->run * offset_stride;
    memset(result->bits, 0, sizeof result->bits);
    for (int element = 0; element < matrix->distinct_registers * packed; element++) {
        fragment_position first = fragment_locate(matrix, 0, element);
        uint32_t *bits = &result->bits[first.line * line_stride + first.offset * offset_stride];
        const uint64_t *row = registers[element / packed];
        int shift = element % packed * matrix->element.bits;
#pragma GCC unroll 32
        for (int lane = 0; lane < LANES; lane++)
            bits[lane / 4 * line_stride + lane % 4 * lane_stride] = (uint32_t)row[lane] >> shift;
    }
}

/* Returns whether every element is finite. */
static bool decode_factor(tile *factor) {
    int nonfinite_count = 0;
#pragma omp simd reduction(+ : nonfinite_count)
    for (int i = 0; i < SIDE * SIDE; i++) {
        int field = (int)(factor->bits[i] >> 10 & 31);
        factor->values[i] = f16_to_float(factor->bits[i]);
        factor->exponents[i] = factor->bits[i] & 0x7fff ? MAX(field, 1) - 15 : EXPONENT_OF_ZERO;
        nonfinite_count += field == 31;
    }
    return !nonfinite_count;
}

/* Returns whether every element is zero or within the range of exponents. */
static bool decode_accumulators(tile *sums) {
    int extreme_count = 0;
#pragma omp simd reduction(+ : extreme_count)
    for (int i = 0; i < SIDE * SIDE; i++) {
        uint32_t magnitude = sums->bits[i] & ~SIGN;
        int exponent = magnitude ? (int)(magnitude >> 23) - 127 : MIN_EXPONENT;
        sums->values[i] = f32_from_bits(sums->bits[i]);
        sums->exponents[i] = exponent;
        extreme_count += (exponent < MIN_EXPONENT) | (exponent > MAX_EXPONENT);
    }
    return !extreme_count;
}

/* Computes the line of `sums->bits` at index `start`. `b` is stored by depth. */
static void accumulate_line(const tile *a, const tile *b, int start, tile *sums) {
    constexpr uint64_t F32_PRECISION_MASK = ~(uint64_t)0 << (52 - 23);
#pragma omp simd
    for (int i = 0; i < SIDE; i++) {
        int exponent = sums->exponents[start + i];
#pragma GCC unroll 16
        for (int k = 0; k < SIDE; k++) {
            int product_exponent = a->exponents[start + k] + b->exponents[k * SIDE + i];
            exponent = product_exponent > exponent ? product_exponent : exponent;
        }
        float scale = f32_from_bits((uint32_t)(127 + ALIGNED_BITS - exponent) << 23);
        /* All the terms could overflow one 32-bit sum. */
        int32_t even = (int32_t)(sums->values[start + i] * scale), odd = 0;
#pragma GCC unroll 8
        for (int k = 0; k < SIDE; k += 2) {
            even += (int32_t)(a->values[start + k] * b->values[k * SIDE + i] * scale);
            odd += (int32_t)(a->values[start + k + 1] * b->values[(k + 1) * SIDE + i] * scale);
        }
        float units = (float)f64_from_bits(f64_to_bits((double)even + odd) & F32_PRECISION_MASK);
        sums->bits[start + i] = f32_to_raw_bits(units / scale);
    }
}

bool IN_SET(half_product_multiply)(const fragment_form *form,
                                   fragment_registers registers[FRAGMENT_KINDS]) {
    const fragment *matrices = form->matrices, *result = &matrices[FRAGMENT_D];
    if (matrices[FRAGMENT_A].format != FLOAT_F16 || matrices[FRAGMENT_A].length != SIDE ||
        form->group != SIDE || matrices[FRAGMENT_C].format != FLOAT_F32 ||
        result->format != FLOAT_F32 || result->lines > SIDE || result->length > SIDE)
        return false;
    tile a, b, sums;
    gather_bits(&matrices[result->transposed], registers[result->transposed], SIDE, 1, &a);
    gather_bits(&matrices[!result->transposed], registers[!result->transposed], 1, SIDE, &b);
    gather_bits(&matrices[FRAGMENT_C], registers[FRAGMENT_C], SIDE, 1, &sums);
    if (!decode_factor(&a) || !decode_factor(&b) || !decode_accumulators(&sums)) return false;
    for (int line = 0; line < result->lines; line++) accumulate_line(&a, &b, line * SIDE, &sums);
    for (int element = 0; element < result->registers; element++) {
        fragment_position first = fragment_locate(result, 0, element);
        const uint32_t *bits = &sums.bits[first.line * SIDE + first.offset];
#pragma GCC unroll 32
        for (int lane = 0; lane < LANES; lane++)
            registers[FRAGMENT_D][element][lane] = bits[lane / 4 * SIDE + lane % 4 * result->run];
    }
    return true;
}
