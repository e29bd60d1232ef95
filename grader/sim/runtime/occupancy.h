/**
 * @file occupancy.h
 * How many threads and blocks fit the simulated device, by the rules of NVIDIA's cuda_occupancy.h.
 */
#ifndef GPULAB_SIM_RUNTIME_OCCUPANCY_H
#define GPULAB_SIM_RUNTIME_OCCUPANCY_H

#include "sim/runtime/device.h"
#include "sim/runtime/modules.h"

/** The largest valid block whose registers fit a multiprocessor. */
size_t occupancy_get_max_block_threads(const device_parameters *parameters,
                                       size_t registers_per_thread);
/** How many blocks of `thread_count` threads are resident on a multiprocessor at once. */
int occupancy_count_blocks(const struct device *device, const modules_kernel *kernel,
                           size_t thread_count, size_t dynamic_shared_bytes);
/** The resident warps of such blocks, as a fraction of a multiprocessor's maximum. */
double occupancy_get_fraction(const struct device *device, const modules_kernel *kernel,
                              size_t thread_count, size_t dynamic_shared_bytes);

#endif
