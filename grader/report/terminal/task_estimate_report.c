#include "report/terminal/task_estimate_report.h"

#include "base/json.h"
#include "base/terminal.h"
#include "report/terminal/estimate_report.h"
#include "report/terminal/grade_report.h"
#include "report/terminal/profile_report.h"

#define INDENT "      "

/* A smaller change is within the model's error, even between two similar kernels. */
static const double NOTABLE_CHANGE = 1.03;

static void print_standing(FILE *stream, const speed_estimate *estimate) {
    if (estimate->baseline_fraction <= 0) return;
    const char *standing =
        estimate->baseline_fraction >= estimate->target ? "at or above the target"
        : estimate->baseline_fraction > estimate->floor ? "between the floor and the target"
                                                        : "below the floor";
    terminal_print(stream, TERMINAL_PLAIN,
                   INDENT "about %.*f%% of the baseline's speed: %s (floor %g%%, target %g%%)\n",
                   estimate->baseline_fraction < 0.1, 100 * estimate->baseline_fraction, standing,
                   100 * estimate->floor, 100 * estimate->target);
}

static void print_change(FILE *stream, const speed_estimate *estimate) {
    if (estimate->previous_seconds <= 0) return;
    g_autofree char *previous = grade_report_format_duration(estimate->previous_seconds);
    double ratio = estimate->previous_seconds / estimate->seconds;
    if (ratio >= NOTABLE_CHANGE)
        terminal_print(stream, TERMINAL_GREEN, INDENT "%.3gx faster than your last attempt (%s)\n",
                       ratio, previous);
    else if (1 / ratio >= NOTABLE_CHANGE)
        terminal_print(stream, TERMINAL_YELLOW, INDENT "%.3gx slower than your last attempt (%s)\n",
                       1 / ratio, previous);
    else
        terminal_print(stream, TERMINAL_PLAIN, INDENT "about as fast as your last attempt (%s)\n",
                       previous);
}

static void print_limiter(FILE *stream, const program_estimate *program) {
    const kernel_estimate *kernel = estimate_find_longest_kernel(program);
    double kernel_seconds = 0, copy_seconds = 0;
    for (size_t i = 0; i < program->timeline.count; i++)
        *(program->timeline.items[i]->kernel ? &kernel_seconds : &copy_seconds) +=
            program->timeline.items[i]->seconds;
    if (!kernel || copy_seconds > kernel_seconds) {
        terminal_print(stream, TERMINAL_PLAIN, "limited by copies\n");
        return;
    }
    terminal_print(
        stream, TERMINAL_PLAIN, "limited by %s%s%s\n", estimate_get_limiter_title(kernel->limiter),
        program->kernels.count > 1 ? " in " : "", program->kernels.count > 1 ? kernel->kernel : "");
    if (kernel->advice.count)
        terminal_print(stream, TERMINAL_DIM, INDENT "%s\n", kernel->advice.items[0]);
}

static void print_estimate(FILE *stream, const task_result *result) {
    const speed_estimate *estimate = result->speed->estimate;
    terminal_print(stream, TERMINAL_BOLD, "  %s: ", result->id);
    if (estimate->reason || !estimate->program) {
        terminal_print(stream, TERMINAL_PLAIN, "no estimate, because %s\n",
                       estimate->reason ? estimate->reason : "the model could not run");
        return;
    }
    bool is_measured = result->speed->score.status == TASK_MEASURED;
    g_autofree char *time =
        grade_report_format_duration(is_measured ? result->speed->gpu_seconds : estimate->seconds);
    if (is_measured) {
        terminal_print(stream, TERMINAL_PLAIN, "measured %s\n" INDENT "on the %s, probably ", time,
                       estimate->model);
        print_limiter(stream, estimate->program);
        return;
    }
    terminal_print(stream, TERMINAL_PLAIN, "about %s on the %s%s, with %s\n", time, estimate->model,
                   estimate->program->is_validated ? "" : " (not validated)", estimate->case_name);
    if (estimate->speedup > 0)
        terminal_print(stream, TERMINAL_PLAIN,
                       INDENT "estimated speedup %.0fx over this machine's CPU\n",
                       estimate->speedup);
    print_standing(stream, estimate);
    print_change(stream, estimate);
    fputs(INDENT, stream);
    print_limiter(stream, estimate->program);
}

void task_estimate_report_print(FILE *stream, task_result_list results) {
    bool has_heading = false;
    for (size_t i = 0; i < results.count; i++) {
        if (!results.items[i]->speed || !results.items[i]->speed->estimate) continue;
        if (!has_heading)
            terminal_print(stream, TERMINAL_CYAN,
                           "\nEstimates, from a model of the GPU. They earn no points.\n");
        has_heading = true;
        print_estimate(stream, results.items[i]);
    }
}

void task_estimate_report_print_profile(FILE *stream, const task_result *result) {
    const json_t *launches = json_object_get(result->view, "launches");
    if (!launches) {
        terminal_print(stream, TERMINAL_CYAN,
                       "\n%s has no profile, because none of its cases ran.\n", result->id);
        return;
    }
    terminal_print(stream, TERMINAL_CYAN, "\nProfile of %s, with %s\n\n", result->id,
                   json_text_at(result->view, "case"));
    /* The view cites the grader's copy of the file. */
    json_auto_t *lines = json_deep_copy(json_object_get(result->view, "lines"));
    for (size_t i = 0; i < json_array_size(lines); i++)
        json_object_set_new(json_array_get(lines, i), "file", json_text(result->file));
    profile_report_print(stream, launches, lines);
    const speed_estimate *estimate = result->speed ? result->speed->estimate : nullptr;
    if (!estimate || !estimate->program) return;
    terminal_print(stream, TERMINAL_CYAN, "\nThe timed case, with %s\n", estimate->case_name);
    estimate_report_print(stream, estimate->program);
}
