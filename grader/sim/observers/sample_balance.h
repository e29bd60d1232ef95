/**
 * @file sample_balance.h
 * Where data decides a kernel's trip counts, as in SpMV, one block outside the sample may take
 * longer than all the others. This looks for evidence of such a block.
 */
#ifndef GPULAB_SIM_OBSERVERS_SAMPLE_BALANCE_H
#define GPULAB_SIM_OBSERVERS_SAMPLE_BALANCE_H

#include "sim/machine/request.h"

/**
 * Whether the `executed_count` blocks at `indexes`, which gave `result`, represent the work of all
 * `block_count` blocks.
 */
bool sample_balance_is_representative(const exec_result *result, const uint32_t *indexes,
                                      size_t executed_count, uint64_t block_count);

#endif
