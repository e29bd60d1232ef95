/**
 * @file sample_results.h
 * With sim_options::executes_only_samples, a launch leaves most of its results missing. This tracks
 * which buffers they affect, and fills the gaps with copies of the sample's results. Those have the
 * right distribution, but not the right positions, counts or order.
 *
 * A function that returns text has found that an estimate would be unsound, and gives the reason.
 */
#ifndef GPULAB_SIM_OBSERVERS_SAMPLE_RESULTS_H
#define GPULAB_SIM_OBSERVERS_SAMPLE_RESULTS_H

#include "sim/observers/data_dependence.h"

/** Records what a launch read and wrote. `is_partial` if any of its threads did not finish. */
[[nodiscard]] const char *sample_results_add_launch(const exec_result *result,
                                                    data_dependence dependence, bool is_partial);

/** Records a copy of `bytes` bytes. nullptr stands for pageable host memory. */
[[nodiscard]] const char *sample_results_add_copy(const allocation *destination,
                                                  const allocation *source, size_t bytes);

/** Whether to omit such a copy to save time. If so, records that `destination` lacks the values. */
[[nodiscard]] bool sample_results_omit_copy(const allocation *destination, size_t bytes);

#endif
