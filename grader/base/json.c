/* Short ways to use Jansson. */
#include "base/json.h"
#include "base/files.h"
#include <stdlib.h>
#include <string.h>

json_t *json_text(const char *text) {
    if (!text) return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, strlen(text));
    return json_string_nocheck(valid);
}

json_t *json_text_adopt(char *text) {
    json_t *value = json_text(text);
    free(text);
    return value;
}

const char *json_text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double json_number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

json_int_t json_integer_at(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

bool json_true_at(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

json_t *json_object_within(json_t *object, const char *key) {
    if (!json_is_object(json_object_get(object, key)))
        json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

bool json_has_status(const json_t *object, const char *status) {
    return text_equal(json_text_at(object, "status"), status);
}

bool json_save(const char *path, const json_t *value) {
    char *body = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    if (!body) return false;
    g_autofree char *text = g_strdup_printf("%s\n", body);
    bool saved = text_equal(path, "-") ? fputs(text, stdout) >= 0 : files_write_text(path, text);
    free(body);
    return saved;
}
