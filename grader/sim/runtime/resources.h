/**
 * @file resources.h
 * The registers and stack that ptxas assigned to each kernel, from SIM_RESOURCE_TABLE of sim.h.
 */
#ifndef GPULAB_SIM_RUNTIME_RESOURCES_H
#define GPULAB_SIM_RUNTIME_RESOURCES_H

#include "sim/sim.h"

#define RESOURCES_FIELD(name) size_t name;

/** One thread's resources on the simulated device. All are 0 if the table lacks the kernel. */
typedef struct {
    SIM_RESOURCES(RESOURCES_FIELD)
} kernel_resources;

/** Looks a kernel up in the table of the shared object or program that holds the fat binary. */
kernel_resources resources_find_kernel(const void *fatbin_wrapper, const char *mangled_name);

#endif
