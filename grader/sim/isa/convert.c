/* Conversions between types. In a mnemonic, the result's type comes first. */
#include "sim/isa/rules.h"
#include "sim/util/util.h"

/* A conversion to or from f16 ignores `ftz`. One that obeys it also drops the payload of a NaN. */
LANE_INLINE bool applies_ftz(const isa_lane *lane) {
    return lane_has_flag(lane, FLAG_FTZ) && lane->details.types[0].format != FLOAT_F16 &&
           lane->details.types[1].format != FLOAT_F16;
}

LANE_INLINE double get_source(const isa_lane *lane, int operand) {
    float_format format = lane->details.types[1].format;
    uint64_t bits = lane_get_raw(lane, operand);
    if (format == FLOAT_F32 && applies_ftz(lane))
        bits = f32_to_bits(f32_from_bits(float_flush_subnormal(format, bits)));
    return float_decode(format, bits);
}

LANE_INLINE uint64_t round_result(const isa_lane *lane, double value) {
    float_format format = lane->details.types[0].format;
    if (applies_ftz(lane)) return lane_encode(lane, format, value);
    uint64_t bits = lane_round(lane, format, lane_clamp(lane, value));
    bool infinite = (bits & ~float_get_sign_bit(format)) == float_get_infinity(format);
    return bits - (infinite && lane_has_flag(lane, FLAG_SATFINITE));
}

LANE_INLINE double round_to_integral(const isa_lane *lane) {
    double value = get_source(lane, 0);
    switch (lane->details.rounding) {
    case ROUND_TO_ZERO: return trunc(value);
    case ROUND_DOWNWARD: return floor(value);
    case ROUND_UPWARD: return ceil(value);
    default: return rint(value);
    }
}

OPERATION(integer_to_integer) {
    if (!lane_has_flag(lane, FLAG_SAT)) return lane_get(lane, 0);
    return (uint64_t)saturate_integer(lane_get_integer(lane, 0), lane->form.results[0]);
}

OPERATION(integer_to_float) {
    isa_wide number = lane_get_integer(lane, 0);
    if (lane->form.operands[0].bits < 64 || lane_has_flag(lane, FLAG_SAT))
        return round_result(lane, number > INT64_MAX ? 1 : (double)(int64_t)number);
    return float_pack(lane->details.types[0].format, lane->details.rounding, number < 0,
                      (uint64_t)(number < 0 ? -number : number), 0);
}

/* It always saturates. NaN gives zero, or the top bit where either type has 64 bits. */
OPERATION(float_to_integer) {
    isa_type result_type = lane->form.results[0];
    double value = round_to_integral(lane);
    if (isnan(value))
        return (uint64_t)(result_type.bits == 64 || lane->form.operands[0].bits == 64)
               << (result_type.bits - 1);
    if (fabs(value) < 0x1p63) return (uint64_t)saturate_integer((int64_t)value, result_type);
    if (value < 0) return (uint64_t)saturate_integer(INT64_MIN, result_type);
    return (uint64_t)saturate_integer(value < 0x1p64 ? (uint64_t)value : UINT64_MAX, result_type);
}

OPERATION(float_to_integral) {
    return round_result(lane, round_to_integral(lane));
}

OPERATION(float_to_float) {
    return round_result(lane, get_source(lane, 0));
}

/* A NaN keeps its sign, and what fits of its payload. */
OPERATION(narrow_f64) {
    float_format format = lane->details.types[0].format;
    uint64_t bits = lane_get_raw(lane, 0);
    if (!isnan(f64_from_bits(bits)) || lane_has_flag(lane, FLAG_SAT))
        return float_to_float_lane(lane);
    uint64_t payload =
        ((bits | F64_QUIET_BIT) & make_low_mask(52)) >> (52 - float_get_layout(format).fraction);
    return (bits >> 63) * float_get_sign_bit(format) | float_get_infinity(format) | payload;
}

/* A conversion that only appends zeros preserves even a NaN's bits. */
OPERATION(keep_bits) {
    return lane_get_raw(lane, 0) << (lane->form.results[0].bits - lane->form.operands[0].bits);
}

OPERATION(floats_to_pair) {
    return round_result(lane, get_source(lane, 0)) << 16 | round_result(lane, get_source(lane, 1));
}

