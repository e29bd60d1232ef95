/**
 * @file taint.h
 * Bit-precise taint tracking. Bits are tainted if they come from unwritten memory, an uninitialized
 * register, a racing read or an absent lane. Compilers load such bits freely, so only their use is
 * an error. Tracking costs a warp nothing until it first holds a tainted bit.
 */
#ifndef GPULAB_SIM_CHECKS_TAINT_H
#define GPULAB_SIM_CHECKS_TAINT_H

#include "sim/machine/access.h"

/* Flags in taint_value::origin, which otherwise indexes block_checks::origins. */
/** The bits are the result of a computation, and not a copy. */
constexpr uint32_t TAINT_COMPUTED = 0x80000000U;
/**
 * The bits were shifted, masked or widened. That counts as a copy only if they are then packed with
 * other bits, stored alone, or stored back to their source.
 */
constexpr uint32_t TAINT_TRIMMED = 0x40000000U;

/* taint.c: registers */

/** Clears all taint, for a new block. */
void taint_start_block(block_state *block);
/** Taints the registers that the new frame may read before it writes them. */
void taint_enter_frame(warp_state *warp);
/** Grows the taint arrays to warp_state::row_capacity. */
void taint_reserve_rows(warp_state *warp);
/** Clears warp_state::tainted if no register is tainted any more. */
void taint_update_warp(warp_state *warp);
/** Runs an op in a tainted warp, and propagates taint to its results. */
const op *taint_run_op(warp_state *warp, const op *self);

/** Returns the active lanes in which an operand has tainted bits. */
uint32_t taint_get_lanes(const warp_state *warp, operand register_operand, uint32_t bits);
/** Returns one lane's taint. The two rows of a 64-bit operand are merged. */
taint_value taint_get_value(const warp_state *warp, operand register_operand, uint32_t bits,
                            uint32_t lane);
/** Sets `lanes` of a row to `taints` if they are in `tainted_lanes`, and clears the others. */
void taint_set_row(warp_state *warp, uint32_t row, uint32_t lanes, uint32_t tainted_lanes,
                   const taint_value *taints);
/** Clears the taint of an op's results in `lanes`. */
void taint_clear_results(warp_state *warp, const call_frame *frame, const op *current_op,
                         uint32_t lanes);
/** Reports an operand's tainted bits. `use` completes the sentence "The value ... here." */
void taint_check_use(warp_state *warp, const op *current_op, operand register_operand,
                     uint32_t bits, const char *use);

/* taint_memory.c */

/** Returns the taint of one word of one lane, and adds the lane to memory_access::tainted_lanes. */
taint_value *taint_get_access_word(memory_access *access, uint32_t word, uint32_t lane);
/** Taints the bytes that `lanes` read whose state is not `BYTE_WRITTEN`. */
void taint_load_bytes(warp_state *warp, memory_access *read, const region_access *part,
                      uint32_t lanes);
/** Taints the `bytes` bytes at `offset` that `lane` reads, because `write` races with the read. */
void taint_mark_race(warp_state *warp, memory_access *read, const region_access *part,
                     uint32_t lane, thread_location write, uint32_t offset, uint32_t bytes);
/** Propagates a store's taint into memory, or reports it. */
void taint_store_bytes(warp_state *warp, const memory_access *write, const region_access *part);
/** Advances a shared array's memory_region::written_below to its first byte that is not written. */
void taint_advance_written_prefix(memory_region *array);

/* taint_origin.c */

typedef enum {
    ORIGIN_UNWRITTEN,
    ORIGIN_UNINITIALIZED_REGISTER,
    ORIGIN_RACE,
    ORIGIN_ABSENT_LANE
} origin_kind;

typedef struct taint_origin {
    origin_kind kind;
    bool reported;
    /** For an uninitialized register, its op is nullptr until first use. */
    thread_location reader;
    thread_location writer; /**< In a race. */
    uint32_t offset, bytes; /**< For an absent lane, `offset` is that lane. */
    memory_region region;
} taint_origin;

/** Stores an origin for the lifetime of the block. Returns its taint_value::origin. */
uint32_t taint_add_origin(warp_state *warp, const taint_origin *origin);
/** Returns the taint of a value that `reader` shuffled from the absent lane `source`. */
taint_value taint_from_absent_lane(warp_state *warp, thread_location reader, uint32_t source);
/** Returns the taint of a result that `current_op` computes from `source`. */
taint_value taint_mark_computed(warp_state *warp, const op *current_op, taint_value source);
/** Sets `TAINT_COMPUTED` if a store of `TAINT_TRIMMED` bits to `destination` is not a copy. */
taint_value taint_mark_stored(warp_state *warp, const op *current_op, taint_value taint,
                              bool is_full_element, const memory_region *destination);
/** Whether the bits are only a copy of uninitialized ones. */
bool taint_is_plain_copy(const warp_state *warp, taint_value taint);
/** Reports a use of tainted bits. `use` is nullptr if the op that read them is also the use. */
void taint_report_use(warp_state *warp, const op *current_op, uint32_t lane, taint_value taint,
                      const char *use);

/** Returns the union of two taints, with the greater of their origins. */
static inline taint_value taint_merge(taint_value a, taint_value b) {
    uint32_t origin = !a.bits || (b.bits && b.origin > a.origin) ? b.origin : a.origin;
    return (taint_value){a.bits | b.bits, origin};
}

#endif
