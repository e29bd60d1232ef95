/** @file encoding.h Text files as editors and spreadsheets save them. */
#ifndef GPULAB_ENCODING_H
#define GPULAB_ENCODING_H

#include <stddef.h>

/**
 * Returns the text without a byte-order mark, converted if that mark says UTF-16, with each line
 * ending in "\n", and with plain spaces for the no-break ones that come with pasting. Updates
 * `length`, since the text may hold NULs. The caller frees it.
 */
char *encoding_clean(const char *bytes, size_t *length);

#endif
