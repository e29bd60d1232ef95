// Prints the results of grading.
#include "report/terminal/grade_report.h"

#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "report/terminal/failure_report.h"
#include "report/terminal/finding_report.h"

constexpr int MAX_COMPILER_LINES = 30;
constexpr int MAX_FINDINGS = 4;

static terminal_style get_style(const part_score *score) {
    switch (score->status) {
    case TASK_FAILED: return TERMINAL_RED;
    case TASK_NOT_COUNTED:
    case TASK_NEEDS_GPU: return TERMINAL_DIM;
    case TASK_PASSED: return TERMINAL_GREEN;
    case TASK_MEASURED:
        return score->points == score->points_possible ? TERMINAL_GREEN : TERMINAL_YELLOW;
    default: return TERMINAL_YELLOW;
    }
}

char *grade_report_format_duration(double seconds) {
    if (seconds >= 0.9995) return g_strdup_printf("%.2f s", seconds);
    if (seconds >= 0.9995e-3) return g_strdup_printf("%.3g ms", seconds * 1e3);
    return g_strdup_printf("%.3g us", seconds * 1e6);
}

// A group that fails because of another group has no `failure`.
static const task_failure *find_group_failure(const group_result_list *groups, task_status status) {
    for (size_t i = 0; i < groups->count; i++)
        if (groups->items[i]->failure && groups->items[i]->score.status == status)
            return groups->items[i]->failure;
    return nullptr;
}

static const char *find_first_message(const task_result *result) {
    if (result->problem) return result->problem->message;
    for (size_t i = 0; i < result->findings.count; i++)
        if (result->findings.items[i]->severity == SEVERITY_ERROR)
            return result->findings.items[i]->message;
    const task_failure *failure = find_group_failure(&result->groups, TASK_FAILED);
    if (!failure) failure = find_group_failure(&result->groups, TASK_UNGRADED);
    if (!failure && result->speed) failure = result->speed->failure;
    return failure ? failure->message : nullptr;
}

char *grade_report_format_reason(const task_result *result) {
    const char *message = find_first_message(result);
    if (message) return g_strndup(message, strcspn(message, "\n"));
    for (size_t i = 0; i < result->rules.count; i++)
        if (result->rules.items[i]->score.status == TASK_FAILED)
            return g_strdup_printf("right, but misses: %s", result->rules.items[i]->name);
    if (result->score.status == TASK_PASSED) return nullptr;
    return g_strdup(result->has_grading_error ? "could not be graded in full"
                                              : "right, but short of the speed target");
}

static void print_part(FILE *stream, const char *label, const part_score *score, const char *note) {
    g_autofree char *points = score->points_possible > 0
                                  ? g_strdup_printf("%g/%g", score->points, score->points_possible)
                                  : g_strdup("gate");
    if (task_status_is_withheld(score->status) && *points == '0') *points = '-';
    terminal_print(stream, TERMINAL_PLAIN, "    %-12s", label);
    terminal_print(stream, get_style(score), "%7s", points);
    terminal_print(stream, TERMINAL_PLAIN, "  %s\n", note);
}

static const char *describe_status(task_status status, const char *reason) {
    if (status == TASK_NOT_COUNTED) return "counts once the answer is right";
    if (reason) return reason;
    return status == TASK_UNGRADED ? "could not be graded" : TASK_STATUS_NAMES[status];
}

static void print_groups(FILE *stream, const group_result_list *groups) {
    for (size_t i = 0; i < groups->count; i++) {
        const group_result *group = groups->items[i];
        g_autofree char *note =
            g_strdup_printf("%s: %s", group->name, describe_status(group->score.status, nullptr));
        print_part(stream, i ? "" : "correctness", &group->score, note);
    }
}

// Describes the first violated condition, or else the first condition.
static char *describe_rule(const rule_result *rule) {
    for (size_t i = 0; i < rule->conditions.count; i++)
        if (!rule->conditions.items[i]->holds)
            return failure_report_format_condition(rule->conditions.items[i]);
    if (rule->conditions.count) return failure_report_format_condition(rule->conditions.items[0]);
    return g_strdup(describe_status(rule->score.status, rule->reason));
}

static void print_rules(FILE *stream, const rule_result_list *rules) {
    for (size_t i = 0; i < rules->count; i++) {
        g_autofree char *description = describe_rule(rules->items[i]);
        g_autofree char *note = g_strdup_printf("%s: %s", rules->items[i]->name, description);
        print_part(stream, i ? "" : "technique", &rules->items[i]->score, note);
    }
}

