/**
 * @file alias.h
 * Detects `extern __shared__` arrays that overwrite each other.
 *
 * The warning needs a byte that is written through one array, overwritten through a second that has
 * not read it, and then read through both. Arrays that partition the buffer, use it one after
 * another or view the same data as different types do not meet that condition.
 */
#ifndef GPULAB_SIM_CHECKS_ALIAS_H
#define GPULAB_SIM_CHECKS_ALIAS_H

#include "sim/machine/access.h"

/** Clears the history of the block's dynamic shared memory, and allocates it on first use. */
void alias_start_block(block_state *block);
/** Checks and records an access to a region that has a memory_region::alias_history. */
void alias_check_access(warp_state *warp, const memory_access *access, const region_access *part);

#endif
