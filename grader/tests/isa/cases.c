/* Expands every pattern into its mnemonics, and generates a kernel for each. */
#include "tests/isa/cases.h"

#include <stdlib.h>

const char case_module_header[] = ".version 8.2\n.target sm_90\n.address_size 64\n";

/* `%in` and `%out` point at the thread's column, and `%cell` at 16 shared bytes of its own. */
static const char prologue[] =
    ".visible .entry case_%d(.param .u64 inputs, .param .u64 outputs) {\n"
    ".reg .pred %%p<12>; .reg .b16 %%h<12>; .reg .b32 %%r<40>;\n"
    ".reg .b64 %%d<12>, %%in, %%out, %%at; .reg .b32 %%thread, %%cell;\n"
    "mov.u32 %%r0, %%tid.x; mov.u32 %%r1, %%ctaid.x;\n"
    "mad.lo.u32 %%thread, %%r1, 256, %%r0;\n"
    "ld.param.u64 %%in, [inputs]; ld.param.u64 %%out, [outputs];\n"
    "mad.wide.u32 %%in, %%thread, 8, %%in;\n"
    "mad.wide.u32 %%out, %%thread, 8, %%out;\n";
static const char shared_prologue[] = ".shared .align 32 .b8 cells[4096];\n"
                                      "mov.u32 %cell, cells; mad.lo.u32 %cell, %r0, 16, %cell;\n";

typedef struct {
    void (*visit)(const test_case *self, void *context);
    void *context;
    case_writer *write;
    int count;
    char mnemonic[128];
} case_generator;

bool case_has_text(const test_case *self, const char *text) {
    return strstr(self->mnemonic, text) != nullptr;
}

case_input case_make_input(case_draw draw, const char *name) {
    uint8_t bits = (uint8_t)strtol(strpbrk(name, "1368"), nullptr, 10);
    float_format format = bits == 64 ? FLOAT_F64 : bits == 32 ? FLOAT_F32 : FLOAT_F16;
    if (name[0] != 'f' && name[1] != 'f') format = FLOAT_NONE;
    return (case_input){draw, bits, format && name[0] == 'b' ? FLOAT_BF16 : format};
}

/* Bytes live in 32-bit registers, as in nvcc's output. */
const char *case_get_register(int bits, int number) {
    static char names[8][16];
    static unsigned next;
    char *name = names[next++ % 8];
    snprintf(name, sizeof *names, "%%%c%d",
             bits == 1    ? 'p'
             : bits == 16 ? 'h'
             : bits == 64 ? 'd'
                          : 'r',
             number);
    return name;
}

static int get_register_bits(int bits) {
    return bits < 16 ? 32 : bits;
}

void case_load(test_case *self, FILE *ptx, int row, case_input input) {
    int bits = get_register_bits(input.bits);
    if (!self->inputs[row].draw) self->inputs[row] = input;
    fprintf(ptx, "ld.global.b%d %s, [%%in+%zu];\n", bits, case_get_register(bits, row),
            row * sizeof(case_row));
    if (input.bits == 1)
        fprintf(ptx, "and.b32 %%r%d, %%r%d, 1; setp.ne.b32 %%p%d, %%r%d, 0;\n", row, row, row, row);
}

void case_store(test_case *self, FILE *ptx, int bits, int number) {
    if (bits == 1) fprintf(ptx, "selp.b32 %%r%d, 1, 0, %%p%d;\n", number, number);
    bits = get_register_bits(bits);
    fprintf(ptx, "st.global.b%d [%%out+%zu], %s;\n", bits, self->output_count++ * sizeof(case_row),
            case_get_register(bits, number));
}

static void visit_mnemonic(case_generator *state) {
    test_case self = {
        .mnemonic = state->mnemonic, .number = state->count++, .threads = CASE_THREADS};
    size_t size;
    FILE *ptx = open_memstream(&self.kernel, &size);
    if (!ptx) abort();
    fprintf(ptx, prologue, self.number);
    if (case_has_text(&self, ".shared")) fputs(shared_prologue, ptx);
    state->write(&self, ptx);
    fputs("ret;\n}\n", ptx);
    if (fclose(ptx)) abort();
    state->visit(&self, state->context);
    free(self.kernel);
}

/* Expands each alternative of the pattern's first item, after `length` characters of the
 * mnemonic. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as a pattern has items
static void expand_pattern(case_generator *state, int length, const char *pattern) {
    state->mnemonic[length] = '\0';
    if (!*pattern) {
        visit_mnemonic(state);
        return;
    }
    const char *end = pattern + strcspn(pattern, " "), *rest = end + (*end == ' ');
    if (end[-1] == '?') expand_pattern(state, length, rest);
    for (int size; pattern < end; pattern += size + 1) {
        size = (int)strcspn(pattern, "|? ");
        int added = snprintf(state->mnemonic + length, sizeof state->mnemonic - length, "%s%.*s",
                             length ? "." : "", size, pattern);
        expand_pattern(state, length + added, rest);
    }
}

static void expand_families(case_generator *state, const case_family *family) {
    for (; family->pattern; family++) {
        state->write = family->write;
        expand_pattern(state, 0, family->pattern);
    }
}

void case_visit_all(void (*visit)(const test_case *self, void *context), void *context) {
    case_generator state = {.visit = visit, .context = context, .write = case_write_arithmetic};
    for (const isa_rule *const *rules = isa_rule_tables; *rules; rules++)
        for (const isa_rule *rule = *rules; rule->pattern; rule++)
            expand_pattern(&state, 0, rule->pattern);
    expand_families(&state, case_data_movement_families);
    expand_families(&state, case_collective_families);
    expand_families(&state, case_tensor_families);
}
