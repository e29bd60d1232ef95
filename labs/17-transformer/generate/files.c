#include "files.h"

#include <string.h>

#include "output.h"

constexpr size_t MAX_TEXT_MIB = 64;

GMappedFile *files_map(const char *path) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        output_exit_with_error("%s is missing, or is not a regular file", path);
    GError *error = nullptr;
    GMappedFile *file = g_mapped_file_new(path, false, &error);
    if (!file) output_exit_with_error("%s", error->message);
    return file;
}

char *files_read_text(const char *path) {
    g_autoptr(GMappedFile) file = files_map(path);
    size_t length = g_mapped_file_get_length(file);
    if (length == 0) output_exit_with_error("%s is empty", path);
    if (length > MAX_TEXT_MIB << 20)
        output_exit_with_error("%s is larger than %zu MiB", path, MAX_TEXT_MIB);
    const char *text = g_mapped_file_get_contents(file);
    if (!g_utf8_validate_len(text, length, nullptr))
        output_exit_with_error("%s is not UTF-8 text", path);
    size_t mark_length = g_utf8_get_char(text) == 0xFEFF ? strlen("\uFEFF") : 0;
    return g_strndup(text + mark_length, length - mark_length);
}

json_t *files_read_json(const char *path) {
    g_autofree char *text = files_read_text(path);
    json_error_t error;
    json_t *object = json_loads(text, 0, &error);
    if (!object) output_exit_with_error("%s:%d: invalid JSON: %s", path, error.line, error.text);
    if (!json_is_object(object)) output_exit_with_error("%s is not a JSON object", path);
    return object;
}
