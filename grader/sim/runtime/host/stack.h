/**
 * @file stack.h
 * Finds the program's frames on this thread's stack.
 */
#ifndef GPULAB_SIM_RUNTIME_HOST_STACK_H
#define GPULAB_SIM_RUNTIME_HOST_STACK_H

#include "sim/machine/findings.h"

/** The program's frames on the current call stack. */
source_location stack_capture(void);
/** The frames from an `interrupted` instruction out, or all of them if that is 0. */
source_location stack_capture_from(uintptr_t interrupted);
/** Whether an instruction belongs to the simulator. */
bool stack_is_simulator_code(uintptr_t address);

#endif
