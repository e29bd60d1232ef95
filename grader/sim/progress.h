/**
 * @file progress.h
 * The record in which the simulator shows how far the current launch is. It lies in a file that the
 * simulator maps and another process polls, so a reader may see a mix of two launches.
 */
#ifndef GPULAB_SIM_PROGRESS_H
#define GPULAB_SIM_PROGRESS_H

#include <stdint.h>

/** The path of an existing file of at least `sizeof(sim_progress)` zero bytes. */
#define SIM_ENV_PROGRESS "GPULAB_SIM_PROGRESS"

/** The bytes of sim_progress::kernel. */
constexpr int SIM_PROGRESS_NAME_BYTES = 128;

/** The latest launch. */
typedef struct {
    uint64_t launch_count; /**< Launches by the host so far, with this one. */
    uint32_t block_count;
    uint32_t finished_block_count; /**< It returns to 0 if the launch is run again in order. */
    uint32_t is_running;
    char kernel[SIM_PROGRESS_NAME_BYTES]; /**< Its name, which may lack the NUL. */
} sim_progress;

#endif
