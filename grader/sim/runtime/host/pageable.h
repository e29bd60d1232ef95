/**
 * @file pageable.h
 * Upper bounds on the size of a pageable host buffer.
 */
#ifndef GPULAB_SIM_RUNTIME_HOST_PAGEABLE_H
#define GPULAB_SIM_RUNTIME_HOST_PAGEABLE_H

#include <stddef.h>
#include <stdint.h>

/** An upper bound on a buffer's bytes from `address` on, or SIZE_MAX if none is known. */
size_t pageable_get_max_size(uintptr_t address);

#endif
