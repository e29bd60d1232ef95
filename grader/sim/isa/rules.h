/**
 * @file rules.h
 * How the files of isa/ describe instructions: a table of rules, each of which matches a family of
 * mnemonics and names the operation that computes it.
 */
#ifndef GPULAB_SIM_ISA_RULES_H
#define GPULAB_SIM_ISA_RULES_H

#include "sim/isa/float_format.h"
#include "sim/isa/isa.h"

#include <string.h>

/** Computes the lanes of a warp, as isa_run() does. */
typedef void isa_operation(const isa_form *form, uint32_t mask, uint64_t operands[][ISA_LANES],
                           uint64_t results[][ISA_LANES]);

/** A family of mnemonics. The first rule that matches applies, and an empty rule ends a table. */
typedef struct {
    /** The opcode, then an item for each modifier and type. `a|b` lists alternatives and `?` makes
     * an item optional. Types must come in this order; modifiers may come in any. */
    const char *pattern;
    /**
     * `results=operands`, a letter each: `1`, `2` and `3` are the mnemonic's types, `w` is twice as
     * wide as the first, `u` is u32, `s` is s32, `p` is a predicate and `c` is the carry flag.
     */
    const char *signature;
    isa_operation *run;
    uint8_t flops;      /**< For each value of a packed pair. */
    bool host_rounding; /**< The operation leaves rounding to the host's arithmetic. */
} isa_rule;

extern const isa_rule isa_integer_rules[], isa_bit_rules[], isa_compare_rules[], isa_float_rules[],
    isa_approximate_rules[], isa_convert_rules[], isa_video_rules[];
/** All of the tables, and then nullptr. */
extern const isa_rule *const isa_rule_tables[];

#define SIGNED " s16|s32|s64"
#define INTEGER " u16|u32|u64|s16|s32|s64"
#define WORD " u32|s32"
#define ROUNDING " rn|rz|rm|rp"

/** Modifiers that are simply present or absent. */
enum {
    FLAG_FTZ = 1 << 0,
    FLAG_SAT = 1 << 1,
    FLAG_RELU = 1 << 2,
    FLAG_NAN = 1 << 3,
    FLAG_SATFINITE = 1 << 4,
    FLAG_CLAMP = 1 << 5,
    FLAG_HIGH = 1 << 6,
    FLAG_SHIFTAMT = 1 << 7,
};

/** How two values compare. A comparison such as `leu` is the set of outcomes that satisfy it. */
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };
/** The kinds of floating-point value. A test of `testp` is a set of them. */
enum { IS_NORMAL = 1, IS_SUBNORMAL = 2, IS_INFINITE = 4, IS_NAN = 8 };
/** The modes of `prmt`. */
enum { PERMUTE_F4E, PERMUTE_B4E, PERMUTE_RC8, PERMUTE_ECL, PERMUTE_ECR, PERMUTE_RC16 };
/** How a result is combined with one more operand. */
enum { JOIN_NONE, JOIN_AND, JOIN_OR, JOIN_XOR, JOIN_ADD };

/** One of the types in a mnemonic. */
typedef struct {
    isa_type storage;
    uint8_t format; /**< A float_format, for floating-point types. */
    bool pair;
} isa_mnemonic_type;

/** The patterns of the tensor cores' mnemonics, and then nullptr. */
extern const char *const isa_fragment_patterns[];

/** If the mnemonic matches the pattern, lists its types and returns their number. Else 0. */
int isa_match_types(const char *mnemonic, const char *pattern, isa_mnemonic_type *found);

/** What isa_form::details holds. */
typedef struct {
    isa_operation *run;
    isa_mnemonic_type types[3];
    uint8_t flags;
    uint8_t rounding; /**< A float_rounding. */
    uint8_t choice;   /**< A comparison, a test or a mode of `prmt`. */
    uint8_t join;
    bool directed; /**< The host must round other than to nearest. */
} isa_details;

/** One lane of one instruction. */
typedef struct {
    isa_form form;
    isa_details details;
    uint64_t (*operands)[ISA_LANES], (*results)[ISA_LANES];
    int index;
} isa_lane;

/** For helpers that must be inlined into an operation's loop, so that invariants are hoisted. */
#define LANE_INLINE static inline __attribute__((always_inline, unused))

