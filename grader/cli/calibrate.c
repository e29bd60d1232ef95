// gpulab calibrate: derives the speed targets for this GPU from the solutions.
#include <math.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/json.h"
#include "base/status.h"
#include "base/terminal.h"
#include "cli/grading_options.h"
#include "cli/ladder.h"
#include "cli/selection.h"
#include "grade/speed.h"
#include "toolchain/toolchain.h"

// Returns the fraction of the baseline that the variant reaches, or 0 if it was not measured.
static double get_baseline_fraction(const lab_task *task, variant_kind kind, const variants *list,
                                    const task_result_list *results) {
    for (size_t i = 0; i < list->count; i++) {
        const speed_result *speed = results->items[i]->speed;
        if (list->items[i].task == task && list->items[i].kind == kind && speed &&
            speed->score.status == TASK_MEASURED)
            return speed->baseline_fraction;
    }
    return 0;
}

// The targets of other GPUs and tasks stay as they are.
static void save_target(const lab_task *task, lab_target target) {
    g_autofree char *path = g_build_filename(task->lab->directory, LAB_CALIBRATION_FILE, nullptr);
    json_t *calibration =
        files_is_file(path) ? json_load_file(path, 0, nullptr) : json_pack("{si}", "format", 1);
    json_object_set_new(json_object_within(json_object_within(calibration, "cards"), target.card),
                        task->name,
                        json_pack("{sf sf}", "floor", target.floor, "target", target.target));
    if (!calibration || !json_save(path, calibration)) cli_exit_on_write_error(path);
    json_decref(calibration);
}

static bool calibrate_task(const lab_task *task, const variants *list,
                           const task_result_list *results, bool save) {
    double solution = get_baseline_fraction(task, VARIANT_SOLUTION, list, results);
    if (solution <= 0) {
        terminal_print(stdout, TERMINAL_RED,
                       "%s: the solution could not be timed. See `gpulab "
                       "verify %s`.\n",
                       task->id, task->id);
        return false;
    }
    double skeleton = get_baseline_fraction(task, VARIANT_SKELETON, list, results);
    lab_target target = speed_calibrate(&task->speed, solution, skeleton);
    target.card = toolchain_find_gpu()->name;
    terminal_print(stdout, TERMINAL_PLAIN, "%s: {floor: %.3g, target: %.3g}\n", task->id,
                   target.floor, target.target);
    if (skeleton > target.floor)
        terminal_print(stdout, TERMINAL_YELLOW,
                       "  On this card the skeleton is nearly as fast, and will earn points.\n");
    if (save) save_target(task, target);
    return true;
}

static bool sets_targets(const variant *item) {
    return item->kind == VARIANT_SOLUTION || item->kind == VARIANT_SKELETON;
}

static variants list_timed_variants(catalogue_selection selection, bool whole_ladder) {
    variants all = {};
    GError *error = nullptr;
    for (size_t i = 0; i < selection.count && !error; i++)
        if (selection.tasks[i]->speed.yardstick) variants_add(&all, selection.tasks[i], &error);
    cli_exit_on_error(error);
    variants_keep(&all, whole_ladder ? ladder_includes : sets_targets);
    return all;
}

static int estimate_ladders(const cli_arguments *parsed) {
    GError *error = nullptr;
    g_autoptr(device_profile) gpu =
        device_profile_load(cli_value(parsed, "--estimate", ""), &error);
    if (gpu) toolchain_require(&error);
    cli_exit_on_error(error);
    catalogue_selection selection = selection_find_tasks(&parsed->operands);
    variants list = list_timed_variants(selection, true);
    ladder_estimate(gpu, &list);
    variants_free(&list);
    free((void *)selection.tasks);
    return STATUS_OK;
}

static void remove_unsuitable_tasks(catalogue_selection *selection) {
    size_t kept_count = 0;
    for (size_t i = 0; i < selection->count; i++) {
        const lab_task *task = selection->tasks[i];
        if (!task->speed.yardstick || grading_is_gpu_suitable(task))
            selection->tasks[kept_count++] = task;
        else
            status_note("skipping %s, which needs a Hopper GPU", task->id);
    }
    selection->count = kept_count;
}

static int run_calibrate(const cli_arguments *parsed) {
    if (cli_flag(parsed, "--estimate")) return estimate_ladders(parsed);
    catalogue_selection selection = selection_find_tasks(&parsed->operands);
    grading_options options = grading_options_default();
    if (!options.use_gpu) cli_exit(STATUS_MACHINE, "calibrating needs a GPU that works");
    options.fresh = true;
    remove_unsuitable_tasks(&selection);
    variants list = list_timed_variants(selection, cli_flag(parsed, "--ladder"));
    g_auto(task_result_list) results = ladder_grade(&options, &list);
    bool save = !cli_flag(parsed, "--dry-run");
    bool complete = true;
    for (size_t i = 0; i < selection.count; i++)
        if (selection.tasks[i]->speed.yardstick)
            complete &= calibrate_task(selection.tasks[i], &list, &results, save);
    if (save && list.count) puts("The targets are in each lab's " LAB_CALIBRATION_FILE ".");
    variants_free(&list);
    free((void *)selection.tasks);
    return complete ? STATUS_OK : STATUS_MACHINE;
}

const cli_command command_calibrate = {
    .name = "calibrate",
    .summary = "derive the speed targets for this GPU from the solutions",
    .operands = "[LAB | LAB/TASK]...",
    .description =
        "Times each solution and skeleton, and stores this card's targets in each "
        "lab's\n" LAB_CALIBRATION_FILE ". They then take the place of those in lab.yml.\n",
    .options =
        (const cli_option[]){
            {"--ladder", nullptr, "also time the other right answers and the slow mutants"},
            {"--estimate", "GPU", "only print the ladders' estimated times, which needs no GPU"},
            {"--dry-run", nullptr, "print the targets without storing them"},
            {0},
        },
    .examples = "gpulab calibrate\n"
                "gpulab calibrate 06 --ladder --dry-run\n",
    .run = run_calibrate,
};
