// Turns what users type into labs, tasks and files.
#include "lab/catalogue.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/paths.h"

static bool is_lab(const char *directory) {
    g_autofree char *manifest = g_build_filename(directory, "lab.yml", nullptr);
    return files_is_file(manifest);
}

static char *get_lab_directory(const char *name) {
    return g_strdup_printf("%s/labs/%s", paths_root(), name);
}

text_list catalogue_names(GError **error) {
    g_autofree char *labs = paths_in_root("labs");
    g_auto(text_list) entries = files_list(labs);
    text_list names = {};
    for (size_t i = 0; i < entries.count; i++) {
        g_autofree char *directory = get_lab_directory(entries.items[i]);
        if (is_lab(directory)) text_list_add(&names, entries.items[i]);
    }
    if (!names.count) error_set(error, STATUS_USAGE, "there are no labs in %s", labs);
    return names;
}

bool catalogue_matches_name(const char *directory_name, const char *query) {
    char *rest = nullptr;
    uint64_t lab_number = strtoull(directory_name, &rest, 10);
    uint64_t number = 0;
    if (rest != directory_name && text_to_number(query, &number)) return number == lab_number;
    return !strcasecmp(directory_name, query) || (*rest == '-' && !strcasecmp(rest + 1, query));
}

// Each lab is loaded once, so that its tasks can be compared by address.
static const lab *load_cached(const char *directory, GError **error) {
    static GHashTable *labs_by_directory;
    if (!labs_by_directory) labs_by_directory = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *absolute = files_absolute(directory);
    const lab *loaded = g_hash_table_lookup(labs_by_directory, absolute);
    if (loaded) return loaded;
    loaded = lab_load(absolute, error);
    if (loaded) g_hash_table_insert(labs_by_directory, (char *)loaded->directory, (lab *)loaded);
    return loaded;
}

// Sets `error` if `name` is the name of a task in one of `lab_names`.
static void report_task_name(const text_list *lab_names, const char *name, GError **error) {
    for (size_t i = 0; i < lab_names->count; i++) {
        g_autoptr(GError) load_error = nullptr;
        g_autofree char *directory = get_lab_directory(lab_names->items[i]);
        const lab *loaded = load_cached(directory, &load_error);
        for (size_t j = 0; loaded && j < loaded->task_count; j++) {
            if (strcasecmp(name, loaded->tasks[j].name) != 0) continue;
            error_set(error, STATUS_USAGE, "`%s` is a task, not a lab. Its full name is %s/%s",
                      name, loaded->name, loaded->tasks[j].name);
            return;
        }
    }
}

const lab *catalogue_lab(const char *name, GError **error) {
    if (is_lab(name)) return load_cached(name, error);
    g_auto(text_list) names = catalogue_names(error);
    const char *match = nullptr;
    for (size_t i = 0; i < names.count; i++) {
        if (!catalogue_matches_name(names.items[i], name)) continue;
        if (match)
            error_set(error, STATUS_USAGE, "`%s` could be %s or %s", name, match, names.items[i]);
        match = names.items[i];
    }
    if (!match) report_task_name(&names, name, error);
    if (!match && !*error) {
        g_autofree char *valid_names = text_list_join(&names, ", ");
        error_set(error, STATUS_USAGE, "there is no lab `%s`. The labs are: %s", name, valid_names);
    }
    g_autofree char *directory = *error ? nullptr : get_lab_directory(match);
    return directory ? load_cached(directory, error) : nullptr;
}

static void add_task(catalogue_selection *selection, const lab_task *task) {
    for (size_t i = 0; i < selection->count; i++)
        if (selection->tasks[i] == task) return;
    selection->tasks = memory_resize((void *)selection->tasks, selection->count + 1, sizeof task);
    selection->tasks[selection->count++] = task;
}

static void add_lab(catalogue_selection *selection, const lab *loaded) {
    for (size_t i = 0; loaded && i < loaded->task_count; i++)
        add_task(selection, &loaded->tasks[i]);
}

static bool add_named_task(catalogue_selection *selection, const lab *loaded, const char *name,
                           GError **error) {
    g_autoptr(GString) valid_names = g_string_new(nullptr);
    for (const lab_task *task = loaded->tasks; task < loaded->tasks + loaded->task_count; task++) {
        if (!strcasecmp(name, task->name) || !strcasecmp(name, task->file)) {
            add_task(selection, task);
            return true;
        }
        g_string_append_printf(valid_names, "%s%s", valid_names->len ? ", " : "", task->name);
    }
    return error_set(error, STATUS_USAGE, "%s has no task `%s`. Its tasks are: %s", loaded->name,
                     name, valid_names->str);
}

static void add_operand(catalogue_selection *selection, const char *operand, GError **error) {
    const char *slash = is_lab(operand) ? nullptr : strrchr(operand, '/');
    g_autofree char *lab_name =
        g_strndup(operand, slash ? (size_t)(slash - operand) : strlen(operand));
    const lab *loaded = catalogue_lab(lab_name, error);
    if (loaded && slash && slash[1])
        add_named_task(selection, loaded, slash + 1, error);
    else
        add_lab(selection, loaded);
}

catalogue_selection catalogue_select(const text_list *operands, GError **error) {
    catalogue_selection selection = {};
    for (size_t i = 0; i < operands->count && !*error; i++)
        add_operand(&selection, operands->items[i], error);
    if (operands->count) return selection;
    g_auto(text_list) names = catalogue_names(error);
    for (size_t i = 0; i < names.count && !*error; i++) {
        g_autofree char *directory = get_lab_directory(names.items[i]);
        add_lab(&selection, load_cached(directory, error));
    }
    return selection;
}

// The file with this name, or else with this name in other letter case, or nullptr.
static char *find_file(const char *directory, const char *name) {
    char *path = g_build_filename(directory, name, nullptr);
    if (files_is_file(path)) return path;
    free(path);
    path = nullptr;
    g_auto(text_list) names = files_list(directory);
    for (size_t i = 0; !path && i < names.count; i++)
        if (!strcasecmp(names.items[i], name))
            path = g_build_filename(directory, names.items[i], nullptr);
    return path;
}

char *catalogue_source(const lab_task *task, const char *from) {
    g_auto(text_list) directories = {};
    text_list_adopt(&directories, from ? g_build_filename(from, task->lab->name, nullptr)
                                       : g_strdup(task->lab->directory));
    if (from) text_list_adopt(&directories, g_strdup_printf("%s/labs/%s", from, task->lab->name));
    if (from) text_list_add(&directories, from);
    char *path = nullptr;
    for (size_t i = 0; !path && i < directories.count; i++)
        path = find_file(directories.items[i], task->file);
    if (!path) path = g_build_filename(directories.items[0], task->file, nullptr);
    return path;
}

char *catalogue_solutions(const lab *loaded) {
    g_autofree char *relative =
        g_strdup_printf("%s/../../solutions/%s", loaded->directory, loaded->name);
    return files_absolute(relative);
}
