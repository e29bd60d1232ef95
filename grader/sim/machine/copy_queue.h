/**
 * @file copy_queue.h
 * The `cp.async` copies that a warp has started and not yet waited for.
 */
#ifndef GPULAB_SIM_MACHINE_COPY_QUEUE_H
#define GPULAB_SIM_MACHINE_COPY_QUEUE_H

#include "sim/machine/program.h"

typedef struct {
    const op *op;
    uint32_t lanes, path;
    uint32_t shared_address[LANES], source_low[LANES], source_high[LANES], source_bytes[LANES];
    uint32_t group_index[LANES]; /**< The lane's commit count when the copy started. */
} async_copy;

struct copy_queue {
    uint32_t commit_counts[LANES];
    LIST(async_copy) pending;
};

/** Returns the number of bytes that each lane of a copy writes. */
static inline uint32_t async_copy_get_size(const async_copy *copy) {
    return copy->op->access.elements * 4U;
}

#endif
