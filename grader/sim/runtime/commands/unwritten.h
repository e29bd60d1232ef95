/**
 * @file unwritten.h
 * The `uninitialised-copy` warning: a copy to the host holds device bytes that nothing wrote.
 */
#ifndef GPULAB_SIM_RUNTIME_COMMANDS_UNWRITTEN_H
#define GPULAB_SIM_RUNTIME_COMMANDS_UNWRITTEN_H

#include "sim/exec/exec.h"

/** Warns if the bytes that a copy reads include unwritten ones that cannot all be padding. */
void unwritten_check_copy(const exec_footprint *source);

#endif
