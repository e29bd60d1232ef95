// Passes a class's sources to the grader.
#include "class/batch_grading.h"

#include "base/clock.h"
#include "base/terminal.h"
#include "base/version.h"
#include "class/export/feedback_page.h"
#include "class/store/serializer.h"
#include "grade/grading.h"
#include "process/pool.h"
#include "process/sandbox/sandbox.h"
#include "toolchain/toolchain.h"

// A batch holds the run results of all that waits to be timed, and leaves cores idle only at its
// end. Each runs in a process of its own, so that memory does not grow with the class.
constexpr size_t JOBS_PER_CPU = 64;
constexpr size_t MAX_BATCH_SIZE = 256;

static bool needs_grading(const class_store *store, const batch_job *job,
                          batch_environment environment) {
    const task_result *result = class_store_get_result(store, job->task, job->hash.hex);
    if (!result || (!result->is_confined && !environment.is_unconfined)) return true;
    if (task_score_find_unsupported(result)) return !text_equal(result->version, GPULAB_VERSION);
    return result->has_grading_error || (environment.use_gpu && !result->gpu &&
                                         task_result_get_speed_status(result) == TASK_NEEDS_GPU &&
                                         grading_is_gpu_suitable(job->task));
}

static void add_hash(GHashTable *hashes, const task_file *file) {
    if (file && file->state == TASK_FILE_FOUND) g_hash_table_add(hashes, g_strdup(file->hash.hex));
}

static void add_student_hashes(GHashTable *hashes, const class_store *store, const student *person,
                               const char *task_name) {
    add_hash(hashes, g_hash_table_lookup(person->corrections, task_name));
    if (person->attempts->len > 1 && !person->partners &&
        store->settings.attempt_policy == ATTEMPT_LATEST) {
        g_autoptr(attempt) work = attempt_combine(person->attempts, person->attempts->len);
        add_hash(hashes, attempt_get_file(work, task_name));
    } else {
        FOR_EACH (const attempt, upload, person->attempts)
            add_hash(hashes, attempt_get_file(upload, task_name));
    }
}

static void add_jobs(GPtrArray *jobs, const class_store *store, const lab_task *task,
                     GHashTable *hashes, batch_environment environment) {
    FOR_EACH_ENTRY (hash, char, value, hashes) {
        batch_job job = {.task = task};
        g_strlcpy(job.hash.hex, hash, sizeof job.hash.hex);
        // In a fixed order, interrupted runs would each spend their time on the same endless code.
        if (needs_grading(store, &job, environment) || feedback_page_needs_view(store, task, hash))
            g_ptr_array_insert(jobs, g_random_int_range(0, (int)jobs->len + 1),
                               g_memdup2(&job, sizeof job));
    }
}

GPtrArray *batch_list_jobs(const class_store *store, const roster *class,
                           batch_environment environment) {
    GPtrArray *jobs = OWNING_ARRAY(g_free);
    for (const lab_task *task = store->lab->tasks;
         task < store->lab->tasks + store->lab->task_count; task++) {
        g_autoptr(GHashTable) hashes = STRING_MAP(nullptr);
        FOR_EACH (const student, person, class->students) {
            add_student_hashes(hashes, store, person, task->name);
            // An upload under the group's name is the last of its members.
            if (person->partners)
                add_student_hashes(hashes, store,
                                   person->partners->pdata[person->partners->len - 1], task->name);
        }
        add_jobs(jobs, store, task, hashes, environment);
        const lab_task *hidden_task = hidden_tests_find_task(store->hidden_lab, task);
        if (hidden_task) add_jobs(jobs, store, hidden_task, hashes, environment);
    }
    if (jobs->len) g_hash_table_remove_all(store->result_cache);
    return jobs;
}

typedef struct {
    const class_store *store;
    const GPtrArray *jobs;
    batch_environment environment;
    size_t batch_size, finished_count;
    double start_seconds;
    GPtrArray *running_jobs; // In a batch's process, the job of each grading_item.
} batch_state;

static void show_progress(const batch_state *state) {
    terminal_progress_bar(state->finished_count, state->jobs->len,
                          clock_seconds() - state->start_seconds, "grading");
}

