/** @file json.h Short ways to use Jansson. Getters take nullptr and values of the wrong type. */
#ifndef GPULAB_JSON_H
#define GPULAB_JSON_H

#include <jansson.h>

/** A JSON string from any bytes, unlike json_string(), which refuses bad UTF-8. nullptr gives null.
 */
json_t *json_text(const char *text);
/** As json_text(), and frees `text`. */
json_t *json_text_adopt(char *text);
/** The string at `key`, or "". */
const char *json_text_at(const json_t *object, const char *key);
/** The number at `key`, or 0. */
double json_number_at(const json_t *object, const char *key);
/** The integer at `key`, or 0. */
json_int_t json_integer_at(const json_t *object, const char *key);
/** Whether the value at `key` is true. */
bool json_true_at(const json_t *object, const char *key);
/** The object at `key`, which is made if there is none. */
json_t *json_object_within(json_t *object, const char *key);
/** Whether the string at "status" is this one. */
bool json_has_status(const json_t *object, const char *status);
/** Writes indented JSON as files_write() does, or to standard output if `path` is "-". */
bool json_save(const char *path, const json_t *value);

#endif
