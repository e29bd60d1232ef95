/* Cases for instructions that involve other threads: atomics, warp operations and barriers. */
#include "tests/isa/cases.h"

static const char *get_last_word(const test_case *self) {
    return strrchr(self->mnemonic, '.') + 1;
}

/* Leaves a value in the thread's own cell, and `%at` pointing at it. */
static const char *prepare_cell(test_case *self, FILE *ptx, int bits) {
    const char *space = case_has_text(self, ".shared") ? ".shared" : ".global";
    case_input input = case_make_input(DRAW_CROSSED, get_last_word(self));
    for (int row = 0; row < 3; row++) {
        self->inputs[row] = input;
        case_load(self, ptx, row, (case_input){.bits = (uint8_t)bits});
    }
    if (case_has_text(self, ".shared"))
        fputs("cvt.u64.u32 %at, %cell;\n", ptx);
    else
        fprintf(ptx, "add.u64 %%at, %%out, %zu;\n", (CASE_OUTPUTS - 1) * sizeof(case_row));
    fprintf(ptx, "st%s.b%d [%%at], %s; bar.sync 0;\n", space, bits, case_get_register(bits, 0));
    return space;
}

/* Each `atom` has its own cell, since thread order is unspecified. Integer `red` shares one. */
static void write_atomic(test_case *self, FILE *ptx) {
    case_input input = case_make_input(DRAW_CROSSED, get_last_word(self));
    int bits = case_has_text(self, "x2") ? 32 : input.bits;
    if (input.format == FLOAT_F64) self->any_nan = FLOAT_F64;
    const char *space = prepare_cell(self, ptx, bits);
    if (case_has_text(self, "atom")) {
        fprintf(ptx, "%s %s, [%%at], %s%s%s;\n", self->mnemonic, case_get_register(bits, 3),
                case_get_register(bits, 1), case_has_text(self, "cas") ? ", " : "",
                case_has_text(self, "cas") ? case_get_register(bits, 2) : "");
        case_store(self, ptx, bits, 3);
    } else {
        bool commutes = !input.format && !case_has_text(self, "inc") && !case_has_text(self, "dec");
        fprintf(ptx, "and.b64 %%d5, %%at, %d; %s [%%d5], %s;\n", commutes ? -32 : -1,
                self->mnemonic, case_get_register(bits, 1));
    }
    fprintf(ptx, "bar.sync 0; ld%s.b%d %s, [%%at];\n", space, bits, case_get_register(bits, 4));
    case_store(self, ptx, bits, 4);
}

static void write_shuffle(test_case *self, FILE *ptx) {
    for (int row = 0; row < 3; row++) case_load(self, ptx, row, case_make_input(DRAW_BITS, "b32"));
    fprintf(ptx, "%s %%r3|%%p4, %%r0, %%r1, %%r2, -1;\n", self->mnemonic);
    case_store(self, ptx, 32, 3);
    case_store(self, ptx, 1, 4);
    /* And as CUDA's functions call it: one distance, and a width of 8. */
    fprintf(ptx, "shr.u32 %%r1, %%thread, 5; %s %%r3, %%r0, %%r1, %d, -1;\n", self->mnemonic,
            case_has_text(self, ".up") ? 0x1800 : 0x181f);
    case_store(self, ptx, 32, 3);
}

/* Splits some warps into two groups, and leaves the thread's own in `%r2`. */
static void split_warps(test_case *self, FILE *ptx) {
    case_load(self, ptx, 1, (case_input){.draw = DRAW_FEW, .bits = 1});
    fputs("vote.sync.ballot.b32 %r2, %p1, -1; @!%p1 not.b32 %r2, %r2;\n", ptx);
}

static void write_vote(test_case *self, FILE *ptx) {
    int bits = case_has_text(self, "ballot") ? 32 : 1;
    split_warps(self, ptx);
    case_load(self, ptx, 0, (case_input){.draw = DRAW_FEW, .bits = 1});
    for (int negated = 0; negated < 2; negated++) {
        fprintf(ptx, "%s %s, %s%%p0, %s;\n", self->mnemonic, case_get_register(bits, 3),
                negated ? "!" : "", negated ? "-1" : "%r2");
        case_store(self, ptx, bits, 3);
    }
}

static void write_match_or_reduction(test_case *self, FILE *ptx) {
    case_input input = case_make_input(case_has_text(self, "match") ? DRAW_FEW : DRAW_CROSSED,
                                       get_last_word(self));
    bool all = case_has_text(self, ".all");
    split_warps(self, ptx);
    case_load(self, ptx, 0, input);
    fprintf(ptx, "%s %%r3%s, %s, %%r2;\n", self->mnemonic, all ? "|%p4" : "",
            case_get_register(input.bits, 0));
    case_store(self, ptx, 32, 3);
    if (all) case_store(self, ptx, 1, 4);
}

static void write_barrier(test_case *self, FILE *ptx) {
    int bits = case_has_text(self, "popc") ? 32 : 1;
    case_load(self, ptx, 0, (case_input){.draw = DRAW_GUARD, .bits = 1});
    for (int negated = 0; negated < 2; negated++) {
        fprintf(ptx, "%s %s, 0, %s%%p0;\n", self->mnemonic, case_get_register(bits, 3),
                negated ? "!" : "");
        case_store(self, ptx, bits, 3);
    }
}

#define ATOMIC "atom|red global|shared?"

const case_family case_collective_families[] = {
    {ATOMIC " and|or|xor b32|b64", write_atomic},
    {ATOMIC " add u32|s32|u64|f32|f64", write_atomic},
    {ATOMIC " add noftz f16|f16x2", write_atomic},
    {ATOMIC " inc|dec u32", write_atomic},
    {ATOMIC " min|max u32|s32|u64|s64", write_atomic},
    {"atom global|shared? exch b32|b64", write_atomic},
    {"atom global|shared? cas b16|b32|b64", write_atomic},
    {"atom relaxed|acquire|release|acq_rel cta|gpu|sys global add u32", write_atomic},
    {"shfl sync up|down|bfly|idx b32", write_shuffle},
    {"vote sync all|any|uni pred", write_vote},
    {"vote sync ballot b32", write_vote},
    {"match any|all sync b32|b64", write_match_or_reduction},
    {"redux sync add|min|max u32|s32", write_match_or_reduction},
    {"redux sync and|or|xor b32", write_match_or_reduction},
    {"bar|barrier red popc u32", write_barrier},
    {"bar|barrier red and|or pred", write_barrier},
    {0},
};