/** Defines an isa_operation. The body that follows computes the first result of `lane`. */
#define OPERATION(name)                                                                            \
    LANE_INLINE uint64_t name##_lane(const isa_lane *lane);                                        \
    static void name(const isa_form *form, uint32_t mask, uint64_t operands[][ISA_LANES],          \
                     uint64_t results[][ISA_LANES]) {                                              \
        isa_lane lane = {.form = *form, .operands = operands, .results = results};                 \
        memcpy(&lane.details, form->details, sizeof lane.details);                                 \
        for (; mask; mask &= mask - 1) {                                                           \
            lane.index = __builtin_ctz(mask);                                                      \
            lane_set(&lane, 0, name##_lane(&lane));                                                \
        }                                                                                          \
    }                                                                                              \
    LANE_INLINE uint64_t name##_lane(const isa_lane *lane)

/** Wide enough for any sum or product of PTX's integers. */
__extension__ typedef __int128 isa_wide;
__extension__ typedef unsigned __int128 isa_unsigned_wide;

/** The lowest `bits` of `value`, from 1 to 64 of them, as a 64-bit number. */
LANE_INLINE uint64_t extend_bits(uint64_t value, unsigned bits, bool is_signed) {
    // NOLINTNEXTLINE(clang-analyzer-core.BitwiseShift): `bits` is never 0.
    uint64_t sign = (uint64_t)is_signed << (bits - 1);
    return ((value & UINT64_MAX >> (64 - bits)) ^ sign) - sign;
}

/** `value`, or the nearest number that fits `type`. */
LANE_INLINE isa_wide saturate_integer(isa_wide value, isa_type type) {
    isa_wide highest = make_low_mask(type.bits - (type.kind == 's'));
    isa_wide lowest = type.kind == 's' ? -highest - 1 : 0;
    return value < lowest ? lowest : value > highest ? highest : value;
}

/** LESS, EQUAL or GREATER. */
LANE_INLINE int compare_integers(isa_wide a, isa_wide b) {
    return (a < b) * LESS | (a == b) * EQUAL | (a > b) * GREATER;
}

/** Whether the mnemonic has the modifier. */
LANE_INLINE bool lane_has_flag(const isa_lane *lane, int flag) {
    return lane->details.flags & flag;
}

/** Returns an operand's register, with unspecified bits above its width. */
LANE_INLINE uint64_t lane_get_raw(const isa_lane *lane, int operand) {
    return lane->operands[operand][lane->index];
}

/** An operand, extended by its type's sign. */
LANE_INLINE uint64_t lane_get(const isa_lane *lane, int operand) {
    isa_type type = lane->form.operands[operand];
    return extend_bits(lane_get_raw(lane, operand), type.bits, type.kind == 's');
}

/** Returns the value of an integer operand. */
LANE_INLINE isa_wide lane_get_integer(const isa_lane *lane, int operand) {
    uint64_t bits = lane_get(lane, operand);
    return lane->form.operands[operand].kind == 's' ? (isa_wide)(int64_t)bits : (isa_wide)bits;
}

/** Stores a result. Operands must have been read before, since the two may share a register. */
LANE_INLINE void lane_set(const isa_lane *lane, int result, uint64_t value) {
    isa_type type = lane->form.results[result];
    lane->results[result][lane->index] =
        extend_bits(value, type.bits, type.kind == 's' || type.kind == 'p');
}

/** Combines a predicate with the last operand, if the mnemonic has `and`, `or` or `xor`. */
LANE_INLINE bool lane_join(const isa_lane *lane, bool predicate) {
    if (lane->details.join == JOIN_NONE) return predicate;
    bool other = lane_get_raw(lane, lane->form.operand_count - 1) & 1;
    if (lane->details.join == JOIN_XOR) return predicate != other;
    return lane->details.join == JOIN_AND ? predicate && other : predicate || other;
}

/** Returns the value of `bits` in `format`, after `ftz`. */
LANE_INLINE double lane_decode(const isa_lane *lane, float_format format, uint64_t bits) {
    return float_decode(format,
                        lane_has_flag(lane, FLAG_FTZ) ? float_flush_subnormal(format, bits) : bits);
}

/** A floating-point value after `sat` or `relu`. Both turn -0 into +0, and `sat` NaN too. */
LANE_INLINE double lane_clamp(const isa_lane *lane, double value) {
    if (lane_has_flag(lane, FLAG_SAT)) return value > 1 ? 1 : value > 0 ? value : 0;
    return lane_has_flag(lane, FLAG_RELU) && value <= 0 ? 0 : value;
}

/** The bits of a value, rounded as the mnemonic says. */
LANE_INLINE uint64_t lane_round(const isa_lane *lane, float_format format, double value) {
    bool uses_host_rounding = lane->details.rounding == ROUND_EVEN || lane->details.directed;
    return uses_host_rounding ? float_encode_nearest(format, value)
                              : float_encode(format, lane->details.rounding, value);
}

/** The bits of a result, after `sat` or `relu`, rounding, and `ftz`. */
LANE_INLINE uint64_t lane_encode(const isa_lane *lane, float_format format, double value) {
    uint64_t bits = lane_round(lane, format, lane_clamp(lane, value));
    if (!lane_has_flag(lane, FLAG_FTZ)) return bits;
    /* A GPU flushes before rounding to subnormal precision, so a tiny value cannot become normal.
     */
    uint64_t min_normal = 1ULL << float_get_layout(format).fraction,
             sign = bits & float_get_sign_bit(format);
    if (bits - sign == min_normal && lane_round(lane, format, 2 * value) - sign < 2 * min_normal)
        return sign;
    return float_flush_subnormal(format, bits);
}

/** Returns an operand of the mnemonic's first type, or half `part` of a packed pair. */
LANE_INLINE double lane_get_float(const isa_lane *lane, int operand, int part) {
    return lane_decode(lane, lane->details.types[0].format,
                       lane_get_raw(lane, operand) >> (16 * part));
}

/** Defines an operation on any floating-point type. The body computes one `part` of a pair. */
#define FLOAT_OPERATION(name)                                                                      \
    LANE_INLINE double name##_part(const isa_lane *lane, int part);                                \
    OPERATION(name) {                                                                              \
        isa_mnemonic_type type = lane->details.types[0];                                           \
        uint64_t bits = 0;                                                                         \
        for (int part = 0; part <= type.pair; part++)                                              \
            bits |= lane_encode(lane, type.format, name##_part(lane, part)) << (16 * part);        \
        return bits;                                                                               \
    }                                                                                              \
    LANE_INLINE double name##_part(const isa_lane *lane, int part)

#endif
