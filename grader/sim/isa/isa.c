/* Matches a mnemonic against the rules, and runs the operation that the matching rule names. */
#include "sim/isa/rules.h"
#include "sim/util/util.h"

#include <fenv.h>

static_assert(sizeof(isa_details) <= sizeof((isa_form *)0)->details, "the details must fit");

const isa_rule *const isa_rule_tables[] = {
    isa_integer_rules, isa_bit_rules,   isa_compare_rules,     isa_float_rules,
    isa_convert_rules, isa_video_rules, isa_approximate_rules, nullptr};

static const struct {
    const char *name;
    isa_mnemonic_type type;
} types[] = {
    {"pred", {.storage = {'p', 1}}},
    {"b16", {.storage = {'b', 16}}},
    {"b32", {.storage = {'b', 32}}},
    {"b64", {.storage = {'b', 64}}},
    {"u2", {.storage = {'u', 2}}},
    {"u4", {.storage = {'u', 4}}},
    {"u8", {.storage = {'u', 8}}},
    {"u16", {.storage = {'u', 16}}},
    {"u32", {.storage = {'u', 32}}},
    {"u64", {.storage = {'u', 64}}},
    {"s2", {.storage = {'s', 2}}},
    {"s4", {.storage = {'s', 4}}},
    {"s8", {.storage = {'s', 8}}},
    {"s16", {.storage = {'s', 16}}},
    {"s32", {.storage = {'s', 32}}},
    {"s64", {.storage = {'s', 64}}},
    {"f16", {{'f', 16}, FLOAT_F16, false}},
    {"f32", {{'f', 32}, FLOAT_F32, false}},
    {"f64", {{'f', 64}, FLOAT_F64, false}},
    {"bf16", {{'b', 16}, FLOAT_BF16, false}},
    {"tf32", {.storage = {'b', 32}}},
    {"f16x2", {{'b', 32}, FLOAT_F16, true}},
    {"bf16x2", {{'b', 32}, FLOAT_BF16, true}},
    {"u16x2", {{'u', 32}, FLOAT_NONE, true}},
    {"s16x2", {{'s', 32}, FLOAT_NONE, true}},
    {"e4m3x2", {.storage = {'b', 16}}},
    {"e5m2x2", {.storage = {'b', 16}}},
};

/* The meaning of each modifier, except those that only select a rule, such as `wide`. */
static const struct {
    const char *names;
    uint8_t flags, rounding, choice, join;
} modifiers[] = {
    {"ftz", .flags = FLAG_FTZ},
    {"sat", .flags = FLAG_SAT},
    {"relu", .flags = FLAG_RELU},
    {"NaN", .flags = FLAG_NAN},
    {"satfinite", .flags = FLAG_SATFINITE},
    {"clamp", .flags = FLAG_CLAMP},
    {"hi", .flags = FLAG_HIGH},
    {"shiftamt", .flags = FLAG_SHIFTAMT},
    {"rz|rzi", .rounding = ROUND_TO_ZERO},
    {"rm|rmi", .rounding = ROUND_DOWNWARD},
    {"rp|rpi", .rounding = ROUND_UPWARD},
    {"lt|le|ne|lo|ls|ltu|leu|neu|num", .choice = LESS},
    {"eq|le|ge|ls|hs|equ|leu|geu|num", .choice = EQUAL},
    {"gt|ge|ne|hi|hs|gtu|geu|neu|num", .choice = GREATER},
    {"equ|neu|ltu|leu|gtu|geu|nan", .choice = UNORDERED},
    {"normal|finite|number", .choice = IS_NORMAL},
    {"subnormal|finite|number", .choice = IS_SUBNORMAL},
    {"infinite|number", .choice = IS_INFINITE},
    {"notanumber", .choice = IS_NAN},
    {"f4e", .choice = PERMUTE_F4E},
    {"b4e", .choice = PERMUTE_B4E},
    {"rc8", .choice = PERMUTE_RC8},
    {"ecl", .choice = PERMUTE_ECL},
    {"ecr", .choice = PERMUTE_ECR},
    {"rc16", .choice = PERMUTE_RC16},
    {"and", .join = JOIN_AND},
    {"or", .join = JOIN_OR},
    {"xor", .join = JOIN_XOR},
    {"add", .join = JOIN_ADD},
};

constexpr int MAX_TOKENS = 12;

/* The opcode, a modifier or a type: the text between two dots. */
typedef struct {
    const char *start;
    size_t length;
    const isa_mnemonic_type *type;
} token;

typedef struct {
    token tokens[MAX_TOKENS];
    int count;
} token_list;

/* Whether the token is one of the alternatives at the start of `item`. */
static bool matches_item(const token *self, const char *item) {
    for (;; item++) {
        size_t length = 0;
        while (item[length] > ' ' && item[length] != '|' && item[length] != '?') length++;
        if (length == self->length && *item == *self->start && !memcmp(item, self->start, length))
            return true;
        item += length;
        if (*item != '|') return false;
    }
}

