/* Rounds to any of the GPU's floating-point formats, in any direction, with integer arithmetic. */
#include "sim/isa/float_format.h"

#include "sim/util/util.h"

double float_decode_half(float_format format, uint64_t bits) {
    if (format == FLOAT_BF16) return f32_from_bits((uint32_t)bits << 16);
    uint64_t exponent = bits >> 10 & 31, fraction = bits & 1023;
    /* Subnormal numbers are scaled as integers, because subnormal arithmetic is slow on some hosts.
     */
    uint64_t magnitude = exponent ? (exponent == 31 ? 2047 : exponent + 1008) << 52 | fraction << 42
                                  : f64_to_bits((double)(int)fraction * 0x1p-24);
    return f64_from_bits(magnitude | (bits >> 15 & 1) << 63);
}

/* Whether rounding increments the magnitude. `remainder_bits` is the discarded fraction of 2^64. */
static bool rounds_away_from_zero(float_rounding rounding, bool negative, bool odd,
                                  uint64_t remainder_bits) {
    const uint64_t half = 1ULL << 63;
    switch (rounding) {
    case ROUND_EVEN: return remainder_bits > half - odd;
    case ROUND_DOWNWARD: return remainder_bits && negative;
    case ROUND_UPWARD: return remainder_bits && !negative;
    default: return false;
    }
}

uint64_t float_pack(float_format format, float_rounding rounding, bool negative, uint64_t magnitude,
                    int exponent) {
    float_layout layout = float_get_layout(format);
    uint64_t sign = negative ? float_get_sign_bit(format) : 0,
             infinity = float_get_infinity(format);
    if (!magnitude) return sign;
    int zeros = __builtin_clzll(magnitude);
    int biased = exponent + 63 - zeros + (1 << layout.exponent) / 2 - 1;
    if (biased >= (1 << layout.exponent) - 1)
        return sign | (infinity - !rounds_away_from_zero(rounding, negative, true, UINT64_MAX));
    magnitude <<= zeros;
    int discarded_count = 63 - layout.fraction + MAX(1 - biased, 0);
    // NOLINTNEXTLINE(clang-analyzer-core.BitwiseShift): no fraction has more than 52 bits.
    uint64_t significand = discarded_count < 64 ? magnitude >> discarded_count : 0;
    uint64_t remainder_bits = discarded_count <= 64 ? magnitude << (64 - discarded_count) : 1;
    significand += rounds_away_from_zero(rounding, negative, significand & 1, remainder_bits);
    /* The leading one of `significand`, and any carry out of it, add to the exponent field. */
    return sign | (((uint64_t)MAX(biased - 1, 0) << layout.fraction) + significand);
}

uint64_t float_encode(float_format format, float_rounding rounding, double value) {
    uint64_t bits = f64_to_bits(value), fraction = bits & ((1ULL << 52) - 1);
    bool negative = bits >> 63;
    int exponent = (int)(bits >> 52 & 2047);
    if (format == FLOAT_F64) return isnan(value) ? bits | F64_QUIET_BIT : bits;
    if (isnan(value)) return float_get_sign_bit(format) - 1;
    if (isinf(value))
        return float_get_infinity(format) | (negative ? float_get_sign_bit(format) : 0);
    return float_pack(format, rounding, negative, fraction | (uint64_t)(exponent > 0) << 52,
                      MAX(exponent, 1) - 1075);
}
