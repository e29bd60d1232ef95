/* Moves, logic, shifts and bit fields. */
#include "sim/isa/rules.h"
#include "sim/util/util.h"

OPERATION(move) {
    return lane_get_raw(lane, 0);
}

OPERATION(bitwise_and) {
    return lane_get_raw(lane, 0) & lane_get_raw(lane, 1);
}

OPERATION(bitwise_or) {
    return lane_get_raw(lane, 0) | lane_get_raw(lane, 1);
}

OPERATION(bitwise_xor) {
    return lane_get_raw(lane, 0) ^ lane_get_raw(lane, 1);
}

OPERATION(bitwise_not) {
    return ~lane_get_raw(lane, 0);
}

OPERATION(logical_not) {
    return !lane_get(lane, 0);
}

/* The fourth operand is a truth table, whose row is the first three operands' bits. */
OPERATION(apply_truth_table) {
    uint64_t a = lane_get_raw(lane, 0), b = lane_get_raw(lane, 1), c = lane_get_raw(lane, 2),
             bits = 0;
    for (int row = 0; row < 8; row++)
        if (lane_get_raw(lane, 3) >> row & 1)
            bits |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    if (lane->details.join) lane_set(lane, 1, lane_join(lane, (uint32_t)bits != 0));
    return bits;
}

OPERATION(shift_left) {
    uint64_t count = lane_get(lane, 1);
    return count < 64 ? lane_get_raw(lane, 0) << count : 0;
}

OPERATION(shift_right) {
    return (uint64_t)(lane_get_integer(lane, 0) >> MIN(lane_get(lane, 1), 64));
}

/* Returns a bit count, after `clamp` or `wrap`. */
LANE_INLINE unsigned get_bit_count(const isa_lane *lane, int operand) {
    uint32_t count = (uint32_t)lane_get_raw(lane, operand);
    return lane_has_flag(lane, FLAG_CLAMP) ? MIN(count, 32) : count % 32;
}

/* Concatenates the second operand, as the high word, with the first. */
LANE_INLINE uint64_t concatenate_words(const isa_lane *lane) {
    return lane_get_raw(lane, 1) << 32 | (uint32_t)lane_get_raw(lane, 0);
}

OPERATION(funnel_left) {
    return concatenate_words(lane) << get_bit_count(lane, 2) >> 32;
}

OPERATION(funnel_right) {
    return concatenate_words(lane) >> get_bit_count(lane, 2);
}

OPERATION(extend_field) {
    unsigned bits = get_bit_count(lane, 1);
    return bits ? extend_bits(lane_get_raw(lane, 0), bits, lane->form.results[0].kind == 's') : 0;
}

OPERATION(make_mask) {
    return make_low_mask(get_bit_count(lane, 1)) << get_bit_count(lane, 0);
}

OPERATION(count_ones) {
    return __builtin_popcountll(lane_get(lane, 0));
}

LANE_INLINE unsigned get_bit_length(uint64_t value) {
    return value ? 64 - __builtin_clzll(value) : 0;
}

OPERATION(count_leading_zeros) {
    return lane->form.operands[0].bits - get_bit_length(lane_get(lane, 0));
}

/* The highest bit that differs from the sign. */
OPERATION(find_highest) {
    unsigned length =
        get_bit_length(lane_get_integer(lane, 0) < 0 ? ~lane_get(lane, 0) : lane_get(lane, 0));
    if (!length) return UINT32_MAX;
    return lane_has_flag(lane, FLAG_SHIFTAMT) ? lane->form.operands[0].bits - length : length - 1;
}

/* The n-th set bit from a starting position, upwards or, for a negative n, downwards. */
OPERATION(find_nth) {
    uint64_t bits = lane_get(lane, 0), position = lane_get(lane, 1);
    int64_t n = (int64_t)lane_get(lane, 2), step = n < 0 ? -1 : 1;
    if (!n) return position < 32 && bits >> position & 1 ? position : UINT32_MAX;
    for (; position < 32; position += step) {
        n -= bits >> position & 1 ? step : 0;
        if (!n) return position;
    }
    return UINT32_MAX;
}

OPERATION(reverse) {
    uint64_t bits = __builtin_bswap64(lane_get_raw(lane, 0));
    bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
    bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
    bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
    return bits >> (64 - lane->form.results[0].bits);
}

