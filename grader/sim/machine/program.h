/**
 * @file program.h
 * Decoded code, which decode/ produces and exec/ runs.
 *
 * A register is a *row*: one 32-bit word for each lane of a warp. A 64-bit register is two rows,
 * the low words and then the high words. A predicate is 0 or all ones. Bits above a narrower type's
 * width are unspecified. A lane writes only its own column, so divergent lanes can use the same row
 * for different registers.
 */
#ifndef GPULAB_SIM_MACHINE_PROGRAM_H
#define GPULAB_SIM_MACHINE_PROGRAM_H

#include "sim/isa/isa.h"
#include "sim/machine/op_kind.h"
#include "sim/machine/request.h"
#include "sim/model.h"
#include "sim/ptx/ptx.h"

constexpr int LANES = 32;
constexpr int ROW_BYTES = LANES * 4;
constexpr int MAX_OP_RESULTS = 8;
constexpr int MAX_OP_OPERANDS = 24;
constexpr uint32_t ALL_LANES = 0xffffffffU;
#define ROW_ALIGNMENT 64
typedef uint32_t lane_row[LANES] __attribute__((aligned(ROW_ALIGNMENT)));

/** Returns the number of lanes in a mask. */
static inline uint32_t count_lanes(uint32_t lanes) {
#if defined(__x86_64__) && !defined(__POPCNT__) /* The builtin would be a library call. */
    lanes -= lanes >> 1 & 0x55555555;
    lanes = (lanes & 0x33333333) + (lanes >> 2 & 0x33333333);
    return ((lanes + (lanes >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
#else
    return (uint32_t)__builtin_popcount(lanes);
#endif
}

/** Returns the lowest lane in a mask, which must not be empty. */
static inline uint32_t get_first_lane(uint32_t lanes) {
    return (uint32_t)__builtin_ctz(lanes);
}

/** Loops over the lanes in a mask, lowest first. */
#define EACH_LANE(lane, mask)                                                                      \
    for (uint32_t lane##_rest = (mask), lane;                                                      \
         lane##_rest && ((lane) = (uint32_t)__builtin_ctz(lane##_rest), 1);                        \
         lane##_rest &= lane##_rest - 1)

/** Returns `lanes`, with the odd ones moved to the high word if `is_even_first` is set. */
static inline uint64_t make_lane_sequence(uint32_t lanes, bool is_even_first) {
    uint32_t odd_lanes = is_even_first ? lanes & 0xaaaaaaaaU : 0;
    return (uint64_t)odd_lanes << LANES | (lanes ^ odd_lanes);
}

/**
 * As EACH_LANE(), but if `is_even_first` is set, the even lanes precede the odd ones. CUDA does not
 * define the order of atomics, and this one exposes code that assumes ascending or descending
 * order.
 */
#define EACH_LANE_IN_ORDER(lane, mask, is_even_first)                                              \
    for (uint64_t lane##_rest = make_lane_sequence(mask, is_even_first), lane;                     \
         lane##_rest && ((lane) = (uint64_t)__builtin_ctzll(lane##_rest) % LANES, 1);              \
         lane##_rest &= lane##_rest - 1)

/**
 * The high words of addresses outside global memory. In the first two windows, each shared array
 * and each call's local memory lies in the middle of a separate slot, so that an out-of-bounds
 * index cannot reach another array.
 */
enum {
    WINDOW_SHARED = 0x5ab00000,
    WINDOW_LOCAL = 0x5ab00010,
    WINDOW_PARAMETERS = 0x5ab00020,
    WINDOW_FUNCTIONS = 0x5ab00030
};
constexpr int SLOT_SHIFT = 21;
constexpr int SLOT_START = 1 << (SLOT_SHIFT - 1);
constexpr int SLOT_COUNT = 1 << (32 - SLOT_SHIFT);
/** The slot of every `extern __shared__` array. Slot 0 is unused, to catch null pointers. */
constexpr int DYNAMIC_SLOT = 1;
/** The slot of the driver-reserved shared memory, which multi-warp cooperative groups use. */
constexpr int RESERVED_SLOT = SLOT_COUNT - 1;
constexpr int RESERVED_BYTES = 288;
/** The first bit of a block's rank in a shared address. See cluster.h. */
constexpr int RANK_SHIFT = 28;
constexpr int MAX_LOCAL_BYTES = 512 << 10;
constexpr int MAX_SHARED_BYTES = 256 << 10;
constexpr int MAX_PARAMETER_BYTES = 32764;

/** Returns the low word of the address of the array in `slot`. */
static inline uint32_t get_slot_address(uint32_t slot) {
    return (slot << SLOT_SHIFT) + SLOT_START;
}

/** The byte offset of a row in the current frame's registers or, plus 1, in its constants. */
typedef uint32_t operand;
constexpr int OPERAND_CONSTANT = 1;

struct warp_state;
typedef struct op op;
/** Runs an op for the warp's active lanes. Returns their next op, or `OP_PARKED`. */
typedef const op *op_handler(struct warp_state *warp, const op *self);
/** The active lanes are suspended, so the warp must schedule another group. */
#define OP_PARKED ((const op *)UINTPTR_MAX) // NOLINT(performance-no-int-to-ptr)

/** How an op propagates taint. See checks/taint.h. */
typedef enum {
    FLOW_COMPUTE, /**< Any tainted bit taints every bit of every result. */
    FLOW_MOVE,    /**< Only rearranges the bits of op::moved_operands. */
    FLOW_SELECT,
    FLOW_AND,
    FLOW_OR,
    FLOW_CUSTOM, /**< The handler propagates taint itself. */
} op_flow;

typedef enum { CONTROL_NEXT, CONTROL_JUMP, CONTROL_BRANCH, CONTROL_END } op_control;

/** How a value depends on one that was loaded, from the weakest dependence to the strongest. */
typedef enum : uint8_t {
    NOT_DERIVED,
    DERIVED_BY_COPY,
    DERIVED_BY_SELECTION, /**< Idempotent, as `min` and `or` are. */
    DERIVED_BY_ARITHMETIC,
} op_derivation;

/** The properties of a load, a store or an atomic. */
typedef struct {
    uint8_t element_bytes, elements;
    uint8_t counted_bytes; /**< The width after ptxas's merging; 0 when merged into another. */
    bool shared;           /**< The address is a 32-bit one in shared memory, and not generic. */
    bool sign_extends;
    bool is_volatile; /**< May be used to wait for another thread. */
    bool strong;      /**< Cannot race with another strong access. See op_is_strong_access(). */
    bool releases;
    bool block_scope;
    bool result_unused;
    bool polls;      /**< A volatile load or an atomic whose result decides when a loop ends. */
    bool may_update; /**< A volatile store whose value depends on a volatile load. */
    op_derivation feeds_update; /**< How such a store's value derives from this load, if it does. */
    uint16_t dynamic_array; /**< 1 + the index of its `extern __shared__` variable; 0 if unknown. */
} op_access;

typedef struct {
    struct function *callee;          /**< nullptr when operand 0 holds the address. */
    LIST(operand) arguments, results; /**< One entry a row. */
} op_call;

/** A load's links in its group. See exec/load_groups.h. Distances count ops, and 0 is no link. */
typedef struct {
    uint8_t leader_distance;        /**< Back to the group's first load. */
    uint8_t next_distance;          /**< On to the group's next load. */
    int32_t offset;                 /**< Its displacement less the leader's. */
    int32_t min_offset, max_offset; /**< In a leader, over its whole group. */
} load_group_links;

struct op {
    op_handler *run;        /**< Set from `kind` by exec/handlers.c, after decoding. */
    uint32_t id;            /**< Unique in the module. */
    uint8_t segment_length; /**< The ops from this one to the end of its segment. See segments.h. */
    uint8_t result_count, operand_count;
    uint8_t variant;       /**< Selects an operation within the kind. See op_kind.h. */
    uint64_t displacement; /**< Added to an address. */
    union {
        /** The targets for a true and a false operand 0. A jump has only the first. */
        union {
            const op *op;
            size_t index; /**< While decoding. */
        } targets[2];
        load_group_links group; /**< In an OP_PLAIN_LOAD, once its handler is bound. */
    };
    op_access access;
    operand results[MAX_OP_RESULTS], operands[MAX_OP_OPERANDS];
    uint8_t result_bits[MAX_OP_RESULTS], operand_bits[MAX_OP_OPERANDS];
    uint8_t moved_operands;
    op_control control;
    op_flow flow;
    bool is_pure;    /**< Its results depend only on its operands, the launch and threadIdx. */
    bool is_counted; /**< It represents a PTX instruction, and is not an auxiliary op. */
    uint8_t counter; /**< A counter that it adds `weight` to, or 0 for none. */
    bool counts_per_lane;
    uint16_t weight;
    uint16_t load_stall_count; /**< What each execution adds to `global_load_stalls`. */
    op_kind kind;
    op_derivation derivation; /**< Of its results from its operands. */
    union {
        const isa_form *form;
        op_call *call;
        char *feature; /**< What is unsupported. */
        const void *detail;
    };
    const struct function *owner;
    uint32_t location, ptx_line;
    /** 1 + an index in ptx_function::instructions, or 0 for an op that a pass has added. */
    uint32_t instruction : 31;
    bool starts_instruction : 1;
};

/** Returns the number of valid entries in op::targets. */
static inline int op_count_targets(const op *self) {
    return self->control == CONTROL_BRANCH ? 2 : self->control == CONTROL_JUMP;
}

/** Returns the bytes that one lane of a load, a store or an atomic accesses. */
static inline uint32_t op_get_access_bytes(const op *self) {
    return (uint32_t)self->access.element_bytes * self->access.elements;
}

/** Returns the next load in the group of an OP_PLAIN_LOAD, or nullptr. */
static inline const op *op_get_next_in_group(const op *load) {
    return load->group.next_distance ? load + load->group.next_distance : nullptr;
}

/** Returns the number of rows in a register of `bits` bits. */
static inline uint32_t count_rows(uint32_t bits) {
    return bits > 32 ? 2 : 1;
}

/** Whether a result of the op overlaps `source`, which has `bits` bits. */
static inline bool op_overwrites_operand(const op *self, operand source, uint32_t bits) {
    for (int i = 0; i < self->result_count; i++)
        if (self->results[i] < source + count_rows(bits) * ROW_BYTES &&
            source < self->results[i] + count_rows(self->result_bits[i]) * ROW_BYTES)
            return !(source & OPERAND_CONSTANT);
    return false;
}

/** Whether the op has op::call. */
static inline bool op_is_call(const op *self) {
    return self->kind == OP_CALL || (self->kind >= OP_PRINTF && self->kind <= OP_FREE);
}

/** Whether the op is an atomic that parallel blocks may defer, since none observes its effect. */
static inline bool op_is_deferrable_atomic(const op *self) {
    return self->kind == OP_ATOMIC && self->access.result_unused && !self->access.block_scope &&
           self->variant != ATOMIC_CAS;
}

/** Whether the op is an atomic that advances an integer counter, and whose result is used. */
static inline bool op_reserves_index(const op *self) {
    return self->kind == OP_ATOMIC && !self->access.result_unused && !self->form &&
           (self->variant == ATOMIC_ADD || self->variant == ATOMIC_INCREMENT ||
            self->variant == ATOMIC_DECREMENT);
}

/** Whether `self` is a deferrable atomic with the operation and the type of `other`. */
static inline bool op_is_same_deferrable_atomic(const op *self, const op *other) {
    return op_is_deferrable_atomic(self) && self->variant == other->variant &&
           !self->form == !other->form && self->access.sign_extends == other->access.sign_extends &&
           self->access.element_bytes == other->access.element_bytes;
}

typedef struct function {
    const ptx_function *source;
    exec_module *module;
    char *error; /**< Why it cannot run, or nullptr. */
    LIST(op) ops;
    size_t hoisted_count; /**< The length of a kernel's prologue, which precedes its last op. */
    uint32_t *constants;
    uint32_t row_count;
    size_t local_bytes;
    LIST(operand) parameters, results; /**< One entry a row. */
    LIST(operand) uninitialized_rows;  /**< Rows that may be read before they are written. */
    LIST(size_t) callees, variables;   /**< Indexes in the module. */
    bool uses_reserved_slot;
    bool uses_clusters; /**< It has an OP_HOPPER, or maps addresses to other blocks. */
    bool calls_indirectly, uses_heap, uses_device_runtime;
    bool reserves_indices;        /**< Some op satisfies op_reserves_index(). */
    bool reserves_global_indices; /**< One of those ops has a generic address. */
    bool has_volatile_updates;    /**< Some store has op_access::may_update. */
    const op *last_cas;           /**< Its last compare-and-swap, or nullptr. */
    /* Only under the debugger: see debug_hooks.h. */
    operand *variable_rows;   /**< For each PTX register that holds a source variable. */
    hash_table local_offsets; /**< From a local variable's index to 1 + its offset. */
    /** Constants that hold the addresses of variables, which change when the device is reset. */
    LIST(struct address_constant {
        size_t variable;
        size_t row;
        uint64_t offset;
    })
    addresses;
} function;

struct exec_module {
    ptx_module *source;
    hash_table storage;   /**< From a variable's index and device to its allocation. */
    hash_table slots;     /**< From a shared variable's index to its slot. */
    hash_table functions; /**< From a function's index to its decoded form. */
    hash_table kernels;
    uint32_t op_count, resets;
};

/** Returns the first op of a kernel's prologue. Each is counted with its first target. */
static inline const op *program_get_prologue(const function *entry) {
    return entry->ops.items + entry->ops.count - 1 - entry->hoisted_count;
}

/** A shared array that a kernel can access. */
typedef struct {
    char *name;
    uint32_t slot, size;
    size_t variable_index, alignment;
    /** For compute capability 9.0: its slot before cluster_lay_out_arrays(), and its offset. */
    uint32_t module_slot, offset;
} shared_array;

struct exec_kernel {
    exec_kernel_info info;
    function *entry;
    LIST(function *) functions;         /**< The entry and all that it may call. */
    LIST(shared_array) arrays;          /**< The first is the dynamic one. */
    uint16_t array_in_slot[SLOT_COUNT]; /**< One more than an index in `arrays`, or 0. */
    LIST(size_t) parameter_offsets;
    size_t parameter_bytes;
    uint32_t bound_generation;    /**< The reset count and device of its bound addresses, or 0. */
    bool has_volatile_updates;    /**< Set in any of its functions. */
    bool reserves_indices;        /**< Set in any of its functions. Even warps then run first. */
    bool reserves_global_indices; /**< Set in any of its functions. See launch_state::swaps_blocks.
                                   */
    bool has_too_many_arrays;     /**< For cluster_lay_out_arrays(). */
    bool has_aliased_arrays;      /**< It uses more than one `extern __shared__` declaration. */
    bool needs_serial_run;        /**< An earlier launch depended on the order of its blocks. */
    /** For each function, the counters of each location. nullptr until the kernel runs. */
    uint64_t (**line_counters)[COUNTER_COUNT];
    bool has_new_counters;
    /** The bases of allocations that it first read and then wrote. */
    hash_table read_write_buffers;
};

/** Whether the module's target is compute capability 9.0. */
static inline bool program_is_for_hopper(const exec_module *module) {
    return module->source->architecture >= HOPPER_ARCHITECTURE;
}

/** Returns the module's function at `index`, which is created undecoded on first use. */
function *program_get_function(exec_module *module, size_t index);
/** Returns the slot of a shared variable, or 0 if no slot is left. */
uint32_t program_get_shared_slot(exec_module *module, const ptx_variable *variable);
/** Returns the key in exec_module::storage of variable `index` on the current device. */
uint64_t program_get_storage_key(const exec_module *module, size_t index);
/** Returns the offset of parameter `index` or, past the last one, the total size. */
size_t program_get_parameter_offset(const ptx_function *kernel, size_t index);
/** Appends the source line of op::location `location`, and its inlining callers, to `frames`. */
void program_append_source_frames(const function *code, uint32_t location, source_location *frames);

#endif
