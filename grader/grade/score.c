// Computes the points of each part of a task.
#include "grade/score.h"

#include <math.h>

#include "grade/speed.h"
#include "grade/technique.h"
#include "harness/suite.h"
#include "result/points.h"

typedef struct {
    const lab_task *task;
    const run_results *runs;
    task_result *result;
    double earned, ungraded; // Not rounded.
    bool has_failed_group, has_ungraded_group, has_failed_rule, has_lost_speed_points;
} scorer;

static void add_verdict(task_result *result, const char *verdict) {
    if (verdict && *verdict && !task_result_has_verdict(result, verdict))
        text_list_add(&result->verdicts, verdict);
}

static void add_failure_verdicts(task_result *result, const task_failure *failure) {
    if (!failure) return;
    add_verdict(result, failure->kind);
    add_verdict(result, failure->pattern);
}

// Sets the points of `part` from its status, and adds them to the totals.
static void award_points(scorer *state, part_score *part, double possible) {
    double earned = part->status == TASK_PASSED ? possible : part->points;
    state->earned += earned;
    if (task_status_is_withheld(part->status)) {
        state->ungraded += possible;
        state->result->has_grading_error |= part->status != TASK_NEEDS_GPU;
    }
    part->points = points_round(earned);
    part->points_possible = points_round(possible);
}

// Work done on the host fails every group, although only the larger cases can detect it.
static bool has_host_work(const run_results *runs) {
    for (size_t i = 0; i < runs->sim_runs.count; i++)
        if (task_failure_has_kind(runs->sim_runs.items[i]->failure, "host-work")) return true;
    return false;
}

// Returns the failure of `run` if a limit of the GPU caused it, and otherwise nullptr.
static const task_failure *get_limit_failure(const group_run *run) {
    return run && task_failure_has_kind(run->failure, SUITE_GPU_LIMIT) ? run->failure : nullptr;
}

// Returns the failure that names a limit of the GPU that prevents a valid time, or nullptr.
static const task_failure *find_speed_limit(const run_results *runs) {
    const task_failure *failure = group_run_has_passed(runs->speed_run)
                                      ? runs->speed_run->gpu_limit
                                      : get_limit_failure(runs->speed_run);
    for (size_t i = 0; !failure && i < runs->gpu_runs.count; i++)
        failure = get_limit_failure(runs->gpu_runs.items[i]);
    return failure;
}

static group_result judge_group(const run_results *runs, const char *name) {
    if (runs->problem) return (group_result){.score.status = runs->problem->status};
    const group_run *run = group_run_find(&runs->sim_runs, name);
    const group_run *gpu_run = group_run_find(&runs->gpu_runs, name);
    const task_failure *limit = get_limit_failure(gpu_run);
    if (group_run_has_passed(run) && gpu_run && !limit) run = gpu_run;
    if (group_run_has_passed(run) && has_host_work(runs))
        return (group_result){.score.status = TASK_FAILED};
    return (group_result){.score.status = run ? run->status : TASK_UNGRADED,
                          .failure = run ? task_failure_copy(run->failure) : nullptr,
                          .gpu_limit = limit ? g_strdup(limit->message) : nullptr};
}

static void score_correctness(scorer *state) {
    task_result *result = state->result;
    for (size_t i = 0; i < state->task->group_count; i++) {
        const lab_group *definition = &state->task->groups[i];
        group_result *group = group_result_new(judge_group(state->runs, definition->name));
        group->name = g_strdup(definition->name);
        group_result_list_append(&result->groups, group);
        award_points(state, &group->score, definition->points);
        state->has_failed_group |= group->score.status == TASK_FAILED;
        state->has_ungraded_group |= group->score.status == TASK_UNGRADED;
        add_failure_verdicts(result, group->failure);
        const group_run *run = group_run_find(&state->runs->sim_runs, group->name);
        for (size_t j = 0; run && j < run->findings.count; j++)
            findings_add(&result->findings, run->findings.items[j]);
    }
    for (size_t i = 0; i < result->findings.count; i++)
        if (result->findings.items[i]->severity == SEVERITY_ERROR)
            add_verdict(result, result->findings.items[i]->kind);
}

// Technique and speed are judged only if every group passed. Returns their status if one did not,
// and otherwise TASK_STATUS_NONE.
static task_status get_gated_status(const scorer *state) {
    if (state->has_failed_group) return TASK_NOT_COUNTED;
    return state->has_ungraded_group ? TASK_UNGRADED : TASK_STATUS_NONE;
}

static void score_technique(scorer *state) {
    task_status gated_status = get_gated_status(state);
    for (size_t i = 0; i < state->task->rule_count; i++) {
        const lab_rule *definition = &state->task->rules[i];
        rule_result *rule = gated_status
                                ? rule_result_new((rule_result){.score.status = gated_status})
                                : technique_judge(definition, &state->runs->sim_runs);
        rule->name = g_strdup(definition->name);
        rule_result_list_append(&state->result->rules, rule);
        award_points(state, &rule->score, definition->points);
        state->has_failed_rule |= rule->score.status == TASK_FAILED;
    }
    if (state->has_failed_rule) add_verdict(state->result, "technique");
}

