/* Colour, the progress line, and keeping control characters out of the terminal. */
#include "base/terminal.h"
#include "base/files.h"
#include "base/text.h"
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

constexpr int BAR_WIDTH = 24;
constexpr int USUAL_COLUMNS = 80;

static const char *const STYLE_CODES[] = {
    [TERMINAL_BOLD] = "1",     [TERMINAL_DIM] = "2",       [TERMINAL_RED] = "1;31",
    [TERMINAL_GREEN] = "1;32", [TERMINAL_YELLOW] = "1;33", [TERMINAL_CYAN] = "36",
};

static bool progress_shown, is_within_relayed_line;

bool terminal_is_live(FILE *stream) {
    return isatty(fileno(stream)) && !text_equal(getenv("TERM"), "dumb");
}

static bool is_colour_enabled(FILE *stream) {
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && terminal_is_live(stream);
}

char *terminal_escape(const char *text) {
    char *valid = g_utf8_make_valid(text, strlen(text));
    g_autoptr(GString) result = g_string_new(nullptr);
    for (const unsigned char *at = (unsigned char *)valid; *at; at++) {
        if (at[0] == '\r' && at[1] == '\n') continue;
        bool high_control = at[0] == 0xc2 && at[1] < 0xa0; /* U+0080 to U+009F */
        if (high_control) at++;
        if (high_control || *at == 0x7f || (*at < ' ' && *at != '\n' && *at != '\t'))
            g_string_append_printf(result, "\\x%02x", *at);
        else
            g_string_append_len(result, (const char *)at, 1);
    }
    free(valid);
    return text_take(result);
}

__attribute__((format(printf, 1, 0))) static char *format_safely(const char *format,
                                                                 va_list arguments) {
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    return terminal_escape(raw);
}

void terminal_print(FILE *stream, terminal_style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = format_safely(format, arguments);
    va_end(arguments);
    terminal_progress_clear();
    if (style != TERMINAL_PLAIN && is_colour_enabled(stream))
        fprintf(stream, "\033[%sm%s\033[0m", STYLE_CODES[style], text);
    else
        fputs(text, stream);
}

void terminal_progress(const char *format, ...) {
    if (!terminal_is_live(stderr)) return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = format_safely(format, arguments);
    va_end(arguments);
    struct winsize window = {};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    size_t room = (window.ws_col ? window.ws_col : USUAL_COLUMNS) - 1U;
    size_t length = strcspn(text, "\n\t");
    if (length > room) length = room; /* A line that wraps cannot be redrawn. */
    while (length > 0 && (text[length] & 0xc0) == 0x80) length--;
    fflush(stdout);
    fprintf(stderr, "\r%.*s\033[K", (int)length, text);
    progress_shown = true;
}

void terminal_progress_bar(size_t done, size_t total, double seconds, const char *label) {
    char bar[BAR_WIDTH + 1] = {}, left[48] = "";
    for (size_t i = 0; i < BAR_WIDTH; i++) bar[i] = i * total < done * BAR_WIDTH ? '#' : '.';
    if (done > 0 && done < total) {
        long remaining = (long)(seconds / (double)done * (double)(total - done)) + 1;
        snprintf(left, sizeof left, ", %ld:%02ld left", remaining / 60, remaining % 60);
    }
    terminal_progress("[%s] %zu/%zu%s  %s", bar, done, total, left, label);
}

void terminal_progress_clear(void) {
    if (progress_shown) fputs("\r\033[K", stderr);
    progress_shown = false;
}

void terminal_relay(int descriptor, const char *bytes, size_t length) {
    if (length && isatty(descriptor)) {
        terminal_progress_clear();
        is_within_relayed_line = bytes[length - 1] != '\n';
    }
    files_write_all(descriptor, bytes, length);
}

bool terminal_is_within_relayed_line(void) {
    return is_within_relayed_line;
}

void terminal_end_relayed_line(void) {
    if (is_within_relayed_line) fputc('\n', stderr);
    is_within_relayed_line = false;
}
