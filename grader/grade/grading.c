// Takes a batch of files through checking, a retry after contention, timing and scoring.
#include "grade/grading.h"

#include <stdlib.h>
#include <sys/random.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/scratch.h"
#include "base/terminal.h"
#include "base/version.h"
#include "grade/result_cache.h"
#include "grade/score.h"
#include "grade/task_run.h"
#include "process/pool.h"
#include "result/points.h"
#include "toolchain/toolchain.h"

// An item that has no cached result.
typedef struct {
    size_t index; // In the batch's `items` and `results`.
    task_run run;
    run_results *runs; // nullptr before the check, and again after scoring.
} grading_job;

typedef struct {
    const grading_options *options;
    const grading_item *items;
    task_result **results;
    grading_job *jobs;
    size_t job_count, checked_count;
    double start_seconds;
} grading_batch;

bool grading_is_gpu_suitable(const lab_task *task) {
    const toolchain_gpu *gpu = toolchain_find_gpu();
    return task->device_count <= gpu->device_count &&
           (!task->architecture || task->architecture == gpu->capability);
}

static bool uses_gpu(const grading_options *options, const grading_item *item) {
    return options->use_gpu && !item->simulator_only && grading_is_gpu_suitable(item->task);
}

static const char *get_gpu_name(bool use_gpu) {
    return use_gpu ? toolchain_find_gpu()->name : nullptr;
}

// A result refers to the staged copy of a source, which all files with that content share.
static task_result *copy_for_display(const task_result *result, const grading_item *item) {
    g_autofree char *path =
        item->display_path ? g_strdup(item->display_path) : files_shown(item->source);
    return task_result_rename_file(result, path);
}

static result_cache_key get_cache_key(const grading_options *options, const grading_item *item) {
    return (result_cache_key){item->task, uses_gpu(options, item), options->any_seed,
                              options->seed};
}

task_result *grading_find_cached(const grading_options *options, const grading_item *item) {
    size_t length = 0;
    g_autofree char *content =
        options->fresh ? nullptr : files_read(item->source, TASK_RUN_MAX_SOURCE_BYTES, &length);
    if (!content) return nullptr;
    result_cache_key key = get_cache_key(options, item);
    g_autoptr(task_result) result = result_cache_find(&key, hash_bytes(content, length).hex);
    if (!result) return nullptr;
    bool was_timed = result->speed && (result->speed->has_measurement || result->speed->failure);
    if (was_timed && options->retime) return nullptr;
    result->is_cached = true;
    return copy_for_display(result, item);
}

static void show_step(const grading_batch *batch, const char *step, const lab_task *task) {
    if (!batch->options->quiet) terminal_progress("%s %s", step, task->id);
}

// Noise can only slow a call, so speed points are lost only when two measurements both lose them,
// and the better one counts. A wrong result is final at once.
static task_result *time_and_score(const grading_batch *batch, grading_job *job) {
    const lab_task *task = job->run.task;
    const char *gpu_name = get_gpu_name(job->run.use_gpu);
    if (!task_run_is_ready_to_time(&job->run, job->runs))
        return score_task(task, job->runs, gpu_name);
    g_autoptr(task_result) first_loss = nullptr;
    for (bool was_invalid = false;;) {
        show_step(batch, "timing", task);
        task_run_time(&job->run, job->runs);
        g_autoptr(task_result) result = score_task(task, job->runs, gpu_name);
        part_score speed = result->speed->score;
        bool is_timeout = task_failure_has_kind(result->speed->failure, "timeout");
        bool is_loss =
            is_timeout || (speed.status == TASK_MEASURED && speed.points < task->speed.points);
        if (is_loss && !first_loss)
            first_loss = g_steal_pointer(&result);
        else if (speed.status == TASK_INVALID && !was_invalid)
            was_invalid = true;
        else if (is_loss && (is_timeout || first_loss->speed->score.points > speed.points))
            return g_steal_pointer(&first_loss);
        else
            return g_steal_pointer(&result);
    }
}

// Records what is needed to reproduce the result.
static void set_provenance(task_result *result, const grading_job *job) {
    result->file = g_strdup(job->runs->staged_path ? job->runs->staged_path : "");
    result->seed = job->run.seed;
    result->lab_hash = g_strdup(job->run.task->lab->hash.hex);
    result->toolkit = g_strdup(toolchain_find()->version);
    result->gpu = g_strdup(get_gpu_name(job->run.use_gpu));
    result->version = g_strdup(GPULAB_VERSION);
}

// The latest result is also stored for commands that specify no seed.
static void cache_result(result_cache_key key, const task_result *result, const run_results *runs) {
    if (runs->is_uncacheable || task_run_was_contended(runs)) return;
    result_cache_store(&key, result, &runs->header_hashes);
    if (key.any_seed) return;
    key.any_seed = true;
    result_cache_store(&key, result, &runs->header_hashes);
}

static void finish_job(const grading_batch *batch, grading_job *job) {
    const grading_options *options = batch->options;
    const grading_item *item = &batch->items[job->index];
    g_autoptr(task_result) result = time_and_score(batch, job);
    set_provenance(result, job);
    if (!options->fresh) cache_result(get_cache_key(options, item), result, job->runs);
    g_clear_pointer(&job->runs, run_results_free);
    batch->results[job->index] = copy_for_display(result, item);
    if (options->on_result)
        options->on_result(job->index, batch->results[job->index], options->context);
}

