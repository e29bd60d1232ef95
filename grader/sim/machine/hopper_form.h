/**
 * @file hopper_form.h
 * The variants of OP_HOPPER, which are the instructions of compute capability 9.0, and the
 * op::detail of each. Their shared addresses are 32-bit operands.
 */
#ifndef GPULAB_SIM_MACHINE_HOPPER_FORM_H
#define GPULAB_SIM_MACHINE_HOPPER_FORM_H

#include "sim/isa/float_format.h"
#include "sim/machine/program.h"

typedef enum : uint8_t {
    HOPPER_CLUSTER_ARRIVE,
    HOPPER_CLUSTER_WAIT,
    HOPPER_PROXY_FENCE,
    HOPPER_MBARRIER_INIT, /**< Operands: the address and the count. */
    HOPPER_MBARRIER_INVALIDATE,
    /** Operands: the address, the arrival count and a byte count. Result: the state token. */
    HOPPER_MBARRIER_UPDATE,
    HOPPER_MBARRIER_WAIT, /**< Operands: the address, and a parity or a state token. */
    HOPPER_ASYNC_STORE,   /**< Operands: the `COPY_` positions, with the values from COPY_SIZE. */
    HOPPER_BULK_COPY,     /**< Operands: the `COPY_` positions. */
    HOPPER_TENSOR_COPY,
    HOPPER_BULK_COMMIT,
    HOPPER_BULK_WAIT, /**< op::displacement is the number of groups that may stay pending. */
    HOPPER_BULK_WAIT_FOR_READS, /**< Likewise, with `.read`. */
    /** Copies its operands to the warp's staging rows, from row op::displacement. */
    HOPPER_WGMMA_STAGE,
    HOPPER_WGMMA_ARRIVE,  /**< Operands: the descriptors of A and B, and the scale-d predicate. */
    HOPPER_WGMMA_JOIN,    /**< Waits for the other warps of the warpgroup. */
    HOPPER_WGMMA_RESULTS, /**< The inverse of HOPPER_WGMMA_STAGE. */
    HOPPER_WGMMA_COMMIT,
    HOPPER_WGMMA_WAIT,
    HOPPER_TRACK_ACCUMULATORS,
    HOPPER_VARIANT_COUNT
} hopper_variant;

/** Whether `self` is the OP_HOPPER of `variant`. */
static inline bool op_is_hopper(const op *self, hopper_variant variant) {
    return self->kind == OP_HOPPER && self->variant == variant;
}

typedef struct {
    bool drops;           /**< The arrivals also lower the count of later phases. */
    bool completes_bytes; /**< The byte count is that of `complete_tx`, and not `expect_tx`. */
    bool uses_parity;
    bool may_be_remote; /**< The address is in `shared::cluster`, or is generic. */
} mbarrier_form;

/** The type of the elements that a copy reduces. */
typedef struct {
    uint8_t bytes;
    float_format format; /**< FLOAT_NONE for an integer. */
    bool is_signed;
} element_type;

/** The operands of a copy. A tensor copy has its map's address in place of the global one, and its
 * coordinates from COPY_SIZE on. Between shared memories, COPY_GLOBAL is the source. */
enum { COPY_SHARED, COPY_GLOBAL, COPY_MBARRIER, COPY_MULTICAST_MASK, COPY_SIZE };

typedef struct {
    enum { COPY_TO_SHARED, COPY_TO_GLOBAL, COPY_BETWEEN_SHARED } direction;
    bool is_multicast, reduces;
    uint8_t reduction; /**< An `ATOMIC_` variant. */
    element_type element;
    uint8_t dimension_count;
} copy_form;

typedef enum {
    WGMMA_F16,
    WGMMA_BF16,
    WGMMA_TF32,
    WGMMA_E4M3,
    WGMMA_E5M2,
    WGMMA_S8,
    WGMMA_U8,
    WGMMA_TYPE_COUNT
} wgmma_type;

constexpr int WARPGROUP_WARPS = 4;
constexpr int WGMMA_ROWS = 64;
constexpr int WGMMA_MAX_COLUMNS = 256;
/** The bytes of one row of A, or one column of B. */
constexpr int WGMMA_DEPTH_BYTES = 32;
/** A warp's staging rows hold its accumulators, and then its fragment of A. */
constexpr int WGMMA_FIRST_A_ROW = WGMMA_MAX_COLUMNS / 2;
constexpr int WGMMA_A_ROWS = 4;

typedef struct {
    struct {
        wgmma_type type;
        bool is_negated, is_transposed;
    } factors[2]; /**< A, then B. */
    uint32_t column_count, depth, accumulator_rows;
    float_format accumulator_format; /**< FLOAT_NONE for 32-bit integers. */
    bool has_a_in_registers, saturates;
} wgmma_form;

/** What one instruction does to registers that may hold a wgmma's accumulators, by index. */
typedef struct {
    enum { ACCUMULATORS_USED, ACCUMULATORS_COPIED, ACCUMULATORS_ISSUED } action;
    uint32_t register_count; /**< Above every index. */
    LIST(uint32_t) sources, targets;
} accumulator_form;

#endif
