// Chooses the part of each buffer that a counterexample shows, and formats its elements.
#include "harness/grids.h"

#include <string.h>

#include "harness/scalar.h"
#include "harness/selection.h"

constexpr size_t MAX_COLUMNS = 32;

typedef struct {
    size_t max_rows, max_width; // Of one grid.
    size_t max_lines;           // Of all of them.
} layout;

// The first that fits is used. An excerpt leaves room for the map of wrong elements.
static const layout COMPLETE_LAYOUT = {18, GRID_LINE_WIDTH, 22};
static const layout EXCERPT_LAYOUTS[] = {
    {1, GRID_LINE_WIDTH, 15}, // Only for a 1D output.
    {5, (GRID_LINE_WIDTH - GRID_GAP) / 2, 14},
    {3, (GRID_LINE_WIDTH - GRID_GAP) / 2, 15},
    {1, (GRID_LINE_WIDTH - GRID_GAP) / 2, SIZE_MAX},
};

typedef struct {
    const grid_marks *marks;
    const buffer_record *record;
    grid_role role;
    size_t focus; // The element that must be shown.
} grid_source;

static void append_number(GString *text, const grid_source *source, size_t index) {
    const buffer_record *record = source->record;
    scalar_kind kind = record->spec.type.scalar;
    const void *arrays[] = {[GRID_INPUT] = record->view.data,
                            [GRID_EXPECTED] = record->expected,
                            [GRID_ACTUAL] = record->actual};
    const void *array = arrays[source->role];
    if (!buffer_is_defined(record) && SCALAR_TRAITS[kind].size > 1 &&
        scalar_is_poison(kind, array, index)) {
        g_string_append_c(text, '-');
    } else if (SCALAR_TRAITS[kind].is_float &&
               (selection_has_small_values() || kind == SCALAR_F16)) {
        g_string_append_printf(text, "%g", scalar_get(kind, array, index));
    } else {
        g_autofree char *number = scalar_format(kind, array, index);
        g_string_append(text, number);
    }
}

static grid_cell *create_cell(const grid_source *source, size_t element) {
    const buffer_record *record = source->record;
    const bool *used = source->marks->used.members[record->index];
    const bool *required = source->marks->required.members[record->index];
    size_t fields = record->spec.type.fields;
    GString *text = g_string_new(nullptr);
    grid_cell cell = {};
    for (size_t i = element * fields; i < (element + 1) * fields; i++) {
        if (text->len) g_string_append_c(text, ',');
        append_number(text, source, i);
        cell.is_wrong |=
            source->role == GRID_ACTUAL && !compare_matches(source->marks->mismatch, i, i);
        cell.is_used |= source->role == GRID_INPUT && used && used[i];
        cell.is_required |= source->role == GRID_INPUT && required && required[i];
    }
    cell.text = g_string_free(text, false);
    return grid_cell_new(cell);
}

static char *format_label(const buffer_record *record, size_t row, size_t width, size_t count) {
    if (record->spec.depth > 1)
        return g_strdup_printf("[%zu][%zu]", row / record->spec.height, row % record->spec.height);
    if (record->rows > 1) return g_strdup_printf("[%zu]", row);
    return width < count ? g_strdup_printf("[%zu+]", row * width) : g_strdup("");
}

// Returns the start of `count` consecutive indexes below `size`, with `focus` near their middle.
static size_t center_window(size_t focus, size_t count, size_t size) {
    return MIN(focus - MIN(focus, count / 2), size - count);
}

static value_grid *create_window(const grid_source *source, size_t max_rows, size_t max_columns) {
    const buffer_record *record = source->record;
    size_t count = source->role == GRID_INPUT ? record->view.count
                                              : record->compared / record->spec.type.fields;
    size_t width = record->rows > 1 ? record->spec.width
                   : max_rows == 1  ? count
                                    : MIN(count, max_columns);
    size_t height = (count + width - 1) / width;
    size_t row_count = MIN(height, max_rows), column_count = MIN(width, max_columns);
    size_t top = center_window(source->focus / width, row_count, height);
    size_t left = center_window(source->focus % width, column_count, width);
    value_grid grid = {g_strdup(record->spec.name), source->role, .first_column = (int64_t)left,
                       .is_excerpt = row_count < height || column_count < width};
    for (size_t row = top; row < top + row_count; row++) {
        grid_row *added =
            grid_row_new((grid_row){.label = format_label(record, row, width, count)});
        size_t first = row * width + left;
        for (size_t i = first; i < MIN(first + column_count, count); i++)
            grid_cell_list_append(&added->cells, create_cell(source, i));
        grid_row_list_append(&grid.rows, added);
    }
    return value_grid_new(grid);
}

