/* Runs every case on the simulator, and compares its results with those recorded on a GPU. */
#include "sim/exec/exec.h"
#include "sim/isa/fragment.h"
#include "sim/machine/vector/vector.h"
#include "tests/isa/cases.h"
#include "tests/support/testing.h"

#include <stdlib.h>

constexpr int MAX_PRINTED_FAILURES = 40;

typedef struct {
    FILE *fixture;
    char *line;
    size_t line_size;
    allocation *inputs, *outputs;
    int count, failures;
} comparison;

static allocation *allocate_rows(size_t count) {
    allocation *rows = memory_allocate(count * sizeof(case_row), MEMORY_DEVICE, nullptr);
    ck_assert_ptr_nonnull(rows);
    memory_set_state(rows, 0, rows->size, BYTE_WRITTEN);
    return rows;
}

static bool simulate_case(const test_case *self, comparison *state) {
    char name[32];
    snprintf(name, sizeof name, "case_%d", self->number);
    exec_module *module = exec_load_module(sim_format("%s%s", case_module_header, self->kernel));
    exec_request request = {.kernel = exec_find_kernel(module, name),
                            .grid = {self->threads / CASE_BLOCK, 1, 1},
                            .block = {CASE_BLOCK, 1, 1},
                            .arguments = (void *[]){&state->inputs->base, &state->outputs->base},
                            .options = {.threads = 1}};
    if (!request.kernel) return false;
    case_fill(self, (case_row *)state->inputs->data);
    memset(state->outputs->data, 0, state->outputs->size);
    exec_result result = exec_launch(&request);
    bool done = result.status == EXEC_DONE;
    exec_result_free(&result);
    return done;
}

static void compare_case(const test_case *self, void *context) {
    comparison *state = context;
    size_t length = strlen(self->mnemonic);
    if (getline(&state->line, &state->line_size, state->fixture) < 0 ||
        strncmp(state->line, self->mnemonic, length) != 0 || state->line[length] != ' ')
        ck_abort_msg("%s was not recorded: run `make isa-fixture` on a GPU", self->mnemonic);
    state->count++;
    bool ran = simulate_case(self, state);
    if (ran && case_matches_fixture(self, (case_row *)state->outputs->data, state->line)) return;
    if (state->failures++ < MAX_PRINTED_FAILURES)
        fprintf(stderr, "%s %s\n", self->mnemonic, ran ? "differs from the GPU" : "did not run");
}

static void compare_every_case(void) {
    FILE *fixture = fopen(ISA_FIXTURE, "r");
    ck_assert_ptr_nonnull(fixture);
    comparison state = {.fixture = fixture,
                        .inputs = allocate_rows(CASE_INPUTS),
                        .outputs = allocate_rows(CASE_OUTPUTS)};
    char heading[1024];
    if (fgets(heading, sizeof heading, fixture)) case_visit_all(compare_case, &state);
    bool is_at_end = state.count > 0 && fgetc(fixture) == EOF;
    free(state.line);
    fclose(fixture);
    ck_assert_msg(!state.failures, "%d of %d cases failed", state.failures, state.count);
    ck_assert_msg(is_at_end, "the fixture has cases that were not run");
}

START_TEST(every_form_computes_what_a_gpu_does) {
    compare_every_case();
}

START_TEST(narrower_vector_sets_match_the_gpu) {
#ifdef __x86_64__
    extern const vector_set vector_portable, vector_avx2, vector_avx512;
    if (vector == &vector_avx512) {
        vector = &vector_avx2;
        compare_every_case();
    }
    vector = &vector_portable;
    compare_every_case();
#else
    testing_skip("this processor has one set of handlers");
#endif
}

START_TEST(unknown_and_clashing_modifiers_are_rejected) {
    static const char *const invalid[] = {"",
                                          ".",
                                          "add",
                                          "add.",
                                          "add..s32",
                                          "add.s32.s32",
                                          "add.sat.u32",
                                          "add.ftz.f64",
                                          "add.rn.rz.f32",
                                          "add.ftz.ftz.f32",
                                          "add.fast.f32",
                                          "fma.f32",
                                          "mul.s32",
                                          "mul.wide.s64",
                                          "setp.lo.s32",
                                          "cvt.f32.s32",
                                          "cvt.rn.s32.f32",
                                          "min.xorsign.abs.f32",
                                          "ld.global.f32",
                                          "add.rn.rn.rn.rn.rn.rn.rn.rn.rn.rn.rn.rn.f32",
                                          "wmma.load.a.sync.aligned.m16n16k16.f16",
                                          "wmma.mma.sync.aligned.row.col.m16n16k8.f32.f32"};
    isa_form form;
    fragment_form tensor_form;
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        ck_assert_msg(!isa_decode(invalid[i], &form) && !fragment_decode(invalid[i], &tensor_form),
                      "%s", invalid[i]);
}

START_TEST(modifiers_may_come_in_any_order) {
    isa_form canonical, shuffled;
    ck_assert(isa_decode("setp.lt.and.ftz.f32", &canonical));
    ck_assert(isa_decode("setp.ftz.f32.and.lt", &shuffled));
    uint64_t operands[3][ISA_LANES] = {{0, 0, 0}, {1, 0x800000, 0x800000}, {1, 1, 0}};
    uint64_t results[2][ISA_RESULTS][ISA_LANES] = {};
    isa_run(&canonical, 7, operands, results[0]);
    isa_run(&shuffled, 7, operands, results[1]);
    ck_assert_mem_eq(results[0], results[1], sizeof *results);
    ck_assert_mem_eq(results[0][0], ((uint64_t[]){0, UINT64_MAX, 0}), 3 * sizeof(uint64_t));
}

START_TEST(flops_count_each_value_of_a_pair) {
    isa_form form;
    ck_assert(isa_decode("fma.rn.f16x2", &form));
    ck_assert(form.flops == 4 && form.flop_bits == 16);
    ck_assert(isa_decode("add.f64", &form));
    ck_assert(form.flops == 1 && form.flop_bits == 64);
    ck_assert(isa_decode("mad.lo.s32", &form));
    ck_assert(form.flops == 0);
}

TEST_SUITE(every_form_computes_what_a_gpu_does, narrower_vector_sets_match_the_gpu,
           unknown_and_clashing_modifiers_are_rejected, modifiers_may_come_in_any_order,
           flops_count_each_value_of_a_pair)
