// Compares results with the reference's.
#include "harness/compare.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "harness/confirm.h"
#include "harness/parallel.h"
#include "harness/pictures.h"
#include "harness/scalar.h"
#include "harness/selection.h"
#include "harness/state.h"

// A test's tolerance suits its own values. With small ones, only a larger error counts as wrong.
static const double SMALL_VALUE_TOLERANCE = 1e-3;

// One correct byte in 256 equals the poison, which is too many to confirm against the reference.
bool compare_looks_written(const buffer_record *record, size_t index) {
    scalar_kind kind = record->spec.type.scalar;
    if (SCALAR_TRAITS[kind].is_float) return !isnan(scalar_get(kind, record->actual, index));
    return SCALAR_TRAITS[kind].size == 1 || buffer_is_defined(record) ||
           !scalar_is_poison(kind, record->actual, index);
}

bool compare_is_computed(const buffer_record *record, size_t index) {
    scalar_kind kind = record->spec.type.scalar;
    return !state.sampled || scalar_get_bits(kind, record->expected, index) !=
                                 scalar_get_bits(kind, record->view.data, index);
}

bool compare_matches(const comparison *compared, size_t got, size_t expected_index) {
    const buffer_record *record = compared->record;
    scalar_kind kind = record->spec.type.scalar;
    if (!compare_is_computed(record, expected_index)) return compare_looks_written(record, got);
    uint64_t expected_bits = scalar_get_bits(kind, record->expected, expected_index);
    if (scalar_get_bits(kind, record->actual, got) == expected_bits) return true;

    double own = record->allowed_error ? record->allowed_error[expected_index] : 0;
    if (isinf(own)) return compare_looks_written(record, got);
    double target = scalar_get(kind, record->expected, expected_index);
    double allowed = own + compared->allowed.absolute + compared->allowed.relative * fabs(target);
    if (allowed == 0 && !SCALAR_TRAITS[kind].is_float) return false; // A double can round 64 bits.
    // Written so that NaN, on either side, fails.
    return isfinite(target) && fabs(scalar_get(kind, record->actual, got) - target) <= allowed;
}

typedef struct {
    comparison compared;
    atomic_bool differs;
    atomic_bool has_suspects;
} scan;

// A sufficient condition for compare_matches() on each scalar of the range, and much faster.
static bool is_range_within_tolerance(const comparison *compared, size_t first, size_t end) {
    const buffer_record *record = compared->record;
    size_t size = SCALAR_TRAITS[record->spec.type.scalar].size;
    if (state.sampled) return false;
    if (memcmp((char *)record->actual + first * size, (char *)record->expected + first * size,
               (end - first) * size) == 0)
        return true;
    if (record->spec.type.scalar != SCALAR_F32) return false;
    const float *values = record->actual, *targets = record->expected;
    for (size_t i = first; i < end; i++) {
        double target = targets[i], extra = record->allowed_error ? record->allowed_error[i] : 0;
        double allowed =
            extra + compared->allowed.absolute + compared->allowed.relative * fabs(target);
        if (!isfinite(target) || !(fabs(values[i] - target) <= allowed)) return false;
    }
    return true;
}

static void scan_scalars(scan *job, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        if (compare_matches(&job->compared, i, i)) continue;
        if (!state.replaying && !compare_is_computed(job->compared.record, i)) {
            job->has_suspects = true;
            continue;
        }
        job->differs = true;
        return;
    }
}

static void scan_range(size_t first, size_t end, void *context) {
    constexpr size_t CHUNK_SCALARS = 4096;
    scan *job = context;
    for (size_t start = first; start < end && !job->differs; start += CHUNK_SCALARS) {
        size_t chunk_end = MIN(start + CHUNK_SCALARS, end);
        if (!is_range_within_tolerance(&job->compared, start, chunk_end))
            scan_scalars(job, start, chunk_end);
    }
}

// Small values can be zero or equal, which random ones never are, and the reference may divide.
static void require_finite_reference(const buffer_record *record) {
    scalar_kind kind = record->spec.type.scalar;
    for (size_t i = 0; i < record->compared; i++)
        if (!isfinite(scalar_get(kind, record->expected, i)) &&
            !scalar_is_poison(kind, record->expected, i))
            selection_end_test();
}

