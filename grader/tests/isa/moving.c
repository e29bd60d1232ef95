/* Cases for what only moves bits: widths of loads and stores, packing, literals, special registers.
 */
#include "tests/isa/cases.h"

static const char *get_space(const test_case *self) {
    return case_has_text(self, ".shared") ? ".shared" : ".global";
}

/* Leaves 16 random bytes at `%at`, and the same in `%d0` and `%d1`. */
static void prepare_bytes(test_case *self, FILE *ptx) {
    for (int row = 0; row < 2; row++) case_load(self, ptx, row, case_make_input(DRAW_BITS, "b64"));
    if (case_has_text(self, ".shared"))
        fputs("cvt.u64.u32 %at, %cell;\n", ptx);
    else
        fprintf(ptx, "mad.wide.u32 %%at, %%thread, 8, %%out; add.u64 %%at, %%at, %zu;\n",
                2 * sizeof(case_row));
    fprintf(ptx, "st%s.v2.b64 [%%at], {%%d0, %%d1};\n", get_space(self));
}

/* The registers are wider than the type, and the last 8 bytes are meant where they suffice. */
static void write_load(test_case *self, FILE *ptx) {
    prepare_bytes(self, ptx);
    fprintf(ptx, "%s %s;\n", self->mnemonic,
            case_has_text(self, "v4")   ? "{%d4, %d2, %d5, %d3}, [%at]"
            : case_has_text(self, "v2") ? "{%d2, %d3}, [%at]"
                                        : "%d2, [%at+8]; mov.b64 %d3, 0");
    case_store(self, ptx, 64, 2);
    case_store(self, ptx, 64, 3);
}

static void write_store(test_case *self, FILE *ptx) {
    prepare_bytes(self, ptx);
    fprintf(ptx, "not.b64 %%d2, %%d0; not.b64 %%d3, %%d1; %s %s;\n", self->mnemonic,
            case_has_text(self, "v4")   ? "[%at], {%d3, %d2, %d1, %d0}"
            : case_has_text(self, "v2") ? "[%at], {%d3, %d2}"
                                        : "[%at+8], %d2");
    fprintf(ptx, "ld%s.v2.b64 {%%d2, %%d3}, [%%at];\n", get_space(self));
    case_store(self, ptx, 64, 2);
    case_store(self, ptx, 64, 3);
}

/* Each turns `%r0` and `%d1` into `%r2` and `%d3`. */
static const struct {
    const char *name, *text;
} snippets[] = {
    {"halves", "mov.b32 {%h0, %h1}, %r0; mov.b32 %r2, {%h1, %h0};"
               "mov.b64 {%r4, %r5}, %d1; mov.b64 %d3, {%r5, %r4};"},
    {"quarters", "mov.b64 {%h0, %h1, %h2, %h3}, %d1; mov.b64 %d3, {%h2, %h0, %h3, %h1};"
                 "mov.b32 {_, %h4}, %r0; mov.b32 %r2, {%h4, %h0};"},
    {"integers", "mad.lo.s32 %r2, %r0, -7, 0xfffffff0; mad.lo.s64 %d3, %d1, -017, 0b101U;"},
    {"reals", "mul.rn.f32 %r2, %r0, 0fBFC00001; mul.rn.f64 %d3, %d1, 0dBFF8000000000001;"},
    {"decimals", "mul.rn.f32 %r2, %r0, -1.1; mul.rn.f64 %d3, %d1, 2.5e-3;"},
    {"shifts", "shr.s32 %r2, %r0, 40; shl.b32 %r4, %r0, 32; shr.u32 %r5, %r0, 31;"
               "add.u32 %r4, %r4, %r5; add.u32 %r2, %r2, %r4; shr.s64 %d3, %d1, 63;"},
    {"quotients", "div.s32 %r2, %r0, -7; rem.u64 %d3, %d1, 10;"},
    {"widening", "cvt.s16.s8 %r2, %r0; cvt.u16.s32 %d3, %r0;"},
    {"chain", "mov.b64 {%r4, %r5}, %d1; sub.cc.u32 %r4, %r4, %r0; subc.cc.u32 %r5, %r5, 0;"
              "subc.u32 %r2, 0, 0; mov.b64 %d3, {%r4, %r5};"},
    {"masks", "mov.u32 %r4, %lanemask_lt; mov.u32 %r5, %lanemask_ge; mov.b64 %d3, {%r4, %r5};"
              "mov.u32 %r4, %lanemask_le; mov.u32 %r5, %lanemask_gt; mov.u32 %r2, %lanemask_eq;"
              "mad.lo.u32 %r2, %r4, 3, %r2; mad.lo.u32 %r2, %r5, %r0, %r2;"},
};

static void write_snippet(test_case *self, FILE *ptx) {
    case_load(self, ptx, 0, case_make_input(DRAW_CROSSED, "f32"));
    case_load(self, ptx, 1, case_make_input(DRAW_CROSSED, "f64"));
    for (size_t i = 0; i < sizeof snippets / sizeof *snippets; i++)
        if (case_has_text(self, snippets[i].name)) fprintf(ptx, "%s\n", snippets[i].text);
    case_store(self, ptx, 32, 2);
    case_store(self, ptx, 64, 3);
}

const case_family case_data_movement_families[] = {
    {"ld global|shared? v2? b8|u8|s8|u16|s16|u32|s32|b64", write_load},
    {"ld global|shared? v4 u8|s8|u16|s16|u32|s32", write_load},
    {"st global|shared? v2? b8|s16|u32|b64", write_store},
    {"st global|shared? v4 b8|s16|u32", write_store},
    {"snippet halves|quarters|integers|reals|decimals|shifts|quotients|widening|chain|masks",
     write_snippet},
    {0},
};
