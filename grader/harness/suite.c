// Loads a lab's tests and runs the chosen ones under Check.
#include "harness/suite.h"

#include <dlfcn.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/scratch.h"
#include "harness/gpu_limit.h"
#include "harness/pictures.h"
#include "harness/reference_process.h"
#include "harness/selection.h"
#include "harness/session.h"
#include "harness/state.h"
#include "process/pool.h"

typedef struct {
    const char *task;
    const char *group;
    void (*body)(void);
} registration;

static registration *registry;
static size_t registry_count;

void harness_register(const char *task, const char *group, void (*body)(void)) {
    registry = memory_resize(registry, registry_count + 1, sizeof *registry);
    registry[registry_count++] = (registration){task, group, body};
}

static bool is_named_by_manifest(const registration *test, const lab *loaded) {
    // Hidden tests may include test.c, for its helpers.
    if (loaded->public_lab && is_named_by_manifest(test, loaded->public_lab)) return true;
    const lab_task *task = lab_find_task(loaded, test->task);
    if (!task) return false;
    if (text_equal(test->group, HARNESS_EXAMPLES_GROUP)) return true;
    for (size_t i = 0; i < task->group_count; i++)
        if (text_equal(test->group, task->groups[i].name)) return true;
    return task->speed.yardstick && text_equal(test->group, LAB_SPEED_GROUP);
}

char *suite_list_unused_tests(const char *tests, const lab *loaded) {
    if (!dlopen(tests, RTLD_NOW)) return g_strdup("");
    GString *unused = g_string_new(nullptr);
    for (const registration *test = registry; test < registry + registry_count; test++)
        if (!is_named_by_manifest(test, loaded))
            g_string_append_printf(unused, "%sTEST(\"%s\", \"%s\")", unused->len ? ", " : "",
                                   test->task, test->group);
    return g_string_free(unused, false);
}

static const registration *find_test(const char *group) {
    const registration *found = nullptr;
    size_t matches = 0;
    for (const registration *test = registry; test < registry + registry_count; test++) {
        if (!text_equal(test->task, state.request->task->name) || !text_equal(test->group, group))
            continue;
        found = test;
        matches++;
    }
    if (matches != 1)
        state_abort("lab", "the lab's test.c needs exactly one TEST(\"%s\", \"%s\")",
                    state.request->task->name, group);
    return found;
}

bool suite_has_examples(void) {
    for (const registration *test = registry; test < registry + registry_count; test++)
        if (text_equal(test->task, state.request->task->name) &&
            text_equal(test->group, HARNESS_EXAMPLES_GROUP))
            return true;
    return false;
}

START_TEST(group_test) {
    // Check's handlers would pass these signals on to the whole process group.
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);
    if (state.request->pictures && state.request->on_gpu) {
        pictures_measure_roofline();
    } else {
        find_test(state.group)->body();
        if (!state.case_name) state_abort("lab", "the lab's test has no case");
    }
    state_finish_case();
    state.outcome->status = TASK_PASSED;
}
END_TEST

// A test that one of Check's own assertions ended has only Check's message to show.
static void adopt_check_failure(SRunner *runner) {
    TestResult **results = srunner_results(runner);
    state.outcome->status = TASK_FAILED;
    state.outcome->failure =
        task_failure_new((task_failure){.kind = g_strdup("wrong-answer"),
                                        .message = g_strdup(tr_msg(results[0])),
                                        .has_case = true,
                                        .case_name = g_strdup(state.case_name)});
    free((void *)results);
}

// The student's code is in the runner, which a fork for each test would have to start again.
group_run *suite_run_group(const char *group) {
    state.group = group;
    state.case_number = 0;
    state.timed = state.replaying = false;
    state.outcome = group_run_new((group_run){.name = g_strdup(group)});
    state_clear_case();

    Suite *suite = suite_create(state.request->task->name);
    TCase *test_case = tcase_create(group);
    tcase_add_test(test_case, group_test);
    suite_add_tcase(suite, test_case);
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run_all(runner, CK_SILENT);
    reference_process_stop();
    if (!state.outcome->status) adopt_check_failure(runner);
    srunner_free(runner);
    gpu_limit_reclassify_failure(state.outcome);
    return state.outcome;
}

bool suite_load_tests(const suite_request *request) {
    state.request = request;
    // These would deselect tests or write logs.
    for (const char *const *name =
             TEXTS("CK_RUN_CASE", "CK_RUN_SUITE", "CK_INCLUDE_TAGS", "CK_EXCLUDE_TAGS",
                   "CK_LOG_FILE_NAME", "CK_XML_LOG_FILE_NAME", "CK_TAP_LOG_FILE_NAME");
         *name; name++)
        unsetenv(*name);
    setenv("TEMP", scratch_root(), 1); // Where Check keeps its messages.
    // Each timed round frees and allocates the same huge arrays. Fresh pages would cost more than
    // the rest of the round.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    return dlopen(request->tests, RTLD_NOW) != nullptr;
}

// The child process sends a run_results with a `problem`, or with the runs in `sim_runs`.
static char *run_groups(size_t, void *) {
    const suite_request *request = state.request;
    g_autoptr(run_results) results = run_results_new((run_results){});
    const case_id *only_case = request->only_case;
    if (only_case)
        selection = (case_selection){(unsigned)only_case->number,
                                     .value_variant = (int)only_case->value_variant};
    const char *const *groups = only_case ? TEXTS(only_case->group) : request->groups;
    if (!suite_load_tests(request))
        results->problem = task_failure_new(
            (task_failure){.message = g_strdup_printf("the lab's tests: %s", dlerror())});
    for (const char *const *group = groups; !results->problem && *group; group++) {
        if (text_equal(*group, HARNESS_EXAMPLES_GROUP) && !suite_has_examples()) continue;
        group_run *run = suite_run_group(*group);
        group_run_list_append(&results->sim_runs, run);
        state.has_hung |= task_failure_has_kind(run->failure, "hang");
        if (request->stop_at_timeout && task_failure_has_kind(run->failure, "timeout")) break;
    }
    session_stop();
    return run_results_serialize(results);
}

static bool store_results(size_t, const char *answer, void *context) {
    *(run_results **)context = run_results_deserialize(answer);
    return true;
}

group_run_list suite_run(const suite_request *request, GError **error) {
    g_autoptr(run_results) results = nullptr;
    state.request = request;
    pool_run(&(pool_jobs){.count = 1,
                          .workers = 1,
                          .work = run_groups,
                          .done = store_results,
                          .context = (void *)&results});
    state.request = nullptr;
    if (!results || results->problem) {
        error_set(error, STATUS_MACHINE, "%s",
                  results ? results->problem->message
                          : "the lab's tests crashed, or ran out of memory");
        return (group_run_list){};
    }
    group_run_list runs = results->sim_runs;
    results->sim_runs = (group_run_list){};
    return runs;
}
