/** @file speed.h Converts measured times to a speedup and points. docs/scoring.md has the rules. */
#ifndef GPULAB_SPEED_H
#define GPULAB_SPEED_H

#include "lab/lab.h"
#include "result/run_results.h"

/** Returns the targets for the GPU `gpu_name`. Sets `*is_borrowed` if they are another model's. */
[[nodiscard]] const lab_target *speed_find_target(const lab_speed *speed, const char *gpu_name,
                                                  bool *is_borrowed);

/** Derives targets from the fractions of the baseline that the solution and the skeleton reach. */
[[nodiscard]] lab_target speed_calibrate(const lab_speed *speed, double solution, double skeleton);

/** Scores `timing`. The status is TASK_MEASURED or TASK_INVALID. */
[[nodiscard]] speed_result *speed_judge(const lab_speed *speed, const char *gpu_name,
                                        const timing_data *timing);

#endif
