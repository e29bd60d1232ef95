/**
 * @file pending.h
 * Kernels that the host has not waited for, and the text that they printed.
 */
#ifndef GPULAB_SIM_RUNTIME_PENDING_H
#define GPULAB_SIM_RUNTIME_PENDING_H

#include "sim/exec/exec.h"
#include "sim/runtime/streams.h"

/** Kernel output that has not been flushed. */
typedef struct {
    char *bytes;
    size_t size;
} output_buffer;

/** This module's part of `struct runtime`. */
typedef struct {
    output_buffer printf_output, assert_output;
    stream_operation last_launches[ORDER_MAX_QUEUES], first_printing_launch;
} pending_state;

/** Records a launch, and buffers its output as a GPU does. */
void pending_add_launch(const stream_operation *launch, const exec_result *result);
/** Writes all buffered output. */
void pending_flush_output(void);
/** Treats the kernels that happen before the latest step of `queue` as waited for. */
void pending_mark_complete(int queue);
/** Warns of a kernel that nothing waited for. */
void pending_check_at_exit(void);

#endif
