/* Integer arithmetic. */
#include "sim/isa/rules.h"
#include "sim/util/util.h"

LANE_INLINE uint64_t saturate_result(const isa_lane *lane, isa_wide value) {
    return (uint64_t)(lane_has_flag(lane, FLAG_SAT) ? saturate_integer(value, lane->form.results[0])
                                                    : value);
}

OPERATION(add) {
    return saturate_result(lane, lane_get_integer(lane, 0) + lane_get_integer(lane, 1));
}

OPERATION(subtract) {
    return saturate_result(lane, lane_get_integer(lane, 0) - lane_get_integer(lane, 1));
}

/* Returns the part of the product that `lo`, `hi` or `wide` selects. */
LANE_INLINE uint64_t compute_product(const isa_lane *lane) {
    if (!lane_has_flag(lane, FLAG_HIGH)) return lane_get(lane, 0) * lane_get(lane, 1);
    isa_unsigned_wide a = lane_get_integer(lane, 0), b = lane_get_integer(lane, 1);
    return (uint64_t)(a * b >> lane->form.operands[0].bits);
}

LANE_INLINE uint64_t compute_product_24(const isa_lane *lane) {
    bool is_signed = lane->form.operands[0].kind == 's';
    uint64_t a = extend_bits(lane_get_raw(lane, 0), 24, is_signed);
    uint64_t b = extend_bits(lane_get_raw(lane, 1), 24, is_signed);
    return a * b >> (lane_has_flag(lane, FLAG_HIGH) ? 16 : 0);
}

/* Only s32 can saturate. */
LANE_INLINE uint64_t add_third_operand(const isa_lane *lane, uint64_t value) {
    if (!lane_has_flag(lane, FLAG_SAT)) return value + lane_get_raw(lane, 2);
    return saturate_result(lane, (int32_t)value + lane_get_integer(lane, 2));
}

OPERATION(multiply) {
    return compute_product(lane);
}

OPERATION(multiply_add) {
    return add_third_operand(lane, compute_product(lane));
}

OPERATION(multiply_24) {
    return compute_product_24(lane);
}

OPERATION(multiply_add_24) {
    return add_third_operand(lane, compute_product_24(lane));
}

/* Adds with the carry flag. `carry` is the carry-in of a form that does not read the flag. */
LANE_INLINE uint64_t add_with_carry(const isa_lane *lane, uint64_t a, uint64_t b, bool carry) {
    unsigned bits = lane->form.results[0].bits;
    if (lane->form.reads_carry) carry = lane_get_raw(lane, lane->form.operand_count - 1) & 1;
    isa_wide sum = (isa_wide)extend_bits(a, bits, false) + extend_bits(b, bits, false) + carry;
    if (lane->form.writes_carry) lane_set(lane, 1, (uint64_t)(sum >> bits));
    return (uint64_t)sum;
}

OPERATION(add_carrying) {
    return add_with_carry(lane, lane_get_raw(lane, 0), lane_get_raw(lane, 1), false);
}

/* The GPU adds the complement, so its flag is set when there is no borrow. */
OPERATION(subtract_carrying) {
    return add_with_carry(lane, lane_get_raw(lane, 0), ~lane_get_raw(lane, 1), true);
}

OPERATION(multiply_add_carrying) {
    return add_with_carry(lane, compute_product(lane), lane_get_raw(lane, 2), false);
}

/* PTX leaves division by zero undefined, and a GPU gives all ones. The host would trap on it, and
 * on the minimum value divided by -1. */