/* tf32 is an f32 without its last 13 bits. Ties round away from zero. */
OPERATION(float_to_tf32) {
    const uint32_t unit = 1 << 13;
    uint32_t bits = (uint32_t)lane_get_raw(lane, 0);
    bits = (bits + (isfinite(f32_from_bits(bits)) ? unit / 2 : 0)) & -unit;
    return lane_has_flag(lane, FLAG_SATFINITE) && !isfinite(f32_from_bits(bits)) ? bits - unit
                                                                                 : bits;
}

OPERATION(round_to_tf32) {
    const uint32_t unit = 1 << 13;
    uint32_t bits = f32_to_bits((float)lane_clamp(lane, get_source(lane, 0)));
    if (lane->details.rounding == ROUND_EVEN && isfinite(f32_from_bits(bits)))
        bits += unit / 2 - 1 + (bits / unit & 1);
    return bits & -unit;
}

/* Rounds to nearest, and saturates at the largest finite value. */
LANE_INLINE uint64_t encode_fp8(const isa_lane *lane, bool is_e4m3, double value) {
    if (isnan(value)) return INT8_MAX;
    value = lane_clamp(lane, value);
    int fraction_bits = is_e4m3 ? 3 : 2, min_exponent = is_e4m3 ? -6 : -14;
    double magnitude = fmin(fabs(value), is_e4m3 ? 448 : 57344);
    int exponent = magnitude ? MAX(ilogb(magnitude), min_exponent) : min_exponent;
    uint64_t significand = (uint64_t)rint(ldexp(magnitude, fraction_bits - exponent));
    return (signbit(value) ? 0x80 : 0) |
           (((uint64_t)(exponent - min_exponent) << fraction_bits) + significand);
}

LANE_INLINE uint64_t convert_to_fp8_pair(const isa_lane *lane, bool is_e4m3) {
    bool is_pair = lane->details.types[1].pair;
    double low = is_pair ? get_source(lane, 0) : get_source(lane, 1);
    double high =
        is_pair ? float_decode(FLOAT_F16, lane_get_raw(lane, 0) >> 16) : get_source(lane, 0);
    return encode_fp8(lane, is_e4m3, high) << 8 | encode_fp8(lane, is_e4m3, low);
}

OPERATION(floats_to_e4m3) {
    return convert_to_fp8_pair(lane, true);
}

OPERATION(floats_to_e5m2) {
    return convert_to_fp8_pair(lane, false);
}

/* An e5m2 is the upper byte of an f16. An e4m3 has no infinity, and one NaN of each sign. */
LANE_INLINE uint64_t convert_from_fp8_pair(const isa_lane *lane, bool is_e4m3) {
    uint64_t result = 0;
    for (int part = 0; part < 2; part++) {
        uint64_t bits = (uint8_t)(lane_get_raw(lane, 0) >> (8 * part)), magnitude = bits & INT8_MAX;
        double value =
            !is_e4m3 ? float_decode(FLOAT_F16, bits << 8)
            : magnitude == INT8_MAX
                ? NAN
                : 256 * float_decode(FLOAT_F16, (bits - magnitude) << 8 | magnitude << 7);
        result |= round_result(lane, value) << (16 * part);
    }
    return result;
}

OPERATION(e4m3_to_halves) {
    return convert_from_fp8_pair(lane, true);
}

OPERATION(e5m2_to_halves) {
    return convert_from_fp8_pair(lane, false);
}

/* Shifts two saturated values into the low end of the third operand. */
OPERATION(pack_integers) {
    isa_type result_type = lane->details.types[0].storage;
    uint64_t bits = lane->form.operand_count > 2 ? lane_get_raw(lane, 2) : 0;
    for (int i = 0; i < 2; i++)
        bits = bits << result_type.bits |
               ((uint64_t)saturate_integer(lane_get_integer(lane, i), result_type) &
                make_low_mask(result_type.bits));
    return bits;
}

#define ANY_INTEGER INTEGER "|u8|s8"
#define TO_INTEGRAL " rni|rzi|rmi|rpi"

