// gpulab hint: helps with the task in hand, a little more each time.
#include <stdlib.h>

#include "base/terminal.h"
#include "cli/grading_options.h"
#include "cli/hints.h"
#include "cli/progress.h"
#include "cli/selection.h"
#include "report/terminal/grade_report.h"

// The first unfinished task, or else the first that is short of its speed target, or nullptr.
static const lab_task *find_current_task(const grading_options *options,
                                         catalogue_selection selection) {
    const lab_task *slow = nullptr;
    for (size_t i = 0; i < selection.count; i++) {
        g_autoptr(task_result) result = progress_grade(options, selection.tasks[i]);
        if (!slow && result->score.status != TASK_PASSED) slow = selection.tasks[i];
        if (!result->is_finished) return selection.tasks[i];
    }
    return slow;
}

static int run_hint(const cli_arguments *parsed) {
    size_t stages = cli_number(parsed, "--stage", 0);
    catalogue_selection selection = selection_find_tasks(&parsed->operands);
    grading_options options = grading_options_default();
    const lab_task *task =
        selection.count == 1 ? selection.tasks[0] : find_current_task(&options, selection);
    free((void *)selection.tasks);
    if (!task) {
        puts("Every task has passed. Name one to read its hints.");
        return STATUS_OK;
    }
    g_autoptr(task_result) result = progress_grade(&options, task);
    terminal_print(stdout, TERMINAL_CYAN, "%s: %s\n", task->id, task->title);
    grade_report_print_task(stdout, result, GRADE_REPORT_BRIEF);
    if (!cli_flag(parsed, "--stage")) stages = hints_advance(task);
    hints_print(task, result, stages);
    if (stages < task->hints.count) puts("\nAsk again for the next hint.");
    return STATUS_OK;
}

const cli_command command_hint = {
    .name = "hint",
    .summary = "get a hint for the task in hand, and a fuller one each time",
    .operands = "[LAB | LAB/TASK]",
    .description =
        "The task is the first unfinished one, unless you name another. Its file is graded\n"
        "as it stands, so that the hint can fit the failure. Hints cost no points.\n",
    .options =
        (const cli_option[]){
            {"--stage", "N", "show the first N hints, whichever you have seen"},
            {0},
        },
    .examples = "gpulab hint\n"
                "gpulab hint 02/volume --stage 1\n",
    .run = run_hint,
};
