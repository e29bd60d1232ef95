/* NVIDIA does not publish the encoding. These fields agree with the output of nvdisasm. */
#include "estimate/sass.h"

constexpr int TRUE_PREDICATE = 7;

enum {
    OPCODE_VOTE = 0x006,
    OPCODE_IMAD_WIDE = 0x025,
    OPCODE_IMAD_HIGH = 0x027,
    OPCODE_DSETP = 0x02a,
    OPCODE_HMMA = 0x03c,
    OPCODE_VOTEU = 0x086,
    OPCODE_LDL = 0x183,
    OPCODE_LDS = 0x184,
    OPCODE_STL = 0x187,
    OPCODE_STS = 0x188,
    OPCODE_ATOMS = 0x18c,
    OPCODE_ATOMS_CAS = 0x18d,
};
/* A branch may also test whether the warp's lanes have diverged. */
enum { BRANCH_IF_DIVERGED = 2, BRANCH_IF_CONVERGED = 3 };

/* The first range that holds an opcode applies. */
static const struct {
    uint16_t first, last;
    sass_kind kind;
} OPCODES[] = {
    {0x020, 0x023, SASS_FP32},             // FMUL FADD FFMA
    {0x024, 0x027, SASS_MULTIPLY},         // IMAD IDP
    {0x028, 0x02b, SASS_FP64},             // DMUL DADD DSETP DFMA
    {0x030, 0x035, SASS_FP16},             // HADD2 HFMA2 HMUL2 HSETP2
    {0x036, 0x036, SASS_MULTIPLY},         // VIADD
    {0x037, 0x037, SASS_TENSOR},           // IMMA
    {0x03b, 0x03b, SASS_MEMORY},           // LDSM
    {0x03c, 0x03d, SASS_TENSOR},           // HMMA BMMA
    {0x03f, 0x03f, SASS_TENSOR},           // DMMA
    {0x000, 0x07f, SASS_ALU},              // MOV SEL ISETP IADD3 LOP3 SHF and the like
    {0x100, 0x113, SASS_SFU},              // FLO BREV FCHK F2F F2I I2F FRND MUFU POPC
    {0x119, 0x119, SASS_SPECIAL_REGISTER}, // S2R
    {0x11a, 0x11a, SASS_WAIT},             // DEPBAR
    {0x11d, 0x11d, SASS_BARRIER},          // BAR
    {0x143, 0x144, SASS_CALL},             // CALL
    {0x147, 0x147, SASS_BRANCH},           // BRA
    {0x149, 0x149, SASS_INDIRECT_BRANCH},  // BRX
    {0x14d, 0x14d, SASS_EXIT},             // EXIT
    {0x150, 0x150, SASS_RETURN},           // RET
    {0x160, 0x16f, SASS_TEXTURE},          // TEX TLD TLD4 TXD
    {0x182, 0x182, SASS_CONSTANT},         // LDC
    {0x189, 0x189, SASS_SHUFFLE},          // SHFL
    {0x180, 0x18e, SASS_MEMORY},           // LD LDG LDL LDS ST STG STL STS ATOM ATOMS RED
    {0x192, 0x192, SASS_FENCE},            // MEMBAR
    {0x194, 0x1a0, SASS_TEXTURE},          // SUATOM SULD SUST SURED
    {0x1a1, 0x1a1, SASS_SHUFFLE},          // MATCH
    {0x1a2, 0x1a9, SASS_MEMORY},           // ATOM ATOMG REDG
    {0x1ae, 0x1ae, SASS_ASYNC_COPY},       // LDGSTS
    {0x1af, 0x1af, SASS_ASYNC_COMMIT},     // LDGDEPBAR
    {0x1c3, 0x1c3, SASS_SPECIAL_REGISTER}, // S2UR
    {0x1c4, 0x1c4, SASS_SHUFFLE},          // REDUX
};

/* The field must lie within one half of the instruction. */
static uint32_t get_field(const cubin_instruction *encoded, int first_bit, int bit_count) {
    uint64_t half = first_bit < 64 ? encoded->low : encoded->high;
    return (uint32_t)(half >> first_bit % 64 & ((1ULL << bit_count) - 1));
}

static sass_kind find_kind(uint32_t opcode) {
    for (size_t i = 0; i < G_N_ELEMENTS(OPCODES); i++)
        if (opcode >= OPCODES[i].first && opcode <= OPCODES[i].last) return OPCODES[i].kind;
    return SASS_OTHER;
}

