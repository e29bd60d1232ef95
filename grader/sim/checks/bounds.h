/**
 * @file bounds.h
 * Reports an out-of-bounds, misaligned or otherwise invalid access.
 */
#ifndef GPULAB_SIM_CHECKS_BOUNDS_H
#define GPULAB_SIM_CHECKS_BOUNDS_H

#include "sim/machine/access.h"

/**
 * Reports the address of the first of `lanes`, which is nearest to `region`. Stops the launch if a
 * GPU would. Returns that lane, and others of `lanes` that have the same fault.
 */
uint32_t bounds_report_fault(warp_state *warp, const memory_access *access,
                             const memory_region *region, uint32_t lanes);

#endif
