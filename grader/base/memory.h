/** @file memory.h Allocation that never returns nullptr: a shortage exits with STATUS_MACHINE. */
#ifndef GPULAB_MEMORY_H
#define GPULAB_MEMORY_H

#include <stddef.h>

/** The number of elements in an array. */
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

constexpr size_t KIB = (size_t)1 << 10; /**< Bytes in a kibibyte. */
constexpr size_t MIB = (size_t)1 << 20; /**< Bytes in a mebibyte. */
constexpr size_t GIB = (size_t)1 << 30; /**< Bytes in a gibibyte. */

/** Returns `count` zeroed elements of `size` bytes, which the caller frees. */
void *memory_alloc(size_t count, size_t size) __attribute__((returns_nonnull));

/** Resizes `block`, which may be nullptr, to `count` elements. New elements are not zeroed. */
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));

#endif
