// Reads lab.yml.
#include "lab/lab.h"

#include <math.h>
#include <string.h>

#include "base/files.h"
#include "base/json.h"
#include "base/memory.h"
#include "lab/expression.h"
#include "lab/manifest.h"
#include "lab/measures.h"
#include "result/verdict.h"
#include "sim/model.h"
#include "sim/sim.h"

constexpr int NEWEST_FORMAT = 1;
constexpr int DEFAULT_SECONDS = 10;
constexpr int DEFAULT_INSTRUCTIONS = 20000000;

static const char *const LIBRARIES[] = {"cub",   "cublas", "curand",   "openacc",  "openmp",
                                        "cudnn", "cufft",  "cusolver", "cusparse", nullptr};

// Names become parts of paths and commands.
static const char *read_name(manifest at) {
    const char *name = manifest_text(at, "");
    const char *allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    if (!*name || strchr("-.", *name) || name[strspn(name, allowed)])
        manifest_error(at, "`%s` is not a valid name: use letters, digits and hyphens", name);
    return name;
}

static void read_groups(lab_task *task, manifest at) {
    task->group_count = manifest_key_count(at);
    if (!task->group_count) manifest_error(at, "a task needs at least one group of cases");
    task->groups = memory_alloc(task->group_count, sizeof *task->groups);
    for (size_t i = 0; i < task->group_count; i++) {
        const char *name = manifest_key(at, i);
        manifest points = manifest_get(at, name);
        if (text_equal(name, LAB_SPEED_GROUP))
            manifest_error(points, "the group `%s` is the timed one: choose another name", name);
        task->groups[i] = (lab_group){name, .points = manifest_number(points, 0)};
    }
}

static const char *read_expression(manifest at, const measure_names *measures) {
    const char *expression = manifest_text(at, "1");
    g_auto(text_list) names = {};
    expression_status status = expression_check(expression, &names);
    if (status == EXPRESSION_TOO_DEEP)
        manifest_error(at, "the expression's brackets are nested more than %d deep",
                       EXPRESSION_MAX_DEPTH);
    if (status == EXPRESSION_MALFORMED)
        manifest_error(
            at, "`%.200s` is not an expression of names, numbers, + - * /, brackets and min(a, b)",
            expression);
    for (size_t i = 0; !measures->is_partial && i < names.count; i++)
        manifest_check_name(at, names.items[i], text_list_view(&measures->names));
    return expression;
}

static const char *read_group_name(const lab_task *task, manifest at, const char *fallback) {
    const char *name = manifest_text(at, fallback);
    g_auto(text_list) group_names = {};
    for (size_t i = 0; i < task->group_count; i++)
        text_list_add(&group_names, task->groups[i].name);
    manifest_check_name(at, name, text_list_view(&group_names));
    return name;
}

static lab_condition read_condition(const lab_task *task, manifest at, const char *group,
                                    const measure_names *measures) {
    if (!manifest_get(at, "at_least").node) manifest_need(at, "at_most");
    return (lab_condition){
        .group = read_group_name(task, manifest_get(at, "group"), group),
        .measure = read_expression(manifest_need(at, "measure"), measures),
        .per = read_expression(manifest_get(at, "per"), measures),
        .at_least = manifest_number(manifest_get(at, "at_least"), 0),
        .at_most = manifest_number(manifest_get(at, "at_most"), INFINITY),
        .unit = manifest_text(manifest_need(at, "unit"), ""),
        .advice = manifest_text(manifest_need(at, "advice"), ""),
    };
}

#define CONDITION_KEYS "group", "measure", "per", "at_least", "at_most", "unit", "advice"

static lab_rule read_rule(const lab_task *task, manifest at, const measure_names *measures) {
    manifest_allow(at, TEXTS("name", "points", "and", CONDITION_KEYS));
    manifest more = manifest_get(at, "and");
    lab_rule rule = {
        .name = manifest_text(manifest_need(at, "name"), ""),
        .points = manifest_number(manifest_need(at, "points"), 0),
        .condition_count = 1 + manifest_count(more),
    };
    rule.conditions = memory_alloc(rule.condition_count, sizeof *rule.conditions);
    rule.conditions[0] =
        read_condition(task, at, task->groups[task->group_count - 1].name, measures);
    for (size_t i = 1; i < rule.condition_count; i++) {
        manifest item = manifest_item(more, i - 1);
        manifest_allow(item, TEXTS(CONDITION_KEYS));
        rule.conditions[i] = read_condition(task, item, rule.conditions[0].group, measures);
    }
    return rule;
}

