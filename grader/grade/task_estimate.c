#include "grade/task_estimate.h"

#include <math.h>
#include <string.h>

#include "base/files.h"
#include "base/json.h"
#include "base/scratch.h"
#include "base/terminal.h"
#include "estimate/estimator.h"
#include "grade/speed.h"
#include "grade/task_run.h"
#include "process/pool.h"
#include "toolchain/cache.h"

#define DEFAULT_GPU "h100"
/* Inputs that vary would vary the estimate. */
constexpr uint64_t SEED = 1;

typedef struct {
    const task_estimate_options *options;
    task_result_list results;
    const lab_task *const *tasks;
    GArray *indexes; /* Of the results that get an estimate, as `size_t`. */
} estimate_batch;

bool task_estimate_applies(const task_result *result) {
    task_status status = task_result_get_speed_status(result);
    return !result->problem && (status == TASK_NEEDS_GPU || status == TASK_MEASURED);
}

/* The grader's clock also counts the wait for the GPU, and starts with L2 full of written data. */
static double add_timer_overhead(const device_profile *gpu, double seconds, double read_bytes) {
    return seconds + gpu->synchronize_seconds +
           fmin(read_bytes, gpu->l2_bytes / 2) / gpu->dram_write_bytes_per_second;
}

/* Returns 0 if the profile lacks the baseline's rate. */
static double estimate_baseline(const device_profile *gpu, const char *kind,
                                const timing_data *work) {
    if (text_equal(kind, "copy"))
        return add_timer_overhead(gpu, work->bytes / gpu->dram_copy_bytes_per_second, 0);
    if (text_equal(kind, "transfer"))
        return add_timer_overhead(gpu, work->bytes / 2 / gpu->duplex_bytes_per_second, 0);
    double rate = text_equal(kind, "sgemm") ? gpu->sgemm_flops_per_second
                  : text_equal(kind, "hgemm")
                      ? gpu->hgemm_flops_per_second
                      : device_profile_get_peak_flops(gpu, gpu->fp32_interval);
    return rate > 0 ? add_timer_overhead(gpu, work->flops / rate, 0) : 0;
}

static void compare_with_baseline(speed_estimate *estimate, const device_profile *gpu,
                                  const lab_speed *speed, const timing_data *work) {
    double dram_bytes = 0;
    for (size_t i = 0; i < estimate->program->kernels.count; i++)
        dram_bytes += estimate->program->kernels.items[i]->dram_bytes;
    bool is_borrowed = false;
    const lab_target *target = speed_find_target(speed, gpu->model, &is_borrowed);
    estimate->seconds = add_timer_overhead(gpu, estimate->program->seconds, dram_bytes);
    estimate->cpu_seconds = work->cpu_seconds;
    estimate->baseline = g_strdup(speed->yardstick);
    estimate->baseline_fraction =
        estimate_baseline(gpu, speed->yardstick, work) / estimate->seconds;
    estimate->floor = target->floor;
    estimate->target = target->target;
}

static speed_estimate *compute_estimate(const device_profile *gpu, const lab_task *task,
                                        const task_result *result, bool skips_reference) {
    speed_estimate *estimate = speed_estimate_new(
        (speed_estimate){.gpu = g_strdup(gpu->name), .model = g_strdup(gpu->model)});
    if (!g_str_has_suffix(task->file, ".cu")) {
        estimate->reason = g_strdup("the model does not cover directives");
        return estimate;
    }
    if (task->architecture) {
        estimate->reason = g_strdup("the model does not cover Hopper's instructions");
        return estimate;
    }
    if (text_equal(task->speed.yardstick, "graph")) {
        estimate->reason = g_strdup("the model does not cover the host's launch overhead");
        return estimate;
    }
    g_autofree char *scratch = scratch_directory();
    g_autofree char *sample_path =
        scratch ? g_build_filename(scratch, "samples", nullptr) : nullptr;
    g_autoptr(run_results) runs =
        scratch
            ? task_run_sample(&(task_run){.task = task,
                                          .source = result->file,
                                          .seed = SEED,
                                          .multiprocessor_count = (unsigned)gpu->multiprocessors,
                                          .use_gpu = result->gpu != nullptr,
                                          .sample_path = sample_path,
                                          .skips_reference = skips_reference})
            : nullptr;
    const group_run *run = runs ? runs->speed_run : nullptr;
    if (run && run->timing && text_equal(runs->source_hash, result->source_hash)) {
        estimate->case_name = g_strdup(run->timing->case_name);
        estimate->program = estimator_run(&(estimator_request){gpu,
                                                               sample_path,
                                                               text_list_view(&task->flags),
                                                               {.only_file = runs->staged_path},
                                                               true},
                                          run->view);
        estimate->reason = g_strdup(estimate->program->reason);
        if (!estimate->reason) compare_with_baseline(estimate, gpu, &task->speed, run->timing);
    } else {
        const task_failure *failure = run && run->failure ? run->failure
                                      : runs              ? runs->problem
                                                          : nullptr;
        estimate->reason =
            g_strdup(failure ? failure->message : "the timed case could not be sampled");
        estimate->is_transient = !task_failure_has_kind(failure, "unsupported");
    }
    if (scratch) files_remove(scratch);
    return estimate;
}

