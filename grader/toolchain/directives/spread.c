// OpenMP's directives name their levels. OpenACC leaves them to GCC, which notes what it chose.
#include "toolchain/directives/spread.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

// Beside the levels, a line may be found to hold a loop.
constexpr int LOOPS = 4;
constexpr int VISITED = 8;

typedef struct {
    const gimple_line *lines;
    const text_list *notes;
    unsigned *functions; // What each function holds, at the index of its heading.
} scan_state;

unsigned spread_of_note(const char *note) {
    const char *levels = strstr(note, "assigned OpenACC");
    if (!levels) return 0;
    return (strstr(levels, " gang ") ? SPREAD_BLOCKS : 0) |
           (strstr(levels, " worker ") || strstr(levels, " vector ") ? SPREAD_THREADS : 0);
}

unsigned spread_of_directive(const gimple_line *directive, const text_list *notes,
                             unsigned unnoted) {
    char *location =
        g_strdup_printf(":%ld:%ld: optimized: assigned", directive->line, directive->column);
    unsigned levels = 0;
    bool noted = false;
    for (size_t i = 0; i < notes->count; i++) {
        if (!strstr(notes->items[i], location)) continue;
        noted = true;
        levels |= spread_of_note(notes->items[i]);
    }
    free(location);
    return noted ? levels : unnoted;
}

static bool starts_region(const char *text) {
    static const char TARGET[] = "#pragma omp target ";
    if (!g_str_has_prefix(text, TARGET)) return false;
    text += strlen(TARGET);
    for (const char *const *kind = TEXTS("oacc_parallel", "oacc_kernels", "oacc_serial"); *kind;
         kind++)
        if (g_str_has_prefix(text, *kind)) return true;
    for (const char *const *kind = TEXTS("oacc_", "data", "update", "enter", "exit"); *kind; kind++)
        if (g_str_has_prefix(text, *kind)) return false;
    return true;
}

static unsigned scan_lines(scan_state *file, const gimple_line *start, const gimple_line *end);

static unsigned scan_callee(scan_state *file, const char *statement) {
    const char *assigned = strstr(statement, " = "), *call = assigned ? assigned + 3 : statement;
    size_t length = gimple_name_length(call);
    if (!length || !g_str_has_prefix(call + length, " (")) return 0;
    g_autofree char *name = g_strndup(call, length);
    const gimple_line *heading = file->lines;
    while (heading->text && !(heading->indent == 0 && text_equal(heading[1].text, "{") &&
                              gimple_mentions(heading->text, name)))
        heading++;
    if (!heading->text) return 0;
    unsigned *found = &file->functions[heading - file->lines];
    if (!*found) {
        *found = VISITED; // It may call itself.
        *found |= scan_lines(file, heading + 1, gimple_end_of(heading));
    }
    return *found;
}

static unsigned scan_line(scan_state *file, const gimple_line *line) {
    static const struct {
        const char *sign;
        unsigned level;
    } OPENMP[] = {{"#pragma omp distribute", SPREAD_BLOCKS},
                  {"omp_get_team_num", SPREAD_BLOCKS},
                  {"#pragma omp parallel", SPREAD_THREADS},
                  {"#pragma omp loop", SPREAD_BOTH}};
    if (g_str_has_prefix(line->text, "#pragma acc loop") ||
        g_str_has_prefix(line->text, "#pragma omp target oacc_kernels"))
        return spread_of_directive(line, file->notes, SPREAD_BOTH); // The benefit of the doubt.
    for (size_t i = 0; i < COUNT_OF(OPENMP); i++)
        if (strstr(line->text, OPENMP[i].sign)) return OPENMP[i].level;
    return scan_callee(file, line->text);
}

static unsigned scan_lines(scan_state *file, const gimple_line *start, const gimple_line *end) {
    unsigned found = 0;
    for (const gimple_line *line = start; line < end && line->text; line++)
        found |= scan_line(file, line) | (gimple_end_of_loop(line, end) ? LOOPS : 0);
    return found;
}

// What stands outside the nests, such as `omp parallel`, counts for them all.
static unsigned get_region_levels(scan_state *file, const gimple_line *region) {
    unsigned outside = 0, every_nest = SPREAD_BOTH;
    const gimple_line *end = gimple_end_of(region);
    for (const gimple_line *line = region, *next; line < end; line = next) {
        next = gimple_end_of_loop(line, end);
        if (!next) next = line + 1;
        unsigned found = scan_lines(file, line, next);
        if (found & LOOPS)
            every_nest &= found;
        else
            outside |= found;
    }
    return outside | every_nest;
}

unsigned spread_of_every_nest(const gimple_line *lines, const text_list *notes) {
    size_t count = 0;
    while (lines[count].text) count++;
    scan_state file = {lines, notes, memory_alloc(count + 1, sizeof(unsigned))};
    unsigned levels = SPREAD_BOTH;
    for (const gimple_line *line = lines; line->text; line++)
        if (starts_region(line->text)) levels &= get_region_levels(&file, line);
    free(file.functions);
    return levels;
}
