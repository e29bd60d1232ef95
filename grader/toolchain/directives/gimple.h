/**
 * @file gimple.h
 * Reads what GCC prints for `-fdump-tree-gimple-lineno`: a C file as one simple statement a line.
 *
 * GCC does not promise this form, so whoever reads it must draw no conclusion from a strange line.
 */
#ifndef GPULAB_GIMPLE_H
#define GPULAB_GIMPLE_H

#include "base/text.h"

/** A statement, a label, a directive or a brace. The last line of a dump has a nullptr `text`. */
typedef struct {
    char *text;  /**< Without its indent, its places in the source and its semicolon. */
    int indent;  /**< In spaces; -1 in the last line. */
    long line;   /**< In the source, or 0. */
    long column; /**< In the source, or 0. */
} gimple_line;

/** Returns the lines of a dump, or none if it is too long to search. Never nullptr. */
gimple_line *gimple_read(const char *dump);

/** Frees them. */
void gimple_free(gimple_line *lines);

/** The line after all that a directive, or a function's heading, governs. */
const gimple_line *gimple_end_of(const gimple_line *heading);

/** The line after the loop that starts at `start`, or nullptr if none that ends by `limit` does. */
const gimple_line *gimple_end_of_loop(const gimple_line *start, const gimple_line *limit);

/** What `line` assigns to `name`, without a cast; or nullptr. */
const char *gimple_assigned(const gimple_line *line, const char *name);

/** Whether `text` starts with one of GCC's own variables: `_1`, `D.12` or `sum.3`. */
bool gimple_is_temporary(const char *text);

/** The name that starts `text`, which may be empty. The caller frees it. */
char *gimple_name(const char *text);

/** The length of the name that starts `text`, which may be one of GCC's, such as `D.12`. */
size_t gimple_name_length(const char *text);

/** How often `name` stands in `text` as a whole name. */
int gimple_mentions(const char *text, const char *name);

/** Whether `line` may jump to `label`, which is a line such as `<D.12>:`. */
bool gimple_jumps_to(const gimple_line *line, const gimple_line *label);

#endif
