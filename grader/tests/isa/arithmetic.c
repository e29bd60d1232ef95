/*
 * Cases for lane-wise instructions. Some lanes are predicated off, and must keep their registers.
 */
#include "tests/isa/cases.h"

#include <stdlib.h>

/* Numbers of registers, after the operands'. */
enum { GUARD = ISA_OPERANDS, RESULT, SPARE = RESULT + ISA_RESULTS };

/* The floating-point format of an operand or a result. Operands have the last type that fits. */
static float_format get_format(const isa_form *form, isa_type type, bool is_result) {
    isa_details details;
    memcpy(&details, form->details, sizeof details);
    for (int i = is_result ? 0 : 1; i >= 0; i--)
        if (!memcmp(&details.types[i].storage, &type, sizeof type)) return details.types[i].format;
    return FLOAT_NONE;
}

static void load_operands(test_case *self, FILE *ptx, const isa_form *form) {
    for (int i = 0; i < form->operand_count; i++) {
        case_input input = {form->operand_count == 1 ? DRAW_NEARBY : DRAW_CROSSED,
                            form->operands[i].bits, get_format(form, form->operands[i], false)};
        if (input.format == FLOAT_F16 || input.format == FLOAT_BF16)
            self->inputs[i] = (case_input){input.draw, 16, input.format};
        case_load(self, ptx, i, input);
    }
    case_load(self, ptx, GUARD, (case_input){.draw = DRAW_GUARD, .bits = 1});
    /* PTX defines `fns` only for a start within the word, and a count that can be met. */
    if (case_has_text(self, "fns")) fputs("and.b32 %r1, %r1, 31; max.s32 %r2, %r2, -40;\n", ptx);
}

static void write_instruction(const test_case *self, FILE *ptx, const isa_form *form) {
    /* ptxas 13.0 miscompiles these for lanes that are predicated off. */
    if (!case_has_text(self, "set.") && !case_has_text(self, "testp") &&
        !case_has_text(self, "4.u32.u32.u32.add"))
        fprintf(ptx, "@%%p%d ", GUARD);
    fprintf(ptx, "%s ", self->mnemonic);
    for (int i = 0; i < form->result_count - form->writes_carry; i++)
        fprintf(ptx, "%s%s", i ? "|" : "", case_get_register(form->results[i].bits, RESULT + i));
    for (int i = 0; i < form->operand_count - form->reads_carry; i++) {
        bool is_table = i == 3 && case_has_text(self, "lop3");
        bool negated =
            form->operands[i].bits == 1 && case_has_text(self, ".or.") && *self->mnemonic == 's';
        fprintf(ptx, ", %s%s", negated ? "!" : "",
                is_table ? "0x2d" : case_get_register(form->operands[i].bits, i));
    }
    fputs(";\n", ptx);
}

void case_write_arithmetic(test_case *self, FILE *ptx) {
    isa_form form;
    if (!isa_decode(self->mnemonic, &form)) abort();
    if (!strncmp(self->mnemonic, "setp", 4) && !strcmp(strrchr(self->mnemonic, '\0') - 3, "f16"))
        form.result_count = 1;
    load_operands(self, ptx, &form);
    for (int i = 0; i < form.result_count; i++) {
        int bits = form.results[i].bits;
        if (bits == 1)
            fprintf(ptx, "mov.pred %%p%d, 0;\n", RESULT + i);
        else
            fprintf(ptx, "mov.b%d %s, 90;\n", bits < 16 ? 32 : bits,
                    case_get_register(bits, RESULT + i));
    }
    if (form.reads_carry || form.writes_carry)
        fprintf(ptx, "add.cc.u32 %%r%d, %%r%d, -1;\n", SPARE,
                form.reads_carry ? form.operand_count - 1 : GUARD);
    write_instruction(self, ptx, &form);
    if (form.writes_carry) fprintf(ptx, "addc.u32 %%r%d, 0, 0;\n", RESULT + 1);
    for (int i = 0; i < form.result_count; i++)
        case_store(self, ptx, i && form.writes_carry ? 32 : form.results[i].bits, RESULT + i);

    float_format format = get_format(&form, form.results[0], true);
    if (case_has_text(self, "approx") || case_has_text(self, "full")) self->approximate = format;
}
