/**
 * @file handlers.h
 * The function that executes each op_kind.
 */
#ifndef GPULAB_SIM_EXEC_HANDLERS_H
#define GPULAB_SIM_EXEC_HANDLERS_H

#include "sim/exec/executor.h"

op_handler arithmetic_run, arithmetic_repack, special_read;
/** Runs a branch that is tainted or divergent. `taken` holds the lanes whose predicate is true. */
const op *control_branch(warp_state *warp, const op *self, uint32_t taken);

op_handler control_jump, control_call, control_return, control_exit;
op_handler control_trap, control_unsupported;
op_handler builtin_printf, builtin_assert, builtin_malloc, builtin_free, builtin_device_call;
op_handler builtin_set_condition;
op_handler access_load, access_load_parameter, access_store, atomic_run, atomic_fence;
op_handler async_copy_start, async_copy_commit, async_copy_wait;
op_handler tensor_store_rows, hopper_run;
op_handler texture_sample, surface_locate;
op_handler barrier_arrive, collective_arrive;
op_handler tensor_converge, tensor_load, tensor_store, tensor_load_rows, tensor_multiply;

/** Which of an op's three operands are constants. A handler that knows finds their rows sooner. */
typedef enum { LAYOUT_ANY, LAYOUT_REGISTERS, LAYOUT_SECOND_CONSTANT, LAYOUT_COUNT } operand_layout;

/** A vectorized handler of OP_ARITHMETIC. An entry of all zeros ends a table. */
typedef struct {
    const char *mnemonics;         /**< Each has a space on both sides. */
    op_handler *run[LAYOUT_COUNT]; /**< Only that for `LAYOUT_ANY` is required. */
} vector_form;

/** The handlers that exec/vector/ defines once for each vector_set. */
typedef struct {
    const vector_form *forms[3];
    op_handler *generic_access, *shared_access;
    op_handler *group_leader, *group_followers[3]; /**< The latter for 4, 8 and 16 bytes. */
    op_handler *branch, *shuffle, *ballot, *warp_sync, *read_block_index, *load_word_parameter;
    op_handler *split, *join, *split_halves, *join_halves;
} vector_handlers;

extern const vector_handlers vector_handlers_portable, vector_handlers_avx2, vector_handlers_avx512;

/** Sets op::run in every op of a decoded function. */
void handlers_bind(function *code);

#endif
