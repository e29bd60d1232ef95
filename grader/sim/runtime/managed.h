/**
 * @file managed.h
 * Tracks which bytes of managed memory the host has written. Host writes cannot be observed, so
 * before each device access, every word that differs from the fill pattern is marked as written.
 */
#ifndef GPULAB_SIM_RUNTIME_MANAGED_H
#define GPULAB_SIM_RUNTIME_MANAGED_H

#include "sim/machine/memory.h"

/** Fills a new managed allocation with the pattern, and starts tracking it. */
void managed_add_buffer(allocation *buffer);
/** Stops tracking `buffer`, if it is tracked. */
void managed_remove_buffer(const allocation *buffer);
/** Marks all of an untracked buffer as permanently written. */
void managed_mark_all_written(allocation *buffer);
/** Marks what the host has written since the last call. */
void managed_scan_host_writes(void);

#endif
