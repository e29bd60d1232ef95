/**
 * @file verdict.h
 * The names of the verdicts that a task's result can hold. docs/writing-a-lab.md explains them.
 */
#ifndef GPULAB_VERDICT_H
#define GPULAB_VERDICT_H

#include "base/text.h"

/** Returns the name of every finding kind. The caller frees the list. */
[[nodiscard]] text_list verdict_list_finding_names(void);

/** Returns the name of every verdict, finding kinds included. The caller frees the list. */
[[nodiscard]] text_list verdict_list_names(void);

#endif
