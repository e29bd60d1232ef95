/**
 * @file single_step.h
 * Lets legal accesses proceed on a protected page that pending work also uses. An instruction is
 * single-stepped with the page unprotected. A system call, which would fail with EFAULT, is
 * intercepted by Linux's syscall user dispatch and made with the page unprotected.
 */
#ifndef GPULAB_SIM_RUNTIME_HOST_SINGLE_STEP_H
#define GPULAB_SIM_RUNTIME_HOST_SINGLE_STEP_H

#include <signal.h>

/** This module's part of `struct runtime`. */
typedef struct {
    volatile char dispatch_selector; /**< Linux reads it. 0 allows system calls. */
    bool is_initialized, is_supported;
    bool is_stepping, is_open_for_syscall;
    int step_count;
} single_step_state;

/** True on x86-64, in a single-threaded program, until the step limit is reached. */
bool single_step_is_available(void);
/** Protects the partial pages again once the interrupted instruction has run. */
void single_step_instruction(ucontext_t *context);
/** Stops intercepting system calls, when a thread enters the runtime. */
void single_step_pause(void);
/** Intercepts them again, when a thread leaves the runtime. */
void single_step_resume(void);

#endif
