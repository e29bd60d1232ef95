/* Collects launches and the timeline, and serializes the report as JSON. */
#include "sim/runtime/report.h"

#include "sim/observers/trace.h"
#include "sim/runtime/host_time.h"
#include "sim/runtime/occupancy.h"
#include "sim/runtime/order.h"
#include "sim/runtime/runtime.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* These keep the report of a long run small. */
constexpr int MAX_SEPARATE_LAUNCHES = 4096;
constexpr int MAX_OPERATIONS = 16384;

typedef struct launch_entry {
    const char *kernel;
    uint32_t grid[3], block[3];
    size_t shared_bytes, mapped_bytes, count;
    size_t managed_bytes;
    uint32_t cluster_blocks; /* 0 without clusters. */
    bool uses_clusters;
    double max_block_instructions;
    int stream;
    kernel_resources resources;
    double occupancy;
    uint64_t counters[COUNTER_COUNT];
    json_t *sample; /* Of the first launch that it counts, or nullptr. */
} launch_entry;

typedef struct timeline_entry {
    timeline_operation operation;
    int device, stream;
    graph_position graph;
    size_t edges_end; /* Its edges start where those of the entry before it end. */
} timeline_entry;

#define COUNTER_TEXT(name) #name,
static const char *const COUNTER_NAMES[] = {SIM_COUNTERS(COUNTER_TEXT)};

static report_state *const state = &runtime.report;

/* Returns the index of the entry that the launch is counted in. `key` identifies the kernel. */
static size_t add_launch(const void *key, const launch_entry *new_entry) {
    size_t index = hash_table_get(&state->summed_launches, (uintptr_t)key);
    if (!index) {
        index = state->launches.count;
        LIST_PUSH(state->launches, *new_entry);
    }
    if (index >= MAX_SEPARATE_LAUNCHES)
        *hash_table_get_or_insert(&state->summed_launches, (uintptr_t)key) = index;
    state->launches.items[index].count++;
    return index;
}

static size_t count_accessed_bytes(const exec_result *result, memory_kind kind) {
    size_t bytes = 0;
    LIST_EACH(footprint, result->footprints) {
        if (footprint->buffer->kind != kind) continue;
        LIST_EACH(range, footprint->ranges) bytes += range->end - range->start;
    }
    return bytes;
}

size_t report_add_launch(const modules_kernel *kernel, const exec_request *request,
                         const stream_state *stream) {
    const exec_kernel_info *info = exec_get_kernel_info(request->kernel);
    size_t thread_count = shape_get_volume(request->block);
    launch_entry entry = {.kernel = info->name,
                          .shared_bytes = info->static_shared_bytes + request->dynamic_shared_bytes,
                          .cluster_blocks =
                              request->cluster[0] * request->cluster[1] * request->cluster[2],
                          .uses_clusters = info->uses_clusters,
                          .stream = stream->number,
                          .resources = kernel->resources,
                          .occupancy = occupancy_get_fraction(stream->device, kernel, thread_count,
                                                              request->dynamic_shared_bytes)};
    memcpy(entry.grid, request->grid, sizeof entry.grid);
    memcpy(entry.block, request->block, sizeof entry.block);
    uint64_t complete_id = order_get_last_complete_id();
    state->launches_after_host_wait += complete_id > state->reported_operation_count;
    state->host_stall_count +=
        complete_id > MAX(state->reported_operation_count, state->complete_id_at_launch);
    state->complete_id_at_launch = complete_id;
    return add_launch(request->kernel, &entry);
}

void report_add_launch_result(size_t launch_index, const exec_result *result) {
    launch_entry *entry = &state->launches.items[launch_index];
    for (int i = 0; i < COUNTER_COUNT; i++) entry->counters[i] += result->counters[i];
    entry->mapped_bytes += count_accessed_bytes(result, MEMORY_PINNED);
    entry->managed_bytes += count_accessed_bytes(result, MEMORY_MANAGED);
    entry->max_block_instructions +=
        result->max_block_fraction * (double)result->counters[COUNTER_warp_instructions];
}

bool report_get_launch_shape(size_t age, launch_shape *shape) {
    if (age >= state->launches.count) return false;
    const launch_entry *entry = &state->launches.items[state->launches.count - 1 - age];
    memcpy(shape->grid, entry->grid, sizeof shape->grid);
    memcpy(shape->block, entry->block, sizeof shape->block);
    return true;
}

void report_set_sample(size_t launch_index, json_t *sample) {
    launch_entry *entry = &state->launches.items[launch_index];
    if (entry->sample)
        json_decref(sample);
    else
        entry->sample = sample;
}

size_t report_add_library_call(const char *name, int stream, int counter, uint64_t flop_count) {
    size_t index = add_launch(name, &(launch_entry){.kernel = name, .stream = stream});
    state->launches.items[index].counters[counter] += flop_count;
    return index;
}

uint64_t report_add_operation(const timeline_operation *operation, const stream_state *stream,
                              const uint64_t *predecessors, int predecessor_count) {
    if (state->timeline.count < MAX_OPERATIONS) {
        for (int i = 0; i < predecessor_count; i++)
            if (predecessors[i] > state->reported_operation_count)
                LIST_PUSH(state->edges, predecessors[i] - state->reported_operation_count - 1);
        LIST_PUSH(state->timeline,
                  (timeline_entry){*operation, stream->device->ordinal, stream->number,
                                   stream->graph, state->edges.count});
    }
    return ++state->operation_count;
}

void report_record_crash(int signal, uintptr_t address, const source_location *location) {
    state->crash = json_pack("{si sI so}", "signal", signal, "address", (json_int_t)address,
                             "frames", source_location_to_json(location));
}

