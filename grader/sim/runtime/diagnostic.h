/**
 * @file diagnostic.h
 * Builds the findings of host code. Each function takes ownership of its `char *` arguments.
 */
#ifndef GPULAB_SIM_RUNTIME_DIAGNOSTIC_H
#define GPULAB_SIM_RUNTIME_DIAGNOSTIC_H

#include "sim/machine/memory.h"

/** A finding of error severity, without locations. */
finding diagnostic_create(const char *kind, char *message, const char *advice);
/** Adds the locations where `buffer` was freed, if it was, and allocated. */
void diagnostic_add_buffer_locations(finding *result, const allocation *buffer);
/** Reports an error at `location`, with the locations of `buffer` unless that is nullptr. */
void diagnostic_report_error(const char *kind, const source_location *location,
                             const allocation *buffer, char *message, const char *advice);
/** Reports a warning at `location`. */
void diagnostic_report_warning(const char *kind, const source_location *location, char *message,
                               const char *advice);
/** memory_describe(), as a string that is valid until the next call. */
const char *diagnostic_describe_buffer(const allocation *buffer);

#endif
