/**
 * @file process.h
 * Child processes with limits. A child, and all that it starts, ends when it is finished or when
 * the process that started it ends in any way, Ctrl-C and SIGKILL included.
 */
#ifndef GPULAB_PROCESS_H
#define GPULAB_PROCESS_H

#include "process/sandbox/sandbox.h"
#include <stddef.h>

enum {
    PROCESS_CHANNEL = 3,      /**< The child's descriptor for process_spec::channel. */
    PROCESS_FIRST_SHARED = 4, /**< The child's descriptor for the first of process_spec::shared. */
};

/** What to run. A zero means "none", unless stated. */
typedef struct {
    const char *const
        *arguments; /**< The program, found on PATH, then its arguments and nullptr. */
    const char *const
        *environment;      /**< "NAME=value" to set or "NAME" to unset; ends with nullptr. */
    const char *directory; /**< Where it runs. */
    const char *input;     /**< A file to be its standard input. */
    bool interactive;      /**< It reads our standard input and can use the terminal. */
    bool relay;            /**< Its output goes to ours as it comes, and is not kept. */
    bool channel;          /**< It has a socket for process_send(), process_receive(). */
    const int *shared;     /**< Descriptors that it inherits. No others reach it. */
    size_t shared_count;   /**< At most 8. */
    double time_limit;     /**< Seconds on the wall clock. */
    size_t output_limit;   /**< Bytes of output; 1 MiB if zero. */
    size_t memory_limit;   /**< Resident bytes, with those of the processes it starts. */
    const sandbox_policy *sandbox; /**< What it needs when it is confined. */
    /** Called with `tick_context` ten times a second, while gpulab waits for the process. */
    void (*on_tick)(void *context);
    void *tick_context; /**< For `on_tick`. */
} process_spec;

/** Why a process ended. */
typedef enum {
    PROCESS_EXITED,          /**< `code` is its exit status. */
    PROCESS_SIGNALLED,       /**< `code` is the signal. */
    PROCESS_TIMED_OUT,       /**< It went past its time limit. */
    PROCESS_TOO_MUCH_OUTPUT, /**< It went past its output limit. */
    PROCESS_TOO_MUCH_MEMORY, /**< It went past its memory limit. */
    PROCESS_STOPPED,         /**< process_stop() found it still running. */
    PROCESS_NOT_STARTED,     /**< The machine's fault: `code` is an `errno`. */
} process_end;

/** How a process went. */
typedef struct {
    process_end end;    /**< Why it ended. */
    int code;           /**< See process_end. */
    char *output;       /**< Standard output and error not yet taken. The caller frees it. */
    size_t output_size; /**< Its length, since it may hold NULs. */
    double seconds;     /**< On the wall clock. */
    double cpu_seconds; /**< With that of the processes it waited for. */
    size_t peak_memory; /**< Resident bytes of its largest process. */
} process_result;

/** A running child. */
typedef struct process process;

/** Runs a program to its end. */
process_result process_run(const process_spec *spec);
/** Whether it exited with status 0. */
bool process_succeeded(const process_result *result);
/** Says how it ended, such as "crashed (Segmentation fault)". The caller frees it. */
char *process_describe(const process_result *result);

/** Starts a program. Never nullptr: a failure to start shows when it is finished or stopped. */
process *process_start(const process_spec *spec);
/** Gives it `seconds` from now, or no limit if 0, and a fresh allowance of output. */
void process_renew(process *child, double seconds);
/** Sends bytes on the channel. False if it ended or went past a limit: then finish it. */
bool process_send(process *child, const void *bytes, size_t length);
/** Receives exactly `length` bytes from the channel. False as for process_send(). */
bool process_receive(process *child, void *bytes, size_t length);
/** Returns all that it has written since the last call. The caller frees it. */
char *process_take_output(process *child);
/** Closes the channel, waits within the time limit for it to end, and frees `child`. */
process_result process_finish(process *child);
/** Kills it if it still runs, and frees `child`. */
process_result process_stop(process *child);

#endif
