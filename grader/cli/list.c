// gpulab list: shows the tasks, and how far the student has come.
#include <stdlib.h>

#include "cli/grading_options.h"
#include "cli/progress.h"
#include "cli/selection.h"

static int run_list(const cli_arguments *parsed) {
    catalogue_selection selection = selection_find_tasks(&parsed->operands);
    grading_options options = grading_options_default();
    progress_print(&options, selection);
    free((void *)selection.tasks);
    return STATUS_OK;
}

const cli_command command_list = {
    .name = "list",
    .summary = "show the labs, their tasks and your progress",
    .operands = "[LAB]...",
    .description = "Shows what the last grading gave each file. > marks the task that is next.\n",
    .examples = "gpulab list\n"
                "gpulab list 02\n",
    .run = run_list,
};
