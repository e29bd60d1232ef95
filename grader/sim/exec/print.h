/**
 * @file print.h
 * A kernel's `printf`.
 */
#ifndef GPULAB_SIM_EXEC_PRINT_H
#define GPULAB_SIM_EXEC_PRINT_H

#include "sim/exec/executor.h"

/** The thread whose memory is read. */
typedef struct {
    warp_state *warp;
    const op *call;
    uint32_t lane;
} print_source;

/** Returns at most `max_length` bytes of the string at `address`. The caller frees it. */
char *print_read_string(print_source source, uint64_t address, size_t max_length);
/** Appends to the launch's output. Returns the argument count, as a GPU's `printf` does. */
uint32_t print_run_printf(print_source source, uint64_t format, uint64_t arguments);
/** Appends the workers' output to the launch's result, in the order of the blocks. */
void print_collect_output(launch_state *launch);

#endif
