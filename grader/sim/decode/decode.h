/**
 * @file decode.h
 * Decodes a function's PTX into ops. During decoding an operand names a virtual row, and a branch
 * target is an index. decode_allocate_registers() and decode_function() resolve them.
 *
 * An instruction that cannot be decoded becomes an OP_UNSUPPORTED, so a program is reported as
 * unsupported only if it executes that instruction.
 */
#ifndef GPULAB_SIM_DECODE_DECODE_H
#define GPULAB_SIM_DECODE_DECODE_H

#include "sim/machine/program.h"

/** Consecutive rows that form a PTX register, a temporary or a call's parameter. */
typedef struct {
    uint32_t first_row, rows;
    bool is_pinned; /**< Its rows are never reused: a parameter, or a result of the prologue. */
} virtual_register;

typedef struct {
    function *code;
    const ptx_function *source;
    const ptx_instruction *instruction; /**< The one being decoded. */
    const char *mnemonic;
    bool failed;               /**< That instruction is malformed or unsupported. */
    uint8_t *merged_bytes;     /**< For each instruction, op_access::counted_bytes. */
    uint16_t *register_arrays; /**< Each PTX register's op_access::dynamic_array, or nullptr. */
    LIST(virtual_register) registers;
    LIST(uint32_t) register_of_row;
    LIST(uint32_t) constants; /**< One value a row. */
    hash_table constant_rows, register_rows, parameter_rows, local_offsets;
    operand carry;
    /** For each PTX register, 1 + its index among a wgmma's possible accumulators, or 0. */
    uint32_t *accumulator_indexes, accumulator_count;
    const bool *variable_registers; /**< See debug_hooks::find_variable_registers. */
} decoder;

/** An address operand: a register or a constant, and what to add to it. */
typedef struct {
    operand base;
    uint64_t displacement;
} decoded_address;

/** Fills in `code`, or sets function::error. */
void decode_function(function *code, ptx_function *source);

/* operands.c */

/** Returns the instruction's operand at `position`. If there is none, fails and returns a sink. */
const ptx_operand *decode_get_operand(decoder *self, size_t position);
/** Returns the length of a list operand, or 1 for any other operand. */
size_t decode_count_items(const ptx_operand *list);
/** Returns item `position` of a list operand. If there is none, fails and returns a sink. */
const ptx_operand *decode_get_item(decoder *self, const ptx_operand *list, size_t position);
/** Returns a new virtual register of `rows` rows. */
operand decode_allocate_temporary(decoder *self, uint32_t rows);
/** Returns the constant row of `value`, truncated to `bits` if that is at most 32. */
operand decode_constant(decoder *self, uint64_t value, uint32_t bits);
/** Returns the rows of a call's parameter. */
operand decode_parameter(decoder *self, const ptx_variable *parameter);
/** Returns the variable that an operand names, or nullptr. */
const ptx_variable *decode_get_variable(const decoder *self, const ptx_operand *source_operand);
/** Returns the width of a register operand, or else `default_bits`. */
uint32_t decode_get_width(const decoder *self, const ptx_operand *source_operand,
                          uint32_t default_bits);
/** Returns an operand that holds `value` as `type`. May emit ops that compute it. */
operand decode_value(decoder *self, const ptx_operand *value, ptx_type type);
/** Decodes an address: 32 bits in shared memory if `shared`, and otherwise 64 generic bits. */
decoded_address decode_address(decoder *self, const ptx_operand *address, bool shared);
/** Appends an operand to `decoded`. */
void decode_add_operand(decoder *self, op *decoded, operand value, uint32_t bits);
/** Adds the value of a PTX operand. */
void decode_add_value(decoder *self, op *decoded, const ptx_operand *value, ptx_type type);
/** Appends a result to `decoded`. */
void decode_add_result(decoder *self, op *decoded, operand result, uint32_t bits);
/** Returns the rows of a destination register, or a temporary for a sink. */
operand decode_target(decoder *self, const ptx_operand *target, uint32_t bits);
/** Appends `decoded` to the function, with the current instruction's source location. */
void decode_emit(decoder *self, op decoded);

/* arithmetic.c */

/** Emits the arithmetic `mnemonic` on operands that are already decoded. */
void decode_emit_arithmetic(decoder *self, const char *mnemonic, operand result,
                            const operand *operands);
/** Returns the cached form of `mnemonic`. If it has none, fails and returns nullptr. */
const isa_form *decode_form(decoder *self, const char *mnemonic);
void decode_arithmetic(decoder *self);
void decode_move(decoder *self);
void decode_convert_address(decoder *self);
void decode_is_space(decoder *self);

/* memory_access.c */

/** Returns an op of `kind` with `address` as operand 0, and op::access set from the modifiers. */
op decode_begin_access(decoder *self, op_kind kind, const ptx_operand *address);
void decode_load(decoder *self);
void decode_store(decoder *self);
void decode_atomic(decoder *self);
void decode_fence(decoder *self);
void decode_async_copy(decoder *self);
/** Emits a store of one row to a generic address. */
void decode_store_word(decoder *self, decoded_address address, operand word);

/* mbarrier.c */

void decode_mbarrier(decoder *self);
void decode_mbarrier_after_copies(decoder *self);

/* control.c */

/** Emits a branch to one of two ops, given by index. */
void decode_branch(decoder *self, operand condition, size_t if_true, size_t if_false);
/** Marks a target that is the index of an instruction, and not yet that of an op. */
constexpr size_t DECODE_LABEL = (size_t)1 << 40;
void decode_jump(decoder *self);
void decode_switch(decoder *self);
void decode_call(decoder *self);
void decode_return(decoder *self);
void decode_barrier(decoder *self);
void decode_collective(decoder *self);

/* tensor.c */

void decode_tensor(decoder *self);
void decode_matrix_rows(decoder *self);
void decode_store_matrix_rows(decoder *self);
/** Emits the op that waits for the warp's other lanes. */
void decode_emit_convergence(decoder *self);

/* hopper/ */
/** Decodes the instruction if compute capability 9.0 adds or changes it. Returns whether it did. */
bool decode_hopper(decoder *self);
/** Sets decoder::accumulator_indexes, if the function has a wgmma. */
void decode_find_accumulators(decoder *self);

/* texture.c */

void decode_texture(decoder *self);
void decode_surface(decoder *self);

/* dynamic_arrays.c */

/** Sets decoder::register_arrays, if the module has several `extern __shared__` declarations. */
void decode_trace_dynamic_arrays(decoder *self);
/** Returns the op_access::dynamic_array of an access to `address`. */
uint16_t decode_get_dynamic_array(const decoder *self, const ptx_operand *address);

/* volatile_flow.c */

/** Returns how the results of the instruction `mnemonic` derive from its operands. */
op_derivation decode_get_derivation(const char *mnemonic);
/** Sets `polls`, `feeds_update` and `may_update` in each access, after decode_order_blocks(). */
void decode_classify_volatile_accesses(decoder *source);

/* Whole functions */

/** Finds the shared accesses that ptxas merges. Returns decoder::merged_bytes. */
uint8_t *decode_find_merges(const ptx_function *source, const ptx_module *module);
/** Orders the basic blocks so that lowest-op-first scheduling reconverges as early as possible. */
void decode_order_blocks(function *code);
/** Sets op::load_stall_count, after decode_order_blocks(). */
void decode_find_load_stalls(decoder *source);
/** Moves a kernel's block-invariant ops to its prologue. */
void decode_hoist_invariants(decoder *source);
/** Assigns physical rows, and finds those that may be read before they are written. */
void decode_allocate_registers(decoder *source);

#endif
