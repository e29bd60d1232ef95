/**
 * @file files.h
 * Files and directories. A function that fails returns false or nullptr and sets `errno`. The
 * caller frees every `char *` returned.
 */
#ifndef GPULAB_FILES_H
#define GPULAB_FILES_H

#include "base/text.h"

/**
 * Reads a whole regular file and adds a NUL. One of more than `limit` bytes fails with EFBIG.
 * `length` may be nullptr.
 */
char *files_read(const char *path, size_t limit, size_t *length);
/** Writes a file whole or not at all, and makes its directories. A device, pipe or link stays one.
 */
bool files_write(const char *path, const void *bytes, size_t length);
/** As files_write(), for a string. */
bool files_write_text(const char *path, const char *text);
/** Writes every byte to an open file. */
bool files_write_all(int descriptor, const void *bytes, size_t length);
/** Copies a file as files_write() would write it, and keeps it executable if it was. */
bool files_copy(const char *from, const char *to);
/** Makes a directory and its parents. */
bool files_make_directory(const char *path);
/** Removes a file or a tree without following links. A missing one counts as removed. */
bool files_remove(const char *path);
/** Whether `path` leads to a regular file. */
bool files_is_file(const char *path);
/** Whether `path` leads to a directory. */
bool files_is_directory(const char *path);
/** The sorted names in a directory; none if it cannot be read. */
text_list files_list(const char *directory);
/** The last part of a path, pointing into it. */
const char *files_name(const char *path);
/** All but the last part of a path, or ".". */
char *files_parent(const char *path);
/** The absolute path, with links resolved where it exists. Never nullptr. */
char *files_absolute(const char *path);
/** Whether the absolute `path` is `directory` or lies within it. */
bool files_is_within(const char *path, const char *directory);
/** A path as the user would type it: relative to the current directory if it lies within it. */
char *files_shown(const char *path);

#endif
