/**
 * @file program_monitor.h
 * Shows on a terminal how a long run on the simulator is going: the kernel, its finished blocks,
 * and the findings so far.
 */
#ifndef GPULAB_PROGRAM_MONITOR_H
#define GPULAB_PROGRAM_MONITOR_H

#include "result/findings.h"

/** The state for one run. */
typedef struct program_monitor program_monitor;

/** What to monitor. The pointers must outlive the monitor. */
typedef struct {
    const char *report_path;   /**< Of the simulator's report, which is partial during the run. */
    const char *progress_path; /**< The file to create for the record of sim/progress.h. */
    const char *label;         /**< Starts the progress line. */
    source_filter filter;      /**< Selects the lines that findings show. */
    void (*print_finding)(const finding *found); /**< Called once for each finding. */
    finding_list *printed_findings; /**< Receives a copy of each finding that is printed. */
} program_monitor_spec;

/** Returns nullptr unless standard error is a terminal, and the progress file can be created. */
[[nodiscard]] program_monitor *program_monitor_new(program_monitor_spec spec);
/** Updates the terminal, once the run has taken a second. It is a process_spec::on_tick. */
void program_monitor_update(void *monitor);
/** Frees the monitor, which may be nullptr. */
void program_monitor_free(program_monitor *monitor);

#endif
