/**
 * @file signal_context.h
 * What a signal's context says about the interrupted instruction, on each kind of host.
 */
#ifndef GPULAB_SIM_RUNTIME_HOST_SIGNAL_CONTEXT_H
#define GPULAB_SIM_RUNTIME_HOST_SIGNAL_CONTEXT_H

#include <signal.h>
#include <stdint.h>

/** The address of the interrupted instruction. */
uintptr_t signal_context_get_instruction(const ucontext_t *context);
/** Whether the access that faulted was a write. */
bool signal_context_is_write(const ucontext_t *context);

#endif
