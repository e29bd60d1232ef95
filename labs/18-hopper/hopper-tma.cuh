/**
 * @file 18-hopper/hopper-tma.cuh
 * Tensor maps, and the asynchronous copies of the Tensor Memory Accelerator (TMA).
 *
 * A tensor map describes an array in global memory, and the *box* that one copy moves. The host
 * creates it, and a kernel takes it as a `const __grid_constant__ CUtensorMap` parameter. One
 * thread starts a copy. Elements outside the array are loaded as zero, and are not stored.
 *
 * In shared memory a box is row-major without padding, and aligned to 128 bytes. With
 * CU_TENSOR_MAP_SWIZZLE_128B, its rows have 128 bytes, it is aligned to 1024 bytes, and
 * get_swizzled_offset() gives its layout.
 */
#ifndef LAB_18_HOPPER_TMA_CUH
#define LAB_18_HOPPER_TMA_CUH

#include <cuda.h>
#include <cuda_fp16.h>

#include "../common.h"
#include "hopper-cluster.cuh"

/** Returns the tensor map's name for the type that the argument points to. */
inline CUtensorMapDataType tensor_map_get_type(const half *) {
    return CU_TENSOR_MAP_DATA_TYPE_FLOAT16;
}
/** @overload */
inline CUtensorMapDataType tensor_map_get_type(const float *) {
    return CU_TENSOR_MAP_DATA_TYPE_FLOAT32;
}
/** @overload */
inline CUtensorMapDataType tensor_map_get_type(const int *) {
    return CU_TENSOR_MAP_DATA_TYPE_INT32;
}

/** Returns the driver's cuTensorMapEncodeTiled(), so that a program links without -lcuda. */
inline decltype(&cuTensorMapEncodeTiled) tensor_map_get_encoder() {
    void *function = nullptr;
#if CUDART_VERSION >= 12050
    CUDA_CHECK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000,
                                                cudaEnableDefault));
#else
    CUDA_CHECK(cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &function, cudaEnableDefault));
#endif
    if (!function) CUDA_CHECK(cudaErrorSymbolNotFound);
    return (decltype(&cuTensorMapEncodeTiled))function;
}

/** Encodes a map of a dense array of up to 3 dimensions, whose sizes are given innermost first. */
template <typename element, int RANK>
CUtensorMap tensor_map_encode(const element *array, const cuuint64_t (&sizes)[RANK],
                              const cuuint32_t (&box_sizes)[RANK], CUtensorMapSwizzle swizzle) {
    static const auto encode = tensor_map_get_encoder();
    const cuuint64_t byte_strides[] = {sizes[0] * sizeof(element),
                                       sizes[0] * sizes[1] * sizeof(element)};
    const cuuint32_t element_strides[] = {1, 1, 1};
    CUtensorMap map;
    CUresult result =
        encode(&map, tensor_map_get_type(array), RANK, (void *)array, sizes, byte_strides,
               box_sizes, element_strides, CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle,
               CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    if (result == CUDA_SUCCESS) return map;
    fprintf(stderr,
            "cuTensorMapEncodeTiled returned error %d for rows of %zu bytes and a box of %u rows "
            "of %zu bytes. Row sizes and the array's address must be multiples of 16 bytes, a box "
            "has 1 to 256 rows and columns, and its rows must not be wider than the swizzle.\n",
            (int)result, (size_t)byte_strides[0], box_sizes[1], box_sizes[0] * sizeof(element));
    exit(EXIT_FAILURE);
}

/**
 * Creates the map of a row-major matrix of `half`, `float` or `int` in device memory. Rows of the
 * matrix and of the box must be multiples of 16 bytes. A box has at most 256 rows and columns.
 */
template <typename element>
CUtensorMap tensor_map_create_2d(const element *matrix, int row_count, int column_count,
                                 int box_row_count, int box_column_count,
                                 CUtensorMapSwizzle swizzle = CU_TENSOR_MAP_SWIZZLE_NONE) {
    return tensor_map_encode(matrix, {(cuuint64_t)column_count, (cuuint64_t)row_count},
                             {(cuuint32_t)box_column_count, (cuuint32_t)box_row_count}, swizzle);
}

/** Creates the map of `matrix_count` consecutive matrices. A box lies within one of them. */
template <typename element>
CUtensorMap tensor_map_create_3d(const element *matrices, int matrix_count, int row_count,
                                 int column_count, int box_row_count, int box_column_count,
                                 CUtensorMapSwizzle swizzle = CU_TENSOR_MAP_SWIZZLE_NONE) {
    return tensor_map_encode(
        matrices, {(cuuint64_t)column_count, (cuuint64_t)row_count, (cuuint64_t)matrix_count},
        {(cuuint32_t)box_column_count, (cuuint32_t)box_row_count, 1U}, swizzle);
}

/**
 * Returns the byte offset of byte `byte_index` of row `row` in a box with the 128-byte swizzle,
 * which XORs the index of each 16-byte chunk of a row with `row % 8`.
 */
__host__ __device__ constexpr unsigned get_swizzled_offset(unsigned row, unsigned byte_index) {
    return row * 128 + (byte_index ^ (row % 8 * 16));
}

/**
 * Orders this thread's ordinary accesses to shared memory before later accesses by the TMA or by
 * `wgmma`, which use the *async proxy*. Each writing thread calls it before the barrier.
 */
__device__ inline void fence_async_proxy() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

/**
 * Starts to copy the box whose first element is at `row` and `column` to `destination` in shared
 * memory. The whole box's bytes count towards `barrier`, including those outside the matrix.
 */
__device__ inline void tma_load_2d(void *destination, const CUtensorMap *map, int row, int column,
                                   uint64_t *barrier) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
                 "[%0], [%1, {%2, %3}], [%4];" ::"r"(get_shared_address(destination)),
                 "l"(map), "r"(column), "r"(row), "r"(get_shared_address(barrier))
                 : "memory");
}

