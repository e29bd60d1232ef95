/**
 * @file 18-hopper/hopper-wgmma.cuh
 * Warpgroup matrix multiplication, which needs sm_90a. One `wgmma` computes D = A B + D
 * asynchronously, where A is 64 by 16 halves, B is 16 by N halves, and D is 64 by N floats.
 *
 * All 128 threads of a warpgroup make the same calls, in this order: wgmma_fence(), any number of
 * wgmma_multiply(), wgmma_commit(), wgmma_wait(). Until the wait returns, nothing else may access
 * the accumulators or overwrite the operands.
 */
#ifndef LAB_18_HOPPER_WGMMA_CUH
#define LAB_18_HOPPER_WGMMA_CUH

#include "hopper-cluster.cuh"

/** Which index of B is contiguous in shared memory. A is always K-major, that is, row-major. */
enum wgmma_layout {
    WGMMA_K_MAJOR = 0, /**< A box's row is a column of B, as when B is stored transposed. */
    WGMMA_N_MAJOR = 1, /**< A box's row is part of a row of B, as when B is row-major. */
};

/**
 * Returns the matrix descriptor of an operand in shared memory. Its boxes must have rows of 64
 * halves and the 128-byte swizzle, as the TMA writes them with CU_TENSOR_MAP_SWIZZLE_128B.
 *
 * @param start      The operand's first element, as if there were no swizzle. For step `i` along
 *                   K, that is `&box[0][16 * i]` if it is K-major, and `&box[16 * i][0]` if it is
 *                   N-major. The row index must be a multiple of 8.
 * @param box_stride For an N-major B with N above 64, the bytes from the box that holds 64 of its
 *                   columns to the box that holds the next 64. Otherwise it is not used.
 */
__device__ inline uint64_t wgmma_make_descriptor(const void *start, uint32_t box_stride = 16) {
    constexpr uint64_t EIGHT_ROW_STRIDE = 1024, SWIZZLE_128B = 1;
    uint32_t address = get_shared_address(start) & 0x3ffff;
    return (address / 16 | box_stride / 16 << 16) | EIGHT_ROW_STRIDE / 16 << 32 |
           SWIZZLE_128B << 62;
}

/** Returns the descriptor of the operand that starts `byte_count` bytes later, a multiple of 16. */
__device__ inline uint64_t wgmma_advance_descriptor(uint64_t descriptor, uint32_t byte_count) {
    return (descriptor & 0xffffffff00000000) | ((uint32_t)descriptor + byte_count / 16);
}

/** Returns the row of D, from 0 to 63, that this thread holds in `accumulators[index]`. */
__device__ inline int wgmma_get_row(int index) {
    return threadIdx.x % WARPGROUP_SIZE / 32 * 16 + threadIdx.x % 32 / 4 + index / 2 % 2 * 8;
}

/** Returns the column of D, from 0 to N - 1, that this thread holds in `accumulators[index]`. */
__device__ inline int wgmma_get_column(int index) {
    return index / 4 * 8 + threadIdx.x % 4 * 2 + index % 2;
}

/** Stops the compiler from moving accesses to `registers` across this call. It emits no code. */
template <int COUNT> __device__ inline void wgmma_order_registers(float (&registers)[COUNT]) {
#pragma unroll
    for (int i = 0; i < COUNT; i++) asm volatile("" : "+f"(registers[i])::"memory");
}

/** @overload */
template <int COUNT> __device__ inline void wgmma_order_registers(uint32_t (&registers)[COUNT]) {
#pragma unroll
    for (int i = 0; i < COUNT; i++) asm volatile("" : "+r"(registers[i])::"memory");
}