static bool split_mnemonic(const char *mnemonic, token_list *list) {
    for (list->count = 0; list->count < MAX_TOKENS; mnemonic++) {
        token *next = &list->tokens[list->count++];
        *next = (token){mnemonic, strcspn(mnemonic, "."), nullptr};
        for (size_t i = 0; i < COUNT_OF(types) && !next->type; i++)
            if (matches_item(next, types[i].name)) next->type = &types[i].type;
        mnemonic += next->length;
        if (!*mnemonic) return true;
    }
    return false;
}

/* Returns the index of an unused token that matches `item`, or 0. Types match only in order. */
static int find_token(const token_list *self, const char *item, unsigned used) {
    bool passed_type = false;
    for (int i = 1; i < self->count; i++) {
        const token *next = &self->tokens[i];
        if (used >> i & 1 || (next->type && passed_type)) continue;
        if (matches_item(next, item)) return i;
        passed_type |= next->type != nullptr;
    }
    return 0;
}

static bool matches_pattern(const token_list *self, const char *pattern) {
    if (!matches_item(&self->tokens[0], pattern)) return false;
    unsigned used = 1;
    for (const char *space = strchr(pattern, ' '); space; space = strchr(space + 1, ' ')) {
        int found = find_token(self, space + 1, used);
        if (!found && space[strcspn(space + 1, " ")] != '?') return false;
        used |= 1U << found;
    }
    return used == make_low_mask(self->count);
}

static int list_types(const token_list *self, isa_mnemonic_type *found) {
    int count = 0;
    for (int i = 1; i < self->count; i++)
        if (self->tokens[i].type) found[count++] = *self->tokens[i].type;
    return count;
}

int isa_match_types(const char *mnemonic, const char *pattern, isa_mnemonic_type *found) {
    token_list self;
    return split_mnemonic(mnemonic, &self) && matches_pattern(&self, pattern)
               ? list_types(&self, found)
               : 0;
}

static isa_details read_details(const token_list *self, const isa_rule *rule) {
    isa_details details = {.run = rule->run};
    list_types(self, details.types);
    for (const token *next = self->tokens + 1; next < self->tokens + self->count; next++) {
        for (size_t i = 0; i < COUNT_OF(modifiers) && !next->type; i++) {
            if (!matches_item(next, modifiers[i].names)) continue;
            details.flags |= modifiers[i].flags;
            details.rounding |= modifiers[i].rounding;
            details.choice |= modifiers[i].choice;
            details.join |= modifiers[i].join;
        }
    }
    details.directed = rule->host_rounding && details.rounding != ROUND_EVEN;
    return details;
}

static isa_type get_signature_type(char letter, const isa_details *details) {
    isa_type first = details->types[0].storage;
    switch (letter) {
    case 'w': return (isa_type){first.kind, (uint8_t)(first.bits * 2)};
    case 'u':
    case 's': return (isa_type){letter, 32};
    case 'c':
    case 'p': return (isa_type){'p', 1};
    default: return details->types[letter - '1'].storage;
    }
}

static isa_form make_form(const token_list *self, const isa_rule *rule) {
    isa_details details = read_details(self, rule);
    isa_mnemonic_type first = details.types[0];
    isa_form form = {.flops = (uint8_t)(rule->flops << first.pair),
                     .flop_bits = (uint8_t)(first.storage.bits >> first.pair)};
    const char *letter = rule->signature;
    for (; *letter != '='; letter++) {
        form.results[form.result_count++] = get_signature_type(*letter, &details);
        form.writes_carry = *letter == 'c';
    }
    while (*++letter) {
        form.operands[form.operand_count++] = get_signature_type(*letter, &details);
        form.reads_carry = *letter == 'c';
    }
    memcpy(form.details, &details, sizeof details);
    return form;
}

bool isa_decode(const char *mnemonic, isa_form *form) {
    token_list self;
    if (!split_mnemonic(mnemonic, &self)) return false;
    for (const isa_rule *const *rules = isa_rule_tables; *rules; rules++)
        for (const isa_rule *rule = *rules; rule->pattern; rule++) {
            if (!matches_pattern(&self, rule->pattern)) continue;
            *form = make_form(&self, rule);
            form->mnemonic = mnemonic;
            return true;
        }
    return false;
}

void isa_run(const isa_form *form, uint32_t mask, uint64_t operands[][ISA_LANES],
             uint64_t results[][ISA_LANES]) {
    static const int host_modes[] = {[ROUND_TO_ZERO] = FE_TOWARDZERO,
                                     [ROUND_DOWNWARD] = FE_DOWNWARD,
                                     [ROUND_UPWARD] = FE_UPWARD};
    isa_details details;
    memcpy(&details, form->details, sizeof details);
    /* The mode is thread-local, and no compiler moves arithmetic out of an indirect call. */
    if (details.directed) fesetround(host_modes[details.rounding]);
    details.run(form, mask, operands, results);
    if (details.directed) fesetround(FE_TONEAREST);
}
