#include "output.h"

#include <stdlib.h>
#include <string.h>

void output_print_text(FILE *stream, GString *pending, bool is_final) {
    size_t offset = 0;
    while (offset < pending->len) {
        const char *start = pending->str + offset;
        size_t remaining = pending->len - offset, length = 1;
        gunichar character = *start ? g_utf8_get_char_validated(start, (gssize)remaining) : 0;
        bool is_incomplete = character == (gunichar)-2 && !memchr(start, '\0', remaining);
        if (is_incomplete && !is_final) break;
        if (!g_unichar_validate(character)) {
            fputs("\uFFFD", stream);
        } else {
            length = (size_t)g_unichar_to_utf8(character, nullptr);
            if (g_unichar_iscntrl(character) && character != '\n' && character != '\t')
                fprintf(stream, "\\x%02x", character);
            else
                fwrite(start, 1, length, stream);
        }
        offset += length;
    }
    g_string_erase(pending, 0, (gssize)offset);
    fflush(stream);
}

void output_exit_with_error(const char *format, ...) {
    GString *message = g_string_new("generate: ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(message, format, arguments);
    va_end(arguments);
    output_print_text(stderr, g_string_append_c(message, '\n'), true);
    g_string_free(message, true);
    exit(EXIT_FAILURE);
}
