/** @file grade_report.h Prints the results of grading, as docs/scoring.md describes them. */
#ifndef GPULAB_GRADE_REPORT_H
#define GPULAB_GRADE_REPORT_H

#include <stdio.h>

#include "base/terminal.h"
#include "result/task_result.h"

/** How much to say about a task. */
typedef enum {
    GRADE_REPORT_BRIEF, /**< Its score, and one line on what is wrong. */
    GRADE_REPORT_FIRST, /**< The first thing to fix, in full. */
    GRADE_REPORT_FULL,  /**< Each part's points, and every distinct failure. */
} grade_report_detail;

/** Prints one task's result. It never shows the seed. */
void grade_report_print_task(FILE *stream, const task_result *result, grade_report_detail detail);

/** The status that is shown for a task whose file is still the skeleton. */
#define GRADE_REPORT_NOT_STARTED "not started"

/** As grade_report_print_task(), for a task whose file is still the skeleton. */
void grade_report_print_not_started(FILE *stream, const task_result *result,
                                    grade_report_detail detail);

/** Prints a task's `status` and `points` in one column. */
void grade_report_print_status(FILE *stream, terminal_style style, const char *status,
                               const char *points);

/** Prints the total of a whole report, and what of it could not be graded. */
void grade_report_print_total(FILE *stream, const grading_report *report);

/** Says in a line what is first to fix in a result, or returns nullptr. The caller frees it. */
char *grade_report_format_reason(const task_result *result);

/** Writes a duration with its unit, such as "1.25 ms". The caller frees it. */
char *grade_report_format_duration(double seconds);

#endif
