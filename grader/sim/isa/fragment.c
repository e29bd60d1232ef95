/* Decodes the mnemonics of the tensor cores into the layouts of their fragments. */
#include "sim/isa/fragment.h"

#include "sim/isa/rules.h"
#include "sim/util/util.h"

#include <stdlib.h>

#define K16 " m16n16k16|m32n8k16|m8n32k16"
#define IN_MEMORY " sync aligned row|col global|shared?"
#define WMMA "wmma mma sync aligned row|col row|col"
#define MMA "mma sync aligned row col"

const char *const isa_fragment_patterns[] = {
    "wmma load a|b" IN_MEMORY K16 " f16|bf16|s8|u8",
    "wmma load c" IN_MEMORY K16 " f16|f32|s32",
    "wmma load a|b" IN_MEMORY " m16n16k8 tf32",
    "wmma load c" IN_MEMORY " m16n16k8 f32",
    "wmma load a|b|c" IN_MEMORY " m8n8k4 f64",
    "wmma store d" IN_MEMORY K16 " f16|f32|s32",
    "wmma store d" IN_MEMORY " m16n16k8 f32",
    "wmma store d" IN_MEMORY " m8n8k4 f64",
    WMMA K16 " f16|f32 f16|f32",
    WMMA K16 " f32 bf16 bf16 f32",
    WMMA K16 " s32 s8 s8 s32 satfinite?",
    WMMA K16 " s32 u8 u8 s32 satfinite?",
    WMMA " m16n16k8 f32 tf32 tf32 f32",
    WMMA " m8n8k4 rn? f64 f64 f64 f64",
    MMA " m16n8k8|m16n8k16 f16 f16 f16 f16",
    MMA " m16n8k8|m16n8k16 f32 f16 f16 f32",
    MMA " m16n8k8|m16n8k16 f32 bf16 bf16 f32",
    MMA " m16n8k4|m16n8k8 f32 tf32 tf32 f32",
    MMA " m8n8k16|m16n8k16|m16n8k32 satfinite? s32 s8|u8 s8|u8 s32",
    MMA " m8n8k4 rn? f64 f64 f64 f64",
    nullptr,
};

typedef struct {
    uint8_t m, n, k;
    bool is_wmma;
} shape;

static shape parse_shape(const char *mnemonic) {
    char *cursor = strstr(mnemonic, ".m");
    while (cursor[2] > '9') cursor = strstr(cursor + 1, ".m");
    shape size = {.is_wmma = *mnemonic == 'w'};
    size.m = (uint8_t)strtol(cursor + 2, &cursor, 10);
    size.n = (uint8_t)strtol(cursor + 1, &cursor, 10);
    size.k = (uint8_t)strtol(cursor + 1, &cursor, 10);
    return size;
}

/* The lines of A and B run along k. A GPU computes a wide product as the transpose of a tall one.
 */
static fragment make_layout(shape size, int kind, isa_mnemonic_type type) {
    bool is_factor = kind < FRAGMENT_C;
    fragment self = {.transposed = kind == FRAGMENT_B || (!is_factor && size.n > size.m),
                     .element = type.storage,
                     .format = type.format};
    self.lines = self.transposed ? size.n : size.m;
    self.length = is_factor ? size.k : self.transposed ? size.m : size.n;
    self.run = is_factor ? fragment_count_per_register(&self) : 2;
    self.stacked = self.lines == 8 || (kind == FRAGMENT_B && size.n == 16) ? 1 : 2;
    self.distinct_registers =
        self.lines * self.length / ISA_LANES / fragment_count_per_register(&self);
    bool repeats = size.is_wmma && is_factor && type.format == FLOAT_F16;
    self.registers = repeats ? FRAGMENT_MAX_REGISTERS : self.distinct_registers;
    /* tf32 has no format of its own. It is an f32 of kind 'b', whose last bits are ignored. */
    if (type.storage.kind == 'b' && !type.format) self.format = FLOAT_F32;
    return self;
}

/* The types are those of D, A, B and C, but `wmma` does not name factors of f16. */
static fragment_form make_product_form(shape size, const isa_mnemonic_type types[], int count) {
    const isa_mnemonic_type half = {{'f', 16}, FLOAT_F16, false};
    fragment_form form = {.action = FRAGMENT_PRODUCT,
                          .matrices = {make_layout(size, FRAGMENT_A, count == 2 ? half : types[1]),
                                       make_layout(size, FRAGMENT_B, count == 2 ? half : types[2]),
                                       make_layout(size, FRAGMENT_C, types[count - 1]),
                                       make_layout(size, FRAGMENT_D, types[0])},
                          .flops = 2U * size.m * size.n * size.k};
    form.group = size.is_wmma && form.matrices[FRAGMENT_A].format == FLOAT_F32 ? 4 : size.k;
    return form;
}

bool fragment_decode(const char *mnemonic, fragment_form *form) {
    isa_mnemonic_type types[FRAGMENT_KINDS];
    int count = 0;
    for (const char *const *pattern = isa_fragment_patterns; *pattern && !count; pattern++)
        count = isa_match_types(mnemonic, *pattern, types);
    if (!count) return false;
    shape size = parse_shape(mnemonic);
    if (count > 1) {
        *form = make_product_form(size, types, count);
        form->saturates = strstr(mnemonic, ".satfinite");
        return true;
    }
    int kind = strstr(mnemonic, ".a.")   ? FRAGMENT_A
               : strstr(mnemonic, ".b.") ? FRAGMENT_B
                                         : FRAGMENT_C;
    *form = (fragment_form){.action = strstr(mnemonic, ".load") ? FRAGMENT_LOAD : FRAGMENT_STORE,
                            .matrices = {make_layout(size, kind, types[0])},
                            .column_major = strstr(mnemonic, ".col")};
    return true;
}
