/** @file html.h Writes a report as one page that needs no network. */
#ifndef GPULAB_HTML_H
#define GPULAB_HTML_H

#include <jansson.h>

/**
 * Writes the page for the JSON of `run` or `grade`. It shows the source files that the report
 * cites, and `files`, which ends with nullptr or is nullptr. False, with `errno` set, if that
 * fails. A file is read only if the report has no text for it under `sources`.
 */
bool html_save(const char *path, const json_t *report, const char *const *files);

#endif
