// Says which elements of a result are wrong, what pattern they make, and what usually causes it.
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "harness/compare.h"
#include "harness/scalar.h"
#include "harness/state.h"
#include "sim/sim.h"

constexpr int MAX_EXAMPLES = 4;
constexpr int MIN_COUNT_FOR_PATTERN = 8;
constexpr int MIN_COUNT_FOR_EDGES = 32;
constexpr int MAP_SIDE = 64;
constexpr int MAP_CELLS_PER_LINE = 1024;

// Counts of the wrong numbers, and where they lie.
typedef struct {
    const comparison *compared;
    const buffer_record *record;
    size_t wrong, untouched, stray, zero, not_finite, nearly, leftover;
    size_t first, last;
    size_t min_column, min_row;
    size_t interior; // Those that are not near an edge.
    size_t examples[MAX_EXAMPLES];
} mismatch_stats;

static bool is_untouched(const buffer_record *record, const void *array, size_t index) {
    scalar_kind kind = record->spec.type.scalar;
    return scalar_get_bits(kind, array, index) == scalar_get_bits(kind, record->view.data, index);
}

// The simulator lets unwritten memory be copied, so its filling can reach a result with no finding.
static bool is_leftover(const buffer_record *record, size_t index) {
    size_t size = SCALAR_TRAITS[record->spec.type.scalar].size;
    const unsigned char *bytes = (const unsigned char *)record->actual + index * size;
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != SIM_UNINITIALIZED_BYTE) return false;
    return size > 1; // A single byte can match by chance.
}

static bool is_near_edge(size_t position, size_t size) {
    size_t margin = size / 8 < 16 ? size / 8 + 1 : 16;
    return size > 1 && (position < margin || position >= size - margin);
}

static void record_wrong_element(mismatch_stats *found, size_t index) {
    const buffer_record *record = found->record;
    const buffer_spec *spec = &record->spec;
    double got = scalar_get(spec->type.scalar, record->actual, index);
    double expected_value = scalar_get(spec->type.scalar, record->expected, index);
    size_t column = index / spec->type.fields % spec->width;
    size_t row = index / spec->type.fields / spec->width;
    if (found->wrong < MAX_EXAMPLES) found->examples[found->wrong] = index;
    if (found->wrong++ == 0) found->first = index;
    found->last = index;
    found->untouched += is_untouched(record, record->actual, index);
    found->stray += !state.sampled && is_untouched(record, record->expected, index);
    found->zero += got == 0;
    found->leftover += is_leftover(record, index);
    found->not_finite += !isfinite(got);
    found->nearly += SCALAR_TRAITS[spec->type.scalar].is_float
                         ? fabs(got - expected_value) <= 2e-3 * fmax(fabs(expected_value), 1)
                         : fabs(got - expected_value) <= 1;
    found->min_column = MIN(found->min_column, column);
    found->min_row = MIN(found->min_row, row);
    found->interior += !is_near_edge(column, spec->width) && !is_near_edge(row, record->rows);
}

static bool is_all_unwritten(const mismatch_stats *found) {
    if (found->untouched < found->wrong) return false;
    for (size_t i = 0; i < found->record->compared; i++)
        if (!is_untouched(found->record, found->record->actual, i)) return false;
    return true;
}

// A few numbers in a wrong stretch can be right by chance.
static bool is_tail(const mismatch_stats *found) {
    size_t length = found->record->compared - found->first;
    return found->first > 0 && found->wrong * 10 >= length * 9;
}

// A wide stride also leaves nearly everything unwritten, but that makes gaps and not a tail.
static bool has_unwritten_tail(const mismatch_stats *found) {
    if (found->untouched < found->wrong || !is_tail(found)) return false;
    for (size_t i = found->first; i < found->record->compared; i++)
        if (!is_untouched(found->record, found->record->actual, i)) return false;
    return true;
}

// A first element or two that are right by symmetry do not make the rest a tail.
static bool has_wrong_tail(const mismatch_stats *found) {
    return is_tail(found) &&
           (found->first >= MIN_COUNT_FOR_PATTERN || 2 * found->first >= found->record->compared);
}

