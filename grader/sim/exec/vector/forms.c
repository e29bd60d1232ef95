/* Vectorized handlers for common arithmetic. Each gives exactly the result of isa/. */
#include "sim/exec/vector/form_handler.h"

/* A double represents every 32-bit quotient closely enough, and double division vectorizes. */
static inline u32 divide_unsigned(u32 a, u32 b) {
    return b ? (u32)((f64)a / (f64)(b ? b : 1)) : UINT32_MAX;
}

static inline u32 get_magnitude(s32 a) {
    return a < 0 ? -(u32)a : (u32)a;
}

static inline u32 apply_sign(u32 value, s32 sign) {
    return sign < 0 ? -value : value;
}

#define FLOAT_ORDER(X, type, suffix)                                                               \
    ORDER(X, type, suffix)                                                                         \
    X(eq_##type, "setp.eq." suffix, pred, type, type, u32, a == b)                                 \
    X(neu_##type, "setp.neu." suffix, pred, type, type, u32, a != b)                               \
    X(ltu_##type, "setp.ltu." suffix, pred, type, type, u32, !(a >= b))                            \
    X(leu_##type, "setp.leu." suffix, pred, type, type, u32, !(a > b))                             \
    X(gtu_##type, "setp.gtu." suffix, pred, type, type, u32, !(a <= b))                            \
    X(geu_##type, "setp.geu." suffix, pred, type, type, u32, !(a < b))

/* The name, the mnemonics, the types of the result and of `a`, `b` and `c`, and the result. */
// clang-format off
#define FORMS(X)                                                                                   \
    X(move64, "mov.u64 mov.s64 mov.b64 mov.f64", u64, u64, u32, u32, a)                            \
    X(choose64, "selp.b64 selp.u64 selp.s64 selp.f64", u64, u64, u64, s32, c ? a : b)              \
    X(negate, "neg.s32 neg.s16", u32, u32, u32, u32, -a)                                           \
    X(absolute, "abs.s32", u32, s32, u32, u32, get_magnitude(a))                                       \
    X(high_u32, "mul.hi.u32", u32, u32, u32, u32, (u64)a * b >> 32)                                \
    X(high_s32, "mul.hi.s32", u32, s32, s32, u32, (s64)a * b >> 32)                                \
    X(wide_u16, "mul.wide.u16", u32, u16, u16, u32, (u32)a * b)                                    \
    X(wide_add_u32, "mad.wide.u32", u64, u32, u32, u64, (u64)a * b + c)                            \
    X(wide_add_s32, "mad.wide.s32", u64, s32, s32, u64, (u64)((s64)a * b) + c)                     \
    X(divide_u32, "div.u32", u32, u32, u32, u32, divide_unsigned(a, b))                                     \
    X(divide_s32, "div.s32", u32, s32, s32, u32,                                                   \
      apply_sign(divide_unsigned(get_magnitude(a), get_magnitude(b)), a ^ b) | bool_to_mask(!b))                            \
    X(remainder_by_any, "", u32, u32, u32, u32, (a - divide_unsigned(a, b) * b) | bool_to_mask(!b))            \
    X(remainder_s32, "rem.s32", u32, s32, s32, u32,                                                \
      apply_sign(get_magnitude(a) - divide_unsigned(get_magnitude(a), get_magnitude(b)) * get_magnitude(b), a) | bool_to_mask(!b))  \
    X(min_s32, "min.s32", u32, s32, s32, u32, MIN(a, b))                                       \
    X(max_s32, "max.s32", u32, s32, s32, u32, MAX(a, b))                                        \
    X(min_u32, "min.u32", u32, u32, u32, u32, MIN(a, b))                                       \
    X(max_u32, "max.u32", u32, u32, u32, u32, MAX(a, b))                                        \
    X(not32, "not.b32 not.b16 not.pred", u32, u32, u32, u32, ~a)                                   \
    X(right_u16, "shr.u16 shr.b16", u32, u16, u32, u32, (u32)a >> MIN(b, 31))                  \
    X(funnel_left, "shf.l.wrap.b32", u32, u32, u32, u32, b << (c & 31) | a >> 1 >> (~c & 31))      \
    X(funnel_right, "shf.r.wrap.b32", u32, u32, u32, u32, a >> (c & 31) | b << 1 << (~c & 31))     \
    X(subtract64, "sub.s64 sub.u64", u64, u64, u64, u32, a - b)                                    \
    X(multiply64, "mul.lo.s64 mul.lo.u64", u64, u64, u64, u32, a * b)                              \
    X(multiply_add64, "mad.lo.s64 mad.lo.u64", u64, u64, u64, u64, a * b + c)                      \
    X(and64, "and.b64", u64, u64, u64, u32, a & b)                                                 \
    X(or64, "or.b64", u64, u64, u64, u32, a | b)                                                   \
    X(xor64, "xor.b64", u64, u64, u64, u32, a ^ b)                                                 \
    X(left64, "shl.b64", u64, u64, u32, u32, b < 64 ? a << (u64)(b & 63) : 0)                      \
    X(right_u64, "shr.u64 shr.b64", u64, u64, u32, u32, b < 64 ? a >> (u64)(b & 63) : 0)           \
    X(right_s64, "shr.s64", u64, s64, u32, u32, a >> (s64)MIN(b, 63))                          \
    X(extend_u32, "cvt.u64.u32 cvt.s64.u32", u64, u32, u32, u32, a)                                \
    X(extend_s32, "cvt.s64.s32 cvt.u64.s32", u64, s32, u32, u32, (s64)a)                           \
    X(extend_u16, "cvt.u32.u16 cvt.s32.u16 cvt.u16.u32 cvt.u16.u64", u32, u16, u32, u32, a)        \
    X(extend_s16, "cvt.s32.s16", u32, s16, u32, u32, (s32)a)                                       \
    X(extend_u8, "cvt.u32.u8 cvt.u16.u8", u32, u32, u32, u32, a & 0xff)                            \
    X(divide_f32, "div.rn.f32", f32, f32, f32, u32, a / b)                                         \
    X(reciprocal_f32, "rcp.rn.f32", f32, f32, u32, u32, 1 / a)                                     \
    X(root_f32, "sqrt.rn.f32", f32, f32, u32, u32, sqrtf(a))                                       \
    X(negate_f32, "neg.f32", u32, u32, u32, u32, a ^ SIGN)                                               \
    X(absolute_f32, "abs.f32", u32, u32, u32, u32, a & ~SIGN)                                       \
    X(min_f32, "min.f32", f32, f32, f32, u32, f32_min(a, b))                                         \
    X(max_f32, "max.f32", f32, f32, f32, u32, -f32_min(-a, -b))                                      \
    X(add_flushed, "add.ftz.f32 add.rn.ftz.f32", f32, f32, f32, u32, f32_flush_subnormal(f32_flush_subnormal(a) + f32_flush_subnormal(b)))   \
    X(s32_to_f32, "cvt.rn.f32.s32", f32, s32, u32, u32, (f32)a)                                    \
    X(u32_to_f32, "cvt.rn.f32.u32", f32, u32, u32, u32, (f32)a)                                    \
    X(u16_to_f32, "cvt.rn.f32.u16", f32, u16, u32, u32, (f32)a)                                    \
    X(f32_to_s32, "cvt.rzi.s32.f32", u32, f32, u32, u32, f32_to_s32_saturated(a))                            \
    X(f32_to_nearest, "cvt.rni.s32.f32", u32, f32, u32, u32, f32_to_s32_saturated(rintf(a)))                 \
    X(s32_to_f64, "cvt.rn.f64.s32", f64, s32, u32, u32, (f64)a)                                    \
    ORDER(X, s64, "s64") ORDER(X, u64, "u64")            \
    ORDER(X, s16, "s16") ORDER(X, u16, "u16") FLOAT_ORDER(X, f32, "f32") FLOAT_ORDER(X, f64, "f64")  \
    EQUALITY(X, u16, "16") EQUALITY(X, u64, "64")

/* An f64 NaN propagates an operand's payload, so these fall back to isa/ for NaN results. */
#define F64_FORMS(X)                                                                            \
    X(add_f64, "add.f64 add.rn.f64", f64, f64, f64, u32, a + b)                                    \
    X(subtract_f64, "sub.f64 sub.rn.f64", f64, f64, f64, u32, a - b)                               \
    X(multiply_f64, "mul.f64 mul.rn.f64", f64, f64, f64, u32, a * b)                               \
    X(fused_f64, "fma.rn.f64 mad.rn.f64", f64, f64, f64, f64, fma(a, b, c))                        \
    X(divide_f64, "div.rn.f64", f64, f64, f64, u32, a / b)                                         \
    X(reciprocal_f64, "rcp.rn.f64", f64, f64, u32, u32, 1 / a)                                     \
    X(root_f64, "sqrt.rn.f64", f64, f64, u32, u32, sqrt(a))                                        \
    X(negate_f64, "neg.f64", f64, f64, u32, u32, -a)                                               \
    X(absolute_f64, "abs.f64", f64, f64, u32, u32, fabs(a))                                        \
    X(f32_to_f64, "cvt.f64.f32", f64, f32, u32, u32, (f64)a)                                       \
    X(f64_to_f32, "cvt.rn.f32.f64", f32, f64, u32, u32, (f32)a)
// clang-format on

INLINE u32 find_f32_nans(const f32 *values) {
    lane_row is_nan;
    FOR_ALL_LANES(i) is_nan[i] = bool_to_mask(isnan(values[i]));
    return get_lane_mask(is_nan);
}

INLINE u32 find_f64_nans(const f64 *values) {
#if defined(__AVX512DQ__)
    u32 lanes = 0;
    for (int i = 0; i < LANES; i += 8) {
        __m512d group = _mm512_loadu_pd(values + i);
        lanes |= (u32)_mm512_cmp_pd_mask(group, group, _CMP_UNORD_Q) << i;
    }
    return lanes;
#else
    lane_row is_nan;
    FOR_ALL_LANES(i) is_nan[i] = bool_to_mask(isnan(values[i]));
    return get_lane_mask(is_nan);
#endif
}

INLINE void put_f64_row(u32 *destination, const f64 *values, u32 lanes) {
    FOR_ALL_LANES(i) PUT_f64(values[i]);
}

INLINE void put_f32_row(u32 *destination, const f32 *values, u32 lanes) {
    FOR_ALL_LANES(i) PUT_f32(values[i]);
}

#define F64_HANDLER(name, mnemonics, R, A, B, C, result)                                           \
    static const op *run_##name(warp_state *warp, const op *self) {                                \
        BEGIN(LAYOUT_ANY);                                                                         \
        u32 lanes = warp->active;                                                                  \
        R results[LANES];                                                                          \
        FOR_ALL_LANES(i) {                                                                         \
            OPERANDS(A, B, C);                                                                     \
            results[i] = (result);                                                                 \
        }                                                                                          \
        if (find_##R##_nans(results) & lanes) return arithmetic_run(warp, self);                   \
        if (lanes == ALL_LANES)                                                                    \
            put_##R##_row(destination, results, ALL_LANES);                                        \
        else                                                                                       \
            put_##R##_row(destination, results, lanes);                                            \
        return warp_run_next_op(warp, self);                                                       \
    }

FORMS(HANDLER)

/* A stride that doubles in a loop is a common divisor, and needs no division. */
static const op *run_remainder_u32(warp_state *warp, const op *self) {
    const u32 *dividends = warp_get_row(warp, self->operands[0]),
              *divisors = warp_get_row(warp, self->operands[1]);
    u32 lanes = warp->active, divisor = divisors[get_first_lane(lanes)];
    if (count_lanes(divisor) != 1 || find_unequal(divisors, divisor, UINT32_MAX) & lanes)
        return run_remainder_by_any(warp, self);
    u32 *destination = warp_get_result_row(warp, self->results[0]);
    FOR_ALL_LANES(i) PUT_u32(dividends[i] & (divisor - 1));
    return warp_run_next_op(warp, self);
}

F64_FORMS(F64_HANDLER)

const vector_form IN_SET(vector_forms)[] = {FORMS(ENTRY) ENTRY(remainder_u32, "rem.u32")
                                                F64_FORMS(ENTRY){}};
