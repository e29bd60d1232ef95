/* The fixture has a line for each case: the mnemonic, and a hash of all that the GPU computed. For
   an approximate function it has a sample of the results themselves. */
#include "sim/util/util.h"
#include "tests/isa/cases.h"

#include <inttypes.h>
#include <stdlib.h>

/* Coprime with the number of edge values, so the sample includes each of them. */
constexpr int SAMPLE_STEP = 25;

static uint32_t hash_outputs(const test_case *self, case_row outputs[CASE_OUTPUTS]) {
    uint64_t hash = 0;
    for (int row = 0; row < self->output_count; row++)
        for (int thread = 0; thread < CASE_THREADS; thread++) {
            uint64_t bits = outputs[row][thread];
            if (self->any_nan && isnan(float_decode(self->any_nan, bits))) bits = UINT64_MAX;
            hash = (hash ^ hash >> 32 ^ bits) * 0x9e3779b97f4a7c15 + 1;
        }
    return (uint32_t)(hash >> 32);
}

void case_record(const test_case *self, case_row outputs[CASE_OUTPUTS], FILE *fixture) {
    fputs(self->mnemonic, fixture);
    if (!self->approximate) fprintf(fixture, " %08" PRIx32, hash_outputs(self, outputs));
    for (int thread = 0; self->approximate && thread < CASE_THREADS; thread += SAMPLE_STEP)
        fprintf(fixture, " %" PRIx64, outputs[0][thread]);
    fputc('\n', fixture);
}

/* Within PTX's bounds: a few units of the last place, or an absolute error where it states one. */
static bool is_close(const test_case *self, uint64_t actual, uint64_t expected) {
    float_format format = self->approximate;
    double a = float_decode(format, actual), b = float_decode(format, expected);
    if (isnan(a) || isnan(b)) return isnan(a) && isnan(b);
    if (case_has_text(self, "sin") || case_has_text(self, "cos")) return fabs(a - b) <= 0x1p-20;
    if (case_has_text(self, "lg2") && fabs(a - b) <= 0x1p-22) return true;
    uint64_t units = case_has_text(self, "ftz.f64")           ? 1ULL << 32
                     : case_has_text(self, "tanh.approx.f32") ? 4096
                                                              : 2;
    actual &= float_get_sign_bit(format) * 2 - 1;
    expected &= float_get_sign_bit(format) * 2 - 1;
    return MAX(actual, expected) - MIN(actual, expected) <= units;
}

bool case_matches_fixture(const test_case *self, case_row outputs[CASE_OUTPUTS], const char *line) {
    char *rest = strchr(line, ' ');
    if (!self->approximate) return strtoull(rest, nullptr, 16) == hash_outputs(self, outputs);
    for (int thread = 0; thread < CASE_THREADS; thread += SAMPLE_STEP) {
        uint64_t actual = outputs[0][thread], expected = strtoull(rest, &rest, 16);
        if (!is_close(self, actual, expected)) return false;
        if (case_has_text(self, "x2") && !is_close(self, actual >> 16, expected >> 16))
            return false;
    }
    return true;
}
