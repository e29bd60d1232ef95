/**
 * @file measures.h
 * The names that a lab's technique rules may use in `measure` and `per`.
 */
#ifndef GPULAB_MEASURES_H
#define GPULAB_MEASURES_H

#include "base/text.h"

/** The measures that the harness takes from the simulator, followed by nullptr. */
extern const char *const MEASURES_SIMULATED[];

/** The measure of whether loops are distributed over blocks. */
#define MEASURES_SPREAD_OVER_BLOCKS "spread_over_blocks"
/** The measure of whether loops are distributed over the threads of a block. */
#define MEASURES_SPREAD_OVER_THREADS "spread_over_threads"

/** The harness's own measures, and those that a lab's tests pass to `quantity()`. */
typedef struct {
    text_list names; /**< The caller frees it. */
    bool is_partial; /**< The tests compute a name at run time, so any name may be valid. */
} measure_names;

/** Returns the measures of the lab in `lab_directory`. */
[[nodiscard]] measure_names measures_list_names(const char *lab_directory);

#endif
