// Prints a counterexample's grids side by side, and the provenance of its first wrong element.
#include "report/terminal/counterexample_report.h"

#include <string.h>

#include "report/terminal/failure_report.h"

static terminal_style get_cell_style(const grid_cell *cell) {
    if (cell->is_wrong) return TERMINAL_RED;
    if (cell->is_used) return cell->is_required ? TERMINAL_GREEN : TERMINAL_YELLOW;
    return cell->is_required ? TERMINAL_CYAN : TERMINAL_PLAIN;
}

// Spaces are printed only before further text, so that no line ends with one.
typedef struct {
    FILE *stream;
    size_t column;
} line_printer;

static void print_at(line_printer *printer, size_t column, terminal_style style, const char *text) {
    if (!*text) return;
    fprintf(printer->stream, "%*s", (int)(column - MIN(column, printer->column)), "");
    terminal_print(printer->stream, style, "%s", text);
    printer->column = MAX(column, printer->column) + strlen(text);
}

// Line 0 is the title, and line 1 has the column indexes.
static void print_grid_line(line_printer *printer, size_t left, const value_grid *grid,
                            size_t line) {
    grid_size size = value_grid_measure(grid);
    g_autofree char *title = value_grid_format_title(grid);
    if (line == 0) print_at(printer, left, TERMINAL_BOLD, title);
    if (line == 0 || line >= size.height || !grid->rows.count) return;
    const grid_row *row = grid->rows.items[line == 1 ? 0 : line - 2];
    if (line > 1) print_at(printer, left, TERMINAL_DIM, row->label);
    if (line == 1 && !*row->label) print_at(printer, left, TERMINAL_DIM, GRID_INDEX_LABEL);
    for (size_t i = 0; i < row->cells.count; i++) {
        const grid_cell *cell = row->cells.items[i];
        size_t right = left + size.label_width + (i + 1) * (size.cell_width + 2) - 1;
        g_autofree char *index = g_strdup_printf("%zu", (size_t)grid->first_column + i);
        const char *text = line == 1 ? index : cell->text;
        print_at(printer, right - strlen(text), line == 1 ? TERMINAL_DIM : get_cell_style(cell),
                 text);
        if (line > 1 && cell->is_wrong) print_at(printer, right, TERMINAL_RED, "*");
    }
}

static void print_grids(FILE *stream, const value_grid_list *grids) {
    constexpr size_t INDENT_WIDTH = 6;
    for (size_t first = 0, end = 0, height = 0; first < grids->count; first = end) {
        end = value_grid_find_band_end(grids, first, &height);
        for (size_t line = 0; line < height; line++) {
            line_printer printer = {stream, 0};
            for (size_t i = first, left = INDENT_WIDTH; i < end; i++) {
                print_grid_line(&printer, left, grids->items[i], line);
                left += value_grid_measure(grids->items[i]).width + GRID_GAP;
            }
            fputc('\n', stream);
        }
    }
}

static void print_writer(FILE *stream, const element_writer *writer) {
    const source_location *location = writer->location;
    g_autofree char *launch = writer->launch_index ? g_strdup_printf(", in launch %d of the call",
                                                                     (int)writer->launch_index + 1)
                                                   : g_strdup("");
    g_autofree char *line =
        location ? g_strdup_printf(", at %s:%d:", location->file, (int)location->line)
                 : g_strdup(".");
    failure_report_print_paragraph(stream, TERMINAL_PLAIN, "Thread %s of block %s of `%s` %s%s%s",
                                   writer->thread, writer->block, writer->kernel,
                                   writer->is_atomic ? "made its last atomic update" : "wrote it",
                                   launch, line);
    if (!location) return;
    const char *source = location->source + strspn(location->source, " \t");
    terminal_print(stream, TERMINAL_PLAIN, "    %5d | %s\n", (int)location->line, source);
}

static void print_use(FILE *stream, const char *element, const input_use *use) {
    g_autofree char *nothing = g_strdup_printf("no element of %s", use->buffer);
    const char *used = use->used && !*use->used ? nothing : use->used;
    const char *required = use->required && !*use->required ? "none" : use->required;
    // Correct code may read an input that cancels, as in the softmax of one element.
    if (used && use->required && !*use->required && !use->is_correct)
        failure_report_print_paragraph(
            stream, TERMINAL_PLAIN,
            "%s used %s. In this case, its expected value does not depend on %s.", element, used,
            use->buffer);
    else if (!used)
        failure_report_print_paragraph(stream, TERMINAL_PLAIN, "%s should use %s.", element,
                                       required);
    else if (!required || use->is_correct)
        failure_report_print_paragraph(stream, TERMINAL_PLAIN, "%s used %s%s.", element, used,
                                       required ? ", as it should" : "");
    else
        failure_report_print_paragraph(stream, TERMINAL_YELLOW, "%s used %s, and should use %s.",
                                       element, used, required);
}

void counterexample_report_print(FILE *stream, const counterexample *example) {
    failure_report_print_paragraph(stream, TERMINAL_BOLD,
                                   "The smallest failing case is %s:", example->case_name);
    if (*example->call)
        failure_report_print_paragraph(stream, TERMINAL_DIM, "%s%s", example->call,
                                       example->element ? "   (* wrong, - unwritten)" : "");
    print_grids(stream, &example->grids);
    failure_report_print_paragraph(stream, TERMINAL_RED, "%s", example->message);
    if (example->writer) print_writer(stream, example->writer);
    for (size_t i = 0; example->element && i < example->uses.count; i++)
        print_use(stream, example->element, example->uses.items[i]);
}
