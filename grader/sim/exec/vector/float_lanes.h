/**
 * @file float_lanes.h
 * Floating-point helpers that have no branches, so that a loop over lanes can be vectorised.
 */
#ifndef GPULAB_SIM_EXEC_VECTOR_FLOAT_LANES_H
#define GPULAB_SIM_EXEC_VECTOR_FLOAT_LANES_H

#include "sim/isa/float_format.h"

constexpr uint32_t SIGN = 0x80000000U;
constexpr uint32_t EXPONENT = 0x7f800000U;

/** Returns the bits of `value`. Unlike f32_to_bits(), it keeps a NaN's payload. */
static inline uint32_t f32_to_raw_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/** Returns the minimum. A NaN operand is ignored, and -0 is less than +0. */
static inline float f32_min(float a, float b) {
    return a == b                 ? f32_from_bits(f32_to_raw_bits(a) | f32_to_raw_bits(b))
           : ((a < b) | (b != b)) ? a
                                  : b;
}

/** Turns a subnormal number into a zero of the same sign. */
static inline float f32_flush_subnormal(float a) {
    return f32_from_bits(f32_to_raw_bits(a) & EXPONENT ? f32_to_raw_bits(a)
                                                       : f32_to_raw_bits(a) & SIGN);
}

/** Rounds towards zero, and saturates. */
static inline int32_t f32_to_s32_saturated(float a) {
    bool fits = fabsf(a) < 0x1p31F;
    int32_t truncated = (int32_t)(fits ? a : 0);
    return fits ? truncated : a > 0 ? INT32_MAX : a < 0 ? INT32_MIN : 0;
}

/** Converts the f16 in the low 16 bits. */
static inline float f16_to_float(uint32_t half) {
    uint32_t magnitude = (half & 0x7fff) << 13;
    uint32_t finite = f32_to_raw_bits(f32_from_bits(magnitude) * 0x1p112F);
    return f32_from_bits((magnitude >= 0x7c00 << 13 ? magnitude | EXPONENT : finite) |
                         (half << 16 & SIGN));
}

static inline uint32_t float_to_f16(float value) {
    uint32_t magnitude = f32_to_raw_bits(value) & ~SIGN;
    /* Adding 0.5 aligns the low mantissa bits with those of a subnormal f16. */
    uint32_t subnormal = f32_to_raw_bits(f32_from_bits(magnitude) + 0.5F) - f32_to_raw_bits(0.5F);
    uint32_t normal = (magnitude - (112U << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
    uint32_t rounded = magnitude < 113U << 23 ? subnormal : normal < 0x7c00 ? normal : 0x7c00;
    return magnitude > EXPONENT ? 0x7fff : rounded | (f32_to_raw_bits(value) & SIGN) >> 16;
}

/** Rounds an inexact sum to odd, which avoids double rounding in the conversion to f16. */
static inline float fma_to_odd(float a, float b, float c) {
    float product = a * b, sum = product + c, effective_addend = sum - product;
    float error = (product - (sum - effective_addend)) + (c - effective_addend);
    uint32_t inexact = fabsf(error) > 0,
             is_rounded_away = inexact & (f32_to_raw_bits(error) ^ f32_to_raw_bits(sum)) >> 31;
    return f32_from_bits((f32_to_raw_bits(sum) - is_rounded_away) | inexact);
}

#endif