static const char *describe_baseline(const char *kind) {
    static const char *const names[][2] = {
        {"copy", "a device copy"},     {"transfer", "pinned copies alone"},
        {"fma", "peak multiply-adds"}, {"sgemm", "cuBLAS in FP32"},
        {"hgemm", "cuBLAS in FP16"},   {"graph", "empty kernels in a graph"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_equal(kind, names[i][0])) return names[i][1];
    return kind;
}

static void print_times(FILE *stream, const speed_result *speed, bool is_cached) {
    const char *indent = "                         ";
    g_autofree char *gpu_time = grade_report_format_duration(speed->gpu_seconds);
    g_autofree char *cpu_time = grade_report_format_duration(speed->cpu_seconds);
    g_autofree char *baseline_time = grade_report_format_duration(speed->baseline_seconds);
    terminal_print(stream, TERMINAL_PLAIN, "%sGPU %s (spread %.1f%%), CPU %s%s, with %s\n", indent,
                   gpu_time, 100 * speed->spread, cpu_time,
                   speed->is_cpu_sampled ? " (from a sample)" : "", speed->case_name);
    terminal_print(stream, TERMINAL_PLAIN,
                   "%s%.3g%% of the speed of %s (%s); points rise from %.3g%% to %.3g%%\n", indent,
                   100 * speed->baseline_fraction, describe_baseline(speed->baseline),
                   baseline_time, 100 * speed->floor, 100 * speed->target);
    if (speed->is_target_borrowed)
        terminal_print(stream, TERMINAL_DIM, "%sThese targets are borrowed from the %s.\n", indent,
                       speed->target_gpu);
    if (is_cached)
        terminal_print(stream, TERMINAL_DIM, "%sTimed earlier; name the lab to time it again.\n",
                       indent);
}

static int count_decimals(double speedup) {
    return speedup < 1 ? 2 : speedup < 100;
}

static char *describe_speed(const speed_result *speed) {
    task_status status = speed->score.status;
    if (status != TASK_MEASURED)
        return g_strconcat(status == TASK_INVALID ? "measurement invalid: " : "",
                           describe_status(status, speed->reason), nullptr);
    return g_strdup_printf("speedup %.*fx over the CPU (%.*fx with copies); the target is %.*fx",
                           count_decimals(speed->speedup), speed->speedup,
                           count_decimals(speed->speedup_with_copies), speed->speedup_with_copies,
                           count_decimals(speed->target_speedup), speed->target_speedup);
}

static void print_speed(FILE *stream, const speed_result *speed, bool is_cached) {
    g_autofree char *note = describe_speed(speed);
    print_part(stream, "speed", &speed->score, note);
    if (speed->score.status == TASK_MEASURED) print_times(stream, speed, is_cached);
}

// Prints `failure` unless `printed` lists one of the same kind and pattern. The first wrong answer
// takes `*example`.
static void print_distinct_failure(FILE *stream, const char *group, const task_failure *failure,
                                   const counterexample **example, text_list *printed) {
    if (!failure) return;
    g_autofree char *key = g_strconcat(failure->kind, " ", failure->pattern, nullptr);
    if (text_list_has(printed, key)) return;
    fputc('\n', stream);
    bool is_wrong_answer = task_failure_has_kind(failure, "wrong-answer");
    failure_report_print_failure(stream, group, failure,
                                 is_wrong_answer ? g_steal_pointer(example) : nullptr);
    text_list_add(printed, key);
}

// Returns whether any failure was printed.
static bool print_failures(FILE *stream, const task_result *result, bool only_first) {
    g_auto(text_list) printed = {};
    const counterexample *example = result->counterexample;
    for (size_t i = 0; i < result->groups.count && !(only_first && printed.count); i++)
        print_distinct_failure(stream, result->groups.items[i]->name,
                               result->groups.items[i]->failure, &example, &printed);
    if (result->speed && !(only_first && printed.count))
        print_distinct_failure(stream, "speed", result->speed->failure, &example, &printed);
    bool has_printed = printed.count > 0;
    return has_printed;
}

static void print_findings(FILE *stream, const finding_list *findings, size_t max_count) {
    if (findings->count) fputc('\n', stream);
    for (size_t i = 0; i < findings->count && i < max_count; i++)
        finding_report_print(stream, findings->items[i]);
}

// After a call that fits no overload, nvcc quotes every one in a numbered note. For WMMA and halves
// there are dozens, which would bury the error and push the next ones off the report.
static void print_compiler_messages(FILE *stream, const char *messages) {
    g_auto(text_list) lines = text_split(messages, "\n");
    g_autoptr(GString) kept = g_string_new(nullptr);
    bool in_note = false;
    for (size_t i = 0; i < lines.count; i++) {
        if (lines.items[i][0] != ' ') in_note = strstr(lines.items[i], "): note #") != nullptr;
        if (!in_note) g_string_append_printf(kept, "%s\n", lines.items[i]);
    }
    g_autofree char *filtered = text_take(kept);
    failure_report_print_output(stream, filtered, MAX_COMPILER_LINES);
}

static void print_details(FILE *stream, const task_result *result, bool only_first) {
    const char *messages = result->compiler_messages ? result->compiler_messages : "";
    if (result->problem || *messages) fputc('\n', stream);
    if (result->problem) failure_report_print_failure(stream, nullptr, result->problem, nullptr);
    print_compiler_messages(stream, messages);
    bool has_printed = print_failures(stream, result, only_first);
    print_findings(stream, &result->findings, only_first ? 1 : MAX_FINDINGS);
    for (size_t i = 0; i < result->rules.count && !(only_first && has_printed); i++) {
        if (result->rules.items[i]->score.status != TASK_FAILED) continue;
        fputc('\n', stream);
        failure_report_print_rule(stream, result->rules.items[i]);
        has_printed = true;
    }
}

void grade_report_print_status(FILE *stream, terminal_style style, const char *status,
                               const char *points) {
    constexpr int COLUMN_WIDTH = 15;
    terminal_print(stream, style, " %s %*s", status, COLUMN_WIDTH - (int)strlen(status), points);
}

static void print_heading(FILE *stream, const task_result *result, terminal_style style,
                          const char *status, const char *reason) {
    g_autofree char *points =
        g_strdup_printf("%g/%g", result->score.points, result->score.points_possible);
    terminal_print(stream, TERMINAL_BOLD, "  %-22s", files_name(result->id));
    grade_report_print_status(stream, style, status, points);
    terminal_print(stream, TERMINAL_DIM, "  %s", reason ? reason : result->title);
    fputc('\n', stream);
}

static void print_body(FILE *stream, const task_result *result, grade_report_detail detail) {
    if (detail == GRADE_REPORT_BRIEF) return;
    if (detail == GRADE_REPORT_FULL && !result->problem) {
        if (!result->is_finished) print_groups(stream, &result->groups);
        print_rules(stream, &result->rules);
    }
    if (!result->problem && result->speed) print_speed(stream, result->speed, result->is_cached);
    print_details(stream, result, detail == GRADE_REPORT_FIRST);
}

void grade_report_print_task(FILE *stream, const task_result *result, grade_report_detail detail) {
    g_autofree char *reason =
        detail == GRADE_REPORT_BRIEF ? grade_report_format_reason(result) : nullptr;
    print_heading(stream, result, get_style(&result->score),
                  TASK_STATUS_NAMES[result->score.status], reason);
    print_body(stream, result, detail);
}

void grade_report_print_not_started(FILE *stream, const task_result *result,
                                    grade_report_detail detail) {
    print_heading(stream, result, TERMINAL_DIM, GRADE_REPORT_NOT_STARTED, nullptr);
    print_body(stream, result, detail);
}

void grade_report_print_total(FILE *stream, const grading_report *report) {
    double gpu_points = 0;
    for (size_t i = 0; i < report->tasks.count; i++)
        if (task_result_get_speed_status(report->tasks.items[i]) == TASK_NEEDS_GPU)
            gpu_points += report->tasks.items[i]->speed->score.points_possible;
    double error_points = report->points_ungraded - gpu_points;
    terminal_print(stream, TERMINAL_BOLD, "Total: %g of %g points.", report->points,
                   report->points_possible);
    if (gpu_points > 0)
        terminal_print(stream, TERMINAL_PLAIN,
                       " %g for speed need a GPU, and are neither earned nor lost.", gpu_points);
    if (error_points > 1e-6)
        terminal_print(stream, TERMINAL_YELLOW,
                       " %g could not be graded, through no fault of yours.", error_points);
    fputc('\n', stream);
}
