/* Correctly rounded floating-point arithmetic. */
#include "sim/isa/rules.h"

/* Formats below f64 are computed in doubles, which have more than twice their precision, so double
 * rounding is harmless. isa_run() has set the rounding mode. */

FLOAT_OPERATION(add) {
    return lane_get_float(lane, 0, part) + lane_get_float(lane, 1, part);
}

FLOAT_OPERATION(subtract) {
    return lane_get_float(lane, 0, part) - lane_get_float(lane, 1, part);
}

FLOAT_OPERATION(multiply) {
    return lane_get_float(lane, 0, part) * lane_get_float(lane, 1, part);
}

/* The exception: an inexact sum is rounded to odd, which avoids a double rounding error. */
FLOAT_OPERATION(multiply_add) {
    double product = lane_get_float(lane, 0, part) * lane_get_float(lane, 1, part);
    double addend = lane_get_float(lane, 2, part), sum = product + addend,
           effective_addend = sum - product;
    double error = (product - (sum - effective_addend)) + (addend - effective_addend);
    if (lane->details.directed || !isfinite(sum)) return sum;
    uint64_t inexact = error != 0, is_rounded_away = inexact & ((error < 0) != (sum < 0));
    return f64_from_bits((f64_to_bits(sum) - is_rounded_away) | inexact);
}

FLOAT_OPERATION(divide) {
    return lane_get_float(lane, 0, part) / lane_get_float(lane, 1, part);
}

FLOAT_OPERATION(reciprocal) {
    return 1 / lane_get_float(lane, 0, part);
}

FLOAT_OPERATION(root) {
    return sqrt(lane_get_float(lane, 0, part));
}

LANE_INLINE double get_f64(const isa_lane *lane, int operand) {
    return f64_from_bits(lane_get_raw(lane, operand));
}

/* Only in f64 does a GPU propagate an operand's NaN: the first one in `order`. */
LANE_INLINE uint64_t encode_f64_result(const isa_lane *lane, double value, const char *order) {
    if (!isnan(value)) return f64_to_bits(value);
    for (; *order; order++)
        if (isnan(get_f64(lane, *order - 'a')))
            return lane_get_raw(lane, *order - 'a') | F64_QUIET_BIT;
    return f64_to_bits(-INFINITY) | F64_QUIET_BIT;
}

OPERATION(add_f64) {
    return encode_f64_result(lane, get_f64(lane, 0) + get_f64(lane, 1), "ba");
}

OPERATION(subtract_f64) {
    return encode_f64_result(lane, get_f64(lane, 0) - get_f64(lane, 1), "ba");
}

OPERATION(multiply_f64) {
    return encode_f64_result(lane, get_f64(lane, 0) * get_f64(lane, 1), "ba");
}

OPERATION(multiply_add_f64) {
    return encode_f64_result(lane, fma(get_f64(lane, 0), get_f64(lane, 1), get_f64(lane, 2)),
                             "bca");
}

OPERATION(divide_f64) {
    return encode_f64_result(lane, get_f64(lane, 0) / get_f64(lane, 1), "ab");
}

OPERATION(reciprocal_f64) {
    return encode_f64_result(lane, 1 / get_f64(lane, 0), "a");
}

OPERATION(root_f64) {
    return encode_f64_result(lane, sqrt(get_f64(lane, 0)), "a");
}

/* Plain f32 changes the sign bit alone. Every other form treats NaN as arithmetic does. */

OPERATION(clear_sign) {
    return lane_get_raw(lane, 0) & ~float_get_sign_bit(FLOAT_F32);
}

OPERATION(flip_sign) {
    return lane_get_raw(lane, 0) ^ float_get_sign_bit(FLOAT_F32);
}

FLOAT_OPERATION(absolute) {
    double value = lane_get_float(lane, 0, part);
    return isnan(value) ? value : fabs(value);
}

FLOAT_OPERATION(negate) {
    double value = lane_get_float(lane, 0, part);
    return isnan(value) ? value : -value;
}

