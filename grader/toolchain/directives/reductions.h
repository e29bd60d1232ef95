/**
 * @file reductions.h
 * Finds a reduction clause that is missing, or whose operator is not the one that its loop applies.
 *
 * Running the host's code cannot show this, since one thread has no partial results to combine.
 */
#ifndef GPULAB_REDUCTIONS_H
#define GPULAB_REDUCTIONS_H

#include "toolchain/directives/gimple.h"

/** Describes the first clause that is surely wrong, or returns nullptr. The caller frees it. */
char *reductions_find_mistake(const gimple_line *lines, const char *file);

/** Likewise for the first OpenACC loop that is shared out and needs a clause that it lacks. */
char *reductions_find_missing(const gimple_line *lines, const text_list *notes, const char *file);

#endif
