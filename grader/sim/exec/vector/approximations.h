/**
 * @file approximations.h
 * The f32 functions of isa/approximate.c, without branches or calls. Each evaluates a Taylor series
 * in double precision, so its error is far below that of the final rounding.
 */
#ifndef GPULAB_SIM_EXEC_VECTOR_APPROXIMATIONS_H
#define GPULAB_SIM_EXEC_VECTOR_APPROXIMATIONS_H

#include "sim/exec/vector/float_lanes.h"

#define APPROXIMATION [[gnu::always_inline]] static inline

/** Adding it rounds a small double to an integer, which is left in the low bits. */
constexpr double INTEGER_ROUNDER = 0x1.8p52;

APPROXIMATION float approximate_exp2(float value) {
    double clamped = value < -200 ? -200.0F : value > 200 ? 200.0F : value;
    double shifted = clamped + INTEGER_ROUNDER;
    double x = (clamped - (shifted - INTEGER_ROUNDER)) * M_LN2, sum = 1;
#pragma GCC unroll 16
    for (int n = 9; n > 0; n--) sum = 1 + sum * (x * (1.0 / n));
    return (float)(sum * f64_from_bits((f64_to_bits(shifted) + 1023) << 52));
}

APPROXIMATION float approximate_log2(float value) {
    /* value = 2^exponent * mantissa, with the mantissa within a factor of sqrt(2) of 1. */
    uint64_t bits = f64_to_bits(value);
    uint64_t biased_exponent = (bits + f64_to_bits(1) - f64_to_bits(M_SQRT1_2)) >> 52;
    double mantissa = f64_from_bits(bits - ((biased_exponent - 1023) << 52));
    double exponent = f64_from_bits(f64_to_bits(0x1p52) | biased_exponent) - (0x1p52 + 1023);
    double x = (mantissa - 1) / (mantissa + 1), sum = 0;
#pragma GCC unroll 16
    for (int n = 13; n > 0; n -= 2) sum = 1.0 / n + sum * (x * x);
    float result = (float)(exponent + sum * x * (2 / M_LN2));
    return value == 0 ? -INFINITY : value == INFINITY ? value : value > 0 ? result : NAN;
}

/** Returns the angle in turns, from -0.5 to 0.5. As on a GPU, it is first truncated to an f32. */
APPROXIMATION double reduce_to_turns(float angle) {
    double turns = (double)angle * (float)(0.5 * M_1_PI);
    turns = f64_from_bits(f64_to_bits(turns) & UINT64_MAX << 29);
    turns = fabs(turns) < 0x1p-126 ? copysign(0, turns) : turns;
    return fabs(turns) < 0.5 ? turns : turns - rint(turns);
}

/** `turns` is from -0.25 to 0.25. */
APPROXIMATION float compute_sine_of_turns(double turns) {
    double x = turns * (2 * M_PI), sum = 1;
#pragma GCC unroll 16
    for (int n = 15; n > 1; n -= 2) sum = 1 - sum * (x * x * (1.0 / (n * (n - 1))));
    return (float)(x * sum);
}

APPROXIMATION float approximate_sine(float angle) {
    double turns = reduce_to_turns(angle);
    return compute_sine_of_turns(fabs(turns) > 0.25 ? copysign(0.5, turns) - turns : turns);
}

APPROXIMATION float approximate_cosine(float angle) {
    return compute_sine_of_turns(0.25 - fabs(reduce_to_turns(angle)));
}

#endif