const isa_rule isa_convert_rules[] = {
    {"cvt" ANY_INTEGER ANY_INTEGER, "1=2", .run = integer_to_integer},
    /* PTX allows `sat` only where a number may not fit. */
    {"cvt sat u8|s8" INTEGER, "1=2", .run = integer_to_integer},
    {"cvt sat u8|u16|u32|u64 s8", "1=2", .run = integer_to_integer},
    {"cvt sat s8 u8", "1=2", .run = integer_to_integer},
    {"cvt sat u16|u32|u64" SIGNED, "1=2", .run = integer_to_integer},
    {"cvt sat s16 u16", "1=2", .run = integer_to_integer},
    {"cvt sat u16|s16|s32 u32", "1=2", .run = integer_to_integer},
    {"cvt sat u16|u32|s16|s32|s64 u64", "1=2", .run = integer_to_integer},
    {"cvt sat s16 s32", "1=2", .run = integer_to_integer},
    {"cvt sat s16|s32 s64", "1=2", .run = integer_to_integer},
    {"cvt" ROUNDING " ftz? sat? f32" ANY_INTEGER, "1=2", .run = integer_to_float},
    {"cvt" ROUNDING " sat? f16|f64" ANY_INTEGER, "1=2", .run = integer_to_float},
    {"cvt" TO_INTEGRAL " ftz? sat?" ANY_INTEGER " f32", "1=2", .run = float_to_integer},
    {"cvt" TO_INTEGRAL " sat?" ANY_INTEGER " f16|f64", "1=2", .run = float_to_integer},
    {"cvt" TO_INTEGRAL " sat? f16 f16", "1=2", .run = float_to_integral},
    {"cvt" TO_INTEGRAL " ftz? sat? f32 f32", "1=2", .run = float_to_integral},
    {"cvt" TO_INTEGRAL " sat? f64 f64", "1=2", .run = float_to_integral},
    {"cvt f32 bf16|f32", "1=2", .run = keep_bits},
    {"cvt f64 f64", "1=2", .run = keep_bits},
    {"cvt sat? f16|f64 f16", "1=2", .run = float_to_float},
    {"cvt ftz? sat? f32 f16|f32", "1=2", .run = float_to_float},
    {"cvt ftz? sat? f64 f32", "1=2", .run = float_to_float},
    {"cvt sat f64 f64", "1=2", .run = float_to_float},
    {"cvt" ROUNDING " ftz? sat? f16 f32", "1=2", .run = float_to_float},
    {"cvt" ROUNDING " ftz? sat? f32 f64", "1=2", .run = narrow_f64},
    {"cvt" ROUNDING " sat? f16 f64", "1=2", .run = narrow_f64},
    {"cvt rn|rz relu? satfinite? f16|bf16 f32", "1=2", .run = float_to_float},
    {"cvt rn|rz relu? satfinite? f16x2|bf16x2 f32", "1=22", .run = floats_to_pair},
    {"cvt rna satfinite? tf32 f32", "1=2", .run = float_to_tf32},
    {"cvt rn|rz relu? tf32 f32", "1=2", .run = round_to_tf32},
    {"cvt" ROUNDING " bf16" INTEGER, "1=2", .run = integer_to_float},
    {"cvt" TO_INTEGRAL INTEGER " bf16", "1=2", .run = float_to_integer},
    {"cvt" TO_INTEGRAL " bf16 bf16", "1=2", .run = float_to_integral},
    {"cvt f64 bf16", "1=2", .run = float_to_float},
    {"cvt rm|rp bf16 f32", "1=2", .run = float_to_float},
    {"cvt" ROUNDING " bf16 f64", "1=2", .run = narrow_f64},
    {"cvt" ROUNDING "? bf16 f16", "1=2", .run = float_to_float},
    {"cvt" ROUNDING "? f16 bf16", "1=2", .run = float_to_float},
    {"cvt rn satfinite relu? e4m3x2 f32", "1=22", .run = floats_to_e4m3},
    {"cvt rn satfinite relu? e5m2x2 f32", "1=22", .run = floats_to_e5m2},
    {"cvt rn satfinite relu? e4m3x2 f16x2", "1=2", .run = floats_to_e4m3},
    {"cvt rn satfinite relu? e5m2x2 f16x2", "1=2", .run = floats_to_e5m2},
    {"cvt rn relu? f16x2 e4m3x2", "1=2", .run = e4m3_to_halves},
    {"cvt rn relu? f16x2 e5m2x2", "1=2", .run = e5m2_to_halves},
    {"cvt pack sat u16|s16 s32", "u=22", .run = pack_integers},
    {"cvt pack sat u2|s2|u4|s4|u8|s8 s32 b32", "u=223", .run = pack_integers},
    {0},
};
