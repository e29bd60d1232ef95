/**
 * @file hopper.h
 * The functions that the files of exec/hopper/ share. They execute the OP_HOPPER variants.
 *
 * An asynchronous operation moves its data when it starts, and the hazard checks decide whether any
 * later time would have given the same result. A failed wait yields to the cluster's other warps.
 */
#ifndef GPULAB_SIM_EXEC_HOPPER_HOPPER_H
#define GPULAB_SIM_EXEC_HOPPER_HOPPER_H

#include "sim/checks/cluster/hazards.h"
#include "sim/exec/executor.h"

op_handler cluster_arrive, cluster_wait;
op_handler mbarrier_initialize, mbarrier_invalidate, mbarrier_update, mbarrier_wait;
op_handler bulk_copy_start, bulk_copy_store_async, bulk_copy_commit, bulk_copy_wait;
op_handler tensor_copy_start;
op_handler wgmma_stage, wgmma_arrive, wgmma_join, wgmma_write_results, wgmma_commit, wgmma_wait;
op_handler wgmma_track_accumulators;

/** One lane's execution of an op. */
typedef struct {
    warp_state *warp;
    const op *op;
    uint32_t lane;
} lane_call;

/** Returns the call's operand at `position`. */
static inline uint64_t lane_call_get_operand(lane_call call, int position) {
    return warp_get_value(call.warp, call.op->operands[position], call.op->operand_bits[position],
                          call.lane);
}

/** Adds `amount` to a counter of the call's op. */
static inline void lane_call_count(lane_call call, int counter, uint64_t amount) {
    call.warp->worker->stats[call.op->id].counters[counter] += amount;
}

/* dispatch.c */
/** The fixed text of a fault that ends a kernel. */
typedef struct {
    exec_status status;
    const char *kind, *message, *advice;
} hopper_fault;

/** Reports `fault`, and stops the launch. The formatted action follows the thread's name. */
[[noreturn, gnu::format(printf, 3, 4)]] void
hopper_stop_launch(lane_call call, const hopper_fault *fault, const char *action_format, ...);

/* shared_range.c */
/** Bytes of a shared array, in any block of the cluster. */
typedef struct {
    cluster_block *owner;
    memory_region *array;
    uint32_t offset;
} shared_range;

/** Resolves a shared::cluster address. Stops the launch unless the range is valid and aligned. */
shared_range shared_range_resolve(lane_call call, uint32_t address, uint32_t bytes,
                                  uint32_t alignment);
/** Reads `access->bytes` bytes at `offset` in the range into one lane, with their taint. */
void shared_range_read(const shared_range *range, uint32_t offset, warp_state *warp,
                       memory_access *access, uint32_t lane);
/** The inverse of shared_range_read(). */
void shared_range_write(const shared_range *range, uint32_t offset, warp_state *warp,
                        const memory_access *access, uint32_t lane);

/* mbarrier.c */
/** Returns the mbarrier at `address`. Stops the launch if there is none. */
mbarrier *mbarrier_find(lane_call call, uint32_t address);
/** Returns a use of the memory of `owner` that ends with the barrier's current phase. */
shared_use mbarrier_begin_use(lane_call call, const mbarrier *barrier, cluster_block *owner,
                              uint32_t flags);
/** Performs the `complete_tx` of an operation that the call started. */
void mbarrier_complete_bytes(lane_call call, mbarrier *barrier, uint32_t bytes);

/* transfer.c */
/** The unit of bulk copies, and of the swizzle patterns. */
constexpr uint32_t PIECE_BYTES = 16;

/** Permutes the pieces in each row of `span` bytes, by the bits of `address` from the eighth up. */
static inline uint32_t swizzle_address(uint32_t address, uint32_t span) {
    return address ^ (address >> 3 & (span - PIECE_BYTES));
}

/** One copy between global and shared memory, which moves up to 32 equal pieces at a time. */
typedef struct {
    lane_call call;
    copy_form form;
    bool rounds_to_tf32;
    uint32_t range_count; /**< More than 1 for a multicast. */
    shared_range ranges[MAX_CLUSTER_BLOCKS];
    mbarrier *barriers[MAX_CLUSTER_BLOCKS];
    shared_use uses[MAX_CLUSTER_BLOCKS];
    uint32_t piece_count, shared_offsets[LANES];
    lane_row words[MAX_ACCESS_WORDS];
    memory_access access;
} bulk_transfer;

/** Resolves the call's shared operands, whose ranges have `bytes` bytes. */
void transfer_begin(bulk_transfer *self, lane_call call, uint32_t bytes, uint32_t alignment);
/** Moves `bytes` bytes, a power of two up to 16, at `shared_offset` in each range. */
void transfer_add_piece(bulk_transfer *self, uint64_t global_address, uint32_t shared_offset,
                        uint32_t bytes);
/** Writes the repeated `pattern` in place of a piece that is outside its tensor. */
void transfer_fill_piece(bulk_transfer *self, uint16_t pattern, uint32_t shared_offset,
                         uint32_t bytes);
/** Moves the remaining pieces, and signals `bytes` to the mbarriers. */
void transfer_end(bulk_transfer *self, uint32_t bytes);
/** Combines one lane's elements in `values` with those in `old_values`, into `values`. */
void transfer_reduce_lane(warp_state *warp, const copy_form *form, memory_access *values,
                          const memory_access *old_values, uint32_t lane);
/** Like shared_range_resolve(), for a copy's source, which must be in the caller's block. */
shared_range transfer_resolve_source(lane_call call, uint32_t address, uint32_t bytes,
                                     uint32_t alignment);

#endif
