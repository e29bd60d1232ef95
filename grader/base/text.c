/* String functions that GLib lacks. */
#include "base/text.h"
#include "base/memory.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *text_replace(const char *text, const char *old, const char *replacement) {
    GString *result = g_string_new(text);
    g_string_replace(result, old, replacement, 0);
    return g_string_free(result, false);
}

char *text_shell_quote(const char *word) {
    bool plain = *word != '\0';
    for (const char *at = word; *at; at++)
        plain = plain && (isalnum((unsigned char)*at) || strchr("%+,-./:=@_", *at));
    if (plain) return g_strdup(word);
    return g_shell_quote(word);
}

char *text_grouped(uint64_t number) {
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%" PRIu64, number);
    g_autoptr(GString) result = g_string_new(nullptr);
    for (int i = 0; i < count; i++)
        g_string_append_printf(result, "%s%c", i > 0 && (count - i) % 3 == 0 ? "," : "", digits[i]);
    return text_take(result);
}

bool text_equal(const char *left, const char *right) {
    return left && right ? strcmp(left, right) == 0 : left == right;
}

bool text_has_any(const char *text, const char *const *parts) {
    for (; *parts; parts++)
        if (strstr(text, *parts)) return true;
    return false;
}

bool text_to_number(const char *text, uint64_t *number) {
    return g_ascii_string_to_unsigned(text, 10, 0, UINT64_MAX, number, nullptr);
}

char *text_take(GString *buffer) {
    char *text = g_memdup2(buffer->str, buffer->len + 1);
    g_string_truncate(buffer, 0);
    return text;
}

void text_list_adopt(text_list *list, char *text) {
    /* Room doubles whenever the count reaches a power of two. */
    if ((list->count & (list->count - 1)) == 0)
        list->items = memory_resize(list->items, 2 * list->count + 2, sizeof(char *));
    list->items[list->count++] = text;
    list->items[list->count] = nullptr;
}

void text_list_add(text_list *list, const char *text) {
    text_list_adopt(list, g_strdup(text));
}

void text_list_add_all(text_list *list, const char *const *texts) {
    for (; texts && *texts; texts++) text_list_add(list, *texts);
}

const char *const *text_list_view(const text_list *list) {
    static const char *const EMPTY[] = {nullptr};
    return list->items ? (const char *const *)list->items : EMPTY;
}

bool text_list_has(const text_list *list, const char *text) {
    return text && g_strv_contains(text_list_view(list), text);
}

static int compare_items(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void text_list_sort(text_list *list) {
    if (list->count) qsort(list->items, list->count, sizeof(char *), compare_items);
}

char *text_list_join(const text_list *list, const char *separator) {
    return g_strjoinv(separator, (char **)text_list_view(list));
}

text_list text_split(const char *text, const char *separators) {
    text_list pieces = {};
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        size_t length = strcspn(text, separators);
        text_list_adopt(&pieces, g_strndup(text, length));
        text += length;
    }
    return pieces;
}

void text_list_free(text_list *list) {
    for (size_t i = 0; i < list->count; i++) free(list->items[i]);
    free(list->items);
    *list = (text_list){};
}
