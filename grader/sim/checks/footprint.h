/**
 * @file footprint.h
 * The bytes of each allocation that a launch reads and writes, from which stream races are found.
 */
#ifndef GPULAB_SIM_CHECKS_FOOTPRINT_H
#define GPULAB_SIM_CHECKS_FOOTPRINT_H

#include "sim/checks/allocation_use.h"

/** Records the bytes of an access. */
void footprint_record_access(warp_state *warp, const memory_access *access,
                             const region_access *part);
/** Appends the written or the read bytes of an allocation, if any, to the launch's result. */
void footprint_add_to_result(launch_state *launch, const allocation_use *use, bool writes);

#endif
