/**
 * @file clusters.h
 * The shape of a launch's thread block clusters, and its limits.
 */
#ifndef GPULAB_SIM_RUNTIME_CLUSTERS_H
#define GPULAB_SIM_RUNTIME_CLUSTERS_H

#include "sim/runtime/device.h"
#include "sim/runtime/modules.h"

/** Returns the shape that the attributes of `config` request, or zeros if they request none. */
dim3 clusters_get_requested_shape(const cudaLaunchConfig_t *config);
/** Returns `requested` or, if that is zeros, the shape that the kernel requires, or zeros. */
dim3 clusters_get_shape(const modules_kernel *kernel, dim3 requested);
/** Returns why `grid` cannot run with the `requested` shape, or nullptr. The caller frees it. */
char *clusters_find_problem(const modules_kernel *kernel, const device_parameters *parameters,
                            dim3 grid, dim3 requested);
/** Returns the most blocks that a cluster of `kernel` may have. */
size_t clusters_get_max_blocks(const modules_kernel *kernel, const device_parameters *parameters);

#endif
