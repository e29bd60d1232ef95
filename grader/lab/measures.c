// Collects the names of a lab's measures from the harness and from the lab's test sources.
#include "lab/measures.h"

#include <ctype.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "sim/sim.h"

#define NAME_OF(counter) #counter,
const char *const MEASURES_SIMULATED[] = {SIM_COUNTERS(NAME_OF) SIM_RESOURCES(NAME_OF) "launches",
                                          "blocks",
                                          "threads",
                                          "atomic_launch_threads",
                                          "library_flops",
                                          "max_block_instructions",
                                          "parallel_blocks",
                                          "most_blocks",
                                          "most_block_threads",
                                          "most_block_load_bytes",
                                          "shared_bytes",
                                          "cluster_blocks",
                                          "occupancy",
                                          "achieved_occupancy",
                                          "streams",
                                          "default_stream_operations",
                                          "other_stream_operations",
                                          "copies",
                                          "h2d_bytes",
                                          "d2h_bytes",
                                          "d2d_bytes",
                                          "round_trip_bytes",
                                          "pinned_bytes",
                                          "pageable_bytes",
                                          "mapped_bytes",
                                          "managed_bytes",
                                          "overlapped_h2d_bytes",
                                          "overlapped_d2h_bytes",
                                          "duplex_bytes",
                                          "overlapped_launches",
                                          "concurrent_launches",
                                          "event_waits",
                                          "launches_after_host_wait",
                                          "host_stalls",
                                          "graph_launches",
                                          "graph_operations",
                                          "graph_nodes",
                                          "serial_launches",
                                          "device_speedup",
                                          "max_device_store_bytes",
                                          "peer_copies",
                                          "peer_bytes",
                                          "peak_bytes",
                                          "allocations",
                                          "event_times_read",
                                          nullptr};

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t\r\n");
}

// `arguments` follows the opening parenthesis of a call of quantity().
static void add_call_argument(measure_names *measures, const char *arguments) {
    const char *opening_quote = skip_spaces(arguments);
    const char *closing_quote = *opening_quote == '"' ? strchr(opening_quote + 1, '"') : nullptr;
    if (!closing_quote || *skip_spaces(closing_quote + 1) != ',') {
        measures->is_partial |= *opening_quote != ')'; // A comment may mention "quantity()".
        return;
    }
    g_autofree char *name =
        g_strndup(opening_quote + 1, (size_t)(closing_quote - opening_quote - 1));
    if (!text_list_has(&measures->names, name)) text_list_add(&measures->names, name);
}

static void add_source_measures(measure_names *measures, const char *source) {
    static const char FUNCTION[] = "quantity";
    for (const char *match = source; (match = strstr(match, FUNCTION)); match++) {
        bool is_suffix = match > source && (isalnum((unsigned char)match[-1]) || match[-1] == '_');
        const char *next = skip_spaces(match + strlen(FUNCTION));
        if (!is_suffix && *next == '(') add_call_argument(measures, next + 1);
    }
}

static void add_directory_measures(measure_names *measures, const char *directory) {
    g_auto(text_list) files = files_list(directory);
    for (size_t i = 0; i < files.count; i++) {
        if (!g_str_has_suffix(files.items[i], ".c") && !g_str_has_suffix(files.items[i], ".h"))
            continue;
        g_autofree char *path = g_build_filename(directory, files.items[i], nullptr);
        g_autofree char *source =
            files_is_file(path) ? files_read(path, 16 * MIB, nullptr) : nullptr;
        if (source) add_source_measures(measures, source);
    }
}

measure_names measures_list_names(const char *lab_directory) {
    measure_names measures = {};
    text_list_add_all(&measures.names, MEASURES_SIMULATED);
    text_list_add_all(&measures.names,
                      TEXTS(MEASURES_SPREAD_OVER_BLOCKS, MEASURES_SPREAD_OVER_THREADS));
    add_directory_measures(&measures, lab_directory);
    g_autofree char *common_directory = g_build_filename(lab_directory, "..", nullptr);
    add_directory_measures(&measures, common_directory);
    return measures;
}
