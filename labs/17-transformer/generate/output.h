/** @file generate/output.h Prints text from a model or its files, which is not trusted. */
#ifndef GENERATE_OUTPUT_H
#define GENERATE_OUTPUT_H

#include <glib.h>
#include <stdio.h>

/**
 * Prints and removes the bytes of `pending`. Invalid UTF-8 becomes U+FFFD, and control characters
 * other than newlines and tabs become escapes such as `\x1b`. A token can end inside a character,
 * so an incomplete last one stays in `pending`, unless `is_final`.
 */
void output_print_text(FILE *stream, GString *pending, bool is_final);

/** Prints a message to standard error, and exits with status 1. */
[[noreturn]] void output_exit_with_error(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
