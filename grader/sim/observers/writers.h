/**
 * @file writers.h
 * Records which thread last wrote each element of global memory.
 */
#ifndef GPULAB_SIM_OBSERVERS_WRITERS_H
#define GPULAB_SIM_OBSERVERS_WRITERS_H

#include "sim/machine/access.h"

/** One warp's access to one array. */
typedef struct {
    access_kind kind;
    const allocation *global; /**< The array, or nullptr for one in shared memory. */
    size_t array_bytes;
    uint32_t width, element_bytes;
    uint32_t cost; /**< Sectors or wavefronts. 0 if it was merged into a wider access. */
    uint64_t block;
    uint32_t warp, lanes;
    int64_t offsets[LANES]; /**< From the start of the array. */
} trace_access;

/** Records a store or an atomic, by a warp whose lane 0 has the number `first_thread`. */
void writers_add(const trace_access *access, uint64_t first_thread);
/** Returns the trace's `writers`, and clears the records. */
struct json_t *writers_move_to_json(void);

#endif