static bool add_target(lab_speed *speed, lab_target target) {
    speed->targets = memory_resize(speed->targets, speed->target_count + 1, sizeof target);
    speed->targets[speed->target_count++] = target;
    return target.floor > 0 && target.floor < target.target;
}

static lab_speed read_speed(manifest at) {
    if (!at.node) return (lab_speed){};
    manifest_allow(at, TEXTS("points", "yardstick", "ceiling", "cards"));
    lab_speed speed = {
        .points = manifest_number(manifest_need(at, "points"), 0),
        .yardstick = manifest_choice(manifest_need(at, "yardstick"),
                                     TEXTS("copy", "transfer", "fma", "sgemm", "hgemm", "graph")),
    };
    // Bytes must all be moved, but a clever algorithm can save arithmetic.
    bool moves_bytes =
        text_equal(speed.yardstick, "copy") || text_equal(speed.yardstick, "transfer");
    speed.ceiling = manifest_number(manifest_get(at, "ceiling"), moves_bytes ? 1.5 : 3);
    manifest cards = manifest_need(at, "cards");
    if (!manifest_key_count(cards)) manifest_error(cards, "give the targets of at least one card");
    for (size_t i = 0; i < manifest_key_count(cards); i++) {
        manifest card = manifest_get(cards, manifest_key(cards, i));
        manifest_allow(card, TEXTS("floor", "target"));
        lab_target target = {manifest_key(cards, i),
                             manifest_number(manifest_need(card, "floor"), 0),
                             manifest_number(manifest_need(card, "target"), 0)};
        if (!add_target(&speed, target))
            manifest_error(card, "the floor must lie between 0 and the target");
    }
    return speed;
}

static void read_hints(lab_task *task, manifest at) {
    task->hints = manifest_texts(manifest_get(at, "hints"));
    manifest special = manifest_get(at, "hints_for");
    g_auto(text_list) verdict_names = verdict_list_names();
    manifest_allow(special, text_list_view(&verdict_names));
    for (size_t i = 0; i < manifest_key_count(special); i++) {
        const char *verdict = manifest_key(special, i);
        text_list_add(&task->hint_verdicts, verdict);
        text_list_add(&task->verdict_hints, manifest_text(manifest_get(special, verdict), ""));
    }
}

static text_list read_finding_kinds(manifest at) {
    g_auto(text_list) valid_names = verdict_list_finding_names();
    text_list names = manifest_read_choices(at, text_list_view(&valid_names));
    return names;
}

static int read_device_count(manifest task) {
    manifest at = manifest_get(task, "devices");
    double count = manifest_number(at, 1);
    if (count < 1 || count > SIM_MAX_DEVICES || count != floor(count)) {
        manifest_error(at, "`devices` must be an integer from 1 to %d", SIM_MAX_DEVICES);
        return 1;
    }
    if (count > 1 && manifest_get(task, "speed").node)
        manifest_error(at,
                       "a task with several `devices` cannot have `speed`, which times one GPU");
    return (int)count;
}

static int read_architecture(manifest at) {
    return text_equal(manifest_choice(at, TEXTS("sm_80", "sm_90a")), "sm_90a") ? HOPPER_ARCHITECTURE
                                                                               : 0;
}

static lab_task read_task(const lab *loaded, manifest at, const measure_names *measures) {
    manifest_allow(at, TEXTS("name", "title", "file", "correctness", "technique", "speed", "hints",
                             "hints_for", "errors", "flags", "libraries", "kernels", "seconds",
                             "instructions", "devices", "architecture"));
    const char *kernels =
        manifest_choice(manifest_get(at, "kernels"), TEXTS("required", "optional"));
    lab_task task = {
        .lab = loaded,
        .name = read_name(manifest_need(at, "name")),
        .title = manifest_text(manifest_need(at, "title"), ""),
        .speed = read_speed(manifest_get(at, "speed")),
        .errors = read_finding_kinds(manifest_get(at, "errors")),
        .flags = manifest_texts(manifest_get(at, "flags")),
        .libraries = manifest_read_choices(manifest_get(at, "libraries"), LIBRARIES),
        .kernels_optional = text_equal(kernels, "optional"),
        .architecture = read_architecture(manifest_get(at, "architecture")),
        .device_count = read_device_count(at),
        .seconds = manifest_number(manifest_get(at, "seconds"), DEFAULT_SECONDS),
        .instructions =
            (uint64_t)manifest_number(manifest_get(at, "instructions"), DEFAULT_INSTRUCTIONS),
    };
    if (lab_find_task(loaded, task.name))
        manifest_error(at, "two tasks are called `%s`", task.name);
    task.id = g_build_filename(loaded->name, task.name, nullptr);
    manifest file = manifest_get(at, "file");
    task.file = file.node ? g_strdup(read_name(file)) : g_strdup_printf("%s.cu", task.name);
    read_groups(&task, manifest_need(at, "correctness"));
    manifest rules = manifest_get(at, "technique");
    task.rule_count = manifest_count(rules);
    task.rules = memory_alloc(task.rule_count + 1, sizeof *task.rules);
    for (size_t i = 0; i < task.rule_count; i++)
        task.rules[i] = read_rule(&task, manifest_item(rules, i), measures);
    read_hints(&task, at);
    return task;
}

