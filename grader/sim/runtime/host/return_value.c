/* A liveness analysis of the return register, over the instructions that compilers commonly emit.
 */
#include "sim/runtime/host/return_value.h"

#include "sim/machine/arena.h"
#include "sim/util/util.h"

#include <string.h>

constexpr int MAX_INSTRUCTIONS = 128;

typedef enum {
    EFFECT_READ,
    EFFECT_OVERWRITE,
    EFFECT_NONE,
    EFFECT_JUMP,
    EFFECT_BRANCH,
    EFFECT_RETURN,
} register_effect;

typedef struct {
    register_effect effect;
    const uint8_t *next;
    int32_t displacement; /* Of a jump's or branch's target, from `next`. */
} decoded_instruction;

#if defined(__x86_64__)

enum : unsigned { REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8 };
constexpr unsigned ESCAPE = 0x0f00; /* Added to the second byte of a two-byte opcode. */

/* What an instruction does with a general register that a field of its ModRM byte names. */
typedef enum { OPERAND_OTHER, OPERAND_READ, OPERAND_WRITTEN } operand_role;

static const struct {
    const char *opcodes;
    unsigned escape;
    operand_role reg, rm;
    int immediate_bytes;
} MODRM_FORMS[] = {
    /* mov, lea, movsxd; movzx, movsx */
    {"\x8b\x8d\x63", 0, OPERAND_WRITTEN, OPERAND_READ, 0},
    {"\xb6\xb7\xbe\xbf", ESCAPE, OPERAND_WRITTEN, OPERAND_READ, 0},
    {"\x89", 0, OPERAND_READ, OPERAND_WRITTEN, 0},
    {"\xc6", 0, OPERAND_OTHER, OPERAND_READ, 1},
    {"\xc7", 0, OPERAND_OTHER, OPERAND_WRITTEN, 4},
    /* Integer arithmetic and comparisons. */
    {"\x01\x03\x09\x0b\x21\x23\x29\x2b\x31\x33\x39\x3b\x84\x85\x88", 0, OPERAND_READ, OPERAND_READ,
     0},
    {"\x80\x83\xc1", 0, OPERAND_OTHER, OPERAND_READ, 1},
    {"\x81", 0, OPERAND_OTHER, OPERAND_READ, 4},
    /* SSE and long nops; then conversions from, and moves to, a general register. */
    {"\x10\x11\x14\x1f\x28\x29\x2e\x2f\x54\x57\x58\x59\x5a\x5c\x5e\x6f\x7f\xd6\xef", ESCAPE,
     OPERAND_OTHER, OPERAND_OTHER, 0},
    {"\x2a\x6e", ESCAPE, OPERAND_OTHER, OPERAND_READ, 0},
    {"\x7e", ESCAPE, OPERAND_OTHER, OPERAND_WRITTEN, 0},
};

/* Moves `code` past a ModRM byte that names memory. Returns whether the address uses rax. */
static bool skip_memory_operand(const uint8_t **code, unsigned rex) {
    unsigned modrm = *(*code)++, mode = modrm >> 6, base = modrm & 7;
    bool uses_rax = false;
    if (base == 4) {
        unsigned sib = *(*code)++;
        uses_rax = !(sib >> 3 & 7) && !(rex & REX_X);
        base = sib & 7;
    }
    *code += mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
    return uses_rax || (!base && !(rex & REX_B));
}

static decoded_instruction decode_modrm(const uint8_t *code, unsigned opcode, unsigned rex) {
    bool is_xor_eax_eax = opcode == 0x31 && *code == 0xc0 && !rex;
    if (is_xor_eax_eax) return (decoded_instruction){.effect = EFFECT_OVERWRITE};
    for (size_t i = 0; i < COUNT_OF(MODRM_FORMS); i++) {
        const char *opcodes = MODRM_FORMS[i].opcodes;
        if (MODRM_FORMS[i].escape != (opcode & ESCAPE) || !(opcode & UINT8_MAX) ||
            !strchr(opcodes, (int)(opcode & UINT8_MAX)))
            continue;
        operand_role reg = !(*code >> 3 & 7) && !(rex & REX_R) ? MODRM_FORMS[i].reg : OPERAND_OTHER;
        operand_role rm = OPERAND_OTHER;
        if (*code >> 6 != 3)
            rm = skip_memory_operand(&code, rex) ? OPERAND_READ : OPERAND_OTHER;
        else if (!(*code++ & 7) && !(rex & REX_B))
            rm = MODRM_FORMS[i].rm;
        if (reg == OPERAND_READ || rm == OPERAND_READ) break;
        return (decoded_instruction){.effect = reg || rm ? EFFECT_OVERWRITE : EFFECT_NONE,
                                     .next = code + MODRM_FORMS[i].immediate_bytes};
    }
    return (decoded_instruction){.effect = EFFECT_READ};
}

