/**
 * @file op_kind.h
 * The kinds of op that decode/ emits and exec/handlers.c implements, and their op::variant values.
 */
#ifndef GPULAB_SIM_MACHINE_OP_KIND_H
#define GPULAB_SIM_MACHINE_OP_KIND_H

#include <stdint.h>

typedef enum : uint8_t {
    OP_ARITHMETIC,   /**< Any isa_form. */
    OP_REPACK,       /**< Concatenates the operands and splits the bits into the results. */
    OP_SPLIT,        /**< OP_REPACK of 64 bits into two words. */
    OP_JOIN,         /**< OP_REPACK of two words into 64 bits. */
    OP_READ_SPECIAL, /**< The variant is a `SPECIAL_` register. */
    OP_BRANCH,
    OP_JUMP,
    OP_CALL,
    OP_RETURN,
    OP_EXIT,
    OP_TRAP,
    OP_UNSUPPORTED,
    OP_PRINTF,
    OP_ASSERT,
    OP_SET_CONDITION,
    OP_DEVICE_CALL, /**< Of the CUDA runtime. See device_call.h. */
    OP_MALLOC,
    OP_FREE,
    OP_LOAD,           /**< Operand 0 is the address. */
    OP_PLAIN_LOAD,     /**< A load that is neither volatile nor local, which has a fast path. */
    OP_LOAD_PARAMETER, /**< An in-bounds load of the kernel's parameters, at op::displacement. */
    OP_STORE,          /**< Operands: the address, then the values. */
    OP_ATOMIC,
    OP_FENCE,
    OP_ASYNC_COPY,
    OP_ASYNC_COMMIT,
    OP_ASYNC_WAIT,
    OP_BARRIER,
    OP_COLLECTIVE,
    OP_TENSOR_CONVERGE, /**< Precedes each op below, and waits for the warp's other lanes. */
    OP_TENSOR_LOAD,     /**< Operands: the address and the stride. op::detail is a fragment_form. */
    OP_TENSOR_STORE,    /**< Operands: the address, the stride and the registers. */
    OP_TENSOR_LOAD_ROWS,  /**< `ldmatrix`. The variant is whether it transposes. */
    OP_TENSOR_MULTIPLY,   /**< Operands: the registers of A, B and C. */
    OP_TEXTURE,           /**< op::detail is a texture_form, as in the next. */
    OP_SURFACE_ADDRESS,   /**< Results: an address, whether it is valid, and registers to zero. */
    OP_TENSOR_STORE_ROWS, /**< `stmatrix`. Operands: the address and the registers. */
    OP_HOPPER,            /**< See hopper_form.h. */
    OP_KIND_COUNT
} op_kind;

/** The variants of OP_ATOMIC. */
enum {
    ATOMIC_ADD,
    ATOMIC_MIN,
    ATOMIC_MAX,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_INCREMENT,
    ATOMIC_DECREMENT,
    ATOMIC_EXCHANGE,
    ATOMIC_CAS,
    ATOMIC_VARIANT_COUNT,
    ATOMIC_ARRIVE /**< At an `mbarrier`. */
};
/** An `mbarrier` word holds the pending arrival count, the expected count and the phase. */
constexpr int MBARRIER_EXPECTED_SHIFT = 20;
constexpr int MBARRIER_PHASE_SHIFT = 40;

/** The variants of OP_BARRIER. */
enum { BARRIER_SYNC, BARRIER_ARRIVE, BARRIER_COUNT, BARRIER_ALL, BARRIER_ANY };

/** The variants of OP_COLLECTIVE. */
enum {
    COLLECTIVE_SYNC,
    SHUFFLE_UP,
    SHUFFLE_DOWN,
    SHUFFLE_XOR,
    SHUFFLE_INDEX,
    VOTE_ALL,
    VOTE_ANY,
    VOTE_UNIFORM,
    VOTE_BALLOT,
    MATCH_ANY,
    MATCH_ALL,
    REDUCE_ADD,
    REDUCE_MIN,
    REDUCE_MAX,
    REDUCE_AND,
    REDUCE_OR,
    REDUCE_XOR
};

/** The enumerator and the PTX name of each special register. `%locals` is the simulator's own: the
 * address of the current call's local memory. So is `%shared_address`, whose op::displacement is an
 * array's module slot above an offset. Code compares enumerators, so their order matters. */
// clang-format off
#define SPECIAL_REGISTERS(X)                                                                       \
    X(TID_X, "%tid.x") X(TID_Y, "%tid.y") X(TID_Z, "%tid.z") X(NTID_X, "%ntid.x")                  \
    X(NTID_Y, "%ntid.y") X(NTID_Z, "%ntid.z") X(CTAID_X, "%ctaid.x") X(CTAID_Y, "%ctaid.y")        \
    X(CTAID_Z, "%ctaid.z") X(NCTAID_X, "%nctaid.x") X(NCTAID_Y, "%nctaid.y")                       \
    X(NCTAID_Z, "%nctaid.z") X(WARPID, "%warpid") X(NWARPID, "%nwarpid") X(WARP_SZ, "WARP_SZ")     \
    X(ACTIVEMASK, "%activemask") X(SMID, "%smid") X(NSMID, "%nsmid")                               \
    X(DYNAMIC_SMEM_SIZE, "%dynamic_smem_size") X(TOTAL_SMEM_SIZE, "%total_smem_size")              \
    X(WORKSPACE_HIGH, "%envreg1") X(WORKSPACE_LOW, "%envreg2") X(LANEID, "%laneid")                \
    X(LANEMASK_EQ, "%lanemask_eq") X(LANEMASK_LT, "%lanemask_lt") X(LANEMASK_LE, "%lanemask_le")   \
    X(LANEMASK_GT, "%lanemask_gt") X(LANEMASK_GE, "%lanemask_ge") X(CLOCK, "%clock")               \
    X(GLOBALTIMER_LO, "%globaltimer_lo") X(CLOCK64, "%clock64") X(GLOBALTIMER, "%globaltimer")     \
    X(GRIDID, "%gridid") X(LOCALS, "%locals") X(SHARED_ADDRESS, "%shared_address")                 \
    X(CLUSTER_CTARANK, "%cluster_ctarank") X(CLUSTER_NCTARANK, "%cluster_nctarank")                \
    X(IS_EXPLICIT_CLUSTER, "%is_explicit_cluster") X(CLUSTERID_X, "%clusterid.x")                  \
    X(CLUSTERID_Y, "%clusterid.y") X(CLUSTERID_Z, "%clusterid.z")                                  \
    X(NCLUSTERID_X, "%nclusterid.x") X(NCLUSTERID_Y, "%nclusterid.y")                              \
    X(NCLUSTERID_Z, "%nclusterid.z") X(CLUSTER_CTAID_X, "%cluster_ctaid.x")                        \
    X(CLUSTER_CTAID_Y, "%cluster_ctaid.y") X(CLUSTER_CTAID_Z, "%cluster_ctaid.z")                  \
    X(CLUSTER_NCTAID_X, "%cluster_nctaid.x") X(CLUSTER_NCTAID_Y, "%cluster_nctaid.y")              \
    X(CLUSTER_NCTAID_Z, "%cluster_nctaid.z")
// clang-format on
#define SPECIAL_ENUMERATOR(name, ptx_name) SPECIAL_##name,
enum { SPECIAL_REGISTERS(SPECIAL_ENUMERATOR) };

#endif
