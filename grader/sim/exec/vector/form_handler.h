/**
 * @file form_handler.h
 * Macros that turn an expression for one lane into a vectorized handler. Inactive lanes are
 * computed too, so no expression may trap. A test compares every form with a GPU's results.
 */
#ifndef GPULAB_SIM_EXEC_VECTOR_FORM_HANDLER_H
#define GPULAB_SIM_EXEC_VECTOR_FORM_HANDLER_H

#include "sim/exec/handlers.h"
#include "sim/exec/vector/float_lanes.h"
#include "sim/machine/vector/simd.h"

typedef uint32_t u32, pred;
typedef int32_t s32;
typedef uint16_t u16;
typedef int16_t s16;
typedef uint64_t u64;
typedef int64_t s64;
typedef float f32;
typedef double f64;

#define GET_u32(row) (row)[i]
#define GET_pred GET_u32
#define GET_s32(row) (s32)(row)[i]
#define GET_u16(row) (u16)(row)[i]
#define GET_s16(row) (s16)(row)[i]
#define GET_u64(row) ((u64)(row)[LANES + i] << 32 | (row)[i])
#define GET_s64(row) (s64) GET_u64(row)
#define GET_f32(row) f32_from_bits((row)[i])
#define GET_f64(row) f64_from_bits(GET_u64(row))

#define PUT_u32(value) store_lane(destination, i, lanes, (u32)(value))
#define PUT_pred(value) PUT_u32(bool_to_mask(value))
#define PUT_u64(value) store_wide_lane(destination, i, lanes, (u64)(value))
#define PUT_f32(value) PUT_u32(f32_to_bits(value))
#define PUT_f64(value) PUT_u64(f64_to_bits(value))
/* 64-bit address additions are frequent, so they avoid joining the two halves. */
#define PUT_sum(value)                                                                             \
    u32 low = (value), high = first[LANES + i] + second[LANES + i] + (low < a);                    \
    store_lane(destination, i, lanes, low), store_lane(destination + LANES, i, lanes, high)

static inline void store_wide_lane(u32 *destination, int lane, u32 lanes, u64 value) {
    store_lane(destination, lane, lanes, (u32)value);
    store_lane(destination + LANES, lane, lanes, (u32)(value >> 32));
}

INLINE const u32 *get_source_row(operand_layout layout, const warp_state *warp, const op *self,
                                 int position) {
    if (layout == LAYOUT_ANY) return warp_get_row(warp, self->operands[position]);
    bool is_constant = layout == LAYOUT_SECOND_CONSTANT && position == 1;
    return __builtin_assume_aligned(warp->operand_bases[is_constant] + self->operands[position],
                                    ROW_ALIGNMENT);
}

#define BEGIN(layout)                                                                              \
    const u32 *first = get_source_row(layout, warp, self, 0),                                      \
              *second = get_source_row(layout, warp, self, 1),                                     \
              *third = get_source_row(layout, warp, self, 2);                                      \
    u32 *destination = warp_get_result_row(warp, self->results[0])
#define OPERANDS(A, B, C)                                                                          \
    A a = GET_##A(first);                                                                          \
    [[maybe_unused]] B b = GET_##B(second);                                                        \
    [[maybe_unused]] C c = GET_##C(third)

#define COMPUTE(name, mnemonics, R, A, B, C, result)                                               \
    INLINE void compute_##name(operand_layout layout, warp_state *warp, const op *self,            \
                               u32 lanes) {                                                        \
        BEGIN(layout);                                                                             \
        FOR_ALL_LANES(i) {                                                                         \
            OPERANDS(A, B, C);                                                                     \
            PUT_##R(result);                                                                       \
        }                                                                                          \
    }

/* A full warp needs no blend with old values, so it has a separate loop. */
#define RUN(name, computation, layout)                                                             \
    static const op *run_##name(warp_state *warp, const op *self) {                                \
        if (__builtin_expect(warp->active == ALL_LANES, 1))                                        \
            compute_##computation(layout, warp, self, ALL_LANES);                                  \
        else                                                                                       \
            compute_##computation(layout, warp, self, warp->active);                               \
        return warp_run_next_op(warp, self);                                                       \
    }

#define HANDLER(name, ...) COMPUTE(name, __VA_ARGS__) RUN(name, name, LAYOUT_ANY)
#define ENTRY(name, mnemonics, ...) {" " mnemonics " ", {run_##name}},

#define ORDER(X, type, suffix)                                                                     \
    X(lt_##type, "setp.lt." suffix, pred, type, type, u32, a < b)                                  \
    X(le_##type, "setp.le." suffix, pred, type, type, u32, a <= b)                                 \
    X(gt_##type, "setp.gt." suffix, pred, type, type, u32, a > b)                                  \
    X(ge_##type, "setp.ge." suffix, pred, type, type, u32, a >= b)
#define EQUALITY(X, type, bits)                                                                    \
    X(eq_##type, "setp.eq.s" bits " setp.eq.u" bits " setp.eq.b" bits, pred, type, type, u32,      \
      a == b)                                                                                      \
    X(ne_##type, "setp.ne.s" bits " setp.ne.u" bits " setp.ne.b" bits, pred, type, type, u32,      \
      a != b)

#endif
