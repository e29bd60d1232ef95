/**
 * @file address_pattern.h
 * The relative addresses of an access's lanes. An op usually repeats its pattern, so its bounds,
 * its cost and the way to move its data are computed once and cached.
 */
#ifndef GPULAB_SIM_MACHINE_ADDRESS_PATTERN_H
#define GPULAB_SIM_MACHINE_ADDRESS_PATTERN_H

#include "sim/machine/program.h"

constexpr int SECTOR_BYTES = 32;
constexpr int MAX_PATTERN_RUNS = 4;

typedef enum : uint8_t {
    SHAPE_CONSECUTIVE, /**< All 32 lanes, in order and without a gap. */
    SHAPE_UNIFORM,     /**< One address. */
    SHAPE_WINDOW,      /**< Within the bytes of one row, so a permutation can load them. */
    SHAPE_SCATTERED,
} pattern_shape;

/** Lanes that would be consecutive if the other lanes were among them. */
typedef struct {
    uint32_t lanes;
    int32_t origin; /**< The delta that lane 0 would have. */
} pattern_run;

struct op_stats;
/** Completes a load or a store whose lanes are in bounds. `offset` is the first lane's. */
typedef const op *access_finisher(struct warp_state *warp, const op *self, struct op_stats *stats,
                                  uint32_t offset);

/** What an op's next access need not compute again. See exec/vector/fast_access.h. */
typedef struct {
    uint32_t lanes; /**< 0 if the cache is invalid. */
    uint32_t key;   /**< The high word of a generic base, or else block_checks::forms_time. */
    /** The first lane's low word plus `bias` is in bounds up to `range`. That sum plus `min_offset`
     * is its offset. */
    uint64_t bias;
    uint32_t range, min_offset;
    uint32_t end_delta; /**< From the first lane's offset to the end of the last byte. */
    uint16_t form;      /**< 1 + an index in block_checks::deferred_forms, or 0. */
    uint8_t first_lane;
    struct memory_region *region;
    access_finisher *finish;
    uint64_t request_count, total_cost; /**< Not yet added to the op's counters. */
} access_cache;

typedef struct {
    lane_row deltas; /**< From the first lane's address. 0 for an inactive lane. */
    access_cache cache;
    /** See checks/cost.h. By the first address's offset in a sector; 0 is unknown. */
    uint8_t costs[SECTOR_BYTES];
    uint32_t lanes;
    int32_t min_delta, max_delta;
    uint32_t delta_bits; /**< The bitwise OR of all deltas. */
    uint32_t stride;     /**< The constant distance between lanes, or 0. */
    uint32_t cost_key, min_cost;
    bool is_classified; /**< The deltas are aligned, and the next members are valid. */
    pattern_shape shape;
    uint8_t run_count; /**< 0 if the runs are too many, or overlap. */
    pattern_run runs[MAX_PATTERN_RUNS];
    /** Those of each request in access_cache::request_count. */
    uint8_t cached_space, cached_min_cost;
    uint16_t cached_bytes;
    /** In a group's leader, its first lane's bytes if it has checked this execution of the group.
     */
    const uint8_t *group_data;
    uint64_t group_count, group_cost; /**< As in access_cache, for each load of the group. */
    uint64_t settled_block_number;    /**< 1 + a block in which the whole group is settled, or 0. */
} address_pattern;

#endif
