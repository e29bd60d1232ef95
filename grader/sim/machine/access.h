/**
 * @file access.h
 * One warp's access to memory. Loads, stores, atomics and copies go through memory_access_run(),
 * which calls the checks and the observers. Only the fast paths in exec/vector/ bypass it.
 */
#ifndef GPULAB_SIM_MACHINE_ACCESS_H
#define GPULAB_SIM_MACHINE_ACCESS_H

#include "sim/machine/state.h"

constexpr int MAX_ACCESS_WORDS = 4;

/** Further states of shared and local bytes. */
enum {
    BYTE_TAINTED = BYTE_WRITTEN + 1, /**< Written with a tainted value. */
    BYTE_COPY_PENDING,               /**< An asynchronous copy may write it at any moment. */
};

typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_ATOMIC } access_kind;

typedef enum {
    SPACE_NONE,
    SPACE_GLOBAL,
    SPACE_CONSTANT,
    SPACE_SHARED,
    SPACE_LOCAL,
    SPACE_PARAMETERS,
    SPACE_COUNT
} region_space;

/** Shadow memory: the latest accesses to each cell. See checks/shadow.h. */
typedef struct {
    uint32_t *slots[4];
    uint32_t bytes;
    uint8_t shift; /**< A cell is as wide as the narrowest access so far. */
    /** Every access so far was by a full warp, to an aligned run of cells. Each slot then stores
     * only the first tag of each run. */
    bool is_coarse;
    bool is_packed; /**< The slots are run-length encoded. See shadow_pack(). */
} shadow;

/** What has accessed a shared array since the last barrier. See checks/deferred.h. */
typedef enum : uint8_t {
    PHASE_UNUSED,
    PHASE_DEFERS_READS,
    PHASE_DEFERS_ATOMICS,
    PHASE_CHECKED, /**< Its cells are in use. */
} shadow_phase;

/** An allocation, a shared array, a call's local memory or the kernel's parameters. */
typedef struct memory_region {
    region_space space;
    uint32_t size, written_below;
    uint32_t lane_stride; /**< The distance between lanes' copies, in local memory. */
    uint64_t base;
    uint8_t *data, *state;
    allocation *buffer;
    const char *name;                    /**< Of a shared array. */
    shadow cells;                        /**< Of a shared array. */
    struct alias_history *alias_history; /**< For each byte, or nullptr. See checks/alias.h. */
    bool is_race_checked;                /**< Whether its accesses can race. */
    shadow_phase phase;                  /**< Of a shared array. */
    /** Each aligned word is either `BYTE_WRITTEN` throughout or holds `SIM_UNINITIALIZED_BYTE`
     * throughout, so a load of any other value need not read `state`. */
    bool is_poisoned_by_word;
} memory_region;

/** Records that bytes from `offset` on may have lost the state `BYTE_WRITTEN`. */
static inline void region_invalidate_from(memory_region *region, uint32_t offset) {
    region->written_below = MIN(region->written_below, offset);
    region->is_poisoned_by_word = false;
}

/** The caller sets every member but `taints`, which is valid only in `tainted_lanes`. */
typedef struct {
    lane_row low, high; /**< Each lane's generic address. */
    const op *op;
    access_kind kind;
    uint32_t lanes, tainted_lanes;
    uint32_t bytes;         /**< For each lane: 1, 2, 4, 8 or 16. */
    uint32_t counted_bytes; /**< The width for the counters, or 0 to skip them. */
    /** The rows that hold each lane's first four bytes, its next four, and so on. */
    uint32_t *words[MAX_ACCESS_WORDS];
    taint_value taints[MAX_ACCESS_WORDS][LANES];
} memory_access;

/** The lanes of a memory_access that lie within one region. */
typedef struct {
    lane_row offsets; /**< Inactive lanes repeat the first active lane's offset. */
    memory_region *region;
    uint32_t lanes;
    /** The `span` bytes from `start` lie in the region and contain every lane's bytes. `span` is 0
     * if that is unknown. */
    uint32_t start, span;
    bool is_consecutive; /**< The span holds all 32 lanes' bytes in order, active or not. */
} region_access;

/** Returns the generic address of `lane`. */
static inline uint64_t memory_access_get_address(const memory_access *access, uint32_t lane) {
    return (uint64_t)access->high[lane] << 32 | access->low[lane];
}

/** Returns the number of 32-bit words that each lane accesses. */
static inline uint32_t memory_access_count_words(const memory_access *access) {
    return (access->bytes + 3) / 4;
}

/** Returns the byte at `offset` in the value of `lane`. */
static inline uint8_t memory_access_get_byte(const memory_access *access, uint32_t lane,
                                             uint32_t offset) {
    return (uint8_t)(access->words[offset / 4][lane] >> offset % 4 * 8);
}

/** Returns the operand that holds word `word` of a load or a store of 32-bit or 64-bit elements. */
static inline operand op_get_word_operand(const op *access_op, const operand *elements,
                                          uint32_t word) {
    return access_op->access.element_bytes == 8 ? elements[word / 2] + word % 2 * ROW_BYTES
                                                : elements[word];
}

/** Returns the array whose slot contains the shared `address`, or nullptr. */
static inline memory_region *warp_find_shared_array(const warp_state *warp, uint64_t address) {
    uint16_t array = warp->worker->launch->kernel->array_in_slot[(uint32_t)address >> SLOT_SHIFT];
    return array ? &warp->block->arrays[array - 1] : nullptr;
}

/** Whether the access is strong in `space`. Two strong accesses do not race. */
static inline bool op_is_strong_access(const op *access_op, region_space space) {
    return space == SPACE_GLOBAL ? access_op->access.is_volatile : access_op->access.strong;
}

#endif
