/* Comparison and selection. */
#include "sim/isa/rules.h"

/* Compares the first two operands, or one part of each pair. */
LANE_INLINE bool compare_operands(const isa_lane *lane, float_format format, int part) {
    if (!format)
        return lane->details.choice &
               compare_integers(lane_get_integer(lane, 0), lane_get_integer(lane, 1));
    double a = lane_decode(lane, format, lane_get_raw(lane, 0) >> (16 * part));
    double b = lane_decode(lane, format, lane_get_raw(lane, 1) >> (16 * part));
    int outcome = (a < b) * LESS | (a == b) * EQUAL | (a > b) * GREATER;
    return lane->details.choice & (outcome ? outcome : UNORDERED);
}

/* The second predicate is for a pair's upper half, or else the negated comparison. */
OPERATION(set_predicates) {
    isa_mnemonic_type type = lane->details.types[0];
    bool first = compare_operands(lane, type.format, 0);
    bool second = type.pair ? compare_operands(lane, type.format, 1) : !first;
    first = lane_join(lane, first);
    lane_set(lane, 1, lane_join(lane, second));
    return first;
}

/* True is 1.0 in a floating-point type, and all ones in an integer. */
OPERATION(set_value) {
    isa_mnemonic_type result_type = lane->details.types[0], source_type = lane->details.types[1];
    uint64_t true_bits = result_type.format ? float_encode_nearest(result_type.format, 1)
                                            : make_low_mask(32 >> source_type.pair),
             bits = 0;
    for (int part = 0; part <= source_type.pair; part++)
        if (lane_join(lane, compare_operands(lane, source_type.format, part)))
            bits |= true_bits << (16 * part);
    return bits;
}

OPERATION(select_by_predicate) {
    return lane_get_raw(lane, !(lane_get_raw(lane, 2) & 1));
}

OPERATION(select_by_sign) {
    if (!lane->details.types[1].format) return lane_get_raw(lane, lane_get_integer(lane, 2) < 0);
    return lane_get_raw(lane, !(lane_decode(lane, FLOAT_F32, lane_get_raw(lane, 2)) >= 0));
}

/* PTX counts zero as normal. */
OPERATION(classify) {
    float_format format = lane->details.types[0].format;
    uint64_t magnitude = lane_get_raw(lane, 0) & (float_get_sign_bit(format) - 1);
    uint64_t infinity = float_get_infinity(format);
    if (magnitude >= infinity)
        return (lane->details.choice & (magnitude == infinity ? IS_INFINITE : IS_NAN)) != 0;
    return (lane->details.choice &
            (magnitude && !(magnitude & infinity) ? IS_SUBNORMAL : IS_NORMAL)) != 0;
}

#define ORDERED " eq|ne|lt|le|gt|ge"
#define UNSIGNED_ORDER ORDERED "|lo|ls|hi|hs"
#define FLOAT_ORDER ORDERED "|equ|neu|ltu|leu|gtu|geu|num|nan"
#define ANY_TYPE INTEGER "|b16|b32|b64|f32|f64"

/* Every comparison has a plain form, and one that is combined with a predicate. */
#define JOINABLE(opcode, modifiers, signature, operation)                                          \
    {opcode modifiers, signature, .run = (operation)}, {                                           \
        opcode " and|or|xor" modifiers, signature "p", .run = (operation)                          \
    }
#define SETP(modifiers) JOINABLE("setp", modifiers, "pp=11", set_predicates)
#define SET(modifiers) JOINABLE("set", modifiers, "1=22", set_value)

const isa_rule isa_compare_rules[] = {
    SETP(" eq|ne b16|b32|b64"),
    SETP(ORDERED SIGNED),
    SETP(UNSIGNED_ORDER " u16|u32|u64"),
    SETP(FLOAT_ORDER " ftz? f16|f16x2|f32"),
    SETP(FLOAT_ORDER " f64"),
    SET(" eq|ne u32|s32|f16|f32 b16|b32|b64"),
    SET(ORDERED " u32|s32|f16|f32" SIGNED),
    SET(UNSIGNED_ORDER " u32|s32|f16|f32 u16|u32|u64"),
    SET(FLOAT_ORDER " ftz? u32|s32|f16|f32 f32"),
    SET(FLOAT_ORDER " u32|s32|f16|f32 f64"),
    SET(FLOAT_ORDER " ftz? u16|s16|u32|s32|f16 f16"),
    SET(FLOAT_ORDER " ftz? u32|s32|f16x2 f16x2"),
    SETP(FLOAT_ORDER " bf16|bf16x2"),
    SET(FLOAT_ORDER " u16|s16|u32|s32|bf16 bf16"),
    SET(FLOAT_ORDER " u32|s32|bf16x2 bf16x2"),
    {"selp" ANY_TYPE, "1=11p", .run = select_by_predicate},
    {"slct" ANY_TYPE " s32", "1=112", .run = select_by_sign},
    {"slct ftz?" ANY_TYPE " f32", "1=112", .run = select_by_sign},
    {"testp finite|infinite|number|notanumber|normal|subnormal f32|f64", "p=1", .run = classify},
    {0},
};
