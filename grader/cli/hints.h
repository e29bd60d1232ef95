/** @file hints.h Gives a task's hints a stage at a time, for `hint` and `watch`. */
#ifndef GPULAB_HINTS_H
#define GPULAB_HINTS_H

#include "lab/lab.h"
#include "result/task_result.h"

/** Returns how many of the task's hints to show now: one more than last time, if there is one. */
size_t hints_advance(const lab_task *task);

/** Prints the hint that fits the result's failure, if any, and the first `stages` general ones. */
void hints_print(const lab_task *task, const task_result *result, size_t stages);

#endif
