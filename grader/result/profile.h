/** @file profile.h The simulator's counters, for each kernel and beside each line of source. */
#ifndef GPULAB_PROFILE_H
#define GPULAB_PROFILE_H

#include <jansson.h>

#include "result/symbolizer.h"

/**
 * Returns `[{kernel, file, line, source, COUNTERS}]` from a simulator's report, summed over each of
 * the student's lines and sorted. `filter` is as for findings_from_report().
 */
json_t *profile_lines(const json_t *report, source_filter filter);

/** Adds each counter of `addition` to that of `total`. */
void profile_add_counters(json_t *total, const json_t *addition);

#endif
