/**
 * @file page_guard.h
 * Protects the pages of pinned and managed memory that pending work uses, so that a premature
 * host access faults. The simulator itself uses an unprotected alias.
 *
 * A *partial page* holds both bytes that the host may access and bytes that it may not. It is
 * protected only while single_step.h can let the legal accesses and system calls proceed.
 */
#ifndef GPULAB_SIM_RUNTIME_HOST_PAGE_GUARD_H
#define GPULAB_SIM_RUNTIME_HOST_PAGE_GUARD_H

#include "sim/exec/exec.h"

constexpr int MAX_PARTIAL_PAGES = 32;

/** A partial page, by its index in the buffer. */
typedef struct {
    allocation *buffer;
    size_t page;
} partial_page;

/** This module's part of `struct runtime`. */
typedef struct {
    partial_page partial_pages[MAX_PARTIAL_PAGES];
    size_t partial_page_count, guarded_buffer_count;
    bool are_partial_pages_open;
} page_guard_state;

/** Sets the protection of `bytes` from the buffer's hazards. */
void page_guard_update(allocation *buffer, exec_range bytes);
/** Releases the state of a buffer that has no hazards left. */
void page_guard_remove_buffer(allocation *buffer);
/** Whether any buffer is guarded. */
bool page_guard_is_active(void);
/** Unprotects the page that holds `offset`, until its next update. */
void page_guard_unprotect_page(allocation *buffer, size_t offset);
/** Protects all partial pages, or none. */
void page_guard_set_partial_pages(bool is_enabled);

#endif
