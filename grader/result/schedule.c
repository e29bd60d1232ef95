// Measures graph launches, peer copies and the critical path of a call's timeline.
#include "result/schedule.h"

#include <glib.h>
#include <math.h>

#include "base/json.h"
#include "base/memory.h"
#include "base/text.h"
#include "sim/sim.h"

// The longest paths that end with one operation.
typedef struct {
    double launch_count;
    double instruction_count;
} path_length;

static path_length join_predecessors(const json_t *operation, const path_length *paths,
                                     size_t operation_index) {
    path_length longest = {};
    const json_t *predecessors = json_object_get(operation, "after");
    for (size_t i = 0; i < json_array_size(predecessors); i++) {
        size_t index = (size_t)json_integer_value(json_array_get(predecessors, i));
        if (index >= operation_index) continue;
        longest.launch_count = fmax(longest.launch_count, paths[index].launch_count);
        longest.instruction_count = fmax(longest.instruction_count, paths[index].instruction_count);
    }
    return longest;
}

// An entry of `launches` can be the sum of several launches.
static double get_counter_per_launch(const json_t *launch, const char *counter) {
    return json_number_at(launch, counter) / fmax(json_number_at(launch, "count"), 1);
}

// A kernel lasts as long as its warp instructions, and each device runs one kernel at a time.
static void measure_kernels(schedule_measures *measures, const json_t *timeline,
                            const json_t *launches) {
    g_autofree path_length *paths = memory_alloc(json_array_size(timeline) + 1, sizeof *paths);
    double finish_times[SIM_MAX_DEVICES] = {}, store_bytes[SIM_MAX_DEVICES] = {};
    double total_instructions = 0, makespan = 0;
    for (size_t i = 0; i < json_array_size(timeline); i++) {
        const json_t *operation = json_array_get(timeline, i);
        size_t device = (size_t)json_integer_at(operation, "device");
        paths[i] = join_predecessors(operation, paths, i);
        if (!text_equal(json_text_at(operation, "kind"), "kernel") || device >= SIM_MAX_DEVICES)
            continue;
        const json_t *launch =
            json_array_get(launches, (size_t)json_integer_at(operation, "launch"));
        double instruction_count = get_counter_per_launch(launch, "warp_instructions");
        finish_times[device] =
            fmax(finish_times[device], paths[i].instruction_count) + instruction_count;
        paths[i] = (path_length){paths[i].launch_count + 1, finish_times[device]};
        store_bytes[device] += get_counter_per_launch(launch, "global_store_bytes");
        total_instructions += instruction_count;
        makespan = fmax(makespan, finish_times[device]);
        measures->serial_launches = fmax(measures->serial_launches, paths[i].launch_count);
        measures->max_device_store_bytes =
            fmax(measures->max_device_store_bytes, store_bytes[device]);
    }
    measures->device_speedup = makespan > 0 ? total_instructions / makespan : 0;
}

static void measure_graphs(schedule_measures *measures, const json_t *timeline) {
    g_autoptr(GHashTable) graph_launches =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autoptr(GHashTable) nodes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (size_t i = 0; i < json_array_size(timeline); i++) {
        const json_t *position = json_object_get(json_array_get(timeline, i), "graph");
        if (!position) continue;
        measures->graph_operations++;
        g_hash_table_add(graph_launches,
                         g_strdup_printf("%lld", json_integer_at(position, "launch")));
        g_hash_table_add(nodes,
                         g_strdup_printf("%lld %lld", json_integer_at(position, "executable"),
                                         json_integer_at(position, "node")));
    }
    measures->graph_launches = g_hash_table_size(graph_launches);
    measures->graph_nodes = g_hash_table_size(nodes);
}

schedule_measures schedule_measure(const json_t *timeline, const json_t *launches) {
    schedule_measures measures = {};
    measure_kernels(&measures, timeline, launches);
    measure_graphs(&measures, timeline);
    for (size_t i = 0; i < json_array_size(timeline); i++) {
        const json_t *operation = json_array_get(timeline, i);
        if (!json_true_at(operation, "peer")) continue;
        measures.peer_copies++;
        measures.peer_bytes += json_number_at(operation, "bytes");
    }
    return measures;
}
