// gpulab verify: proves that each task passes its right answers and fails its wrong ones.
#include <inttypes.h>
#include <stdlib.h>

#include "base/terminal.h"
#include "cli/grading_options.h"
#include "cli/ladder.h"
#include "cli/report_files.h"
#include "cli/selection.h"
#include "grade/verification.h"
#include "lab/hidden_tests.h"
#include "report/terminal/grade_report.h"

constexpr int MIN_MUTANTS = 3;
constexpr int DEFAULT_SEED = 1;

// Returns how many things the task lacks.
static size_t check_completeness(const lab_task *task, const variants *list) {
    size_t counts[VARIANT_BEST + 1] = {};
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].task == task) counts[list->items[i].kind]++;
    const char *lacking[] = {
        counts[VARIANT_MUTANT] < MIN_MUTANTS ? "at least three mutants in mutants.yml" : nullptr,
        !counts[VARIANT_ALTERNATIVE] ? "another right answer in alternatives/" : nullptr,
        !task->hints.count ? "hints in lab.yml" : nullptr,
    };
    size_t faults = 0;
    for (size_t i = 0; i < sizeof lacking / sizeof *lacking; i++) {
        if (!lacking[i]) continue;
        terminal_print(stdout, TERMINAL_RED, "FAIL %s needs %s\n", task->id, lacking[i]);
        faults++;
    }
    return faults;
}

// Returns whether the variant was graded as it must be.
static bool check_variant(const variant *answer, const task_result *result, bool verbose) {
    g_autofree char *fault = verification_find_fault(answer, result);
    g_autofree char *names = text_list_join(&result->verdicts, "\", \"");
    g_autofree char *verdicts = *names ? g_strdup_printf("[\"%s\"]", names) : g_strdup("[]");
    if (fault)
        terminal_print(stdout, TERMINAL_RED,
                       "FAIL %s, %s: %s. Its verdicts: %s, with --seed %" PRIu64 "\n",
                       answer->task->id, answer->name, fault, verdicts, result->seed);
    else if (verbose)
        terminal_print(stdout, TERMINAL_GREEN, "ok   %s, %s: %s\n", answer->task->id, answer->name,
                       verdicts);
    if (fault || verbose) {
        grade_report_print_task(stdout, result, GRADE_REPORT_FULL);
        putchar('\n');
    }
    return !fault;
}

static size_t check_task(const lab_task *task, const variants *list,
                         const task_result_list *results, bool verbose) {
    size_t faults = check_completeness(task, list);
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].task != task) continue;
        faults += !check_variant(&list->items[i], results->items[i], verbose);
        count++;
    }
    if (!faults) terminal_print(stdout, TERMINAL_GREEN, "ok   %s: %zu answers\n", task->id, count);
    return faults;
}

// Returns how many of the task's right answers fail its hidden tests.
static size_t check_hidden_tests(const grading_options *options, const lab_task *task,
                                 const variants *list) {
    GError *error = nullptr;
    lab *hidden_lab = hidden_tests_load(task->lab, &error);
    const lab_task *hidden_task = hidden_tests_find_task(hidden_lab, task);
    size_t faults = 0;
    for (const variant *answer = list->items; hidden_task && answer < list->items + list->count;
         answer++) {
        if (answer->task != task || answer->kind == VARIANT_SKELETON ||
            answer->kind == VARIANT_MUTANT)
            continue;
        g_auto(task_result_list) results = grading_run(
            options, &(grading_item){.task = hidden_task, .source = answer->source}, 1, &error);
        cli_exit_on_error(error);
        if (results.items[0]->is_finished) continue;
        terminal_print(stdout, TERMINAL_RED, "FAIL %s, %s: it must pass the hidden tests\n",
                       task->id, answer->name);
        grade_report_print_task(stdout, results.items[0], GRADE_REPORT_FULL);
        faults++;
    }
    cli_exit_on_error(error);
    hidden_tests_free(hidden_lab);
    return faults;
}

static int run_verify(const cli_arguments *parsed) {
    grading_options options = grading_options_read(parsed);
    if (options.any_seed) options.seed = DEFAULT_SEED;
    options.any_seed = false;
    catalogue_selection selection = selection_find_tasks(&parsed->operands);
    variants list = {};
    GError *error = nullptr;
    for (size_t i = 0; i < selection.count && !error; i++)
        variants_add(&list, selection.tasks[i], &error);
    cli_exit_on_error(error);
    g_auto(task_result_list) results = ladder_grade(&options, &list);

    size_t faults = 0;
    for (size_t i = 0; options.use_gpu && i < selection.count; i++)
        if (!grading_is_gpu_suitable(selection.tasks[i]) && selection.tasks[i]->architecture)
            printf("%s needs a Hopper GPU, and is verified on the simulator alone.\n",
                   selection.tasks[i]->id);
    for (size_t i = 0; i < selection.count; i++)
        faults += check_task(selection.tasks[i], &list, &results, cli_flag(parsed, "--verbose")) +
                  check_hidden_tests(&options, selection.tasks[i], &list);
    terminal_print(stdout, TERMINAL_BOLD, "Tasks: %zu. Answers: %zu. Faults: %zu.%s\n",
                   selection.count, list.count, faults,
                   options.use_gpu ? "" : " Speed needs a GPU, and was not verified.");
    report_files_save_results(cli_value(parsed, "--json", nullptr), &results);
    variants_free(&list);
    free((void *)selection.tasks);
    return faults ? STATUS_WRONG : STATUS_OK;
}

const cli_command command_verify = {
    .name = "verify",
    .summary = "prove that labs pass their right answers and fail their wrong ones",
    .operands = "[LAB | LAB/TASK]...",
    .description =
        "Grades each task's skeleton, solution, other right answers and mutants. With a\n"
        "GPU it also prints how fast each right answer is. The seed is 1 unless given.\n",
    .options =
        (const cli_option[]){
            GRADING_OPTIONS,
            {"--verbose", nullptr, "show what a student would be told about each answer"},
            {"--json", "FILE", "also write each answer's result as JSON"},
            {0},
        },
    .examples = "gpulab verify\n"
                "gpulab verify 02/mandelbrot --seed 7 --verbose\n",
    .run = run_verify,
};
