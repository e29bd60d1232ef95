/**
 * @file vector.h
 * Operations on all lanes of a warp. The files in machine/vector/ and exec/vector/ are compiled
 * once for each set of the host's vector instructions. `vector` points to the widest supported set.
 */
#ifndef GPULAB_SIM_MACHINE_VECTOR_VECTOR_H
#define GPULAB_SIM_MACHINE_VECTOR_VECTOR_H

#include "sim/machine/access.h"

/** Names the set to use: portable, avx2 or avx512. They all give the same results. */
#define VECTOR_ENV "GPULAB_SIM_VECTORS"

enum { VECTOR_ID_portable, VECTOR_ID_avx2, VECTOR_ID_avx512 };

typedef struct {
    int id; /**< Selects the matching handlers of exec/vector/. */

    void (*fill_row)(uint32_t *destination, uint32_t value, uint32_t lanes);
    void (*copy_row)(uint32_t *destination, const uint32_t *source, uint32_t lanes);
    uint32_t (*find_true)(const uint32_t *predicate);
    /** Returns the lanes whose value equals `value` in the mask `bits`. */
    uint32_t (*find_equal)(const uint32_t *values, uint32_t value, uint32_t bits);
    /** Returns the lanes whose mask has their own bit set. */
    uint32_t (*find_self_in_mask)(const uint32_t *masks);
    /** Writes each lane's value, in-range predicate and source lane. Returns the lanes whose source
     * is not in `valid_lanes`. */
    uint32_t (*shuffle_row)(lane_row *results, uint32_t *sources, const uint32_t *values,
                            lane_row *selectors, int variant, uint32_t valid_lanes);

    void (*compute_addresses)(memory_access *destination, const uint32_t *base, bool shared,
                              uint64_t displacement);
    /** Finds which of `lanes` lie in the region, aligned. False if the first does not. */
    bool (*locate_lanes)(region_access *part, const memory_access *access, uint32_t lanes,
                         address_pattern *pattern);
    void (*gather_lanes)(memory_access *destination, const region_access *part);
    void (*scatter_lanes)(const memory_access *source, const region_access *part);
    /** Returns the lanes with a byte whose state is not `BYTE_WRITTEN`. */
    uint32_t (*find_unwritten)(const region_access *part, uint32_t bytes);
    void (*mark_written)(const region_access *part, uint32_t bytes);
    /** Sets `pattern` from the low address words of `lanes`. False if their high words differ. */
    bool (*update_pattern)(address_pattern *pattern, const memory_access *access, uint32_t lanes);
    /** Counts the sectors of a pattern whose first address is `misalignment` bytes into one. */
    uint32_t (*count_sectors)(const address_pattern *pattern, uint32_t misalignment);
    /** Returns the maximum number of distinct `width`-byte units that `lanes` need of one bank. */
    uint32_t (*count_wavefronts)(const uint32_t *addresses, uint32_t lanes, uint32_t width);

    /** Returns the lanes for which shadow_is_known_ordered() holds, in a run of cells. */
    uint32_t (*find_ordered)(const uint32_t *cells, uint32_t floor, uint32_t tag, uint32_t mask);
    /** Stores the tag of each of `lanes` in a run of cells. */
    void (*store_tags)(uint32_t *cells, uint32_t tag, uint32_t lanes);
} vector_set;

extern const vector_set *vector;

#endif