void harness_compare(buffer *output, tolerance allowed) {
    buffer_record *record = buffer_get_record(output);
    bool was_exposed = record->is_exposed;
    actual(output);
    record->is_exposed = was_exposed;
    if (!record->expected)
        state_abort("lab", "the lab's test expects nothing of `%s`", record->spec.name);
    state.comparison_count++;
    if (selection_is_dry()) {
        if (selection.on_dry_compare) selection.on_dry_compare(record);
        return;
    }
    if (selection_has_small_values() && SCALAR_TRAITS[record->spec.type.scalar].is_float)
        allowed = (tolerance){allowed.absolute + SMALL_VALUE_TOLERANCE,
                              allowed.relative + SMALL_VALUE_TOLERANCE};
    if (state.replaying) confirm_restore_suspects(record);
    pictures_keep_image(record);
    scan job = {.compared = {record, allowed, was_exposed}};
    parallel_for(record->compared, scan_range, &job);
    if (job.differs) {
        if (selection_has_small_values()) require_finite_reference(record);
        state.mismatch = job.compared;
        state_fail_with(compare_diagnose(&job.compared));
    }
    if (job.has_suspects) confirm_record_suspects(&job.compared);
}

void expect_equal(buffer *output) {
    harness_compare(output, (tolerance){});
}

void expect_value(const char *what, double got, double expected_value, double allowed) {
    if (selection_has_small_values() && (allowed > 0 || expected_value != floor(expected_value)))
        allowed += SMALL_VALUE_TOLERANCE * (1 + fabs(expected_value));
    if (selection_is_dry() || fabs(got - expected_value) <= allowed) return;
    if (selection_has_small_values() && !isfinite(expected_value)) selection_end_test();
    if (allowed > 0)
        state_fail("wrong-answer", nullptr, "%s is %.9g, and should be within %.2g of %.9g", what,
                   got, allowed, expected_value);
    state_fail("wrong-answer", nullptr, "%s is %.17g, and should be %.17g", what, got,
               expected_value);
}

static int compare_lines(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

// Returns the sorted lines that are not empty, followed by nullptr. The case owns them.
static char **sort_lines(const char *text, size_t *count) {
    char **lines = (char **)case_memory(strlen(text) + 1, sizeof *lines);
    char *rest = state_keep(g_strdup(text));
    while ((lines[*count] = strtok_r(rest, "\n", &rest))) ++*count;
    qsort((void *)lines, *count, sizeof *lines, compare_lines);
    return lines;
}

// Merges both sorted lists, and adds the first few lines that only one has to the `details`.
static void list_differences(task_failure *failure, char **got, char **expected_lines) {
    constexpr int MAX_SHOWN = 3;
    size_t missing_count = 0, extra_count = 0;
    while (*got || *expected_lines) {
        int order = *got ? -1 : 1;
        if (*got && *expected_lines) order = strcmp(*got, *expected_lines);
        if (order < 0 && extra_count++ < MAX_SHOWN)
            text_list_adopt(&failure->details, g_strdup_printf("not expected: \"%.100s\"", *got));
        if (order > 0 && missing_count++ < MAX_SHOWN)
            text_list_adopt(&failure->details,
                            g_strdup_printf("missing:      \"%s\"", *expected_lines));
        got += order <= 0;
        expected_lines += order >= 0;
    }
}

void expect_printed_lines(const char *lines) {
    if (selection_is_dry()) return;
    size_t got_count = 0, expected_count = 0;
    char **got = sort_lines(printed(), &got_count);
    char **expected_lines = sort_lines(lines, &expected_count);
    if (!g_strv_equal((const char *const *)got, (const char *const *)expected_lines)) {
        task_failure *failure = task_failure_new((task_failure){
            .kind = g_strdup("wrong-output"),
            .message = got_count
                           ? g_strdup_printf("the printed lines differ: %zu printed, %zu expected",
                                             got_count, expected_count)
                           : g_strdup("nothing was printed"),
            .output = g_strdup(""),
        });
        list_differences(failure, got, expected_lines);
        state_fail_with(failure);
    }
    if (state.printed_late)
        state_fail("wrong-output",
                   "A launch does not wait, and a kernel's text comes out only once the host does.",
                   "the lines are right, but your function returned before they were printed");
}
