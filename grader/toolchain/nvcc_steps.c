#include "toolchain/nvcc_steps.h"

#include <string.h>

#include "base/text.h"

#define STEP_PREFIX "#$ "
#define GENERATE_ID_OPTION " --gen_module_id_file"

/* The parts of the script. `host` and `device` run concurrently, and `waits` awaits ptxas. */
typedef struct {
    GString *setup, *host, *device, *waits, *finish;
    bool omits_machine_code;
    char *module_id_path; /* As the front end's command quotes it. */
    int step_count;
} script_parts;

static bool matches_pattern(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static void add_variable(script_parts *parts, const char *assignment) {
    int name_length = (int)strcspn(assignment, "=");
    g_autofree char *value = g_shell_quote(assignment + name_length + 1);
    g_string_append_printf(parts->setup, "export %.*s=%s\n", name_length, assignment, value);
}

/* The device compiler needs only a module ID from the front end. The script gives both its own. */
static char *remove_id_generation(script_parts *parts, const char *command) {
    g_auto(GStrv) pieces = g_regex_split_simple(
        GENERATE_ID_OPTION " --module_id_file_name (\"[^\"]+\")", command, G_REGEX_RAW, 0);
    if (!parts->module_id_path) parts->module_id_path = g_strdup(pieces[1]);
    return text_replace(command, GENERATE_ID_OPTION, "");
}

/* Returns false if the step is of no known kind. */
static bool add_step(script_parts *parts, const char *command) {
    int index = parts->step_count++;
    g_autofree char *log = g_strdup_printf(">step-%03d.log 2>&1", index);
    if (matches_pattern(" -E .*\\.cpp[14]\\.ii\" *$", command)) {
        GString *part = matches_pattern("4\\.ii\" *$", command) ? parts->host : parts->device;
        g_string_append_printf(part, "%s -MMD -MT object -MF step-%03d.d %s\n", command, index,
                               log);
    } else if (g_str_has_prefix(command, "cudafe++ ")) {
        g_autofree char *front_end = remove_id_generation(parts, command);
        g_string_append_printf(parts->host, "%s %s\n", front_end, log);
    } else if (g_str_has_prefix(command, "\"$CICC_PATH/cicc\" ")) {
        g_string_append_printf(parts->device, "%s %s\n", command, log);
    } else if (g_str_has_prefix(command, "ptxas ")) {
        g_string_append_printf(parts->device, "%s %s & job%d=$!\n", command, log, index);
        g_string_append_printf(parts->waits, "wait $job%d\n", index);
    } else if (g_str_has_prefix(command, "fatbinary ") && parts->omits_machine_code) {
        g_auto(GStrv) pieces =
            g_regex_split_simple("\"--image3=kind=elf,[^\"]+\"", command, G_REGEX_RAW, 0);
        g_autofree char *without_cubins = g_strjoinv("", pieces);
        g_string_append_printf(parts->finish, "%s %s\n", without_cubins, log);
    } else if (matches_pattern("^fatbinary |\\.cudafe1\\.cpp\" -o \"[^\"]+\" *$", command)) {
        g_string_append_printf(parts->finish, "%s %s\n", command, log);
    } else {
        return matches_pattern("^(rm |-- Filter Dependencies --)", command);
    }
    return true;
}

static bool add_line(script_parts *parts, const char *line) {
    if (!g_str_has_prefix(line, STEP_PREFIX)) return false;
    line += strlen(STEP_PREFIX);
    if (!matches_pattern("^\\w+=", line)) return add_step(parts, line);
    add_variable(parts, line);
    return true;
}

char *nvcc_steps_build_script(const char *dry_run, const hash_digest *module_key,
                              bool omits_machine_code) {
    g_autoptr(GString) setup = g_string_new(nullptr), host = g_string_new(nullptr),
                       device = g_string_new(nullptr), waits = g_string_new(nullptr),
                       finish = g_string_new(nullptr);
    /* nvlink needs the machine code of relocatable objects. */
    omits_machine_code &= strstr(dry_run, "--image3=kind=elf") && !strstr(dry_run, " --device-c ");
    script_parts parts = {setup, host, device, waits, finish, omits_machine_code, nullptr, 0};
    g_auto(text_list) lines = text_split(dry_run, "\n");
    bool is_known = true;
    for (size_t i = 0; i < lines.count && is_known; i++)
        is_known = add_line(&parts, lines.items[i]);
    g_autofree char *module_id_path = parts.module_id_path;
    if (!is_known || !module_id_path) return nullptr;
    g_string_insert(finish, omits_machine_code ? -1 : 0, waits->str);
    return g_strdup_printf("set -e\n"
                           "trap 'wait; cat step-*.log' EXIT\n"
                           "%s"
                           "printf _%.8s_9_module_cu_%.8s >%s\n"
                           "(\n%s) & host=$!\n"
                           "%s"
                           "wait $host\n"
                           "%s"
                           "cat step-*.d >headers.d\n",
                           setup->str, module_key->hex, module_key->hex + 8, module_id_path,
                           host->str, device->str, finish->str);
}
