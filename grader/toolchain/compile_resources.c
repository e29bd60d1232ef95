/* Parses the resource usage that ptxas prints, and embeds it in a product for the simulator. */
#include "toolchain/compile_resources.h"
#include "base/files.h"
#include "sim/model.h"
#include "sim/sim.h"
#include <stdlib.h>
#include <string.h>

#define INFO_PREFIX "ptxas info    : "
#define TABLE_FILE "resources.txt"

typedef struct {
    char *name; /* nullptr unless the kernel is compiled for the simulated device. */
    compile_usage counts;
} kernel_usage;

/* The number that directly precedes `unit` in `line`, or 0 if `unit` is absent. */
static unsigned long parse_number_before(const char *line, const char *unit) {
    const char *start = strstr(line, unit);
    if (!start) return 0;
    while (start > line && start[-1] != ' ') start--;
    return strtoul(start, nullptr, 10);
}

/* The kernel's name in "NAME' for 'sm_NN'", or nullptr if NN is another architecture. */
static char *parse_simulated_kernel_name(const char *text) {
    g_autofree char *suffix = g_strdup_printf("' for 'sm_%d'", DEVICE_ARCHITECTURE);
    /* Only code that the simulator runs is compiled for sm_90a, and then not for sm_80. */
    bool is_simulated = g_str_has_suffix(text, suffix) || g_str_has_suffix(text, "' for 'sm_90a'");
    return is_simulated ? g_strndup(text, strcspn(text, "'")) : nullptr;
}

static void finish_kernel(GString *table, kernel_usage *usage, const char *source) {
    if (usage->name)
        g_string_append_printf(table, "%s %lu %lu %lu %lu %s\n", usage->name,
                               usage->counts.registers, usage->counts.stack_bytes,
                               usage->counts.spill_store_bytes, usage->counts.spill_load_bytes,
                               source);
    free(usage->name);
    *usage = (kernel_usage){};
}

/* The functions that a kernel calls follow it, and their spills count as the kernel's. */
static void add_usage_line(compile_usage *usage, const char *line) {
    unsigned long stack_bytes = parse_number_before(line, " bytes stack frame") +
                                parse_number_before(line, " bytes cumulative stack size");
    if (stack_bytes > usage->stack_bytes) usage->stack_bytes = stack_bytes;
    usage->registers += parse_number_before(line, " registers");
    usage->spill_store_bytes += parse_number_before(line, " bytes spill stores");
    usage->spill_load_bytes += parse_number_before(line, " bytes spill loads");
}

static bool is_usage_line(const char *line) {
    const char *text = line + strspn(line, " ");
    size_t digit_count = strspn(text, "0123456789");
    return g_str_has_prefix(line, INFO_PREFIX) || g_str_has_prefix(line, "nvlink info    : ") ||
           g_str_has_prefix(line, "nvcc warning : Resource usage is not shown") ||
           (digit_count && g_str_has_prefix(text + digit_count, " bytes stack frame, "));
}

void compile_resources_append_rows(GString *table, const char *messages, const char *source) {
    static const char KERNEL_PREFIX[] = INFO_PREFIX "Compiling entry function '";
    g_auto(text_list) lines = text_split(messages, "\n");
    kernel_usage usage = {};
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (!is_usage_line(line)) continue;
        bool starts_kernel = g_str_has_prefix(line, KERNEL_PREFIX);
        bool starts_module = strstr(line, " bytes gmem");
        if (starts_kernel || starts_module) finish_kernel(table, &usage, source);
        if (starts_kernel)
            usage.name = parse_simulated_kernel_name(line + strlen(KERNEL_PREFIX));
        else if (usage.name)
            add_usage_line(&usage.counts, line);
    }
    finish_kernel(table, &usage, source);
}

compile_usage compile_resources_find_usage(const char *messages, const char *entry) {
    g_autofree char *heading = g_strdup_printf("Compiling entry function '%s'", entry);
    const char *start = strstr(messages, heading);
    g_auto(GStrv) lines = g_strsplit(start ? start + strlen(heading) : "", "\n", 0);
    compile_usage usage = {};
    for (char **line = lines; *line && !strstr(*line, "Compiling entry function"); line++)
        add_usage_line(&usage, *line);
    return usage;
}

char *compile_resources_strip_usage(const char *messages) {
    g_autoptr(GString) stripped = g_string_new(nullptr);
    while (*messages) {
        size_t length = strcspn(messages, "\n");
        length += messages[length] == '\n';
        if (!is_usage_line(messages)) g_string_append_len(stripped, messages, length);
        messages += length;
    }
    return text_take(stripped);
}

bool compile_resources_are_requested(const char *const *flags) {
    bool is_requested = false;
    for (; flags && *flags && !is_requested; flags++) {
        g_auto(text_list) words = text_split(*flags, "=, ");
        for (const char *const *option = TEXTS("-v", "--verbose", "-res-usage", "--resource-usage");
             *option; option++)
            is_requested |= text_list_has(&words, *option);
    }
    return is_requested;
}

static bool write_text(const char *directory, const char *name, const char *text) {
    g_autofree char *path = g_build_filename(directory, name, nullptr);
    return files_write(path, text, strlen(text));
}

bool compile_resources_write_assembly(const char *directory, const char *table) {
    static const char ASSEMBLY[] = ".section .note.GNU-stack,\"\",%progbits\n"
                                   ".section .rodata\n"
                                   ".globl " SIM_RESOURCE_TABLE "\n" SIM_RESOURCE_TABLE ":\n"
                                   ".incbin \"" TABLE_FILE "\"\n"
                                   ".byte 0\n";
    return write_text(directory, TABLE_FILE, table) &&
           write_text(directory, COMPILE_RESOURCES_ASSEMBLY, ASSEMBLY);
}
