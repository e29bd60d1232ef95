/**
 * @file error.h
 * The error type: a GError whose `code` is the status_code with which a command should exit.
 *
 * A function that can fail takes a `GError **error` last, which must point to nullptr at first.
 * The first error is kept, so a parser can make several calls and test `*error` once.
 */
#ifndef GPULAB_ERROR_H
#define GPULAB_ERROR_H

#include <glib.h>

#include "base/status.h"

/** Sets `*error` unless it is already set. Returns false, for the caller to return in turn. */
[[gnu::format(printf, 3, 4)]]
bool error_set(GError **error, status_code status, const char *format, ...);

/** As error_set(), with STATUS_MACHINE and the message "cannot VERB PATH: " plus `errno`'s text. */
bool error_set_from_errno(GError **error, const char *verb, const char *path);

#endif