/* One file holds the latest estimate of a task's file, as long as nothing else about it changes. */
static char *get_history_path(const device_profile *gpu, const task_result *result) {
    GChecksum *state = hash_begin();
    g_autofree char *file = files_absolute(result->file);
    const char *const texts[] = {
        "estimate",      file,     result->id, result->lab_hash, result->toolkit,
        result->version, gpu->name};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) hash_add_text(state, texts[i]);
    hash_add(state, &gpu->compute_capability,
             sizeof *gpu - offsetof(device_profile, compute_capability));
    hash_digest key = hash_end(state);
    return cache_path(&key, ".json");
}

static speed_estimate *get_estimate(const device_profile *gpu, const lab_task *task,
                                    const task_result *result, bool is_fresh) {
    g_autofree char *path = get_history_path(gpu, result);
    json_auto_t *history = cache_has(path) ? json_load_file(path, 0, nullptr) : nullptr;
    g_autoptr(speed_estimate) last = speed_estimate_from_json(json_object_get(history, "estimate"));
    bool is_unchanged =
        last && text_equal(json_text_at(history, "source_hash"), result->source_hash);
    if (is_unchanged && !is_fresh) return g_steal_pointer(&last);
    /* The reference is timed once, so that only the answer changes the speedup. */
    bool has_reference_time = last && last->cpu_seconds > 0;
    speed_estimate *estimate = compute_estimate(gpu, task, result, has_reference_time);
    if (last)
        estimate->previous_seconds =
            is_unchanged || last->reason ? last->previous_seconds : last->seconds;
    if (has_reference_time) estimate->cpu_seconds = last->cpu_seconds;
    if (!estimate->reason) estimate->speedup = estimate->cpu_seconds / estimate->seconds;
    json_auto_t *updated = json_pack("{so so}", "source_hash", json_text(result->source_hash),
                                     "estimate", speed_estimate_to_json(estimate));
    if (!estimate->is_transient && cache_open()) json_save(path, updated);
    return estimate;
}

static device_profile *load_default_profile(const lab_task *task, const task_result *result) {
    g_autofree char *name = result->gpu ? device_profile_find_name(result->gpu) : nullptr;
    if (!name) name = device_profile_find_name(task->speed.targets[0].card);
    g_autoptr(GError) error = nullptr;
    return device_profile_load(name ? name : DEFAULT_GPU, &error);
}

static char *run_estimate_job(size_t job, void *context) {
    const estimate_batch *batch = context;
    size_t index = g_array_index(batch->indexes, size_t, job);
    const task_result *result = batch->results.items[index];
    g_autoptr(device_profile) loaded =
        batch->options->gpu ? nullptr : load_default_profile(batch->tasks[index], result);
    const device_profile *gpu = loaded ? loaded : batch->options->gpu;
    g_autoptr(speed_estimate) estimate =
        gpu ? get_estimate(gpu, batch->tasks[index], result, batch->options->is_fresh) : nullptr;
    return estimate ? speed_estimate_serialize(estimate) : g_strdup("");
}

static bool store_estimate(size_t job, const char *answer, void *context) {
    const estimate_batch *batch = context;
    speed_result *speed = batch->results.items[g_array_index(batch->indexes, size_t, job)]->speed;
    speed_estimate_free(speed->estimate);
    speed->estimate = speed_estimate_deserialize(answer);
    if (!speed->estimate)
        speed->estimate =
            speed_estimate_new((speed_estimate){.reason = g_strdup("the model could not run")});
    return true;
}

void task_estimate_add_all(const task_estimate_options *options, task_result_list results,
                           const lab_task *const *tasks) {
    g_autoptr(GArray) indexes = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; i < results.count; i++)
        if (task_estimate_applies(results.items[i])) g_array_append_val(indexes, i);
    if (!indexes->len) return;
    scratch_root(); // The jobs share it.
    terminal_progress("estimating");
    pool_run(&(pool_jobs){.count = indexes->len,
                          .work = run_estimate_job,
                          .done = store_estimate,
                          .context = &(estimate_batch){options, results, tasks, indexes}});
    terminal_progress_clear();
}
