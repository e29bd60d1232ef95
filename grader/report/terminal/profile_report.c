// Prints a profile as a table beside the source.
#include "report/terminal/profile_report.h"

#include <string.h>

#include "base/json.h"
#include "base/memory.h"
#include "base/terminal.h"
#include "base/text.h"
#include "result/profile.h"

/* A column shows the sum of some counters, divided by the sum of others if it has a `per`. */
typedef struct {
    const char *title, *meaning;
    const char *sum[4], *per[4];
} column;

static const column COLUMNS[] = {
    {"warp-instr", "instructions, counted once for each warp", {"warp_instructions"}, {0}},
    {"loads", "global load requests, one for each warp", {"global_load_requests"}, {0}},
    {"sect/ld",
     "32-byte sectors for each load; 4 is ideal for 32 floats",
     {"global_load_sectors"},
     {"global_load_requests"}},
    {"stalls",
     "waits for global loads; loads in flight together share one",
     {"global_load_stalls"},
     {0}},
    {"stores", "global store requests", {"global_store_requests"}, {0}},
    {"sect/st", "sectors for each store", {"global_store_sectors"}, {"global_store_requests"}},
    {"bulk", "bytes of bulk and tensor copies", {"bulk_copy_bytes"}, {0}},
    {"remote", "bytes of other blocks' shared memory", {"remote_shared_bytes"}, {0}},
    {"shared", "shared memory requests", {"shared_load_requests", "shared_store_requests"}, {0}},
    {"conflicts",
     "extra shared-memory wavefronts that bank conflicts cause",
     {"shared_bank_conflicts"},
     {0}},
    {"local", "local memory requests", {"local_requests"}, {0}},
    {"atomics",
     "atomic operations, one for each thread",
     {"global_atomics", "shared_atomics"},
     {0}},
    {"divergent", "branches at which a warp's threads diverged", {"divergent_branches"}, {0}},
    {"flops",
     "floating-point operations",
     {"fp16_flops", "fp32_flops", "fp64_flops", "tensor_flops"},
     {0}},
};

static uint64_t sum_counters(const json_t *counters, const char *const names[4]) {
    uint64_t sum = 0;
    for (int i = 0; i < 4 && names[i]; i++) sum += (uint64_t)json_integer_at(counters, names[i]);
    return sum;
}

static char *format_cell(const column *definition, const json_t *counters) {
    uint64_t sum = sum_counters(counters, definition->sum),
             per = sum_counters(counters, definition->per);
    if (sum == 0) return g_strdup("");
    return per ? g_strdup_printf("%.1f", (double)sum / (double)per) : text_grouped(sum);
}

/* Prints the columns that are not zero in `total`: their titles, if `counters` is nullptr. */
static void print_cells(FILE *stream, const json_t *total, const json_t *counters) {
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++) {
        g_autofree char *widest = format_cell(&COLUMNS[i], total);
        g_autofree char *text =
            counters ? format_cell(&COLUMNS[i], counters) : g_strdup(COLUMNS[i].title);
        size_t width = strlen(widest), title = strlen(COLUMNS[i].title);
        if (width)
            terminal_print(stream, counters ? TERMINAL_PLAIN : TERMINAL_DIM, "  %*s",
                           (int)(width > title ? width : title), text);
    }
}

/* Instances of a template share a name, and launches differ in shape, so there can be several. */
static void add_resources(json_t *total, const json_t *launch) {
    if (!json_object_get(launch, "registers_per_thread")) return;
    g_autofree char *summary = g_strdup_printf(
        "%lld registers for each thread, %lld bytes of spill stores and "
        "%lld of spill loads, %.0f%% occupancy",
        json_integer_at(launch, "registers_per_thread"),
        json_integer_at(launch, "spill_store_bytes"), json_integer_at(launch, "spill_load_bytes"),
        100 * json_number_at(launch, "occupancy"));
    if (!json_object_get(total, "resources"))
        json_object_set_new(total, "resources", json_object());
    json_object_set_new(json_object_get(total, "resources"), summary, json_null());
}

static void print_resources(FILE *stream, json_t *summaries) {
    for (void *entry = json_object_iter(summaries); entry;
         entry = json_object_iter_next(summaries, entry))
        terminal_print(stream, TERMINAL_PLAIN, "  %s\n", json_object_iter_key(entry));
}

static void print_kernel(FILE *stream, const char *kernel, const json_t *total,
                         const json_t *lines) {
    json_int_t launches = json_integer_at(total, "launches");
    terminal_print(stream, TERMINAL_BOLD, "%s: %lld launch%s\n", kernel, launches,
                   launches == 1 ? "" : "es");
    print_resources(stream, json_object_get(total, "resources"));
    print_cells(stream, total, nullptr);
    const char *previous_file = nullptr;
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        if (!text_equal(json_text_at(line, "kernel"), kernel)) continue;
        const char *file = json_text_at(line, "file");
        if (!text_equal(file, previous_file)) terminal_print(stream, TERMINAL_CYAN, "  %s\n", file);
        previous_file = file;
        print_cells(stream, total, line);
        terminal_print(stream, TERMINAL_PLAIN, " %5lld | %s\n", json_integer_at(line, "line"),
                       json_text_at(line, "source"));
    }
    if (!previous_file) fputc('\n', stream);
    print_cells(stream, total, total);
    fputs("  in all\n\n", stream);
}

void profile_report_print(FILE *stream, const json_t *launches, const json_t *lines) {
    json_t *totals = json_object(), *grand_total = json_object(), *total;
    for (size_t i = 0; i < json_array_size(launches); i++) {
        const json_t *launch = json_array_get(launches, i);
        const char *kernel = json_text_at(launch, "kernel");
        if (!json_object_get(totals, kernel)) json_object_set_new(totals, kernel, json_object());
        total = json_object_get(totals, kernel);
        json_object_set_new(total, "launches",
                            json_integer(json_integer_at(total, "launches") + 1));
        add_resources(total, launch);
        profile_add_counters(total, launch);
        profile_add_counters(grand_total, launch);
    }
    if (!json_object_size(totals)) fputs("No kernel ran, so there is no profile.\n", stream);
    const char *kernel;
    json_object_foreach(totals, kernel, total) print_kernel(stream, kernel, total, lines);
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++)
        if (sum_counters(grand_total, COLUMNS[i].sum))
            terminal_print(stream, TERMINAL_DIM, "  %-11s %s\n", COLUMNS[i].title,
                           COLUMNS[i].meaning);
    json_decref(grand_total);
    json_decref(totals);
}