static speed_result *create_unmeasured_speed(task_status status, const char *reason,
                                             const task_failure *failure) {
    return speed_result_new((speed_result){
        .score.status = status, .reason = g_strdup(reason), .failure = task_failure_copy(failure)});
}

static speed_result *judge_speed(const scorer *state, const char *gpu_name) {
    const run_results *runs = state->runs;
    const group_run *run = runs->speed_run;
    task_status gated_status = get_gated_status(state);
    if (gated_status) return create_unmeasured_speed(gated_status, nullptr, nullptr);
    if (runs->gpu_problem)
        return create_unmeasured_speed(TASK_UNGRADED, runs->gpu_problem, nullptr);
    const task_failure *limit = find_speed_limit(runs);
    if (limit) return create_unmeasured_speed(TASK_UNGRADED, limit->message, limit);
    if (!run && state->task->architecture)
        return create_unmeasured_speed(TASK_NEEDS_GPU, "needs a Hopper GPU", nullptr);
    if (!run)
        return create_unmeasured_speed(
            TASK_NEEDS_GPU, runs->is_simulator_only ? "needs a newer GPU" : "needs a GPU", nullptr);
    if (run->status != TASK_PASSED)
        return create_unmeasured_speed(run->status, nullptr, run->failure);
    if (!run->timing)
        return create_unmeasured_speed(TASK_UNGRADED, "the lab's test lacks TIMED", nullptr);
    return speed_judge(&state->task->speed, gpu_name, run->timing);
}

static void score_speed(scorer *state, const char *gpu_name) {
    if (!state->task->speed.yardstick) return;
    speed_result *speed = state->result->speed = judge_speed(state, gpu_name);
    award_points(state, &speed->score, state->task->speed.points);
    add_failure_verdicts(state->result, speed->failure);
    state->has_lost_speed_points = speed->score.status == TASK_FAILED;
    if (speed->score.status != TASK_MEASURED) return;
    state->result->speedup = speed->speedup;
    state->has_lost_speed_points = speed->score.points < state->task->speed.points;
    if (state->has_lost_speed_points) add_verdict(state->result, "slow");
}

static task_status get_task_status(const scorer *state) {
    if (state->has_failed_group || state->has_failed_rule || state->has_lost_speed_points)
        return state->earned > 0 ? TASK_PARTIAL : TASK_FAILED;
    return state->result->has_grading_error ? TASK_UNGRADED : TASK_PASSED;
}

static const case_profile *find_last_profile(const run_results *runs) {
    for (size_t i = runs->sim_runs.count; i-- > 0;) {
        const case_profile_list *cases = &runs->sim_runs.items[i]->cases;
        if (cases->count) return cases->items[cases->count - 1];
    }
    return nullptr;
}

task_result *score_task(const lab_task *task, const run_results *runs, const char *gpu_name) {
    task_result *result = task_result_new((task_result){
        .id = g_strdup(task->id),
        .title = g_strdup(task->title),
        .speedup = NAN,
        .problem = task_failure_copy(runs->problem),
        .compiler_messages = g_strdup(runs->compiler_messages),
        .is_source_read = runs->source_hash != nullptr,
        .source_hash = g_strdup(runs->source_hash),
        .has_todo = runs->has_todo,
        .counterexample = counterexample_copy(runs->counterexample),
        .profile = case_profile_copy(find_last_profile(runs)),
    });
    scorer state = {.task = task, .runs = runs, .result = result};
    add_failure_verdicts(result, runs->problem);
    score_correctness(&state);
    score_technique(&state);
    result->is_finished =
        !state.has_failed_group && !state.has_failed_rule && !result->has_grading_error;
    score_speed(&state, gpu_name);
    result->score = (part_score){get_task_status(&state), points_round(state.earned),
                                 points_round(lab_task_points(task))};
    result->points_ungraded = points_round(state.ungraded);
    return result;
}

void score_remove_speed(const lab_task *task, task_result *result) {
    g_autoptr(speed_result) speed = g_steal_pointer(&result->speed);
    if (!speed) return;
    result->speedup = NAN;
    result->score.points = points_round(result->score.points - speed->score.points);
    result->score.points_possible = points_round(lab_task_points(task) - task->speed.points);
    if (task_status_is_withheld(speed->score.status))
        result->points_ungraded = points_round(result->points_ungraded - task->speed.points);
    if (!result->is_finished) return;
    // Every other part passed, so any verdict or grading error was the speed part's.
    result->score.status = TASK_PASSED;
    result->has_grading_error = false;
    text_list_free(&result->verdicts);
}