/** Orders earlier accesses to registers, such as `accumulators`, before later multiplications. */
template <int COUNT> __device__ inline void wgmma_fence(float (&accumulators)[COUNT]) {
    wgmma_order_registers(accumulators);
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

/** Makes one group of the warpgroup's multiplications since its last commit. */
__device__ inline void wgmma_commit() {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

/**
 * Waits until all but the newest PENDING_COUNT groups have completed. `accumulators` may be read
 * afterwards, unless a pending group writes them.
 */
template <int PENDING_COUNT = 0, int COUNT>
__device__ inline void wgmma_wait(float (&accumulators)[COUNT]) {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(PENDING_COUNT) : "memory");
    wgmma_order_registers(accumulators);
}

// Inline PTX names each register, so these macros list the first 16 to 128 operands.
// clang-format off
#define WGMMA_NAMES_16 \
    "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15"
#define WGMMA_NAMES_32 WGMMA_NAMES_16 \
    ",%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31"
#define WGMMA_NAMES_64 WGMMA_NAMES_32 \
    ",%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47" \
    ",%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63"
#define WGMMA_NAMES_96 WGMMA_NAMES_64 \
    ",%64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79" \
    ",%80,%81,%82,%83,%84,%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95"
#define WGMMA_NAMES_128 WGMMA_NAMES_96 \
    ",%96,%97,%98,%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111" \
    ",%112,%113,%114,%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127"
#define WGMMA_BIND_4(d, i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3])
#define WGMMA_BIND_16(d, i) \
    WGMMA_BIND_4(d, i), WGMMA_BIND_4(d, i + 4), WGMMA_BIND_4(d, i + 8), WGMMA_BIND_4(d, i + 12)
#define WGMMA_BIND_32(d, i) WGMMA_BIND_16(d, i), WGMMA_BIND_16(d, i + 16)
#define WGMMA_BIND_64(d, i) WGMMA_BIND_32(d, i), WGMMA_BIND_32(d, i + 32)
#define WGMMA_BIND_96(d, i) WGMMA_BIND_64(d, i), WGMMA_BIND_32(d, i + 64)
#define WGMMA_BIND_128(d, i) WGMMA_BIND_64(d, i), WGMMA_BIND_64(d, i + 64)

/**
 * Defines both forms of `wgmma_multiply<B_LAYOUT>(accumulators, a, b, accumulate = true)`, which
 * starts D = A B + D, or D = A B if `accumulate` is false.
 *
 * - `accumulators` is this thread's N / 2 elements of D. Its size selects an N from the list below.
 * - `b` is a descriptor from wgmma_make_descriptor().
 * - `a` is a descriptor too, or four registers. Register `i` then holds the two halves of A whose
 *   rows and columns are those of accumulators `2 * i` and `2 * i + 1`.
 *
 * P0 to P6 are the operand numbers that follow the COUNT accumulators.
 */
#define WGMMA_DEFINE(N, COUNT, P0, P1, P2, P3, P4, P5, P6)                                         \
    template <wgmma_layout B_LAYOUT>                                                               \
    __device__ inline void wgmma_multiply(float (&accumulators)[COUNT], uint64_t a, uint64_t b,    \
                                          bool accumulate = true) {                                \
        asm volatile("{\n.reg .pred accumulate;\nsetp.ne.b32 accumulate, %" #P0 ", 0;\n"           \
                     "wgmma.mma_async.sync.aligned.m64n" #N "k16.f32.f16.f16 "                     \
                     "{" WGMMA_NAMES_##COUNT "}, %" #P3 ", %" #P2 ", "                             \
                     "accumulate, 1, 1, 0, %" #P1 ";\n}"                                           \
                     : WGMMA_BIND_##COUNT(accumulators, 0)                                         \
                     : "r"((int)accumulate), "n"((int)B_LAYOUT), "l"(b), "l"(a) : "memory");       \
    }                                                                                              \
    template <wgmma_layout B_LAYOUT>                                                               \
    __device__ inline void wgmma_multiply(float (&accumulators)[COUNT], const uint32_t (&a)[4],    \
                                          uint64_t b, bool accumulate = true) {                    \
        asm volatile("{\n.reg .pred accumulate;\nsetp.ne.b32 accumulate, %" #P0 ", 0;\n"           \
                     "wgmma.mma_async.sync.aligned.m64n" #N "k16.f32.f16.f16 "                     \
                     "{" WGMMA_NAMES_##COUNT "}, {%" #P3 ", %" #P4 ", %" #P5 ", %" #P6 "}, "       \
                     "%" #P2 ", accumulate, 1, 1, %" #P1 ";\n}"                                    \
                     : WGMMA_BIND_##COUNT(accumulators, 0)                                         \
                     : "r"((int)accumulate), "n"((int)B_LAYOUT), "l"(b),                           \
                       "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]) : "memory");                     \
    }

WGMMA_DEFINE(32, 16, 16, 17, 18, 19, 20, 21, 22)
WGMMA_DEFINE(64, 32, 32, 33, 34, 35, 36, 37, 38)
WGMMA_DEFINE(128, 64, 64, 65, 66, 67, 68, 69, 70)
WGMMA_DEFINE(192, 96, 96, 97, 98, 99, 100, 101, 102)
WGMMA_DEFINE(256, 128, 128, 129, 130, 131, 132, 133, 134)
// clang-format on

#endif