static char *run_check_job(size_t index, void *context) {
    g_autoptr(run_results) runs = task_run_check(&((grading_batch *)context)->jobs[index].run);
    return run_results_serialize(runs);
}

static bool store_run_results(size_t index, const char *answer, void *context) {
    grading_batch *batch = context;
    grading_job *job = &batch->jobs[index];
    job->runs = run_results_deserialize(answer);
    if (!job->runs)
        job->runs = run_results_new((run_results){
            .problem = task_failure_new_problem(
                TASK_UNGRADED, "machine", g_strdup("the grader's own process died"), nullptr)});
    if (!batch->options->quiet)
        terminal_progress_bar(++batch->checked_count, batch->job_count,
                              clock_seconds() - batch->start_seconds, job->run.task->id);
    if (!task_run_was_contended(job->runs) && !task_run_is_ready_to_time(&job->run, job->runs))
        finish_job(batch, job);
    return true;
}

typedef struct {
    const lab *const *labs;
    GError **error;
} lab_preparation;

static char *prepare_lab(size_t index, void *context) {
    return task_run_prepare(((lab_preparation *)context)->labs[index]);
}

static bool store_lab_error(size_t, const char *answer, void *context) {
    if (answer && *answer)
        error_set(((lab_preparation *)context)->error, STATUS_USAGE, "%s", answer);
    return true;
}

bool grading_prepare_labs(const lab *const *labs, size_t count, GError **error) {
    scratch_root(); // The jobs share it.
    pool_run(&(pool_jobs){.count = count,
                          .work = prepare_lab,
                          .done = store_lab_error,
                          .context = &(lab_preparation){labs, error}});
    if (*error) terminal_progress_clear();
    return !*error;
}

static bool prepare_batch(const grading_batch *batch, GError **error) {
    show_step(batch, "compiling", batch->jobs[0].run.task);
    g_autofree const lab **labs = memory_alloc(batch->job_count, sizeof *labs);
    size_t lab_count = 0;
    for (size_t i = 0; i < batch->job_count; i++) {
        const lab *next = batch->jobs[i].run.task->lab;
        if (!lab_count || labs[lab_count - 1] != next) labs[lab_count++] = next;
    }
    return grading_prepare_labs(labs, lab_count, error);
}

static void run_batch(grading_batch *batch) {
    pool_run(&(pool_jobs){.count = batch->job_count,
                          .work = run_check_job,
                          .done = store_run_results,
                          .context = batch});
    const grading_job *end = batch->jobs + batch->job_count;
    for (grading_job *job = batch->jobs; job < end; job++) {
        if (!job->runs || !task_run_was_contended(job->runs)) continue;
        show_step(batch, "trying again alone:", job->run.task);
        run_results_free(job->runs);
        job->run.is_final_attempt = true;
        job->runs = task_run_check(&job->run);
        if (!task_run_is_ready_to_time(&job->run, job->runs)) finish_job(batch, job);
    }
    for (grading_job *job = batch->jobs; job < end; job++)
        if (job->runs) finish_job(batch, job);
}

task_result_list grading_run(const grading_options *options, const grading_item *items,
                             size_t count, GError **error) {
    task_result_list results = {};
    g_autofree grading_job *jobs = memory_alloc(count + 1, sizeof *jobs);
    size_t job_count = 0;
    for (size_t i = 0; i < count; i++) {
        task_result_list_append(&results, grading_find_cached(options, &items[i]));
        if (results.items[i]) continue;
        jobs[job_count++] = (grading_job){.index = i,
                                          .run = {.task = items[i].task,
                                                  .source = items[i].source,
                                                  .seed = options->seed,
                                                  .checks_examples = items[i].checks_examples,
                                                  .use_gpu = uses_gpu(options, &items[i])}};
    }
    grading_batch batch = {options, items,     results.items,
                           jobs,    job_count, .start_seconds = clock_seconds()};
    if (job_count && prepare_batch(&batch, error)) run_batch(&batch);
    if (*error) task_result_list_clear(&results);
    if (!options->quiet) terminal_progress_clear();
    return results;
}

// Cached results keep their own seed, which is the report's if they all share it.
static uint64_t get_report_seed(const grading_options *options, const task_result_list *results) {
    for (size_t i = 1; i < results->count; i++)
        if (results->items[i]->seed != results->items[0]->seed) return options->seed;
    return results->count ? results->items[0]->seed : options->seed;
}

grading_report *grading_create_report(const grading_options *options,
                                      const task_result_list *results) {
    grading_report report = {.format = 1,
                             .seed = get_report_seed(options, results),
                             .version = g_strdup(GPULAB_VERSION),
                             .toolkit = g_strdup(toolchain_find()->version),
                             .gpu = g_strdup(get_gpu_name(options->use_gpu))};
    for (size_t i = 0; i < results->count; i++) {
        const task_result *result = results->items[i];
        task_result_list_append(&report.tasks, task_result_copy(result));
        report.points = points_round(report.points + result->score.points);
        report.points_possible =
            points_round(report.points_possible + result->score.points_possible);
        report.points_ungraded = points_round(report.points_ungraded + result->points_ungraded);
    }
    return grading_report_new(report);
}

uint64_t grading_generate_seed(GError **error) {
    uint64_t seed = 0;
    if (getrandom(&seed, sizeof seed, 0) != sizeof seed)
        error_set(error, STATUS_MACHINE, "the system gives no random numbers");
    return seed;
}
