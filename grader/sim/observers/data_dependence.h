/**
 * @file data_dependence.h
 * Finds which decisions of a kernel may depend on values that it loads from global memory. The
 * analysis is static and flow-insensitive, so it errs towards dependence.
 */
#ifndef GPULAB_SIM_OBSERVERS_DATA_DEPENDENCE_H
#define GPULAB_SIM_OBSERVERS_DATA_DEPENDENCE_H

#include "sim/machine/request.h"

/** What loaded values may decide. */
typedef struct {
    bool decides_loops;           /**< The trip count of a loop. */
    bool decides_store_addresses; /**< The address of a plain store to global memory. */
    bool decides_any_address;     /**< The address of any access, in any memory space. */
} data_dependence;

/** Analyses `kernel` and the functions that it may call. */
data_dependence data_dependence_analyse(const exec_kernel *kernel);

#endif
