/**
 * @file intercept.h
 * Intercepts a linked program's calls of `malloc` and `pthread_create`. A process that loads the
 * simulator with dlopen keeps the C library's functions, and nothing is recorded.
 */
#ifndef GPULAB_SIM_RUNTIME_HOST_INTERCEPT_H
#define GPULAB_SIM_RUNTIME_HOST_INTERCEPT_H

#include <stddef.h>
#include <stdint.h>

/** Bytes of host memory. */
typedef struct {
    uintptr_t start;
    size_t size;
} intercept_block;

/** The block from `malloc` or `new` that holds `address`. Empty when that is not known. */
intercept_block intercept_find_block(uintptr_t address);
/** Whether the program is known to have started no thread. */
bool intercept_is_single_threaded(void);

#endif
