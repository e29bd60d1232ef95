/** @file task_run.h Compiles one source file, and runs its task's tests. */
#ifndef GPULAB_TASK_RUN_H
#define GPULAB_TASK_RUN_H

#include "lab/lab.h"
#include "result/run_results.h"

/** What to run. */
typedef struct {
    const lab_task *task;  /**< The task whose tests are run. */
    const char *source;    /**< The file's path. The file may be missing. */
    uint64_t seed;         /**< The seed of the inputs. */
    bool use_gpu;          /**< Whether to run on the GPU as well as on the simulator. */
    bool is_final_attempt; /**< Whether a timeout is final, and will not be retried. */
    bool pictures;         /**< Whether this is for task_run_create_view(). */
    bool checks_examples;  /**< Whether a correct answer must pass the lab's EXAMPLES too. */
    bool is_debugged;      /**< Whether to build with `-G`, for task_run_debug_case(). */
    /** If set, task_run_create_view() runs only this case, such as a counterexample's `id`. */
    const case_id *only_case;
    unsigned multiprocessor_count; /**< As in suite_request. */
    const char *sample_path;       /**< For task_run_sample(): as in suite_request. */
    bool skips_reference;          /**< Likewise. */
} task_run;

/** The maximum size of a task's file. */
constexpr size_t TASK_RUN_MAX_SOURCE_BYTES = (size_t)1 << 20;

/**
 * Compiles and loads a lab's tests in advance; call it in a child process. Returns an error
 * message if lab.yml does not name every test, and otherwise "". The caller frees it.
 */
[[nodiscard]] char *task_run_prepare(const lab *loaded);

/** Compiles the file and runs its correctness tests. */
[[nodiscard]] run_results *task_run_check(const task_run *run);

/** Runs one group for its `view`, which on the GPU is the roofline. May return nullptr. */
[[nodiscard]] group_run *task_run_create_view(const task_run *run, const char *group, bool on_gpu);

/** Compiles the file and its tests, and runs nothing. */
[[nodiscard]] run_results *task_run_build(const task_run *run);

/**
 * Runs `run->only_case` of `build` in this process, which must be a child, and leaves the runner
 * alive. Returns nullptr if the tests cannot be loaded.
 */
[[nodiscard]] group_run *task_run_debug_case(const task_run *run, const run_results *build);
/** Compiles the file, and runs its timed group for the time model as `speed_run`. */
[[nodiscard]] run_results *task_run_sample(const task_run *run);

/** Returns whether a failure could be due to contention for the machine, such as a timeout. */
[[nodiscard]] bool task_run_was_contended(const run_results *results);

/** Returns whether the task has a speed part, and every group passed on the GPU. */
[[nodiscard]] bool task_run_is_ready_to_time(const task_run *run, const run_results *results);

/** Runs the timed group with exclusive use of the GPU, and sets `results->speed_run`. */
void task_run_time(const task_run *run, run_results *results);

#endif
