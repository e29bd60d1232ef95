/**
 * @file trace_view.h
 * What the HTML report draws of one run of the simulator. docs/report.md lists its keys.
 */
#ifndef GPULAB_TRACE_VIEW_H
#define GPULAB_TRACE_VIEW_H

#include <jansson.h>

#include "result/symbolizer.h"

/**
 * Returns the `trace` of a simulator's report (see sim.h), or nullptr if it has none. Frames become
 * the student's lines, and the accesses that a compiler unrolled from one become one again.
 * `filter` is as for findings_from_report().
 */
json_t *trace_view_create(const json_t *report, source_filter filter);

#endif
