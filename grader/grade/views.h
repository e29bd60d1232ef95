/** @file views.h Adds to a grading what the HTML report draws. No score depends on any of it. */
#ifndef GPULAB_VIEWS_H
#define GPULAB_VIEWS_H

#include "lab/lab.h"
#include "result/task_result.h"

/**
 * Runs one group of each task again, with its seed, to give the task a `view`. Gives the report
 * its `roofline` if a GPU timed any task. `tasks` lists the task of each of the report's results.
 */
void views_add(grading_report *report, const lab_task *const *tasks);

#endif
