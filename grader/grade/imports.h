/** @file imports.h Judges the functions that a compiled task asks for from outside itself. */
#ifndef GPULAB_IMPORTS_H
#define GPULAB_IMPORTS_H

#include "lab/lab.h"
#include "result/task_result.h"

/** Returns the task's `problem` if `object` imports a forbidden function, or else nullptr. */
[[nodiscard]] task_failure *imports_find_problem(const lab_task *task, const char *object);

#endif
