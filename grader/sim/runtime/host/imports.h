/**
 * @file imports.h
 * Which API functions the program can call, according to its dynamic symbols.
 */
#ifndef GPULAB_SIM_RUNTIME_HOST_IMPORTS_H
#define GPULAB_SIM_RUNTIME_HOST_IMPORTS_H

/** This module's part of `struct runtime`. */
typedef struct {
    unsigned long long scanned_load_count; /**< `dlpi_adds` at the last scan. */
    bool has_non_blocking_streams;
} imports_state;

/** Whether the program can create a stream that does not synchronize with the default stream. */
bool imports_has_non_blocking_streams(void);

#endif
