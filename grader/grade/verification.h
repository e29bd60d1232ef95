/** @file verification.h Checks that each variant of a task gets the grade that it must. */
#ifndef GPULAB_VERIFICATION_H
#define GPULAB_VERIFICATION_H

#include "lab/variants.h"
#include "result/task_result.h"

/** Returns what is wrong with a variant's result, which the caller frees, or nullptr. */
[[nodiscard]] char *verification_find_fault(const variant *answer, const task_result *result);

#endif
