// Compiles one source file and runs its task's tests on the simulator and the GPU.
#include "grade/task_run.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/paths.h"
#include "grade/extras.h"
#include "grade/gpu_lock.h"
#include "grade/imports.h"
#include "grade/result_cache.h"
#include "grade/technique.h"
#include "harness/harness.h"
#include "harness/selection.h"
#include "harness/shrink.h"
#include "lab/hidden_tests.h"
#include "toolchain/compile.h"
#include "toolchain/stubs.h"
#include "toolchain/toolchain.h"

// This and set_ungraded() take ownership of `message`, and return false for the caller to return.
static bool set_failed(run_results *results, const char *kind, char *message, const char *cause) {
    run_results_set_problem(results, task_failure_new_problem(TASK_FAILED, kind, message, cause));
    return false;
}

static bool set_ungraded(run_results *results, const char *kind, char *message) {
    run_results_set_problem(results,
                            task_failure_new_problem(TASK_UNGRADED, kind, message, nullptr));
    return false;
}

static bool set_read_problem(run_results *results, const char *name, int error) {
    if (error == ENOENT || error == ENOTDIR)
        return set_failed(results, "missing-file", g_strdup_printf("%s is missing", name),
                          "Check its name and its directory.");
    if (error == EFBIG)
        return set_failed(results, "too-large", g_strdup_printf("%s is larger than 1 MiB", name),
                          nullptr);
    return set_ungraded(results, "machine",
                        g_strdup_printf("%s cannot be read: %s", name, strerror(error)));
}

static bool stage_source(const task_run *run, run_results *results) {
    const char *name = run->task->file;
    size_t length = 0;
    g_autofree char *bytes = files_read(run->source, TASK_RUN_MAX_SOURCE_BYTES, &length);
    if (!bytes) return set_read_problem(results, name, errno);
    results->source_hash = g_strdup(hash_bytes(bytes, length).hex);
    g_autofree char *content = encoding_clean(bytes, &length);
    results->has_todo = strstr(content, "TODO") != nullptr;
    if (memchr(content, '\0', length))
        return set_failed(results, "compile-error", g_strdup_printf("%s is not plain text", name),
                          "Save it as UTF-8.");
    results->staged_path = compile_stage(name, content, length);
    if (!results->staged_path)
        return set_ungraded(results, "machine",
                            g_strdup_printf("cannot write to the cache: %s", strerror(errno)));
    return true;
}

static compile_result build_tests(const lab *loaded) {
    g_autofree char *test = g_build_filename(loaded->directory, "test.c", nullptr);
    g_autofree char *reference = g_build_filename(loaded->directory, "reference.c", nullptr);
    g_autofree char *harness = paths_in_build("include");
    return compile_build(&(compile_request){
        .sources = TEXTS(loaded->tests_path ? loaded->tests_path : test,
                         files_is_file(reference) ? reference : nullptr),
        .includes = TEXTS(harness, loaded->tests_path ? loaded->directory : nullptr),
        // Without contraction, a reference gives the same answer on every processor.
        .c_flags = TEXTS(toolchain_find()->c23_flag, "-O3", "-ffp-contract=off", "-fno-math-errno",
                         "-Wall", "-Wextra", "-Werror=implicit-function-declaration"),
        .libraries = TEXTS("-lm"),
        .trusted = true,
    });
}

char *task_run_prepare(const lab *loaded) {
    compile_result built = build_tests(loaded);
    g_autofree char *unused =
        built.status == COMPILE_OK ? suite_list_unused_tests(built.path, loaded) : g_strdup("");
    const char *manifest_name = loaded->public_lab ? HIDDEN_TESTS_MANIFEST : "lab.yml";
    g_autofree char *test = g_build_filename(loaded->directory, "test.c", nullptr);
    char *error = *unused
                      ? g_strdup_printf(
                            "%s: no group of %s names %s. Add the group to %s, or remove the test.",
                            loaded->tests_path ? loaded->tests_path : test, manifest_name, unused,
                            manifest_name)
                      : g_strdup("");
    compile_result_free(&built);
    return error;
}

static bool compile_tests(const task_run *run, run_results *results) {
    compile_result built = build_tests(run->task->lab);
    if (built.status == COMPILE_OK)
        results->tests_path = g_strdup(built.path);
    else
        set_ungraded(results, built.status == COMPILE_ERROR ? "lab" : "machine",
                     g_strdup_printf("the lab's tests could not be compiled:\n%s", built.messages));
    compile_result_free(&built);
    return !results->problem;
}

