/**
 * @file sandbox.h
 * Confines the processes that hold or compile a student's code. docs/confinement.md says what that
 * defends.
 *
 * Whoever starts such a process always says what it needs, in process_spec::sandbox. The policy is
 * enforced once a command has called sandbox_enable().
 */
#ifndef GPULAB_SANDBOX_H
#define GPULAB_SANDBOX_H

/** The most threads that a confined process may have. */
constexpr int SANDBOX_MAX_THREADS = 1024;

/** What a process needs besides its own program, the system's libraries and its descriptors. */
typedef struct {
    const char *const *readable; /**< Files and directories to read or run; ends with nullptr. */
    const char *scratch;         /**< The one directory that it may write: a scratch_directory(). */
    bool gpu;                    /**< Whether it uses the GPU. */
    bool starts_programs;        /**< Whether it may start other processes, as a compiler does. */
} sandbox_policy;

/**
 * Names a file or directory that no confined process may read, wherever it lies. Call it before
 * sandbox_enable(). The course's solutions are always hidden.
 */
void sandbox_hide(const char *path);

/** Enforces policies from now on, or returns false and sets `problem` to why it cannot. */
bool sandbox_enable(const char **problem);

/** Whether sandbox_enable() would succeed. It changes no permissions. */
bool sandbox_is_possible(const char **problem);

/** Whether policies are enforced. */
bool sandbox_is_enabled(void);

/** The means that this machine has, such as "Landlock, seccomp and an unprivileged user". */
const char *sandbox_describe(void);

/**
 * Confines this process, which is about to become `program`, and empties its environment of all
 * but the toolkit's settings. A nullptr policy confines nothing. False, with `errno`, on failure.
 */
bool sandbox_enter(const sandbox_policy *policy, const char *program);

#endif