// The file is {format, cards: {CARD: {TASK: {floor, target}}}}.
static bool read_calibration(lab *loaded, GError **error) {
    g_autofree char *path = g_build_filename(loaded->directory, LAB_CALIBRATION_FILE, nullptr);
    json_error_t syntax = {};
    json_auto_t *calibration =
        files_is_file(path) ? json_load_file(path, 0, &syntax) : json_object();
    if (!calibration)
        return error_set(error, STATUS_USAGE, "%s:%d: %s", path, syntax.line, syntax.text);
    if (json_integer_at(calibration, "format") > NEWEST_FORMAT)
        return error_set(error, STATUS_USAGE, "%s needs a newer gpulab", path);
    const char *card = nullptr;
    json_t *targets = nullptr;
    json_object_foreach(json_object_get(calibration, "cards"), card, targets) {
        for (lab_task *task = loaded->tasks; task < loaded->tasks + loaded->task_count; task++) {
            const json_t *entry = json_object_get(targets, task->name);
            lab_target target = {g_intern_string(card), json_number_at(entry, "floor"),
                                 json_number_at(entry, "target")};
            if (entry && !add_target(&task->speed, target))
                return error_set(error, STATUS_USAGE,
                                 "%s: the floor of %s must lie between 0 and its target", path,
                                 task->name);
        }
    }
    return true;
}

static bool affects_grades(const lab *loaded, const char *file) {
    for (size_t i = 0; i < loaded->task_count; i++)
        if (text_equal(file, loaded->tasks[i].file)) return false;
    return text_equal(file, "lab.yml") || text_equal(file, LAB_CALIBRATION_FILE) ||
           text_equal(file, "test.c") || text_equal(file, "reference.c") ||
           g_str_has_suffix(file, ".h") || g_str_has_suffix(file, ".cuh");
}

static hash_digest hash_lab(const lab *loaded) {
    GChecksum *hash = hash_begin();
    g_auto(text_list) files = files_list(loaded->directory);
    text_list_add(&files, "../common.h");
    for (size_t i = 0; i < files.count; i++) {
        if (!affects_grades(loaded, files.items[i])) continue;
        g_autofree char *path = g_build_filename(loaded->directory, files.items[i], nullptr);
        hash_add_text(hash, files.items[i]);
        hash_add_file(hash, path);
    }
    return hash_end(hash);
}

const lab *lab_load(const char *directory, GError **error) {
    lab *loaded = memory_alloc(1, sizeof *loaded);
    loaded->directory = files_absolute(directory);
    loaded->name = g_strdup(files_name(loaded->directory));
    g_autofree char *path = g_build_filename(loaded->directory, "lab.yml", nullptr);
    manifest root = manifest_open(path, NEWEST_FORMAT, error);
    loaded->document = root.document;
    manifest_allow(root, TEXTS("format", "title", "tasks"));
    loaded->title = manifest_text(manifest_need(root, "title"), "");
    manifest tasks = manifest_need(root, "tasks");
    if (!manifest_count(tasks)) manifest_error(tasks, "a lab needs at least one task");
    loaded->tasks = memory_alloc(manifest_count(tasks), sizeof *loaded->tasks);
    measure_names measures = measures_list_names(loaded->directory);
    for (size_t i = 0; i < manifest_count(tasks); i++) {
        loaded->tasks[i] = read_task(loaded, manifest_item(tasks, i), &measures);
        loaded->task_count++;
    }
    text_list_free(&measures.names);
    if (*error || !read_calibration(loaded, error)) return nullptr;
    loaded->hash = hash_lab(loaded);
    return loaded;
}

const lab_task *lab_find_task(const lab *loaded, const char *name) {
    for (size_t i = 0; i < loaded->task_count; i++)
        if (text_equal(loaded->tasks[i].name, name)) return &loaded->tasks[i];
    return nullptr;
}

double lab_task_points(const lab_task *task) {
    double points = task->speed.points;
    for (size_t i = 0; i < task->group_count; i++) points += task->groups[i].points;
    for (size_t i = 0; i < task->rule_count; i++) points += task->rules[i].points;
    return points;
}
