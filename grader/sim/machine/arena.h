/**
 * @file arena.h
 * A reserved range of addresses, allocated circularly so that a freed address is not reused soon.
 */
#ifndef GPULAB_SIM_MACHINE_ARENA_H
#define GPULAB_SIM_MACHINE_ARENA_H

#include "sim/machine/memory.h"

/** The granularity of address ownership. No supported host has larger pages. */
constexpr int ARENA_GRANULE = 1 << 16;

/** A zeroed arena contains no address. */
typedef struct {
    uint64_t start, size;
    uint64_t cursor;     /**< The offset at which the next search starts. */
    uint8_t *alias;      /**< A second mapping that is never protected, or nullptr. */
    allocation **owners; /**< One for each granule. */
} arena;

/** The addresses that one allocation owns: its bytes, and the redzone on each side. */
typedef struct {
    uint64_t start, size;
} arena_span;

/** Reserves addresses that host code cannot access. */
void arena_open_unreadable(arena *self);
/** Reserves addresses that host code can access, and their alias. */
void arena_open_aliased(arena *self);
/** Claims `buffer->size` bytes and sets `buffer->base`. The span is empty if the arena is full. */
arena_span arena_claim(arena *self, allocation *buffer, size_t redzone_bytes);
/** Releases the granules of `span` that `buffer` still owns. */
void arena_release(arena *self, const allocation *buffer, arena_span span);

/** Whether the arena contains `address`. */
static inline bool arena_contains(const arena *self, uint64_t address) {
    return address - self->start < self->size;
}

/** Returns the entry of arena::owners for `address`, which the arena must contain. */
static inline allocation **arena_get_owner_slot(const arena *self, uint64_t address) {
    return &self->owners[(address - self->start) / ARENA_GRANULE];
}

/** Converts `address` to a pointer. */
static inline void *address_to_pointer(uint64_t address) {
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

#endif