OPERATION(divide) {
    uint64_t a = lane_get(lane, 0), b = lane_get(lane, 1);
    if (!b) return UINT64_MAX;
    if (lane->form.operands[0].kind == 'u') return a / b;
    return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

OPERATION(modulo) {
    uint64_t b = lane_get(lane, 1);
    return b ? lane_get(lane, 0) - divide_lane(lane) * b : UINT64_MAX;
}

OPERATION(absolute) {
    uint64_t a = lane_get(lane, 0);
    return (int64_t)a < 0 ? -a : a;
}

OPERATION(negate) {
    return -lane_get_raw(lane, 0);
}

OPERATION(minimum) {
    return (uint64_t)MIN(lane_get_integer(lane, 0), lane_get_integer(lane, 1));
}

OPERATION(maximum) {
    return (uint64_t)MAX(lane_get_integer(lane, 0), lane_get_integer(lane, 1));
}

/* Returns the operand, or half `part` of it if the type is a pair. */
LANE_INLINE int64_t get_part(const isa_lane *lane, int operand, int part) {
    isa_mnemonic_type type = lane->details.types[0];
    return (int64_t)extend_bits(lane_get_raw(lane, operand) >> (16 * part), 32 >> type.pair,
                                type.storage.kind == 's');
}

/* Defines an operation on a word or on each half of a pair, from `a` and `b`, with `relu`. */
#define PART_OPERATION(name, expression)                                                           \
    OPERATION(name) {                                                                              \
        bool is_pair = lane->details.types[0].pair;                                                \
        uint64_t bits = 0;                                                                         \
        for (int part = 0; part <= is_pair; part++) {                                              \
            int64_t a = get_part(lane, 0, part), b = get_part(lane, 1, part), value = expression;  \
            if (value < 0 && lane_has_flag(lane, FLAG_RELU)) value = 0;                            \
            bits |= ((uint64_t)value & make_low_mask(32 >> is_pair)) << (16 * part);               \
        }                                                                                          \
        return bits;                                                                               \
    }

PART_OPERATION(add_parts, a + b)
PART_OPERATION(minimum_of_parts, MIN(a, b))
PART_OPERATION(maximum_of_parts, MAX(a, b))

OPERATION(add_absolute_difference) {
    return maximum_lane(lane) - minimum_lane(lane) + lane_get_raw(lane, 2);
}

/* Multiplies `count` parts of the first operand with bytes of the second. */
LANE_INLINE uint64_t compute_dot_product(const isa_lane *lane, unsigned count) {
    uint64_t a = lane_get_raw(lane, 0),
             b = lane_get_raw(lane, 1) >> (lane_has_flag(lane, FLAG_HIGH) ? 16 : 0);
    uint64_t sum = lane_get_raw(lane, 2);
    for (unsigned i = 0, bits = 32 / count; i < count; i++)
        sum += extend_bits(a >> (i * bits), bits, lane->form.operands[0].kind == 's') *
               extend_bits(b >> (i * 8), 8, lane->form.operands[1].kind == 's');
    return sum;
}

OPERATION(dot_product_2) {
    return compute_dot_product(lane, 2);
}

OPERATION(dot_product_4) {
    return compute_dot_product(lane, 4);
}

#define NARROW " u16|u32|s16|s32"
#define LONG " u32|u64|s32|s64"

const isa_rule isa_integer_rules[] = {
    {"add" INTEGER, "1=11", .run = add},
    {"add sat s32", "1=11", .run = add},
    {"sub" INTEGER, "1=11", .run = subtract},
    {"sub sat s32", "1=11", .run = subtract},
    {"mul lo|hi" INTEGER, "1=11", .run = multiply},
    {"mul wide" NARROW, "w=11", .run = multiply},
    {"mad lo|hi" INTEGER, "1=111", .run = multiply_add},
    {"mad hi sat s32", "1=111", .run = multiply_add},
    {"mad wide" NARROW, "w=11w", .run = multiply_add},
    {"mul24 lo|hi" WORD, "1=11", .run = multiply_24},
    {"mad24 lo|hi" WORD, "1=111", .run = multiply_add_24},
    {"mad24 hi sat s32", "1=111", .run = multiply_add_24},
    {"add cc" LONG, "1c=11", .run = add_carrying},
    {"addc" LONG, "1=11c", .run = add_carrying},
    {"addc cc" LONG, "1c=11c", .run = add_carrying},
    {"sub cc" LONG, "1c=11", .run = subtract_carrying},
    {"subc" LONG, "1=11c", .run = subtract_carrying},
    {"subc cc" LONG, "1c=11c", .run = subtract_carrying},
    {"mad lo|hi cc" LONG, "1c=111", .run = multiply_add_carrying},
    {"madc lo|hi" LONG, "1=111c", .run = multiply_add_carrying},
    {"madc lo|hi cc" LONG, "1c=111c", .run = multiply_add_carrying},
    {"div" INTEGER, "1=11", .run = divide},
    {"rem" INTEGER, "1=11", .run = modulo},
    {"abs" SIGNED, "1=1", .run = absolute},
    {"neg" SIGNED, "1=1", .run = negate},
    {"min" INTEGER, "1=11", .run = minimum},
    {"max" INTEGER, "1=11", .run = maximum},
    {"add u16x2|s16x2", "1=11", .run = add_parts},
    {"min u16x2|s16x2", "1=11", .run = minimum_of_parts},
    {"min relu s16x2|s32", "1=11", .run = minimum_of_parts},
    {"max u16x2|s16x2", "1=11", .run = maximum_of_parts},
    {"max relu s16x2|s32", "1=11", .run = maximum_of_parts},
    {"sad" INTEGER, "1=111", .run = add_absolute_difference},
    {"dp2a lo|hi" WORD WORD, "1=121", .run = dot_product_2},
    {"dp4a" WORD WORD, "1=121", .run = dot_product_4},
    {0},
};
