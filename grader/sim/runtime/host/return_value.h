/**
 * @file return_value.h
 * Whether host code ignores the status that an API call returns, from the caller's machine code.
 */
#ifndef GPULAB_SIM_RUNTIME_HOST_RETURN_VALUE_H
#define GPULAB_SIM_RUNTIME_HOST_RETURN_VALUE_H

#include "sim/machine/findings.h"

/**
 * True only if the code after the call at `call_site` overwrites the return register before it
 * reads it. An instruction that is not recognised counts as a read.
 */
bool return_value_is_discarded(const source_location *call_site);

#endif
