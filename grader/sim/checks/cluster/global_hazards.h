/**
 * @file global_hazards.h
 * Detects accesses to the global bytes of a bulk copy that may still be in flight. checks/race.h
 * treats the copy as an access that ends at once, which finds the races with other clusters.
 */
#ifndef GPULAB_SIM_CHECKS_CLUSTER_GLOBAL_HAZARDS_H
#define GPULAB_SIM_CHECKS_CLUSTER_GLOBAL_HAZARDS_H

#include "sim/checks/cluster/hazards.h"

/** A bulk copy's access to global memory, with the members of shared_use. */
typedef struct {
    uint32_t flags, agent, time, site;
} global_use;

/** Records that `use` accesses the bytes of `access`, if they are whole units of 16 bytes. */
void global_hazards_record(cluster_state *cluster, global_use use, const memory_access *access);
/** Checks a cluster member's access against the recorded uses, before it writes anything. */
void global_hazards_check(warp_state *warp, const memory_access *access, const region_access *part);

#endif