// nvcc's default standard is its host compiler's. An answer must compile alike on every machine.
static GStrv list_flags(const char *const *task_flags, bool is_debugged) {
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    // CUB's profiling marks would call dlopen, which a task may not.
    g_strv_builder_add_many(flags, "-DNVTX_DISABLE", "-DCCCL_DISABLE_NVTX", nullptr);
    if (is_debugged) g_strv_builder_add(flags, "-G");
    bool has_standard = false;
    for (const char *const *flag = task_flags; *flag; flag++) {
        g_strv_builder_add(flags, *flag);
        has_standard |= g_str_has_prefix(*flag, "-std") || g_str_has_prefix(*flag, "--std");
    }
    if (!has_standard) g_strv_builder_add(flags, "-std=c++20");
    return g_strv_builder_end(flags);
}

static bool compile_source(const task_run *run, run_results *results) {
    const lab_task *task = run->task;
    g_auto(GStrv) flags = list_flags(text_list_view(&task->flags), run->is_debugged);
    g_autofree char *header = g_build_filename(task->lab->directory, "lab.h", nullptr);
    compile_request request = {
        .sources = TEXTS(results->staged_path),
        .includes = TEXTS(task->lab->directory),
        .flags = (const char *const *)flags,
        .c_flags = text_list_view(&task->flags),
        .course_header = files_is_file(header) ? "lab.h" : nullptr,
        .architectures = (const int[]){task->architecture, 0},
        .capability = run->use_gpu ? toolchain_find_gpu()->capability : 0,
    };
    compile_result built = extras_build(task, request, results);
    results->header_hashes = result_cache_hash_headers(task->lab, text_list_view(&built.headers));
    results->is_uncacheable = built.unsettled;
    if (built.status == COMPILE_OK || built.status == COMPILE_ERROR)
        results->compiler_messages = g_strdup(built.messages);
    if (built.status == COMPILE_OK) {
        results->object_path = g_strdup(built.path);
        results->is_simulator_only = built.simulator_only;
    } else if (built.status == COMPILE_ERROR) {
        set_failed(results, "compile-error", g_strdup_printf("%s does not compile", task->file),
                   nullptr);
    } else if (built.status == COMPILE_TOO_COSTLY) {
        set_failed(results, "timeout", g_strdup(built.messages), nullptr);
    } else {
        set_ungraded(results, "machine", g_strdup(built.messages));
    }
    compile_result_free(&built);
    return !results->problem;
}

static bool check_imports(const task_run *run, run_results *results) {
    run_results_set_problem(results, imports_find_problem(run->task, results->object_path));
    return !results->problem;
}

static bool build_stubs(run_results *results) {
    compile_result built = stubs_build(COMPILE_SHARED, TEXTS(results->object_path), nullptr);
    results->stubs_path = g_strdup(built.path);
    if (built.status != COMPILE_OK) set_ungraded(results, "machine", g_strdup(built.messages));
    compile_result_free(&built);
    return !results->problem;
}

static suite_request create_request(const task_run *run, const run_results *results,
                                    const char *const *groups, bool on_gpu) {
    return (suite_request){
        .task = run->task,
        .groups = groups,
        .tests = results->tests_path,
        .object =
            on_gpu && results->gpu_object_path ? results->gpu_object_path : results->object_path,
        .stubs = results->stubs_path,
        .source = results->staged_path,
        .seed = run->seed,
        .on_gpu = on_gpu,
        .pictures = run->pictures,
        .sample_path = run->sample_path,
        .skips_reference = run->skips_reference,
        .stop_at_timeout = !run->is_final_attempt,
        .is_debugged = run->is_debugged,
        .only_case = run->only_case,
        .multiprocessor_count = run->multiprocessor_count,
    };
}

// Returns the runs in the order of `groups`. Sets the problem of `results` if none could start.
static group_run_list run_groups(const task_run *run, run_results *results,
                                 const char *const *groups, bool on_gpu) {
    g_autoptr(GError) error = nullptr;
    suite_request request = create_request(run, results, groups, on_gpu);
    group_run_list runs = suite_run(&request, &error);
    if (error) set_ungraded(results, "lab", g_strdup(error->message));
    return runs;
}

// Returns the run, or nullptr. It has exclusive use of the GPU, if it uses one.
static group_run *run_single_group(const task_run *run, run_results *results, const char *group,
                                   bool on_gpu) {
    int lock = on_gpu ? gpu_lock_begin(true) : -1;
    g_auto(group_run_list) runs = run_groups(run, results, TEXTS(group), on_gpu);
    gpu_lock_end(lock);
    return runs.count ? g_steal_pointer(&runs.items[0]) : nullptr;
}

