/**
 * @file executor.h
 * The functions that the files of exec/ share.
 */
#ifndef GPULAB_SIM_EXEC_EXECUTOR_H
#define GPULAB_SIM_EXEC_EXECUTOR_H

#include "sim/exec/exec.h"
#include "sim/machine/observer.h"

/* module.c */

/** Allocates the variables that `kernel` uses. On failure, reports the limit and returns false. */
bool module_bind_variables(exec_kernel *kernel);

/* memory_access.c */

/** Initializes an access by the active lanes, to the address in operand `position`. */
void memory_access_init(memory_access *access, warp_state *warp, const op *access_op,
                        access_kind kind, int position);
/** Checks and performs the access. A lane with a faulty address reads zeros and writes nothing. */
void memory_access_run(memory_access *access, warp_state *warp);
/** Reads up to 8 bytes for one lane, as for `printf`. `use` is as in taint_check_use(). */
uint64_t memory_access_read_lane(warp_state *warp, const op *access_op, uint32_t lane,
                                 uint64_t address, uint32_t bytes, const char *use);

/* builtin.c */

/** Runs `malloc` for one lane. Returns the address, or 0 if the heap has no room. */
uint64_t builtin_allocate_heap(warp_state *warp, const op *self, uint32_t lane, size_t size);
/** Runs `free` for one lane. Returns false after reporting an invalid `address`. */
bool builtin_free_heap(warp_state *warp, const op *self, uint32_t lane, uint64_t address);

/* tensor.c */

/** Stops the launch with a finding unless all 32 lanes are at this op. */
void tensor_require_full_warp(warp_state *warp, const op *self);

/* warp.c */

/** Runs each live warp of the block until it has no ready group. Returns whether any ran. */
bool warps_run(block_state *block);
/** Records a load that may be part of a spin-wait. Returns the next op, or `OP_PARKED` to yield. */
const op *warp_record_poll(warp_state *warp, const op *poll, uint64_t address, uint64_t value);

/* control.c */

/** Pushes a frame of `code` for the active lanes. `call` is nullptr for the kernel itself. */
void control_push_frame(warp_state *warp, const function *code, const op *call);

/* barrier.c and collective.c */

/** Releases the barriers that were waiting only for this warp's exited lanes. */
void barrier_handle_exit(warp_state *warp);
/** Completes each collective whose member lanes have all arrived, ignoring `absent` lanes. */
void collective_resolve(warp_state *warp, uint32_t absent);

/* atomic.c */

/** Applies an atomic op, and leaves the old values in memory_access::words. */
void atomic_apply(memory_access *access, warp_state *warp, const region_access *part);

/* atomic_log.c */

/** Logs a deferrable atomic on global memory, in place of applying it. */
void atomic_log_append(warp_state *warp, const op *self, const region_access *part);
/** Applies the workers' logged atomics. */
void atomic_log_apply(launch_state *launch);
/** Empties a worker's logs. */
void atomic_log_reset(worker_state *worker);

/* async_copy.c */

/** Discards the copies that the warp has not waited for. */
void async_copy_discard_pending(warp_state *warp);

/* block.c */

/**
 * Initializes block `index` and adds it to worker_state::running. Reuses a free block if possible.
 */
block_state *block_start(worker_state *worker, uint32_t index);
/** Runs the block. Returns true once every thread has exited, and false if it yields. */
bool block_run(block_state *block);
/** Frees the block's memory that does not come from worker_state::allocator. */
void block_free(block_state *block);

/* worker.c */

/** Runs one attempt at the launch, and starts more workers if it is long. */
void worker_run_attempt(launch_state *launch);
/** Resets a worker for the next attempt. */
void worker_reset(worker_state *worker);
/** Enforces the instruction budgets, and starts more workers. */
void worker_run_checkpoint(warp_state *warp);

/* hopper/ */
/** Assigns the shared addresses of a kernel for compute capability 9.0. */
void cluster_lay_out_arrays(exec_kernel *kernel);
/** In place of block_start(): starts all blocks of the cluster whose first is `index`, if any is.
 */
void cluster_start(worker_state *worker, uint32_t index);
/** Releases the cluster of a block that will not finish. */
void cluster_abandon(block_state *block);
/** Records that the active lanes have exited, after they have left warp_state::live_lanes. */
void cluster_handle_exit(warp_state *warp, const op *exit_op);
/** Returns a special register from SPECIAL_SHARED_ADDRESS on. */
uint64_t cluster_read_special(const warp_state *warp, const op *self);
/** Checks a cluster member's shared access. If it is to another block, performs it and is true. */
bool cluster_run_shared_part(memory_access *access, warp_state *warp, const region_access *part);

/* line_counters.c */

/**
 * Resets a worker's counters. If `commit`, first adds them to the result and the kernel's lines.
 */
void line_counters_collect(worker_state *worker, bool commit);

#endif
