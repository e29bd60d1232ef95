/**
 * @file supervisor.h
 * The process that stands between gpulab and each child; process.c alone uses it.
 *
 * Only a living process can clean up after a killed one. So each child has a supervisor, which
 * hears of gpulab's death, inherits the child's orphans, and kills them all before it leaves.
 */
#ifndef GPULAB_SUPERVISOR_H
#define GPULAB_SUPERVISOR_H

#include "process/process.h"
#include <sys/types.h>

/** The child's ends of what connects it to gpulab. */
typedef struct {
    int output;  /**< Becomes standard output. */
    int errors;  /**< Becomes standard error. */
    int channel; /**< Becomes PROCESS_CHANNEL, unless it is -1. */
    int verdict; /**< Gets one process_result, without output, once everything has ended. */
} supervisor_links;

/** Starts a supervisor and its child, and returns its id or -1. SIGTERM makes it stop the child. */
pid_t supervisor_start(const process_spec *spec, const supervisor_links *links);

#endif
