/**
 * @file registered_guard.h
 * The counterpart of page_guard.h for memory from `cudaHostRegister`.
 *
 * These pages belong to the program and have no alias. They are protected only between API calls,
 * and only if pending work uses the entire page, since its other bytes may hold unrelated data.
 */
#ifndef GPULAB_SIM_RUNTIME_HOST_REGISTERED_GUARD_H
#define GPULAB_SIM_RUNTIME_HOST_REGISTERED_GUARD_H

#include "sim/machine/arena.h"
#include "sim/util/util.h"

/** This module's part of `struct runtime`. */
typedef struct {
    LIST(arena_span) spans; /**< Those that are protected now. */
    _Atomic bool has_ever_guarded;
} registered_guard_state;

/** Protects the pages that pending work uses. Called as a thread leaves the runtime. */
void registered_guard_protect(void);
/** Removes that protection. Called when a thread enters the runtime. */
void registered_guard_unprotect(void);
/** Reports a page fault if it is a race. Returns whether the instruction can be retried. */
bool registered_guard_handle_fault(uint64_t address, bool writes, uintptr_t instruction);

#endif
