/* Lists the headers that a compiler may read, and those that it did. */
#include "toolchain/includes.h"
#include "base/files.h"
#include "toolchain/toolchain.h"
#include <stdlib.h>
#include <string.h>

/* The prerequisites of make rules, in which a backslash guards the next character. */
static text_list read_rule(const char *rule) {
    text_list names = {};
    g_autoptr(GString) name = g_string_new(nullptr);
    for (const char *at = rule + strcspn(rule, ":"); *at++;) {
        bool guarded = at[0] == '\\' && at[1] && strchr(" #\n", at[1]);
        at += guarded;
        if (*at && *at != '\n' && (guarded || *at != ' '))
            g_string_append_len(name, at, 1);
        else if (name->len)
            text_list_adopt(&names, text_take(name));
        if (*at == '\n' && !guarded) at += strcspn(at, ":");
    }
    return names;
}

static void add_header(text_list *headers, const char *directory, const char *name) {
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    if (!text_list_has(headers, path)) text_list_add(headers, path);
}

text_list includes_list(const compile_request *request, const char *source, const char *rule) {
    text_list headers = {}, names = read_rule(rule);
    g_autofree char *source_directory = files_parent(source);
    for (size_t i = 0; i < names.count; i++) {
        g_autofree char *path = files_absolute(names.items[i]);
        if (files_is_within(path, toolchain_find()->include) || text_equal(names.items[i], source))
            continue;
        add_header(&headers, source_directory, files_name(path));
        for (const char *const *directory = request->includes; directory && *directory;
             directory++) {
            g_autofree char *base = files_absolute(*directory);
            add_header(&headers, base, files_name(path));
        }
        add_header(&headers, "", names.items[i]);
    }
    text_list_free(&names);
    return headers;
}

static void add_headers_in(text_list *inputs, const char *directory) {
    g_auto(text_list) names = files_list(directory);
    for (size_t i = 0; i < names.count; i++)
        if (g_str_has_suffix(names.items[i], ".h") || g_str_has_suffix(names.items[i], ".cuh"))
            text_list_adopt(inputs, g_build_filename(directory, names.items[i], nullptr));
}

text_list includes_readable(const compile_request *request, const char *source) {
    text_list inputs = {};
    text_list_add(&inputs, source);
    for (const char *const *directory = request->includes; directory && *directory; directory++) {
        g_autofree char *base = files_absolute(*directory), *parent = files_parent(base);
        add_headers_in(&inputs, base);
        add_headers_in(&inputs, parent);
    }
    return inputs;
}
