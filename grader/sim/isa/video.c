/* The video instructions, on a whole word or on each of its halves or bytes. Left out, as CUDA's
   intrinsics and libraries use none of them: operand selectors such as `.b0`, and `sat`, `min` and
   `max` on a whole word, where a GPU departs from PTX's definition. */
#include "sim/isa/rules.h"
#include "sim/util/util.h"

#include <stdlib.h>

/* Computes one part. The operands are extended, so that nothing overflows. */
typedef int64_t video_function(const isa_details *details, int64_t a, int64_t b);

static int64_t add(const isa_details *, int64_t a, int64_t b) {
    return a + b;
}

static int64_t subtract(const isa_details *, int64_t a, int64_t b) {
    return a - b;
}

static int64_t absolute_difference(const isa_details *, int64_t a, int64_t b) {
    return llabs(a - b);
}

static int64_t minimum(const isa_details *, int64_t a, int64_t b) {
    return MIN(a, b);
}

static int64_t maximum(const isa_details *, int64_t a, int64_t b) {
    return MAX(a, b);
}

/* Halves round away from zero. */
static int64_t average(const isa_details *, int64_t a, int64_t b) {
    return (a + b + (a + b >= 0)) >> 1;
}

static int64_t compare(const isa_details *details, int64_t a, int64_t b) {
    return (details->choice & compare_integers(a, b)) != 0;
}

static int64_t get_shift_count(const isa_details *details, int64_t count) {
    return details->flags & FLAG_CLAMP ? MIN(count, 32) : count % 32;
}

static int64_t shift_left(const isa_details *details, int64_t a, int64_t b) {
    return (uint32_t)((uint64_t)a << get_shift_count(details, b));
}

static int64_t shift_right(const isa_details *details, int64_t a, int64_t b) {
    return a >> get_shift_count(details, b);
}

static int64_t get_part(const isa_lane *lane, int operand, unsigned position, unsigned bits) {
    bool is_signed = lane->form.operands[operand].kind == 's';
    return (int64_t)extend_bits(lane_get_raw(lane, operand) >> position, bits, is_signed);
}

/* The parts' results are packed, or else all added to the third operand. */
static uint64_t apply_to_parts(const isa_lane *lane, uint8_t bits, video_function *compute) {
    int64_t total = lane->details.join ? (int64_t)lane_get(lane, 2) : 0;
    isa_type part_type = {lane->form.results[0].kind, bits};
    for (unsigned position = 0; position < 32; position += bits) {
        int64_t value = compute(&lane->details, get_part(lane, 0, position, bits),
                                get_part(lane, 1, position, bits));
        if (lane_has_flag(lane, FLAG_SAT)) value = (int64_t)saturate_integer(value, part_type);
        total +=
            lane->details.join ? value : (int64_t)(extend_bits(value, bits, false) << position);
    }
    return total;
}

#define ON_PARTS(function, bits)                                                                   \
    OPERATION(function##_##bits) {                                                                 \
        return apply_to_parts(lane, bits, function);                                               \
    }
#define ON_ANY_PARTS(function) ON_PARTS(function, 32) ON_PARTS(function, 16) ON_PARTS(function, 8)

ON_ANY_PARTS(add)
ON_ANY_PARTS(subtract)
ON_ANY_PARTS(absolute_difference)
ON_ANY_PARTS(minimum)
ON_ANY_PARTS(maximum)
ON_ANY_PARTS(compare)
ON_PARTS(average, 16)
ON_PARTS(average, 8)
ON_PARTS(shift_left, 32)
ON_PARTS(shift_right, 32)

/* clang-format off */
#define FULL_WORD(pattern, function)                                                                   \
    {pattern, "1=23", .run = function##_32},                                               \
    {pattern " add", "1=231", .run = function##_32}
#define PARTS(opcode, function)                                                                    \
    {opcode "2" WORD WORD WORD " sat|add?", "1=231", .run = function##_16},                        \
    {opcode "4" WORD WORD WORD " sat|add?", "1=231", .run = function##_8}
/* clang-format on */
#define ALL_SIZES(opcode, function)                                                                \
    FULL_WORD(opcode WORD WORD WORD, function), PARTS(opcode, function)
#define COMPARING WORD WORD " eq|ne|lt|le|gt|ge"

const isa_rule isa_video_rules[] = {
    ALL_SIZES("vadd", add),
    ALL_SIZES("vsub", subtract),
    ALL_SIZES("vabsdiff", absolute_difference),
    ALL_SIZES("vmin", minimum),
    ALL_SIZES("vmax", maximum),
    PARTS("vavrg", average),
    FULL_WORD("vshl" WORD WORD " u32 clamp|wrap", shift_left),
    FULL_WORD("vshr" WORD WORD " u32 clamp|wrap", shift_right),
    {"vset" COMPARING, "u=12", .run = compare_32},
    {"vset" COMPARING " add", "u=12u", .run = compare_32},
    {"vset2" COMPARING " add?", "u=12u", .run = compare_16},
    {"vset4" COMPARING " add?", "u=12u", .run = compare_8},
    {0},
};
