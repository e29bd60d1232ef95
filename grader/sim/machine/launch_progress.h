/**
 * @file launch_progress.h
 * Updates the record of sim/progress.h. Without one, each function does nothing.
 */
#ifndef GPULAB_SIM_MACHINE_LAUNCH_PROGRESS_H
#define GPULAB_SIM_MACHINE_LAUNCH_PROGRESS_H

/** Maps the record in the file at `path`, which may be nullptr. */
void launch_progress_open(const char *path);
/** Records whether a launch by the host, or one of its child grids, is running. */
void launch_progress_set_running(bool is_running);
/** Starts the count of blocks for an attempt at a launch. */
void launch_progress_start_attempt(const char *kernel, unsigned block_count);
/** Counts one finished block. Thread-safe. */
void launch_progress_add_block(void);

#endif
