/**
 * @file signals.h
 * Turns faults of host code into findings, and lets a program that crashes leave its report.
 */
#ifndef GPULAB_SIM_RUNTIME_HOST_SIGNALS_H
#define GPULAB_SIM_RUNTIME_HOST_SIGNALS_H

#include "sim/machine/findings.h"

/** What the simulator is executing, which determines how a crash is reported. */
typedef enum { ACTIVITY_NONE, ACTIVITY_KERNEL, ACTIVITY_COPY } signals_activity;

/** Receives a segmentation fault of host code. Returns if `address` is not its own. */
typedef void signals_fault_handler(uint64_t address, const source_location *location);

/** This module's part of `struct runtime`. */
typedef struct {
    _Atomic signals_activity activity;
    _Atomic int fatal_signal;
    signals_fault_handler *fault_handler;
} signals_state;

/** Installs the handlers. */
void signals_install(void);
/** Sets the activity of the thread that holds the runtime's lock. */
void signals_set_activity(signals_activity activity);
/** Whether this thread is inside a launch. */
bool signals_is_running_kernel(void);
/** Sets the handler that is called before a segmentation fault counts as a crash, or nullptr. */
void signals_set_fault_handler(signals_fault_handler *handler);

#endif