// A GPU runs only the groups that passed on the simulator, so that no kernel hangs a shared GPU.
static group_run_list run_backend(const task_run *run, run_results *results, bool on_gpu) {
    g_autofree const char **groups = memory_alloc(run->task->group_count + 1, sizeof *groups);
    for (size_t i = 0, count = 0; i < run->task->group_count; i++) {
        const char *name = run->task->groups[i].name;
        if (!on_gpu || group_run_has_passed(group_run_find(&results->sim_runs, name)))
            groups[count++] = name;
    }
    if (!*groups) return (group_run_list){};
    int lock = on_gpu ? gpu_lock_begin(false) : -1;
    group_run_list runs = run_groups(run, results, groups, on_gpu);
    gpu_lock_end(lock);
    return runs;
}

static bool build_task(const task_run *run, run_results *results) {
    return stage_source(run, results) && compile_tests(run, results) &&
           compile_source(run, results) && check_imports(run, results) && build_stubs(results);
}

run_results *task_run_build(const task_run *run) {
    run_results *results = run_results_new((run_results){});
    build_task(run, results);
    return results;
}

group_run *task_run_debug_case(const task_run *run, const run_results *build) {
    static suite_request request; // The harness keeps its address.
    request = create_request(run, build, nullptr, false);
    selection = (case_selection){(unsigned)run->only_case->number,
                                 .value_variant = (int)run->only_case->value_variant};
    return suite_load_tests(&request) ? suite_run_group(run->only_case->group) : nullptr;
}

group_run *task_run_create_view(const task_run *run, const char *group, bool on_gpu) {
    g_autoptr(run_results) results = run_results_new((run_results){});
    return build_task(run, results) ? run_single_group(run, results, group, on_gpu) : nullptr;
}

run_results *task_run_sample(const task_run *run) {
    run_results *results = run_results_new((run_results){});
    if (build_task(run, results))
        results->speed_run = run_single_group(run, results, LAB_SPEED_GROUP, false);
    return results;
}

// An example that a correct answer fails would mislead students, so it is a fault of the lab.
static void check_examples(const task_run *run, run_results *results) {
    for (size_t i = 0; i < results->sim_runs.count; i++)
        if (!group_run_has_passed(results->sim_runs.items[i])) return;
    g_autoptr(group_run) examples = run_single_group(run, results, HARNESS_EXAMPLES_GROUP, false);
    const task_failure *failure = examples ? examples->failure : nullptr;
    if (failure)
        set_ungraded(results, "lab",
                     g_strdup_printf(
                         "the answer passes every test, but fails the lab's EXAMPLES with %s: %s",
                         failure->case_name ? failure->case_name : "no case", failure->message));
}

run_results *task_run_check(const task_run *run) {
    run_results *results = run_results_new((run_results){});
    if (!build_task(run, results)) return results;
    results->sim_runs = run_backend(run, results, false);
    technique_add_compiler_quantities(results);
    if (run->checks_examples) check_examples(run, results);
    suite_request request = create_request(run, results, nullptr, false);
    if (!run->task->lab->public_lab) // The values of a hidden case are never stored.
        results->counterexample = shrink_find_counterexample(&request, &results->sim_runs);
    if (run->use_gpu && !results->is_simulator_only && !results->gpu_problem)
        results->gpu_runs = run_backend(run, results, true);
    return results;
}

static bool suggests_contention(const task_failure *failure) {
    return task_failure_has_kind(failure, "timeout") || task_failure_has_kind(failure, "machine") ||
           (failure && failure->is_transient);
}

static bool has_contended_group(const group_run_list *runs) {
    for (size_t i = 0; i < runs->count; i++)
        if (suggests_contention(runs->items[i]->failure)) return true;
    return false;
}

bool task_run_was_contended(const run_results *results) {
    return suggests_contention(results->problem) || has_contended_group(&results->sim_runs) ||
           has_contended_group(&results->gpu_runs);
}

bool task_run_is_ready_to_time(const task_run *run, const run_results *results) {
    for (size_t i = 0; i < run->task->group_count; i++)
        if (!group_run_has_passed(group_run_find(&results->gpu_runs, run->task->groups[i].name)))
            return false;
    return run->task->speed.yardstick != nullptr;
}

void task_run_time(const task_run *run, run_results *results) {
    group_run *timed = run_single_group(run, results, LAB_SPEED_GROUP, true);
    if (!timed) return;
    group_run_free(results->speed_run);
    results->speed_run = timed;
}
