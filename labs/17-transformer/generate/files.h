/** @file generate/files.h Reads the files of a model. Each function exits on an error. */
#ifndef GENERATE_FILES_H
#define GENERATE_FILES_H

#include <glib.h>
#include <jansson.h>

/** Maps the regular file at `path`, for reading. */
[[nodiscard]] GMappedFile *files_map(const char *path);

/** Returns the text of a file, without a byte-order mark. The caller frees it. */
[[nodiscard]] char *files_read_text(const char *path);

/** Returns the JSON object in a file. The caller releases it. */
[[nodiscard]] json_t *files_read_json(const char *path);

#endif
