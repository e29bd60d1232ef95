/*
 * The approximate functions. Their last bits differ between GPUs, so these only stay within PTX's
 * error bounds. They reproduce the large errors that a program can observe.
 */
#include "sim/isa/rules.h"

FLOAT_OPERATION(exponential) {
    return exp2(lane_get_float(lane, 0, part));
}

FLOAT_OPERATION(logarithm) {
    return log2(lane_get_float(lane, 0, part));
}

FLOAT_OPERATION(hyperbolic_tangent) {
    return tanh(lane_get_float(lane, 0, part));
}

FLOAT_OPERATION(reciprocal_root) {
    return 1 / sqrt(lane_get_float(lane, 0, part));
}

/* A GPU reduces the angle in f32, so its sine is inaccurate for large angles. */
LANE_INLINE double reduce_angle(const isa_lane *lane, int part) {
    double turns = lane_get_float(lane, 0, part) * (float)(0.5 * M_1_PI);
    turns = float_decode(
        FLOAT_F32, float_flush_subnormal(FLOAT_F32, float_encode(FLOAT_F32, ROUND_TO_ZERO, turns)));
    return (fabs(turns) < 1 ? turns : turns - trunc(turns)) * 2 * M_PI;
}

FLOAT_OPERATION(sine) {
    return sin(reduce_angle(lane, part));
}

FLOAT_OPERATION(cosine) {
    return cos(reduce_angle(lane, part));
}

/* It multiplies by a reciprocal, which is zero where it would be subnormal. */
FLOAT_OPERATION(divide) {
    double a = lane_get_float(lane, 0, part), b = lane_get_float(lane, 1, part);
    return fabs(b) > 0x1p126 ? a * copysign(0, b) : a / b;
}

/* The f64 approximations read and write only the upper 32 bits. */

LANE_INLINE double get_upper_operand(const isa_lane *lane) {
    return lane_decode(lane, FLOAT_F64, lane_get_raw(lane, 0) >> 32 << 32);
}

LANE_INLINE uint64_t encode_upper_result(const isa_lane *lane, double value) {
    return (isnan(value) ? INT64_MAX : lane_encode(lane, FLOAT_F64, value)) >> 32 << 32;
}

OPERATION(approximate_reciprocal) {
    return encode_upper_result(lane, 1 / get_upper_operand(lane));
}

OPERATION(approximate_reciprocal_root) {
    return encode_upper_result(lane, 1 / sqrt(get_upper_operand(lane)));
}

/* float.c has those that are simply computed exactly: `rcp`, `sqrt` and `div.full`. */
const isa_rule isa_approximate_rules[] = {
    {"ex2 approx ftz? f32", "1=1", exponential, .flops = 1},
    {"ex2 approx f16|f16x2", "1=1", exponential, .flops = 1},
    {"ex2 approx ftz bf16|bf16x2", "1=1", exponential, .flops = 1},
    {"lg2 approx ftz? f32", "1=1", logarithm, .flops = 1},
    {"tanh approx f16|f16x2|f32|bf16|bf16x2", "1=1", hyperbolic_tangent, .flops = 1},
    {"sin approx ftz? f32", "1=1", sine, .flops = 1},
    {"cos approx ftz? f32", "1=1", cosine, .flops = 1},
    {"div approx ftz? f32", "1=11", divide, .flops = 1},
    {"rsqrt approx ftz? f32", "1=1", reciprocal_root, .flops = 1},
    {"rsqrt approx f64", "1=1", reciprocal_root, .flops = 1},
    {"rsqrt approx ftz f64", "1=1", approximate_reciprocal_root, .flops = 1},
    {"rcp approx ftz f64", "1=1", approximate_reciprocal, .flops = 1},
    {0},
};
