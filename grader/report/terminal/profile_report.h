/** @file profile_report.h Prints the counters of each kernel and source line. */
#ifndef GPULAB_PROFILE_REPORT_H
#define GPULAB_PROFILE_REPORT_H

#include <jansson.h>
#include <stdio.h>

/** Prints each kernel's totals, from a report's `launches`, and its profile_lines(). */
void profile_report_print(FILE *stream, const json_t *launches, const json_t *lines);

#endif
