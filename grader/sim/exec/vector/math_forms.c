/* Vectorized handlers for what the math library, packed bytes and half precision compile to. */
#include "sim/exec/vector/approximations.h"
#include "sim/exec/vector/form_handler.h"

/* `fma.rm`: the sum in double precision and its error show which way the f32 was rounded. */
INLINE f32 multiply_add_downward(f32 a, f32 b, f32 c) {
    f64 product = (f64)a * b, sum = product + c, effective_addend = sum - product;
    f64 error = (product - (sum - effective_addend)) + (c - effective_addend);
    f32 nearest = (f32)(sum == 0 ? -(-product - c) : sum);
    bool is_too_high = (nearest > sum) | ((nearest == sum) & (error < 0));
    u32 bits = f32_to_raw_bits(nearest);
    return f32_from_bits(is_too_high ? bits & SIGN ? bits + 1 : bits - 1 : bits);
}

INLINE u32 convert_to_u32(f32 a) {
    f32 clamped = a > 0 ? a : 0, low = clamped >= 0x1p31F ? clamped - 0x1p31F : clamped;
    return a >= 0x1p32F ? UINT32_MAX
                        : (u32)(s32)(low < 0x1p31F ? low : 0) | (clamped >= 0x1p31F ? SIGN : 0);
}

INLINE u32 select_byte(u32 low, u32 high, u32 selector) {
    u32 byte = (selector & 4 ? high : low) >> (selector & 3) * 8 & UINT8_MAX;
    return selector & 8 ? byte & 0x80 ? UINT8_MAX : 0 : byte;
}

INLINE u32 permute_bytes(u32 a, u32 b, u32 c) {
    return select_byte(a, b, c) | select_byte(a, b, c >> 4) << 8 | select_byte(a, b, c >> 8) << 16 |
           select_byte(a, b, c >> 12) << 24;
}

INLINE u32 extract_unsigned_field(u32 value, u32 position, u32 length) {
    position &= UINT8_MAX;
    length &= UINT8_MAX;
    return value >> (position & 31) & bool_to_mask(position < 32) &
           ~(UINT32_MAX << (length & 31) & bool_to_mask(length < 32));
}