/**
 * Like tma_load_2d(), to each block of the cluster whose rank is a set bit of `rank_mask`. Each
 * receives the box at the offset of `destination`, and counts it towards its own `barrier`.
 */
__device__ inline void tma_load_2d_multicast(void *destination, const CUtensorMap *map, int row,
                                             int column, uint64_t *barrier, uint16_t rank_mask) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(
                     get_shared_address(destination)),
                 "l"(map), "r"(column), "r"(row), "r"(get_shared_address(barrier)), "h"(rank_mask)
                 : "memory");
}

/** Like tma_load_2d(), from matrix `matrix_index` of a map from tensor_map_create_3d(). */
__device__ inline void tma_load_3d(void *destination, const CUtensorMap *map, int matrix_index,
                                   int row, int column, uint64_t *barrier) {
    asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
                 "[%0], [%1, {%2, %3, %4}], [%5];" ::"r"(get_shared_address(destination)),
                 "l"(map), "r"(column), "r"(row), "r"(matrix_index),
                 "r"(get_shared_address(barrier))
                 : "memory");
}

/** Starts to copy a box from `source` in shared memory to `row` and `column` of the matrix. */
__device__ inline void tma_store_2d(const CUtensorMap *map, int row, int column,
                                    const void *source) {
    asm volatile(
        "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];" ::"l"(map),
        "r"(column), "r"(row), "r"(get_shared_address(source))
        : "memory");
}

/** Makes one group of this thread's stores since its last commit. */
__device__ inline void tma_commit_stores() {
    asm volatile("cp.async.bulk.commit_group;" ::: "memory");
}

/**
 * Waits until all but this thread's newest PENDING_COUNT groups have read their sources. A source
 * may be overwritten, and the block may exit, only after that.
 */
template <int PENDING_COUNT = 0> __device__ inline void tma_wait_for_store_reads() {
    asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(PENDING_COUNT) : "memory");
}

/** Waits until all but this thread's newest PENDING_COUNT groups have written global memory. */
template <int PENDING_COUNT = 0> __device__ inline void tma_wait_for_stores() {
    asm volatile("cp.async.bulk.wait_group %0;" ::"n"(PENDING_COUNT) : "memory");
}

#endif
