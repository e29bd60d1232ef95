/* Byte-order marks and line ends. */
#include "base/encoding.h"
#include "base/memory.h"
#include "base/text.h"
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

static bool append_utf16(GString *text, const char *bytes, size_t length) {
    if (length < 2 || (memcmp(bytes, "\xff\xfe", 2) != 0 && memcmp(bytes, "\xfe\xff", 2) != 0))
        return false;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (converter == (iconv_t)-1) return false;
    size_t room = 2 * length;
    char *converted = memory_alloc(room, 1), *end = converted, *rest = (char *)bytes;
    bool whole = iconv(converter, &rest, &length, &end, &room) != (size_t)-1;
    if (whole) g_string_append_len(text, converted, (size_t)(end - converted));
    iconv_close(converter);
    free(converted);
    return whole;
}

char *encoding_clean(const char *bytes, size_t *length) {
    g_autoptr(GString) decoded = g_string_new(nullptr);
    if (!append_utf16(decoded, bytes, *length)) g_string_append_len(decoded, bytes, *length);
    size_t count = decoded->len, kept = 0;
    char *text = text_take(decoded);
    for (size_t at = g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0; at < count; at++) {
        bool no_break = text[at] == '\xc2' && text[at + 1] == '\xa0';
        at += no_break;
        if (text[at] != '\r')
            text[kept++] = no_break ? ' ' : text[at];
        else if (text[at + 1] != '\n' && text[at + 1] != '\r')
            text[kept++] = '\n';
        else if (text[at + 1] == '\r' && text[at + 2] != '\n')
            text[kept++] = '\n'; /* CR CR LF, which a second conversion leaves, is one line end. */
    }
    text[kept] = '\0';
    *length = kept;
    return text;
}
