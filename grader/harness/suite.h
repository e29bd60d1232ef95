/**
 * @file suite.h
 * Runs a task's Check tests on one back end. This is the grader's way into the harness.
 */
#ifndef GPULAB_SUITE_H
#define GPULAB_SUITE_H

#include "lab/lab.h"
#include "result/run_results.h"

/** The kind of a failure that a limit of the GPU caused, and not the student's code. */
#define SUITE_GPU_LIMIT "gpu-limit"

/** What to run. */
typedef struct {
    const lab_task *task;      /**< Whose tests. */
    const char *const *groups; /**< Which of them; ends with nullptr. */
    const char *tests;         /**< The shared object of the lab's test.c and reference.c. */
    const char *object;        /**< The shared object of the student's file. */
    const char *stubs;         /**< From stubs_build(), for that object; or nullptr. */
    const char *source;        /**< The file that it was compiled from. */
    uint64_t seed;             /**< Varies the inputs. */
    bool on_gpu;               /**< Otherwise on the simulator. */
    bool stop_at_timeout;      /**< Whether to leave out the groups after one that ran too long. */
    bool pictures;             /**< Whether to keep each group's `view`: see pictures.h. */
    bool is_debugged; /**< Whether the runner loads the debugger's simulator, and has no timeout. */
    unsigned multiprocessor_count; /**< Of the simulated device; 0 for its default. */
    const case_id *only_case;      /**< If set, just this case runs, and `groups` is ignored. */
    /** If set, only a sample of the blocks is executed, and recorded in this file. */
    const char *sample_path;
    bool skips_reference; /**< With `sample_path`: whether the CPU reference need not be timed. */
} suite_request;

/** Runs the groups in a child process, and returns their runs in order. Fails if none can start. */
[[nodiscard]] group_run_list suite_run(const suite_request *request, GError **error);

/**
 * Returns the tests in the shared object `tests` that no group of the lab's manifest names, as text
 * that the caller frees. It never unloads the object, so call it in a child process.
 */
[[nodiscard]] char *suite_list_unused_tests(const char *tests, const lab *loaded);

/** In a child process, prepares for suite_run_group(). Returns whether the tests could be loaded.
 */
[[nodiscard]] bool suite_load_tests(const suite_request *request);

/** Whether the loaded tests have EXAMPLES for the task. */
[[nodiscard]] bool suite_has_examples(void);

/** Runs one loaded test in this process. The buffers of its last case remain until the next. */
[[nodiscard]] group_run *suite_run_group(const char *group);

#endif
