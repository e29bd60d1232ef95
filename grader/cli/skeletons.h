/** @file skeletons.h Recognizes task files that the student has not edited. */
#ifndef GPULAB_SKELETONS_H
#define GPULAB_SKELETONS_H

#include "result/task_result.h"

/** Whether `result` is an unfinished task's, whose file is still the skeleton that was handed out.
 */
[[nodiscard]] bool skeletons_is_not_started(const task_result *result);

#endif