static sass_variant find_variant(const cubin_instruction *encoded, uint32_t opcode) {
    enum { POPC_INCREMENT = 11, CAS_SPIN = 3 };
    switch (opcode) {
    case OPCODE_DSETP: return SASS_COMPARISON;
    case OPCODE_LDL: return SASS_LOCAL_LOAD;
    case OPCODE_STL: return SASS_LOCAL_STORE;
    case OPCODE_LDS:
    case OPCODE_STS: return SASS_SHARED_LOAD_OR_STORE;
    case OPCODE_ATOMS:
        return get_field(encoded, 87, 4) == POPC_INCREMENT ? SASS_COMBINED_ATOMIC : SASS_PLAIN;
    case OPCODE_ATOMS_CAS:
        return get_field(encoded, 87, 2) == CAS_SPIN ? SASS_SHARED_CAS_LOOP : SASS_PLAIN;
    default: return SASS_PLAIN;
    }
}

static void decode_branch(sass_instruction *self, const cubin_instruction *encoded, uint32_t index,
                          int capability) {
    int64_t words = (int64_t)encoded->low >> 34;
    if (capability >= 90) words = words * 256 + get_field(encoded, 16, 8);
    self->immediate = (int32_t)(index + 1 + words / 4);
    if (self->kind != SASS_BRANCH) return;
    self->is_conditional |= get_field(encoded, 87, 4) != TRUE_PREDICATE;
    /* The code for diverged lanes duplicates the usual path, and is assumed not to run. */
    if (get_field(encoded, 32, 2) == BRANCH_IF_DIVERGED) self->kind = SASS_OTHER;
    if (get_field(encoded, 32, 2) == BRANCH_IF_CONVERGED) self->is_conditional = false;
}

/* Other types count as the half-precision shape that occupies the tensor cores as long. */
static int32_t count_tensor_flops(const cubin_instruction *encoded, uint32_t opcode) {
    constexpr int32_t FLOPS_16_8_8 = 2 * 16 * 8 * 8;
    constexpr uint32_t TYPE_TF32 = 2;
    if (opcode != OPCODE_HMMA) return 2 * FLOPS_16_8_8;
    bool is_deep = get_field(encoded, 82, 2) == TYPE_TF32 ? !get_field(encoded, 78, 1)
                                                          : get_field(encoded, 75, 1);
    return FLOPS_16_8_8 << is_deep;
}

/* A multiplication with a 64-bit product occupies its pipeline several times as long as IMAD. */
static uint8_t count_passes(uint32_t opcode, int capability) {
    if (opcode != OPCODE_IMAD_WIDE && opcode != OPCODE_IMAD_HIGH) return 1;
    return capability >= 90 ? 4 : 2;
}

sass_instruction sass_decode(const cubin_instruction *encoded, uint32_t index, int capability) {
    static const uint8_t ACCESS_BYTES[] = {1, 1, 2, 2, 4, 8, 16, 16};
    uint32_t opcode = get_field(encoded, 0, 9);
    sass_instruction self = {.ptx_line = encoded->ptx_line,
                             .kind = find_kind(opcode),
                             .variant = find_variant(encoded, opcode),
                             .pass_count = count_passes(opcode, capability),
                             .access_bytes = ACCESS_BYTES[get_field(encoded, 73, 3)],
                             .stall_cycles = (uint8_t)get_field(encoded, 105, 4),
                             .result_scoreboard = (uint8_t)get_field(encoded, 110, 3),
                             .operand_scoreboard = (uint8_t)get_field(encoded, 113, 3),
                             .wait_mask = (uint8_t)get_field(encoded, 116, 6),
                             .is_vote = opcode == OPCODE_VOTE || opcode == OPCODE_VOTEU,
                             .is_conditional = get_field(encoded, 12, 4) != TRUE_PREDICATE};
    switch (self.kind) {
    case SASS_BRANCH:
    case SASS_CALL: decode_branch(&self, encoded, index, capability); break;
    case SASS_TENSOR: self.immediate = count_tensor_flops(encoded, opcode); break;
    case SASS_MEMORY: self.immediate = (int32_t)get_field(encoded, 40, 24); break;
    case SASS_WAIT:
        self.immediate = (int32_t)get_field(encoded, 38, 6);
        self.waited_scoreboard = (uint8_t)get_field(encoded, 44, 3);
        break;
    default: break;
    }
    return self;
}
