/**
 * @file float_format.h
 * The GPU's floating-point formats. A double holds any of their values exactly.
 */
#ifndef GPULAB_SIM_ISA_FLOAT_FORMAT_H
#define GPULAB_SIM_ISA_FLOAT_FORMAT_H

#include <math.h>
#include <stdint.h>
#include <string.h>

typedef enum { FLOAT_NONE, FLOAT_F16, FLOAT_BF16, FLOAT_F32, FLOAT_F64 } float_format;

typedef enum { ROUND_EVEN, ROUND_TO_ZERO, ROUND_DOWNWARD, ROUND_UPWARD } float_rounding;

/** The widths of a format's fields. */
typedef struct {
    uint8_t exponent, fraction;
} float_layout;

static inline float_layout float_get_layout(float_format format) {
    static const float_layout layouts[] = {[FLOAT_F16] = {5, 10},
                                           [FLOAT_BF16] = {8, 7},

                                           [FLOAT_F32] = {8, 23},
                                           [FLOAT_F64] = {11, 52}};
    return layouts[format];
}

/** Returns the sign bit. One less is the GPU's canonical NaN in every format but f64. */
static inline uint64_t float_get_sign_bit(float_format format) {
    return 1ULL << (float_get_layout(format).exponent + float_get_layout(format).fraction);
}

/** The bits of infinity, which are the exponent field's. */
static inline uint64_t float_get_infinity(float_format format) {
    return float_get_sign_bit(format) - (1ULL << float_get_layout(format).fraction);
}

/** Turns a subnormal number into a zero of the same sign. */
static inline uint64_t float_flush_subnormal(float_format format, uint64_t bits) {
    return bits & float_get_infinity(format) ? bits : bits & float_get_sign_bit(format);
}

static inline float f32_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double f64_from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/** Returns the bits of a float, with any NaN replaced by the GPU's canonical one. */
static inline uint32_t f32_to_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return isnan(value) ? INT32_MAX : bits;
}

static inline uint64_t f64_to_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/** The bit of an f64 NaN that says it is quiet. */
constexpr uint64_t F64_QUIET_BIT = 1ULL << 51;

/** The value of an f16 or a bf16 in the low end of `bits`. */
double float_decode_half(float_format format, uint64_t bits);

/** The value in the low end of `bits`. */
static inline double float_decode(float_format format, uint64_t bits) {
    if (format == FLOAT_F32) return f32_from_bits((uint32_t)bits);
    return format == FLOAT_F64 ? f64_from_bits(bits) : float_decode_half(format, bits);
}

/** The bits of `magnitude` times two to the `exponent`, rounded once. */
uint64_t float_pack(float_format format, float_rounding rounding, bool negative, uint64_t magnitude,
                    int exponent);

/** The bits of `value`, rounded. A NaN becomes the GPU's, or in f64 a quiet one. */
uint64_t float_encode(float_format format, float_rounding rounding, double value);

/** float_encode() to nearest, by the host's instructions where it has them. */
static inline uint64_t float_encode_nearest(float_format format, double value) {
    if (format == FLOAT_F32) return f32_to_bits((float)value);
    if (format == FLOAT_F64 && !isnan(value)) return f64_to_bits(value);
    return float_encode(format, ROUND_EVEN, value);
}

#endif