/* Returns a field's position or length. Above 255, which PTX leaves undefined, widths differ. */
LANE_INLINE unsigned get_field_operand(const isa_lane *lane, int operand) {
    uint64_t value = lane_get(lane, operand);
    return MIN(lane->form.results[0].bits == 64 ? value : value % 256, 64);
}

OPERATION(extract_field) {
    uint64_t field = (uint64_t)(lane_get_integer(lane, 0) >> get_field_operand(lane, 1));
    unsigned length = get_field_operand(lane, 2);
    return length ? extend_bits(field, length, lane->form.results[0].kind == 's') : 0;
}

OPERATION(insert_field) {
    unsigned position = get_field_operand(lane, 2);
    if (position == 64) return lane_get_raw(lane, 1);
    uint64_t field = make_low_mask(get_field_operand(lane, 3)) << position;
    return (lane_get_raw(lane, 1) & ~field) | (lane_get_raw(lane, 0) << position & field);
}

/* Each nibble of `selector` selects a byte. Its top bit replicates that byte's sign instead. */
LANE_INLINE uint64_t select_bytes(uint64_t bytes, uint64_t selector) {
    uint64_t picked = 0;
    for (int i = 0; i < 4; i++, selector >>= 4) {
        uint64_t byte = bytes >> (selector & 7) * 8 & 0xff;
        picked |= (selector & 8 ? (byte >> 7) * 0xff : byte) << (i * 8);
    }
    return picked;
}

OPERATION(permute) {
    return select_bytes(concatenate_words(lane), lane_get_raw(lane, 2));
}

OPERATION(permute_by_mode) {
    static const uint16_t selectors[][4] = {
        [PERMUTE_F4E] = {0x3210, 0x4321, 0x5432, 0x6543},
        [PERMUTE_B4E] = {0x5670, 0x6701, 0x7012, 0x0123},
        [PERMUTE_RC8] = {0x0000, 0x1111, 0x2222, 0x3333},
        [PERMUTE_ECL] = {0x3210, 0x3211, 0x3222, 0x3333},
        [PERMUTE_ECR] = {0x0000, 0x1110, 0x2210, 0x3210},
        [PERMUTE_RC16] = {0x1010, 0x3232, 0x1010, 0x3232},
    };
    return select_bytes(concatenate_words(lane),
                        selectors[lane->details.choice][lane_get_raw(lane, 2) & 3]);
}

#define BITS " b16|b32|b64"

const isa_rule isa_bit_rules[] = {
    {"mov" INTEGER "|b16|b32|b64|f32|f64|pred", "1=1", .run = move},
    {"and" BITS "|pred", "1=11", .run = bitwise_and},
    {"or" BITS "|pred", "1=11", .run = bitwise_or},
    {"xor" BITS "|pred", "1=11", .run = bitwise_xor},
    {"not" BITS "|pred", "1=1", .run = bitwise_not},
    {"cnot" BITS, "1=1", .run = logical_not},
    {"lop3 b32", "1=1111", .run = apply_truth_table},
    {"lop3 and|or b32", "1p=1111p", .run = apply_truth_table},
    {"shl" BITS, "1=1u", .run = shift_left},
    {"shr" INTEGER "|b16|b32|b64", "1=1u", .run = shift_right},
    {"shf l clamp|wrap b32", "1=11u", .run = funnel_left},
    {"shf r clamp|wrap b32", "1=11u", .run = funnel_right},
    {"szext clamp|wrap" WORD, "1=1u", .run = extend_field},
    {"bmsk clamp|wrap b32", "1=uu", .run = make_mask},
    {"popc b32|b64", "u=1", .run = count_ones},
    {"clz b32|b64", "u=1", .run = count_leading_zeros},
    {"bfind shiftamt? u32|u64|s32|s64", "u=1", .run = find_highest},
    {"fns b32", "1=1us", .run = find_nth},
    {"brev b32|b64", "1=1", .run = reverse},
    {"bfe u32|u64|s32|s64", "1=1uu", .run = extract_field},
    {"bfi b32|b64", "1=11uu", .run = insert_field},
    {"prmt b32", "1=111", .run = permute},
    {"prmt b32 f4e|b4e|rc8|ecl|ecr|rc16", "1=111", .run = permute_by_mode},
    {0},
};
