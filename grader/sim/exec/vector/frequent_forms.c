/* The most frequent arithmetic, which has a handler for each operand_layout. */
#include "sim/exec/vector/form_handler.h"

/* The name, the mnemonics, the types of the result and of `a`, `b` and `c`, and the result. */
// clang-format off
#define FORMS(X)                                                                                   \
    X(move, "mov.u32 mov.s32 mov.b32 mov.f32 mov.u16 mov.s16 mov.b16 mov.pred cvt.u32.u64 "        \
      "cvt.s32.s64 cvt.u32.s64 cvt.s32.u64", u32, u32, u32, u32, a)                                \
    X(choose, "selp.b32 selp.u32 selp.s32 selp.f32 selp.b16 selp.u16 selp.s16",                    \
      u32, u32, u32, u32, (a & c) | (b & ~c))                                                      \
    X(add, "add.s32 add.u32 add.s16 add.u16", u32, u32, u32, u32, a + b)                           \
    X(subtract, "sub.s32 sub.u32 sub.s16 sub.u16", u32, u32, u32, u32, a - b)                      \
    X(multiply, "mul.lo.s32 mul.lo.u32 mul.lo.s16 mul.lo.u16", u32, u32, u32, u32, a * b)          \
    X(multiply_add, "mad.lo.s32 mad.lo.u32 mad.lo.s16 mad.lo.u16", u32, u32, u32, u32, a * b + c)  \
    X(and32, "and.b32 and.b16 and.pred", u32, u32, u32, u32, a & b)                                \
    X(or32, "or.b32 or.b16 or.pred", u32, u32, u32, u32, a | b)                                    \
    X(xor32, "xor.b32 xor.b16 xor.pred", u32, u32, u32, u32, a ^ b)                                \
    X(left, "shl.b32 shl.b16", u32, u32, u32, u32, a << (b & 31) & bool_to_mask(b < 32))                  \
    X(right_u32, "shr.u32 shr.b32", u32, u32, u32, u32, a >> (b & 31) & bool_to_mask(b < 32))             \
    X(right_s32, "shr.s32", u32, s32, u32, u32, a >> MIN(b, 31))                               \
    X(add64, "add.s64 add.u64", sum, u32, u32, u32, a + b)                                         \
    X(add_f32, "add.f32 add.rn.f32", f32, f32, f32, u32, a + b)                                    \
    X(subtract_f32, "sub.f32 sub.rn.f32", f32, f32, f32, u32, a - b)                               \
    X(multiply_f32, "mul.f32 mul.rn.f32", f32, f32, f32, u32, a * b)                               \
    X(fused_f32, "fma.rn.f32 mad.rn.f32", f32, f32, f32, f32, fmaf(a, b, c))                       \
    ORDER(X, s32, "s32") ORDER(X, u32, "u32") EQUALITY(X, u32, "32")
// clang-format on

#if defined(__AVX512DQ__)
typedef u64 word_pairs [[gnu::vector_size(64)]];
#define MULTIPLY_EVEN_WORDS(type, a, b) (word_pairs) _mm512_mul_##type((__m512i)(a), (__m512i)(b))
#elif defined(__AVX2__)
typedef u64 word_pairs [[gnu::vector_size(32)]];
#define MULTIPLY_EVEN_WORDS(type, a, b) (word_pairs) _mm256_mul_##type((__m256i)(a), (__m256i)(b))
#endif

/* The address of every element needs one of these, and the compiler vectorizes them poorly. */
INLINE void multiply_wide(bool is_signed, operand_layout layout, warp_state *warp, const op *self,
                          u32 lanes) {
    const u32 *first = get_source_row(layout, warp, self, 0),
              *second = get_source_row(layout, warp, self, 1);
    u32 *destination = warp_get_result_row(warp, self->results[0]);
#if defined(__AVX2__)
    union {
        word_pairs pairs[ROW_BYTES / sizeof(word_pairs)];
        lane_row words;
    } low, high;
#pragma GCC unroll 4
    for (size_t i = 0; i < COUNT_OF(low.pairs); i++) {
        word_pairs a = ((const word_pairs *)first)[i], b = ((const word_pairs *)second)[i];
        word_pairs even =
            is_signed ? MULTIPLY_EVEN_WORDS(epi32, a, b) : MULTIPLY_EVEN_WORDS(epu32, a, b);
        word_pairs odd = is_signed ? MULTIPLY_EVEN_WORDS(epi32, a >> 32, b >> 32)
                                   : MULTIPLY_EVEN_WORDS(epu32, a >> 32, b >> 32);
        low.pairs[i] = (even & UINT32_MAX) | odd << 32;
        high.pairs[i] = even >> 32 | (odd & ~(u64)UINT32_MAX);
    }
    FOR_ALL_LANES(i) {
        store_lane(destination, i, lanes, low.words[i]);
        store_lane(destination + LANES, i, lanes, high.words[i]);
    }
#else
    FOR_ALL_LANES(i)
    PUT_u64(is_signed ? (u64)((s64)(s32)first[i] * (s32)second[i]) : (u64)first[i] * second[i]);
#endif
}

INLINE void compute_wide_u32(operand_layout layout, warp_state *warp, const op *self, u32 lanes) {
    multiply_wide(false, layout, warp, self, lanes);
}

INLINE void compute_wide_s32(operand_layout layout, warp_state *warp, const op *self, u32 lanes) {
    multiply_wide(true, layout, warp, self, lanes);
}

#define WIDE_FORMS(X) X(wide_u32, "mul.wide.u32") X(wide_s32, "mul.wide.s32")
#define HANDLERS_BY_LAYOUT(name, ...)                                                              \
    RUN(name, name, LAYOUT_ANY)                                                                    \
    RUN(name##_on_registers, name, LAYOUT_REGISTERS)                                               \
    RUN(name##_on_constant, name, LAYOUT_SECOND_CONSTANT)
#define ENTRY_BY_LAYOUT(name, mnemonics, ...)                                                      \
    {" " mnemonics " ", {run_##name, run_##name##_on_registers, run_##name##_on_constant}},

FORMS(COMPUTE)
FORMS(HANDLERS_BY_LAYOUT)
WIDE_FORMS(HANDLERS_BY_LAYOUT)

const vector_form IN_SET(vector_frequent_forms)[] = {FORMS(ENTRY_BY_LAYOUT)
                                                         WIDE_FORMS(ENTRY_BY_LAYOUT){}};
