// Prints findings as a compiler prints its diagnostics.
#include "report/terminal/finding_report.h"

#include <inttypes.h>

#include "base/terminal.h"

static char *format_body(const finding *diagnostic) {
    GString *text = g_string_new(nullptr);
    g_string_append_printf(text, "%s [%s]\n", diagnostic->message, diagnostic->kind);
    for (size_t i = 0; i < diagnostic->locations.count; i++) {
        const source_location *location = diagnostic->locations.items[i];
        if (i && !text_equal(location->file, diagnostic->locations.items[i - 1]->file))
            g_string_append_printf(text, "  %s:%" PRId64 ":\n", location->file, location->line);
        g_string_append_printf(text, "%5" PRId64 " | %s\n", location->line, location->source);
        if (location->note && *location->note)
            g_string_append_printf(text, "  %s\n", location->note);
    }
    const char *advice = diagnostic->advice;
    if (*advice) g_string_append_printf(text, "  %s", advice);
    if (diagnostic->repeat_count > 0) {
        g_autofree char *count = text_grouped((uint64_t)diagnostic->repeat_count);
        g_string_append_printf(text, "%s%s more like it.", *advice ? " " : "  ", count);
    }
    if (*advice || diagnostic->repeat_count > 0) g_string_append(text, "\n");
    return g_string_free(text, false);
}

void finding_report_print(FILE *stream, const finding *diagnostic) {
    if (diagnostic->locations.count) {
        const source_location *first = diagnostic->locations.items[0];
        terminal_print(stream, TERMINAL_BOLD, "%s:%" PRId64 ": ", first->file, first->line);
    }
    terminal_print(stream, diagnostic->severity == SEVERITY_ERROR ? TERMINAL_RED : TERMINAL_YELLOW,
                   "%s: ", FINDING_SEVERITY_NAMES[diagnostic->severity]);
    g_autofree char *body = format_body(diagnostic);
    terminal_print(stream, TERMINAL_PLAIN, "%s\n", body);
}
