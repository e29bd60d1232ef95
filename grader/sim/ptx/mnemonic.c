/* Parses mnemonics such as `ld.global.v4.f32`. */
#include "sim/ptx/ptx.h"

#include <string.h>

ptx_type ptx_parse_type(const char *word, size_t length) {
    static const struct {
        const char *name;
        ptx_type type;
    } types[] = {
        {"b8", {'b', 8}},     {"b16", {'b', 16}},  {"b32", {'b', 32}},    {"b64", {'b', 64}},
        {"u8", {'u', 8}},     {"u16", {'u', 16}},  {"u32", {'u', 32}},    {"u64", {'u', 64}},
        {"s8", {'s', 8}},     {"s16", {'s', 16}},  {"s32", {'s', 32}},    {"s64", {'s', 64}},
        {"f32", {'f', 32}},   {"f64", {'f', 64}},  {"pred", {'p', 1}},    {"f16", {'b', 16}},
        {"f16x2", {'b', 32}}, {"bf16", {'b', 16}}, {"bf16x2", {'b', 32}}, {"tf32", {'b', 32}},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (!strncmp(types[i].name, word, length) && !types[i].name[length]) return types[i].type;
    return (ptx_type){};
}

bool ptx_has_opcode(const char *mnemonic, const char *opcode) {
    size_t length = strlen(opcode);
    /* A colon starts a qualifier, as in `shared::cta`. */
    return !strncmp(mnemonic, opcode, length) && strchr(".:", mnemonic[length]);
}

bool ptx_has_modifier(const char *mnemonic, const char *modifier) {
    for (const char *dot = strchr(mnemonic, '.'); dot; dot = strchr(dot + 1, '.'))
        if (ptx_has_opcode(dot + 1, modifier)) return true;
    return false;
}

ptx_type ptx_get_last_type(const char *mnemonic) {
    ptx_type last = {};
    for (const char *dot = strchr(mnemonic, '.'); dot; dot = strchr(dot + 1, '.')) {
        ptx_type type = ptx_parse_type(dot + 1, strcspn(dot + 1, "."));
        if (type.bits) last = type;
    }
    return last;
}