static bool is_transposed(const mismatch_stats *found) {
    const buffer_spec *spec = &found->record->spec;
    if (spec->width < 2 || spec->height < 2 || spec->depth > 1 || state.sampled) return false;
    size_t fields = spec->type.fields;
    for (size_t i = 0; i < found->record->compared; i++) {
        size_t element = i / fields;
        size_t mirrored = element % spec->width * spec->height + element / spec->width;
        if (!compare_matches(found->compared, mirrored * fields + i % fields, i)) return false;
    }
    return true;
}

static bool is_shifted(const mismatch_stats *found) {
    if (found->wrong < MIN_COUNT_FOR_PATTERN || state.sampled) return false;
    size_t step = found->record->spec.type.fields;
    bool early = true;
    bool late = true;
    for (size_t i = step; i < found->record->compared && (early || late); i++) {
        early = early && compare_matches(found->compared, i - step, i);
        late = late && compare_matches(found->compared, i, i - step);
    }
    return early || late;
}

typedef struct {
    const char *name;
    bool matches;
    const char *description, *cause;
} pattern;

// Returns the first pattern that matches.
static pattern find_pattern(const mismatch_stats *found) {
    const buffer_record *record = found->record;
    size_t wrong = found->wrong;
    bool is_unwritten = found->untouched == wrong, is_close = found->nearly == wrong;
    const pattern patterns[] = {
        {"never-written", is_all_unwritten(found), "nothing was written to it",
         "No kernel ran, no thread stored its result, or the result was not copied back."},
        {"columns",
         is_unwritten && record->rows > 1 && found->min_column > 0 && found->min_row == 0,
         "the last columns were never written",
         "The grid does not cover the width. Is it rounded up, with x for columns and y for rows?"},
        {"tail", has_unwritten_tail(found), "the tail was never written",
         "The threads do not reach that far, or too few bytes were copied. Is the number of blocks "
         "rounded up? Does each loop go to the end? Is each size in bytes?"},
        {"gaps", is_unwritten, "they were never written",
         "No thread's index reaches them. Check the index, the stride and the grid."},
        {"stray", found->stray == wrong && record->spec.role == ROLE_OUTPUT,
         "they should have been left alone", "A bounds test is missing or too loose."},
        {"not-finite", found->not_finite == wrong, "they are NaN or infinite",
         "A value grew too large for its type, was divided by zero, was used before it was set, or "
         "was "
         "read from outside a buffer."},
        {"zero", found->zero == wrong && wrong > 1, "they are all zero",
         "The inputs were not copied, zero padding replaced them, or an integer division truncated "
         "the value."},
        {"transposed", is_transposed(found), "the result is transposed",
         "Rows and columns are swapped. In row-major order an index is row * width + column."},
        {"shifted", is_shifted(found), "the result is shifted by one element",
         "An index is off by one."},
        {"rounding", is_close && !SCALAR_TRAITS[record->spec.type.scalar].is_float,
         "each is off by one",
         "A loop runs one iteration too many or too few, a comparison has >= for >, or a value is "
         "rounded the wrong way."},
        {"rounding", is_close, "each is close, but further off than rounding allows",
         "Precision was lost in a narrower type or an approximate function, or a value is rounded "
         "the "
         "wrong way."},
        {"tail", has_wrong_tail(found), "the start is right, and the rest is not",
         "The first block or step is right and later ones are not, or the last, partial block is "
         "mishandled."},
        {"edges", found->interior == 0 && record->view.count >= MIN_COUNT_FOR_EDGES,
         "only elements near the edges are wrong",
         "Check what happens at the boundaries, and in the last, partial block."},
        {"leftovers", found->leftover == wrong, "they hold leftovers",
         "They were copied from memory that nothing had written, such as a slot of a tile that no "
         "thread filled."},
        {"everywhere", wrong * 10 >= record->compared * 9, nullptr,
         "Work the first element out by hand. Check the formula and the indices, and that every "
         "value "
         "it starts from was copied or set in this call."},
        {"scattered", true, nullptr,
         "Work out which thread and block handle the first wrong element."},
    };
    const pattern *first = patterns;
    while (!first->matches) first++;
    return *first;
}