static decoded_instruction decode_jump(register_effect effect, const uint8_t *code, bool is_short) {
    int32_t displacement = *code < 0x80 ? *code : *code - 0x100;
    if (!is_short) memcpy(&displacement, code, sizeof displacement);
    return (decoded_instruction){effect, code + (is_short ? 1 : sizeof displacement), displacement};
}

static decoded_instruction decode_instruction(const uint8_t *code) {
    unsigned prefix = 0;
    while (*code == 0x66 || *code == 0xf2 || *code == 0xf3 || *code == 0x64 || *code == 0x2e)
        prefix = *code++;
    unsigned rex = (*code & 0xf0) == 0x40 ? *code++ : 0;
    unsigned opcode = *code++;
    if (opcode == ESCAPE >> 8) opcode = ESCAPE | *code++;
    bool names_rax = !(opcode & 7) && !(rex & REX_B);
    /* The prefix shortens the immediate, or makes a move's destination an SSE register. */
    if (prefix == 0x66 && opcode < ESCAPE && opcode != 0x90)
        return (decoded_instruction){.effect = EFFECT_READ};
    if (prefix == 0xf3 && opcode == (ESCAPE | 0x7e)) opcode = ESCAPE | 0x6f;
    switch (opcode) {
    case 0xe8: return (decoded_instruction){.effect = EFFECT_OVERWRITE}; /* call */
    case 0xc3: return (decoded_instruction){.effect = EFFECT_RETURN};
    case 0x90:                                                                    /* nop */
    case 0xc9: return (decoded_instruction){.effect = EFFECT_NONE, .next = code}; /* leave */
    case 0xe9:
    case 0xeb: return decode_jump(EFFECT_JUMP, code, opcode == 0xeb);
    default: break;
    }
    if (opcode >> 4 == 7 || opcode >> 4 == (ESCAPE | 0x80) >> 4)
        return decode_jump(EFFECT_BRANCH, code, opcode < ESCAPE);
    bool is_pop = (opcode & ~7U) == 0x58, is_move_of_immediate = (opcode & ~7U) == 0xb8;
    if (!is_pop && !is_move_of_immediate) return decode_modrm(code, opcode, rex);
    return (decoded_instruction){.effect = names_rax ? EFFECT_OVERWRITE : EFFECT_NONE,
                                 .next = code + (is_pop        ? 0
                                                 : rex & REX_W ? 8
                                                               : 4)};
}

#else

/* On AArch64 x0 also holds a call's first argument, so a call counts as a read. */
static decoded_instruction decode_instruction(const uint8_t *code) {
    enum : uint32_t { RN = 31 << 5, RM = 31 << 16 }; /* The fields of source registers. */
    static const struct {
        uint32_t mask, bits, source_field;
        bool writes_general_register;
    } FORMS[] = {
        {0x1f000000, 0x10000000, 0, true},   /* adr, adrp */
        {0x3f800000, 0x12800000, 0, true},   /* movz, movn */
        {0x1f800000, 0x11000000, RN, true},  /* add, sub with an immediate */
        {0xbfc00000, 0xb9400000, RN, true},  /* ldr */
        {0x7fe0ffe0, 0x2a0003e0, RM, true},  /* mov */
        {0x3f000000, 0x3d000000, RN, false}, /* floating-point ldr, str */
        {0xff207c00, 0x1e204000, 0, false},  /* fmov, fcvt */
        {0xffffffff, 0xd503201f, 0, false},  /* nop */
    };
    uint32_t word;
    memcpy(&word, code, sizeof word);
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        if ((word & FORMS[i].mask) != FORMS[i].bits) continue;
        if (FORMS[i].source_field && !(word & FORMS[i].source_field)) break;
        bool overwrites = FORMS[i].writes_general_register && !(word & 31);
        return (decoded_instruction){.effect = overwrites ? EFFECT_OVERWRITE : EFFECT_NONE,
                                     .next = code + sizeof word};
    }
    return (decoded_instruction){.effect = EFFECT_READ};
}

#endif

/* Follows every path from `code`, which lies in the function of frame `frame_index`. */
static bool is_dead_from(const uint8_t *code, const source_location *call_site, int frame_index,
                         int *budget) {
    while ((*budget)-- > 0) {
        decoded_instruction instruction = decode_instruction(code);
        code = instruction.next;
        switch (instruction.effect) {
        case EFFECT_READ: return false;
        case EFFECT_OVERWRITE: return true;
        case EFFECT_NONE: break;
        case EFFECT_JUMP: code += instruction.displacement; break;
        case EFFECT_BRANCH:
            if (!is_dead_from(code + instruction.displacement, call_site, frame_index, budget))
                return false;
            break;
        case EFFECT_RETURN:
            if (++frame_index == call_site->count) return false;
            code = address_to_pointer(call_site->frames[frame_index].line_or_address);
            break;
        }
    }
    return false;
}

bool return_value_is_discarded(const source_location *call_site) {
    int budget = MAX_INSTRUCTIONS;
    return call_site->count &&
           is_dead_from(address_to_pointer(call_site->frames[0].line_or_address), call_site, 0,
                        &budget);
}
