/**
 * @file hazards.h
 * The bytes that pending work accesses, from which races between streams are found.
 */
#ifndef GPULAB_SIM_RUNTIME_HAZARDS_H
#define GPULAB_SIM_RUNTIME_HAZARDS_H

#include "sim/exec/exec.h"
#include "sim/runtime/streams.h"

/** The bytes of one allocation that one pending operation reads, or writes. */
typedef struct {
    stream_operation operation;
    source_location kernel_location; /**< In a kernel, a line that made the access. */
    bool writes, atomic;
    bool excludes_host; /**< Whether a host access to these bytes is a race. */
    uint8_t *values;    /**< The bytes of `extent` after a short write, or nullptr. */
    exec_range extent;
    size_t range_count;
    exec_range ranges[]; /**< Sorted and disjoint. */
} hazard;

/** The runtime's part of an allocation. It exists while pending work uses the allocation. */
struct allocation_order {
    LIST(hazard *) hazards;
    uint8_t *page_guards; /**< The protection level of each page, for page_guard.h. */
};

/** Reports a race with earlier work, and records the accesses of `operation`. */
void hazards_add(const stream_operation *operation, const exec_footprint *footprint,
                 bool excludes_host);
/** Like hazards_add(), for the allocation or release of a whole buffer. */
void hazards_add_whole_buffer(const stream_operation *operation, allocation *buffer);
/** Removes the hazards of work that the host has waited for. */
void hazards_remove_complete(void);
/** Removes all hazards of an allocation that is about to be freed. */
void hazards_remove_buffer(allocation *buffer);
/** Allows host access to the bytes of all work that happens before the latest step of `queue`. */
void hazards_allow_host_access(int queue);

/** The first of a hazard's ranges that ends after `offset`, or else the end of its ranges. */
const exec_range *hazards_find_range(const hazard *self, size_t offset);
/** Reports a race if the host's `instruction` may not touch these bytes. Returns whether it did. */
bool hazards_check_host_access(allocation *buffer, exec_range bytes, bool writes,
                               uintptr_t instruction);
/** Reports a race if pending work uses `buffer`, which the current call frees without waiting.
 */
void hazards_check_free(const allocation *buffer);
/** The latest hazard that conflicts with a host access to any of `bytes`, or nullptr. */
const hazard *hazards_find_host_conflict(const allocation *buffer, exec_range bytes, bool writes);

#endif
