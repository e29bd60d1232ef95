/*
 * Cases for the tensor cores. Loads, stores and multiplications are separate, and each outputs
 * every register, so the layout of a fragment is compared too.
 */
#include "tests/isa/cases.h"

#include <stdlib.h>

/* Each warp has a region of the tables to itself, big enough for 32 rows of `STRIDE` floats. */
constexpr int WARPS = 16;
constexpr int STRIDE = 48;
constexpr int REGION = 32 * STRIDE * 4;
constexpr int FRAGMENT_ROWS = 4;

/* The word that lies `back` words before the mnemonic's last. */
static const char *get_word_from_end(const test_case *self, int back) {
    const char *word = strchr(self->mnemonic, '\0');
    for (; back >= 0; back--) word = memrchr(self->mnemonic, '.', word - self->mnemonic);
    return word + 1;
}

/* The registers that each thread has of matrix 'a', 'b' or 'c'. */
static int count_registers(const test_case *self, char matrix, const char *type) {
    char *cursor = strstr(self->mnemonic, "n8k");
    if (!cursor) cursor = strstr(self->mnemonic, "n16k");
    if (!cursor) cursor = strstr(self->mnemonic, "n32k");
    while (*cursor != 'm') cursor--;
    long m = strtol(cursor + 1, &cursor, 10), n = strtol(cursor + 1, &cursor, 10),
         k = strtol(cursor + 1, &cursor, 10);
    case_input input = case_make_input(DRAW_BITS, type);
    if (case_has_text(self, "wmma") && matrix != 'c' && input.format == FLOAT_F16) return 8;
    long elements = matrix == 'a' ? m * k : matrix == 'b' ? k * n : m * n;
    return (int)(elements * input.bits / ISA_LANES / (input.bits == 64 ? 64 : 32));
}

/* A list of registers. Each fragment has the numbers from eight times its `slot`. */
static void write_fragment(FILE *ptx, int slot, int count, const char *type) {
    bool wide = !strncmp(type, "f64", 3);
    for (int i = 0; i < count; i++)
        fprintf(ptx, "%s%s", i ? ", " : "{",
                case_get_register(wide ? 64 : 32, slot * (wide ? 2 : 8) + i));
    fputs("}", ptx);
}

/* Moves the registers of a fragment from the input rows of its slot, or to the output rows. */
static void move_fragment(test_case *self, FILE *ptx, int slot, int count, const char *type,
                          bool loading) {
    int bits = strncmp(type, "f64", 3) ? 32 : 64, first = slot * (bits == 64 ? 2 : 8);
    for (int i = 0; i < count; i++) {
        int row = i * bits / 64 + (loading ? slot * FRAGMENT_ROWS : 0);
        size_t offset = row * sizeof(case_row) + i * bits / 8 % 8;
        const char *name = case_get_register(bits, first + i);
        if (loading) {
            self->inputs[row] = case_make_input(DRAW_SIMILAR, type);
            fprintf(ptx, "ld.global.b%d %s, [%%in+%zu];\n", bits, name, offset);
        } else {
            fprintf(ptx, "st.global.b%d [%%out+%zu], %s;\n", bits, offset, name);
        }
    }
    self->threads = WARPS * ISA_LANES;
    self->output_count = CASE_OUTPUTS;
}

/* Puts a matrix at `%at`, with its stride in `%r39`. In shared memory, a block has just one. */
static void find_matrix(test_case *self, FILE *ptx, const char *table) {
    if (case_has_text(self, ".shared")) {
        move_fragment(self, ptx, 1, 4, "b32", true);
        fputs("st.shared.v4.b32 [%cell], {%r8, %r9, %r10, %r11}; bar.sync 0;\n"
              "mov.u64 %at, cells; mov.u32 %r39, 32;\n",
              ptx);
        return;
    }
    fprintf(ptx, "ld.param.u64 %%at, [%s]; shr.u32 %%r39, %%thread, 5;\n", table);
    fprintf(ptx, "mad.wide.u32 %%at, %%r39, %d, %%at; mov.u32 %%r39, %d;\n", REGION, STRIDE);
}

/* Generic addresses use PTX's implicit stride. */
static const char *get_stride_operand(const test_case *self) {
    return case_has_text(self, ".global") || case_has_text(self, ".shared") ? ", %r39" : "";
}

static void write_load(test_case *self, FILE *ptx) {
    const char *type = get_word_from_end(self, 0);
    int count = count_registers(self, self->mnemonic[strlen("wmma.load.")], type);
    for (int row = 0; row < CASE_OUTPUTS; row++)
        self->inputs[row] = case_make_input(DRAW_BITS, "b64");
    find_matrix(self, ptx, "inputs");
    fprintf(ptx, "%s ", self->mnemonic);
    write_fragment(ptx, 0, count, type);
    fprintf(ptx, ", [%%at]%s;\n", get_stride_operand(self));
    move_fragment(self, ptx, 0, count, type, false);
}

