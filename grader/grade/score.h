/** @file score.h Computes a task's points from its test runs. docs/scoring.md gives the rules. */
#ifndef GPULAB_SCORE_H
#define GPULAB_SCORE_H

#include "lab/lab.h"
#include "result/run_results.h"

/** Returns the task's result. `gpu_name` is the GPU's model, or nullptr if none was used. */
[[nodiscard]] task_result *score_task(const lab_task *task, const run_results *runs,
                                      const char *gpu_name);

/** Rescores `result` as if `task` had no speed part. */
void score_remove_speed(const lab_task *task, task_result *result);

#endif
