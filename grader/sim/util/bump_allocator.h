/**
 * @file bump_allocator.h
 * A bump allocator, whose allocations are all freed at once. It keeps its slabs for the next
 * launch, because page faults cost more than the checks that fill the pages.
 */
#ifndef GPULAB_SIM_UTIL_BUMP_ALLOCATOR_H
#define GPULAB_SIM_UTIL_BUMP_ALLOCATOR_H

#include "sim/util/util.h"

/** A zeroed allocator is empty. */
typedef struct {
    LIST(char *) slabs;
    LIST(void *) large_blocks;
    size_t slabs_used, remaining_bytes; /**< `remaining_bytes` refers to the last slab in use. */
} bump_allocator;

/** Returns uninitialized memory that is aligned for vector instructions. */
void *bump_alloc(bump_allocator *self, size_t bytes) __attribute__((returns_nonnull));
/** Like bump_alloc(), but zeroes the memory. */
void *bump_alloc_zeroed(bump_allocator *self, size_t bytes) __attribute__((returns_nonnull));
/** Frees every allocation. Keeps the slabs that were in use, or a small number if that is more. */
void bump_reset(bump_allocator *self);

#endif