static json_t *add_counters(json_t *object, const uint64_t *counters, bool includes_zeros) {
    for (int i = 0; i < COUNTER_COUNT; i++)
        if (counters[i] || includes_zeros)
            json_object_set_new(object, COUNTER_NAMES[i], json_integer((json_int_t)counters[i]));
    return object;
}

static json_t *shape_to_json(const uint32_t shape[3]) {
    return json_pack("[iii]", (int)shape[0], (int)shape[1], (int)shape[2]);
}

#define SET_RESOURCE(name)                                                                         \
    json_object_set_new(launch, #name, json_integer((json_int_t)entry->resources.name));

static void add_resources(json_t *launch, const launch_entry *entry) {
    if (!entry->resources.registers_per_thread) return;
    SIM_RESOURCES(SET_RESOURCE)
    json_object_set_new(launch, "occupancy", json_real(entry->occupancy));
}

static json_t *drain_launches(void) {
    json_t *array = json_array();
    LIST_EACH(entry, state->launches) {
        json_t *launch = json_pack("{ss so so sI sI si sI}", "kernel", entry->kernel, "grid",
                                   shape_to_json(entry->grid), "block", shape_to_json(entry->block),
                                   "shared_bytes", (json_int_t)entry->shared_bytes, "mapped_bytes",
                                   (json_int_t)entry->mapped_bytes, "stream", entry->stream,
                                   "count", (json_int_t)entry->count);
        json_object_set_new(launch, "managed_bytes",
                            json_integer((json_int_t)entry->managed_bytes));
        json_object_set_new(launch, "max_block_instructions",
                            json_integer(llround(entry->max_block_instructions)));
        if (entry->cluster_blocks)
            json_object_set_new(launch, "cluster_blocks", json_integer(entry->cluster_blocks));
        if (entry->uses_clusters) json_object_set_new(launch, "uses_hopper_features", json_true());
        if (entry->sample) json_object_set_new(launch, "sample", entry->sample);
        add_resources(launch, entry);
        json_array_append_new(array, add_counters(launch, entry->counters, true));
    }
    state->launches.count = 0;
    hash_table_clear(&state->summed_launches);
    return array;
}

static void add_line(void *lines, const char *kernel, const source_location *location,
                     const uint64_t counters[COUNTER_COUNT]) {
    json_t *line =
        json_pack("{ss so}", "kernel", kernel, "frames", source_location_to_json(location));
    json_array_append_new(lines, add_counters(line, counters, false));
}

static json_t *graph_position_to_json(const graph_position *position) {
    if (!position->launch) return nullptr;
    return json_pack("{si si si si}", "executable", position->executable, "launch",
                     position->launch, "node", position->path[0].index, "branch", position->branch);
}

static json_t *drain_timeline(void) {
    json_t *array = json_array();
    size_t edge = 0;
    LIST_EACH(entry, state->timeline) {
        const timeline_operation *operation = &entry->operation;
        json_t *predecessors = json_array();
        for (; edge < entry->edges_end; edge++)
            json_array_append_new(predecessors, json_integer((json_int_t)state->edges.items[edge]));
        json_t *launch = strcmp(operation->kind, "kernel")
                             ? json_null()
                             : json_integer((json_int_t)operation->launch_index);
        json_array_append_new(
            array,
            json_pack("{ss si si sI sb so so so* so*}", "kind", operation->kind, "device",
                      entry->device, "stream", entry->stream, "bytes",
                      (json_int_t)operation->byte_count, "pinned", operation->is_pinned, "launch",
                      launch, "after", predecessors, "graph", graph_position_to_json(&entry->graph),
                      "peer", operation->is_peer ? json_true() : nullptr));
    }
    state->timeline.count = state->edges.count = 0;
    state->reported_operation_count = state->operation_count;
    return array;
}

static json_t *drain_memory_usage(void) {
    memory_usage *usage = memory_get_usage();
    json_t *memory = json_pack("{sI sI sI}", "peak_bytes",
                               (json_int_t)(usage->peak_bytes - state->reported_usage.device_bytes),
                               "allocations",
                               (json_int_t)(usage->allocations - state->reported_usage.allocations),
                               "live_allocations", (json_int_t)usage->live_allocations);
    usage->peak_bytes = usage->device_bytes;
    state->reported_usage = *usage;
    return memory;
}

char *report_drain(void) {
    json_t *report = json_object(), *lines = json_array();
    uint64_t omitted =
        state->operation_count - state->reported_operation_count - state->timeline.count;
    findings_move_to_report(report);
    trace_move_to_report(report);
    exec_drain_line_counters(add_line, lines);
    json_object_set_new(report, "launches", drain_launches());
    json_object_set_new(report, "lines", lines);
    json_object_set_new(report, "timeline", drain_timeline());
    json_object_set_new(report, "timeline_omitted", json_integer((json_int_t)omitted));
    json_object_set_new(report, "memory", drain_memory_usage());
    json_object_set_new(report, "event_times_read", json_boolean(state->has_read_event_times));
    if (runtime.options.executes_only_samples)
        json_object_set_new(report, "host_seconds", json_real(host_time_take_seconds()));
    json_object_set_new(report, "event_waits", json_integer(state->event_wait_count));
    json_object_set_new(report, "launches_after_host_wait",
                        json_integer(state->launches_after_host_wait));
    json_object_set_new(report, "host_stalls", json_integer(state->host_stall_count));
    state->event_wait_count = state->launches_after_host_wait = state->host_stall_count = 0;
    json_object_set_new(report, "crash", state->crash ? state->crash : json_null());
    state->has_read_event_times = false;
    state->crash = nullptr;
    char *text = json_dumps(report, JSON_COMPACT);
    json_decref(report);
    return text;
}
