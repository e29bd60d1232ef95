/**
 * @file storage.h
 * The host memory that holds the bytes of device allocations.
 */
#ifndef GPULAB_SIM_MACHINE_STORAGE_H
#define GPULAB_SIM_MACHINE_STORAGE_H

#include "sim/machine/memory.h"

/** Lets a vector load of a full warp's width start at the last byte. */
constexpr size_t STORAGE_PADDING_BYTES = 512;

/**
 * Makes large storage sparse: its pages are zero, and take no time or memory until they are
 * accessed. Call it before the first allocation.
 */
void storage_enable_sparse_pages(void);
/** Returns `size` bytes and their padding. Unless sparse, they hold SIM_UNINITIALIZED_BYTE. */
[[nodiscard]] uint8_t *storage_allocate(size_t size);
/** Returns the states of `size` bytes and their padding, which are `BYTE_UNWRITTEN`, for free(). */
[[nodiscard]] uint8_t *storage_allocate_states(size_t size);
/** Frees the result of storage_allocate() for the same `size`. */
void storage_free(uint8_t *bytes, size_t size);
/** Maps the file over a sparse allocation, as sim_control::map_file describes. */
[[nodiscard]] bool storage_map_file(const allocation *buffer, int descriptor, uint64_t offset,
                                    size_t period);

#endif