// Returns the most columns with which the grid is at most `max_width` wide. A 1D buffer is wrapped
// at a power of two.
static size_t count_columns(const grid_source *source, layout limits) {
    size_t count = MIN(source->record->spec.width, MAX_COLUMNS);
    for (; count > 1; count--) {
        if (limits.max_rows > 1 && source->record->rows == 1 &&
            count < source->record->spec.width && count & (count - 1))
            continue;
        g_autoptr(value_grid) grid = create_window(source, limits.max_rows, count);
        if (value_grid_measure(grid).width <= limits.max_width) break;
    }
    return count;
}

// Prefers a number that is used but not required or the reverse, then any that is either, and then
// the position of the wrong element.
static size_t find_focus(const grid_marks *marks, const buffer_record *record) {
    const bool *used = marks->used.members[record->index];
    const bool *required = marks->required.members[record->index];
    size_t fields = record->spec.type.fields;
    for (size_t i = 0; used && required && i < record->scalars; i++)
        if (used[i] != required[i]) return i / fields;
    const bool *known = used ? used : required;
    const bool *first = known ? memchr(known, true, record->scalars) : nullptr;
    if (first) return (size_t)(first - known) / fields;
    if (!marks->mismatch) return 0;
    const buffer_spec *output = &marks->mismatch->record->spec;
    size_t element = marks->wrong_index / output->type.fields;
    return MIN(element / output->width, record->rows - 1) * record->spec.width +
           MIN(element % output->width, record->spec.width - 1);
}

static value_grid_list create_all(const grid_marks *marks, layout limits) {
    value_grid_list grids = {};
    for (size_t i = 0; buffer_get(i); i++) {
        const buffer_record *record = buffer_get(i);
        if (!buffer_is_defined(record) || !record->scalars) continue;
        grid_source input = {marks, record, GRID_INPUT, find_focus(marks, record)};
        value_grid_list_append(
            &grids, create_window(&input, limits.max_rows, count_columns(&input, limits)));
    }
    if (!marks->mismatch) return grids;
    const buffer_record *record = marks->mismatch->record;
    size_t focus = marks->wrong_index / record->spec.type.fields;
    grid_source outputs[] = {{marks, record, GRID_EXPECTED, focus},
                             {marks, record, GRID_ACTUAL, focus}};
    size_t expected_count = count_columns(&outputs[0], limits),
           actual_count = count_columns(&outputs[1], limits);
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++)
        value_grid_list_append(
            &grids, create_window(&outputs[i], limits.max_rows, MIN(expected_count, actual_count)));
    return grids;
}

static size_t count_lines(const value_grid_list *grids) {
    size_t line_count = 0;
    for (size_t first = 0, height = 0; first < grids->count; line_count += height)
        first = value_grid_find_band_end(grids, first, &height);
    return line_count;
}

value_grid_list grids_create(const grid_marks *marks) {
    value_grid_list grids = create_all(marks, COMPLETE_LAYOUT);
    if (counterexample_is_complete(&(counterexample){.grids = grids}) &&
        count_lines(&grids) <= COMPLETE_LAYOUT.max_lines)
        return grids;
    if (!marks->mismatch) {
        value_grid_list_clear(&grids);
        return grids;
    }
    for (const layout *limits = EXCERPT_LAYOUTS + (marks->mismatch->record->rows > 1);; limits++) {
        value_grid_list_clear(&grids);
        grids = create_all(marks, *limits);
        if (count_lines(&grids) <= limits->max_lines) return grids;
    }
}