static void save_result(size_t index, task_result *result, void *context) {
    batch_state *state = context;
    const batch_job *job = state->running_jobs->pdata[index];
    result->has_confinement = true;
    result->is_confined = sandbox_is_enabled();
    result->confinement = g_strdup(result->is_confined ? sandbox_describe() : "none");
    g_autofree char *name = class_store_get_result_name(job->task, job->hash.hex);
    feedback_page_remove_view(state->store, job->task, job->hash.hex);
    // A stored source that was changed or lost must not cost its student the points.
    if (text_equal(result->source_hash, job->hash.hex))
        class_store_write(state->store, name, serializer_format_result(result));
    else
        status_note("state/sources/%s is damaged; give the downloads again", job->hash.hex);
    state->finished_count++;
    show_progress(state);
}

// A child's answer is its error message, or "".
static char *create_answer(const class_store *store) {
    return g_strdup(class_store_is_ok(store) ? "" : (*store->error)->message);
}

static bool check_answer(size_t, const char *answer, void *) {
    if (!answer || *answer)
        status_note("grading stopped early; what is done is saved%s%s", answer ? ": " : "",
                    answer ? answer : "");
    return answer && !*answer;
}

static char *run_batch(size_t batch_index, void *context) {
    batch_state *state = context;
    const class_store *store = state->store;
    g_autoptr(GPtrArray) running_jobs = state->running_jobs = g_ptr_array_new();
    g_autoptr(GPtrArray) paths = OWNING_ARRAY(g_free);
    g_autofree grading_item *items = g_new0(grading_item, state->batch_size);
    size_t start = batch_index * state->batch_size,
           end = MIN(start + state->batch_size, state->jobs->len);
    for (size_t i = start; i < end; i++) {
        batch_job *job = state->jobs->pdata[i];
        if (!needs_grading(store, job, state->environment)) continue;
        char *path = class_store_get_source_path(store, job->task->file, job->hash.hex);
        items[paths->len] = (grading_item){job->task, path, .display_path = job->task->file};
        g_ptr_array_add(paths, path);
        g_ptr_array_add(running_jobs, job);
    }
    state->finished_count = end - paths->len;
    show_progress(state);
    grading_options options = {.seed = store->settings.seed,
                               .use_gpu = state->environment.use_gpu,
                               .fresh = true,
                               .quiet = true,
                               .on_result = save_result,
                               .context = state};
    task_result_list results = grading_run(&options, items, paths->len, store->error);
    task_result_list_clear(&results);
    return create_answer(store);
}

static char *create_view(size_t index, void *context) {
    const batch_state *state = context;
    const batch_job *job = state->jobs->pdata[index];
    if (feedback_page_needs_view(state->store, job->task, job->hash.hex))
        feedback_page_create_view(state->store, job->task, job->hash.hex);
    return create_answer(state->store);
}

bool batch_prepare_labs(const class_store *store) {
    return grading_prepare_labs((const lab *[]){store->lab, store->hidden_lab},
                                store->hidden_lab ? 2 : 1, store->error);
}

void batch_run(const class_store *store, const GPtrArray *jobs, batch_environment environment) {
    if (!jobs->len || !class_store_is_ok(store) || !toolchain_require(store->error) ||
        !batch_prepare_labs(store))
        return;
    batch_state state = {store, jobs, environment, MIN(pool_cpus() * JOBS_PER_CPU, MAX_BATCH_SIZE),
                         .start_seconds = clock_seconds()};
    show_progress(&state);
    pool_run(&(pool_jobs){.count = (jobs->len + state.batch_size - 1) / state.batch_size,
                          .workers = 1,
                          .work = run_batch,
                          .done = check_answer,
                          .context = &state});
    if (store->settings.writes_html)
        pool_run(&(pool_jobs){
            .count = jobs->len, .work = create_view, .done = check_answer, .context = &state});
    terminal_progress_clear();
}

bool batch_claim_gpu(const class_store *store) {
    const char *local_model = toolchain_find_gpu()->name;
    g_autofree char *class_model = class_store_claim_gpu(store, local_model);
    if (class_model && !text_equal(class_model, local_model))
        status_note("this class is timed on the %s, so this %s is not used. --retime times "
                    "everyone again on this one.",
                    class_model, local_model);
    return text_equal(class_model, local_model);
}