/* A NaN operand is ignored, unless the mnemonic has `NaN`, and -0 is less than +0. */
LANE_INLINE double select_extremum(const isa_lane *lane, int part, bool is_maximum) {
    double a = lane_get_float(lane, 0, part), b = lane_get_float(lane, 1, part);
    if (isunordered(a, b)) return isnan(a) != lane_has_flag(lane, FLAG_NAN) ? b : a;
    return (a == b ? signbit(a) != 0 : a < b) != is_maximum ? a : b;
}

FLOAT_OPERATION(minimum) {
    return select_extremum(lane, part, false);
}

FLOAT_OPERATION(maximum) {
    return select_extremum(lane, part, true);
}

OPERATION(copy_sign) {
    uint64_t sign = float_get_sign_bit(lane->details.types[0].format);
    return (lane_get_raw(lane, 0) & sign) | (lane_get_raw(lane, 1) & ~sign);
}

#define HALF " f16|f16x2"

const isa_rule isa_float_rules[] = {
    {"add" ROUNDING "? ftz? sat? f32", "1=11", add, 1, true},
    {"sub" ROUNDING "? ftz? sat? f32", "1=11", subtract, 1, true},
    {"mul" ROUNDING "? ftz? sat? f32", "1=11", multiply, 1, true},
    {"fma|mad" ROUNDING " ftz? sat? f32", "1=111", multiply_add, 2, true},
    {"div" ROUNDING " ftz? f32", "1=11", divide, 1, true},
    {"rcp" ROUNDING "|approx ftz? f32", "1=1", reciprocal, 1, true},
    {"sqrt" ROUNDING "|approx ftz? f32", "1=1", root, 1, true},
    {"div full ftz? f32", "1=11", divide, 1, true},
    {"add" ROUNDING "? f64", "1=11", add_f64, 1, true},
    {"sub" ROUNDING "? f64", "1=11", subtract_f64, 1, true},
    {"mul" ROUNDING "? f64", "1=11", multiply_f64, 1, true},
    {"fma|mad" ROUNDING " f64", "1=111", multiply_add_f64, 2, true},
    {"div" ROUNDING " f64", "1=11", divide_f64, 1, true},
    {"rcp" ROUNDING " f64", "1=1", reciprocal_f64, 1, true},
    {"sqrt" ROUNDING " f64", "1=1", root_f64, 1, true},
    {"add rn? ftz? sat?" HALF, "1=11", add, .flops = 1},
    {"sub rn? ftz? sat?" HALF, "1=11", subtract, .flops = 1},
    {"mul rn? ftz? sat?" HALF, "1=11", multiply, .flops = 1},
    {"add rn? bf16|bf16x2", "1=11", add, .flops = 1},
    {"sub rn? bf16|bf16x2", "1=11", subtract, .flops = 1},
    {"mul rn? bf16|bf16x2", "1=11", multiply, .flops = 1},
    {"fma rn ftz? sat|relu?" HALF, "1=111", multiply_add, .flops = 2},
    {"fma rn relu? bf16|bf16x2", "1=111", multiply_add, .flops = 2},
    {"abs f32", "1=1", .run = clear_sign},
    {"abs ftz f32", "1=1", .run = absolute},
    {"abs ftz?" HALF, "1=1", .run = absolute},
    {"abs bf16|bf16x2|f64", "1=1", .run = absolute},
    {"neg f32", "1=1", .run = flip_sign},
    {"neg ftz f32", "1=1", .run = negate},
    {"neg ftz?" HALF, "1=1", .run = negate},
    {"neg bf16|bf16x2|f64", "1=1", .run = negate},
    {"min ftz? NaN?" HALF "|f32", "1=11", .run = minimum},
    {"min NaN? bf16|bf16x2", "1=11", .run = minimum},
    {"min f64", "1=11", .run = minimum},
    {"max ftz? NaN?" HALF "|f32", "1=11", .run = maximum},
    {"max NaN? bf16|bf16x2", "1=11", .run = maximum},
    {"max f64", "1=11", .run = maximum},
    {"copysign f32|f64", "1=11", .run = copy_sign},
    {0},
};