#define FLUSH(value) f32_flush_subnormal(value)
#define UNARY(X, name, opcode, expression)                                                         \
    X(name, opcode ".f32", f32, f32, u32, u32, expression(a))                                      \
    X(name##_flushed, opcode ".ftz.f32", f32, f32, u32, u32, FLUSH(expression(FLUSH(a))))
#define RECIPROCAL(a) (1 / (a))
#define RECIPROCAL_ROOT(a) (f32)(1 / sqrt((f64)(a)))
#define BYTE_PRODUCT(shift) (u32)((a << (shift) >> 24) * (b << (shift) >> 24))
#define SIGNED_PRODUCT(shift) (u32)(((s32)(a << (shift)) >> 24) * ((s32)(b << (shift)) >> 24))

/* The name, the mnemonics, the types of the result and of `a`, `b` and `c`, and the result. */
// clang-format off
#define FORMS(X)                                                                                   \
    UNARY(X, exp2, "ex2.approx", approximate_exp2)                                                 \
    UNARY(X, log2, "lg2.approx", approximate_log2)                                                 \
    UNARY(X, sine, "sin.approx", approximate_sine)                                                 \
    UNARY(X, cosine, "cos.approx", approximate_cosine)                                             \
    UNARY(X, reciprocal, "rcp.approx", RECIPROCAL)                                                 \
    UNARY(X, root, "sqrt.approx", sqrtf)                                                           \
    UNARY(X, reciprocal_root, "rsqrt.approx", RECIPROCAL_ROOT)                                     \
    X(divide, "div.approx.f32", f32, f32, f32, u32,                                                \
      fabsf(b) > 0x1p126F ? a * copysignf(0, b) : a / b)                                           \
    X(fused_downward, "fma.rm.f32", f32, f32, f32, f32, multiply_add_downward(a, b, c))            \
    X(saturate, "cvt.sat.f32.f32", f32, f32, u32, u32, a > 0 ? MIN(a, 1.0F) : 0)                   \
    X(truncate, "cvt.rzi.f32.f32", f32, f32, u32, u32, truncf(a))                                  \
    X(round, "cvt.rni.f32.f32", f32, f32, u32, u32, rintf(a))                                      \
    X(floor, "cvt.rmi.f32.f32", f32, f32, u32, u32, floorf(a))                                     \
    X(ceiling, "cvt.rpi.f32.f32", f32, f32, u32, u32, ceilf(a))                                    \
    X(f32_to_u32, "cvt.rzi.u32.f32", u32, f32, u32, u32, convert_to_u32(a))                        \
    X(s16_to_f32, "cvt.rn.f32.s16", f32, s16, u32, u32, (f32)a)                                    \
    X(extend_s8, "cvt.s32.s8 cvt.s16.s8", u32, u32, u32, u32, (s32)(a << 24) >> 24)                \
    X(right_s16, "shr.s16", u32, s16, u32, u32, (s32)a >> MIN(b, 31))                              \
    X(copy_sign, "copysign.f32", u32, u32, u32, u32, (a & SIGN) | (b & ~SIGN))                     \
    X(count_ones, "popc.b32", u32, u32, u32, u32, __builtin_popcount(a))                           \
    X(permute, "prmt.b32", u32, u32, u32, u32, permute_bytes(a, b, c))                             \
    X(extract, "bfe.u32", u32, u32, u32, u32, extract_unsigned_field(a, b, c))                     \
    X(dot_unsigned, "dp4a.u32.u32", u32, u32, u32, u32,                                            \
      c + BYTE_PRODUCT(0) + BYTE_PRODUCT(8) + BYTE_PRODUCT(16) + BYTE_PRODUCT(24))                 \
    X(dot_signed, "dp4a.s32.s32", u32, u32, u32, u32,                                              \
      c + SIGNED_PRODUCT(0) + SIGNED_PRODUCT(8) + SIGNED_PRODUCT(16) + SIGNED_PRODUCT(24))
// clang-format on

FORMS(HANDLER)

/* Converts the f16 at bit `shift` of each word. */
INLINE void widen_halves(f32 *values, const u32 *words, int shift) {
#if defined(__AVX512DQ__)
    for (int i = 0; i < LANES; i += 16)
        _mm512_storeu_ps(values + i, _mm512_cvtph_ps(_mm512_cvtepi32_epi16(
                                         _mm512_srli_epi32(_mm512_loadu_si512(words + i), shift))));
#elif defined(__F16C__)
    u16 halves[LANES];
    FOR_ALL_LANES(i) halves[i] = (u16)(words[i] >> shift);
    for (int i = 0; i < LANES; i += 8)
        _mm256_storeu_ps(values + i, _mm256_cvtph_ps(_mm_loadu_si128((__m128i *)(halves + i))));
#else
    FOR_ALL_LANES(i) values[i] = f16_to_float(words[i] >> shift);
#endif
}

INLINE void narrow_to_halves(u32 *words, const f32 *values) {
#if defined(__AVX512DQ__)
    for (int i = 0; i < LANES; i += 16)
        _mm512_storeu_si512(words + i, _mm512_cvtepu16_epi32(_mm512_cvtps_ph(
                                           _mm512_loadu_ps(values + i), _MM_FROUND_NO_EXC)));
#elif defined(__F16C__)
    for (int i = 0; i < LANES; i += 8)
        _mm256_storeu_si256((__m256i *)(words + i),
                            _mm256_cvtepu16_epi32(_mm256_cvtps_ph(_mm256_loadu_ps(values + i), 0)));
#else
    FOR_ALL_LANES(i) words[i] = float_to_f16(values[i]);
#endif
    FOR_ALL_LANES(i) words[i] = isnan(values[i]) ? INT16_MAX : words[i];
}

static const op *run_f16_to_f32(warp_state *warp, const op *self) {
    f32 values[LANES];
    widen_halves(values, warp_get_row(warp, self->operands[0]), 0);
    u32 *destination = warp_get_row(warp, self->results[0]), lanes = warp->active;
    FOR_ALL_LANES(i) PUT_f32(values[i]);
    return self + 1;
}

static const op *run_f32_to_f16(warp_state *warp, const op *self) {
    lane_row halves;
    narrow_to_halves(halves, (const f32 *)warp_get_row(warp, self->operands[0]));
    u32 *destination = warp_get_row(warp, self->results[0]), lanes = warp->active;
    FOR_ALL_LANES(i) PUT_u32(halves[i]);
    return self + 1;
}

#define HALF_HANDLER(name, mnemonics, half_count, result)                                          \
    static const op *run_##name(warp_state *warp, const op *self) {                                \
        BEGIN(LAYOUT_ANY);                                                                         \
        lane_row halves[half_count];                                                               \
        for (int half = 0; half < (half_count); half++) {                                          \
            f32 a[LANES], b[LANES], c[LANES];                                                      \
            widen_halves(a, first, 16 * half);                                                     \
            widen_halves(b, second, 16 * half);                                                    \
            widen_halves(c, third, 16 * half);                                                     \
            FOR_ALL_LANES(i) a[i] = (result);                                                      \
            narrow_to_halves(halves[half], a);                                                     \
        }                                                                                          \
        u32 lanes = warp->active;                                                                  \
        FOR_ALL_LANES(i) PUT_u32(halves[0][i] | halves[(half_count) - 1][i] << 16);                \
        return self + 1;                                                                           \
    }
#define HALVES(X, name, opcode, result)                                                            \
    X(name##_f16, opcode ".f16", 1, result) X(name##_f16x2, opcode ".f16x2", 2, result)
#define HALF_FORMS(X)                                                                              \
    HALVES(X, add, "add", a[i] + b[i])                                                             \
    HALVES(X, subtract, "sub", a[i] - b[i])                                                        \
    HALVES(X, multiply, "mul", a[i] * b[i])                                                        \
    HALVES(X, fused, "fma.rn", fma_to_odd(a[i], b[i], c[i]))

HALF_FORMS(HALF_HANDLER)

const vector_form IN_SET(vector_math_forms)[] = {FORMS(ENTRY) HALF_FORMS(ENTRY)
                                                     ENTRY(f16_to_f32, "cvt.f32.f16")
                                                         ENTRY(f32_to_f16, "cvt.rn.f16.f32"){}};