char *compare_describe_element(const buffer_record *record, size_t index) {
    scalar_kind kind = record->spec.type.scalar;
    char *name = state_keep(buffer_format_element(record, index));
    char *got = state_keep(scalar_format(kind, record->actual, index));
    char *expected_value = state_keep(scalar_format(kind, record->expected, index));
    bool untouched = is_untouched(record, record->actual, index);
    if (is_untouched(record, record->expected, index) && !buffer_is_defined(record))
        return untouched || state.sampled
                   ? g_strdup_printf("%s was not written, or is not a number", name)
                   : g_strdup_printf("%s is %s, and should not be written", name, got);
    if (untouched && !buffer_is_defined(record))
        return g_strdup_printf("%s was not written, and should be %s", name, expected_value);
    return g_strdup_printf("%s is %s%s, and should be %s", name, untouched ? "still " : "", got,
                           expected_value);
}

// Draws the buffer in cells, row by row: '.' right, 'u' unwritten, 'x' wrong. The worst wins.
static mismatch_map *draw_map(const comparison *compared) {
    const buffer_record *record = compared->record;
    size_t width = record->spec.width;
    size_t max_columns = record->rows > 1 ? MAP_SIDE : MAP_CELLS_PER_LINE;
    size_t cell_width = (width + max_columns - 1) / max_columns;
    size_t cell_height = (record->rows + MAP_SIDE - 1) / MAP_SIDE;
    size_t columns = (width + cell_width - 1) / cell_width;
    size_t rows = (record->rows + cell_height - 1) / cell_height;
    char *cells = g_strnfill(columns * rows, '.');
    for (size_t i = 0; i < record->compared; i++) {
        if (compare_matches(compared, i, i)) continue;
        size_t element = i / record->spec.type.fields;
        char *cell = &cells[element / width / cell_height * columns + element % width / cell_width];
        if (*cell != 'x') *cell = is_untouched(record, record->actual, i) ? 'u' : 'x';
    }
    return mismatch_map_new((mismatch_map){g_strdup(record->spec.name), (int64_t)width,
                                           (int64_t)record->rows, (int64_t)columns, (int64_t)rows,
                                           (int64_t)cell_width, (int64_t)cell_height, cells});
}

static char *format_headline(const mismatch_stats *found, const char *description) {
    const buffer_record *record = found->record;
    g_autoptr(GString) text = g_string_new(nullptr);
    g_string_append_printf(text, "`%s` is wrong in %s of %s %s", record->spec.name,
                           (char *)state_keep(text_grouped(found->wrong)),
                           (char *)state_keep(text_grouped(record->compared)),
                           record->spec.type.fields > 1 ? "fields" : "elements");
    if (found->wrong > MAX_EXAMPLES && found->wrong < record->compared)
        g_string_append_printf(text, ", from %s to %s",
                               (char *)state_keep(buffer_format_element(record, found->first)),
                               (char *)state_keep(buffer_format_element(record, found->last)));
    if (description) g_string_append_printf(text, ": %s", description);
    return text_take(text);
}

task_failure *compare_diagnose(const comparison *compared) {
    const buffer_record *record = compared->record;
    mismatch_stats found = {.compared = compared, .record = record};
    found.min_column = found.min_row = SIZE_MAX;
    for (size_t i = 0; i < record->compared; i++)
        if (!compare_matches(compared, i, i)) record_wrong_element(&found, i);

    pattern chosen = find_pattern(&found);
    task_failure *failure = task_failure_new((task_failure){
        .kind = g_strdup("wrong-answer"),
        .pattern = g_strdup(chosen.name),
        .message = format_headline(&found, chosen.description),
        .cause = g_strdup(chosen.cause),
        .map = draw_map(compared),
    });
    for (size_t i = 0; i < found.wrong && i < MAX_EXAMPLES; i++)
        text_list_adopt(&failure->details, compare_describe_element(record, found.examples[i]));
    return failure;
}
