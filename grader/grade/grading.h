/** @file grading.h Grades source files. Every command that needs a score calls this module. */
#ifndef GPULAB_GRADING_H
#define GPULAB_GRADING_H

#include "lab/lab.h"
#include "result/task_result.h"

/** One file to grade. */
typedef struct {
    const lab_task *task;     /**< The task that it answers. */
    const char *source;       /**< Its path. A missing file fails its task. */
    bool simulator_only;      /**< Whether to skip the GPU for this file. */
    const char *display_path; /**< The file's name in the result; derived from `source` if null. */
    bool checks_examples;     /**< As in task_run. */
} grading_item;

/** How to grade. */
typedef struct {
    uint64_t seed; /**< The seed of the inputs. */
    bool any_seed; /**< Whether to accept a cached result with another seed. */
    bool use_gpu;  /**< Whether to use the GPU, which must be usable, besides the simulator. */
    bool fresh;    /**< Whether to neither read nor write the result cache. */
    bool retime;   /**< Whether to ignore a cached result that was timed. */
    bool quiet;    /**< Whether to show no progress line. */
    /** If set, gets each new result as soon as it is final, in any order, and may modify it. */
    void (*on_result)(size_t index, task_result *result, void *context);
    void *context; /**< Passed to `on_result`. */
} grading_options;

/**
 * Returns each item's result, or an empty list if grading_prepare_labs() sets `*error`. The caller
 * must have found a toolchain. It may be called from a pool's job.
 *
 * Items are compiled and checked in parallel. Any that ran out of time or memory is then retried
 * alone, and finally they are timed, one at a time.
 */
[[nodiscard]] task_result_list grading_run(const grading_options *options,
                                           const grading_item *items, size_t count, GError **error);

/**
 * Compiles the labs' tests, as grading_run() does first. Fails with STATUS_USAGE if a lab has a
 * TEST that no group of its lab.yml names.
 */
bool grading_prepare_labs(const lab *const *labs, size_t count, GError **error);

/** Returns the cached result for the item's current content, or nullptr. Nothing is run. */
[[nodiscard]] task_result *grading_find_cached(const grading_options *options,
                                               const grading_item *item);

/** Returns a report with a copy of `results`, and their totals. */
[[nodiscard]] grading_report *grading_create_report(const grading_options *options,
                                                    const task_result_list *results);

/** Returns an unpredictable seed. Fails with STATUS_MACHINE if the system provides none. */
[[nodiscard]] uint64_t grading_generate_seed(GError **error);

/** Whether this machine's GPUs have the count and the compute capability that `task` needs. */
bool grading_is_gpu_suitable(const lab_task *task);

#endif
