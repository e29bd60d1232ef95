/**
 * @file lost_update.h
 * Detects a volatile read-modify-write of global memory that races with another thread's write.
 *
 * Individual volatile and atomic accesses do not race with each other. But a volatile load and a
 * store of a value derived from it are two accesses, and a write between them is lost. So such an
 * *update* must be ordered with every other write: by a barrier, by fences, or by polling its
 * address.
 */
#ifndef GPULAB_SIM_CHECKS_LOST_UPDATE_H
#define GPULAB_SIM_CHECKS_LOST_UPDATE_H

#include "sim/checks/shadow.h"

/** Checks `lanes` of a volatile or atomic access to global memory, before they are tagged. */
void lost_update_check_access(const shadow_query *query, uint32_t lanes);
/** Records the writes that `lanes` of a poll or an atomic have observed, after they are tagged. */
void lost_update_record_observations(const shadow_query *query, uint32_t lanes);

#endif