static void write_store(test_case *self, FILE *ptx) {
    const char *type = get_word_from_end(self, 0);
    int count = count_registers(self, 'c', type);
    bool shared = case_has_text(self, ".shared");
    move_fragment(self, ptx, 0, count, type, true);
    find_matrix(self, ptx, "outputs");
    if (shared)
        fputs("and.b32 %r38, %thread, 224; setp.ne.u32 %p0, %r38, 0; @%p0 bra stored;\n", ptx);
    fprintf(ptx, "%s [%%at], ", self->mnemonic);
    write_fragment(ptx, 0, count, type);
    fprintf(ptx, "%s;\n", get_stride_operand(self));
    if (!shared) return;
    fputs("stored: bar.sync 0; ld.shared.v4.b32 {%r8, %r9, %r10, %r11}, [%cell];\n", ptx);
    move_fragment(self, ptx, 1, 4, "b32", false);
}

static void write_product(test_case *self, FILE *ptx) {
    int last = !strcmp(get_word_from_end(self, 0), "satfinite");
    bool implied = *get_word_from_end(self, 2) == 'm';
    const char *types[] = {implied ? "f16" : get_word_from_end(self, last + 2),
                           implied ? "f16" : get_word_from_end(self, last + 1),
                           get_word_from_end(self, last),
                           get_word_from_end(self, implied ? 1 : last + 3)};
    int counts[4];
    for (int slot = 0; slot < 4; slot++)
        counts[slot] = count_registers(self, "abcc"[slot], types[slot]);
    for (int slot = 0; slot < 3; slot++)
        move_fragment(self, ptx, slot, counts[slot], types[slot], true);
    fputs(self->mnemonic, ptx);
    for (int i = 0; i < 4; i++) {
        int slot = (i + 3) % 4;
        fputs(i ? ", " : " ", ptx);
        write_fragment(ptx, slot, counts[slot], types[slot]);
    }
    fputs(";\n", ptx);
    move_fragment(self, ptx, 3, counts[3], types[3], false);
    if (case_has_text(self, "f64")) self->any_nan = FLOAT_F64;
}

/* Each lane names the cell of another as a row. */
static void write_matrix_load(test_case *self, FILE *ptx) {
    int count = strstr(self->mnemonic, ".x")[2] - '0';
    move_fragment(self, ptx, 0, 4, "b32", true);
    fputs("st.shared.v4.b32 [%cell], {%r0, %r1, %r2, %r3}; bar.sync 0;\n"
          "mov.u32 %r38, %tid.x; mul.lo.u32 %r38, %r38, 7; and.b32 %r38, %r38, 255;\n"
          "mov.u32 %r39, cells; mad.lo.u32 %r39, %r38, 16, %r39;\n",
          ptx);
    fprintf(ptx, "%s ", self->mnemonic);
    write_fragment(ptx, 1, count, "b32");
    fputs(", [%r39];\n", ptx);
    move_fragment(self, ptx, 1, count, "b32", false);
}

#define K16 " m16n16k16|m32n8k16|m8n32k16"
#define LAYOUT " sync aligned row|col"
#define PRODUCT "wmma mma" LAYOUT " row|col"
#define MMA "mma sync aligned"

const case_family case_tensor_families[] = {
    {"wmma load a|b" LAYOUT K16 " global|shared? f16|bf16|s8|u8", write_load},
    {"wmma load c" LAYOUT K16 " global|shared? f16|f32|s32", write_load},
    {"wmma load a|b" LAYOUT " m16n16k8 global|shared? tf32", write_load},
    {"wmma load c" LAYOUT " m16n16k8 global|shared? f32", write_load},
    {"wmma load a|b|c" LAYOUT " m8n8k4 global|shared? f64", write_load},
    {"wmma store d" LAYOUT K16 " global|shared? f16|f32|s32", write_store},
    {"wmma store d" LAYOUT " m16n16k8 global|shared? f32", write_store},
    {"wmma store d" LAYOUT " m8n8k4 global|shared? f64", write_store},
    {PRODUCT K16 " f16|f32 f16|f32", write_product},
    {PRODUCT K16 " f32 bf16 bf16 f32", write_product},
    {PRODUCT K16 " s32 s8.s8|u8.u8 s32 satfinite?", write_product},
    {PRODUCT " m16n16k8 f32 tf32 tf32 f32", write_product},
    {PRODUCT " m8n8k4 f64 f64 f64 f64", write_product},
    {MMA " m16n8k8|m16n8k16 row col f16.f16.f16.f16|f32.f16.f16.f32|f32.bf16.bf16.f32",
     write_product},
    {MMA " m16n8k4|m16n8k8 row col f32 tf32 tf32 f32", write_product},
    {MMA " m8n8k16|m16n8k16|m16n8k32 row col satfinite? s32 s8|u8 s8|u8 s32", write_product},
    {MMA " m8n8k4 row col f64 f64 f64 f64", write_product},
    {"ldmatrix sync aligned m8n8 x1|x2|x4 trans? shared b16", write_matrix_load},
    {0},
};
