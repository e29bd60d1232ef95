// The life of a case, and the ways in which a test can end.
#include "harness/state.h"

#include <stdlib.h>

#include "base/memory.h"
#include "harness/buffer.h"
#include "harness/gpu_limit.h"
#include "harness/random.h"
#include "harness/reference_process.h"
#include "harness/selection.h"

harness_state state;

static GSList *case_blocks;

[[noreturn]] static void end_test(task_status status, task_failure *failure) {
    constexpr int MAX_OUTPUT_LENGTH = 2000;
    reference_process_exit(0);
    failure->has_case = true;
    failure->case_name = g_strdup(state.case_name);
    failure->backend = g_strdup(state.request->on_gpu ? "gpu" : "sim");
    if (*printed() && !failure->output) failure->output = g_strndup(printed(), MAX_OUTPUT_LENGTH);
    state.outcome->status = status;
    state.outcome->failure = failure;
    ck_abort_msg("%.200s", failure->message);
    abort(); // Check has left by longjmp.
}

void state_fail_with(task_failure *failure) {
    end_test(TASK_FAILED, failure);
}

// Ends the test from a variadic function whose last named parameter is `format`.
#define END_TEST_WITH_MESSAGE(status, kind, cause)                                                 \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    char *message = g_strdup_vprintf(format, arguments);                                           \
    va_end(arguments);                                                                             \
    end_test(status, task_failure_new_problem(TASK_STATUS_NONE, kind, message, cause))

void state_fail(const char *kind, const char *cause, const char *format, ...) {
    END_TEST_WITH_MESSAGE(TASK_FAILED, kind, cause);
}

void state_abort(const char *kind, const char *format, ...) {
    END_TEST_WITH_MESSAGE(TASK_UNGRADED, kind, nullptr);
}

void expect(bool condition, const char *format, ...) {
    if (condition || selection_is_dry()) return;
    END_TEST_WITH_MESSAGE(TASK_FAILED, "wrong-answer", nullptr);
}

void state_finish_case(void) {
    if (!state.case_name || selection_is_dry()) return;
    if (!state.printed) state_abort("lab", "the lab's test never calls the task in this case");
    const char *unchecked = buffer_find_unchecked();
    if (unchecked) state_abort("lab", "the lab's test never compares `%s`", unchecked);
    // This comes last, so that an empty function is told about its missing output instead.
    if (state.host_work)
        state_fail("host-work", "The task is to do the work in a kernel of your own.",
                   "the answer is right, but %s", state.host_work);
}

void state_clear_case(void) {
    buffer_free_all();
    g_clear_slist(&case_blocks, free);
    g_clear_pointer(&state.case_name, free);
    g_clear_pointer(&state.printed, free);
    case_profile_free(state.profile);
    state.tolerated = state.host_work = state.call_text = nullptr;
    state.mismatch = (comparison){};
    state.outcome->case_size = state.outcome->instruction_count = 0;
    state.profile = case_profile_new((case_profile){});
    state.sampled = state.allows_any_values = false;
    state.comparison_count = 0;
    gpu_limit_clear_effects();
}

void begin_case(const char *format, ...) {
    state_finish_case();
    if (selection_is_current()) selection_end_test();
    state_clear_case();
    va_list arguments;
    va_start(arguments, format);
    state.case_name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    random_restart(state.request->seed, state.request->task->name, state.group,
                   ++state.case_number);
    state.outcome->case_number = state.case_number;
}

void *state_keep(void *block) {
    case_blocks = g_slist_prepend(case_blocks, block);
    return block;
}

void *case_memory(size_t count, size_t size) {
    return state_keep(memory_alloc(count, size));
}

void tolerate(const char *finding_kind) {
    state.tolerated = finding_kind;
}

const char *printed(void) {
    return state.printed ? state.printed : "";
}
