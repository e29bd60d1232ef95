// Sums a call's counters and timeline into the quantities that rules name.
#include "harness/quantities.h"

#include <string.h>

#include "base/json.h"
#include "base/memory.h"
#include "base/text.h"
#include "harness/buffer.h"
#include "harness/overlap.h"
#include "harness/selection.h"
#include "harness/state.h"
#include "lab/measures.h"
#include "result/profile.h"
#include "result/schedule.h"
#include "sim/model.h"
#include "sim/sim.h"

#define NAME_OF(counter) #counter,
static const char *const COUNTERS[] = {SIM_COUNTERS(NAME_OF) "mapped_bytes", "managed_bytes",
                                       "max_block_instructions"};
static const char *const RESOURCES[] = {SIM_RESOURCES(NAME_OF)};

static void set_quantity(json_t *quantities, const char *name, double value) {
    json_object_set_new(quantities, name, json_real(value));
}

static void add_quantity(json_t *quantities, const char *name, double value) {
    set_quantity(quantities, name, json_number_at(quantities, name) + value);
}

static void update_maximum(json_t *quantities, const char *name, double value) {
    set_quantity(quantities, name, fmax(json_number_at(quantities, name), value));
}

static double get_volume(const json_t *launch, const char *key) {
    double product = 1;
    for (size_t i = 0; i < 3; i++)
        product *= json_number_value(json_array_get(json_object_get(launch, key), i));
    return product;
}

// Keeps the worst value of any launch. Calls of a library have no resources.
static void add_resources(json_t *quantities, const json_t *launch) {
    for (size_t i = 0; i < COUNT_OF(RESOURCES); i++)
        update_maximum(quantities, RESOURCES[i], json_number_at(launch, RESOURCES[i]));
    double occupancy = json_number_at(launch, "occupancy");
    double minimum = json_number_at(quantities, "occupancy");
    if (occupancy > 0 && (minimum == 0 || occupancy < minimum))
        set_quantity(quantities, "occupancy", occupancy);
}

static void add_launch(json_t *quantities, const json_t *launch) {
    add_resources(quantities, launch);
    for (size_t i = 0; i < COUNT_OF(COUNTERS); i++)
        add_quantity(quantities, COUNTERS[i], json_number_at(launch, COUNTERS[i]));
    double count = json_number_at(launch, "count");
    add_quantity(quantities, "launches", count);
    add_quantity(quantities, "blocks", count * get_volume(launch, "grid"));
    double threads = count * get_volume(launch, "grid") * get_volume(launch, "block");
    add_quantity(quantities, "threads", threads);
    if (json_number_at(launch, "global_atomics"))
        add_quantity(quantities, "atomic_launch_threads", threads);
    if (threads == 0) // A library call is reported as a launch with no threads.
        add_quantity(quantities, "library_flops",
                     json_number_at(launch, "fp32_flops") + json_number_at(launch, "fp64_flops"));
    update_maximum(quantities, "most_blocks", get_volume(launch, "grid"));
    update_maximum(quantities, "most_block_threads", get_volume(launch, "block"));
    update_maximum(quantities, "most_block_load_bytes",
                   json_number_at(launch, "global_load_bytes") /
                       (count * get_volume(launch, "grid")));
    update_maximum(quantities, "cluster_blocks", json_number_at(launch, "cluster_blocks"));
    update_maximum(quantities, "shared_bytes", json_number_at(launch, "shared_bytes"));
}

// The mean over launches, weighted by their instructions, so a small helper kernel hardly counts.
static double compute_achieved_occupancy(const json_t *launches) {
    constexpr int MAX_RESIDENT_THREADS = DEVICE_MULTIPROCESSORS * DEVICE_MULTIPROCESSOR_THREADS;
    double weighted_sum = 0, total_instructions = 0;
    for (size_t i = 0; i < json_array_size(launches); i++) {
        const json_t *launch = json_array_get(launches, i);
        double instruction_count = json_number_at(launch, "warp_instructions");
        double parallel_block_count =
            instruction_count / fmax(json_number_at(launch, "max_block_instructions"), 1);
        double grid_fraction =
            parallel_block_count * get_volume(launch, "block") / MAX_RESIDENT_THREADS;
        weighted_sum +=
            instruction_count * fmin(json_number_at(launch, "occupancy"), grid_fraction);
        total_instructions += instruction_count;
    }
    return total_instructions > 0 ? weighted_sum / total_instructions : 0;
}

static void add_operation(json_t *quantities, const json_t *operation, const overlap *order,
                          size_t index) {
    const char *kind = json_text_at(operation, "kind");
    double bytes = json_number_at(operation, "bytes");
    bool is_upload = text_equal(kind, "h2d");
    if (text_equal(kind, "d2d")) add_quantity(quantities, "d2d_bytes", bytes);
    if (text_equal(kind, "kernel")) {
        add_quantity(quantities, "overlapped_launches",
                     overlap_is_possible(order, index, "h2d") ||
                         overlap_is_possible(order, index, "d2h"));
        add_quantity(quantities, "concurrent_launches",
                     overlap_is_possible(order, index, "kernel"));
    }
    if (!is_upload && !text_equal(kind, "d2h")) return;
    add_quantity(quantities, "copies", 1);
    add_quantity(quantities, is_upload ? "h2d_bytes" : "d2h_bytes", bytes);
    if (is_upload)
        set_quantity(quantities, "round_trip_bytes", json_number_at(quantities, "d2h_bytes"));
    add_quantity(quantities, json_true_at(operation, "pinned") ? "pinned_bytes" : "pageable_bytes",
                 bytes);
}

// A copy of pageable memory is staged by the driver while the host waits, so it overlaps nothing.
static overlap_operation read_operation(const json_t *operation, const json_t *launches) {
    const char *kind = json_text_at(operation, "kind");
    if (!text_equal(kind, "kernel"))
        return (overlap_operation){json_true_at(operation, "pinned") ? kind : nullptr,
                                   json_number_at(operation, "bytes")};
    const json_t *launch = json_array_get(launches, (size_t)json_integer_at(operation, "launch"));
    // An emulated library call counts no instructions.
    return (overlap_operation){
        kind,
        fmax(json_number_at(launch, "warp_instructions") / json_number_at(launch, "count"), 1)};
}

static overlap read_order(const json_t *timeline, const json_t *launches) {
    size_t count = MIN(json_array_size(timeline), OVERLAP_MAX_OPERATIONS);
    overlap order = {case_memory(count + 1, sizeof *order.operations), count,
                     case_memory(count * count + 1, sizeof *order.waits)};
    for (size_t i = 0; i < count; i++) {
        order.operations[i] = read_operation(json_array_get(timeline, i), launches);
        const json_t *after = json_object_get(json_array_get(timeline, i), "after");
        for (size_t j = 0; j < json_array_size(after); j++)
            overlap_add_wait(&order, i, (size_t)json_integer_value(json_array_get(after, j)));
    }
    return order;
}

static void add_timeline(json_t *quantities, const json_t *timeline, const json_t *launches) {
    // The runner makes the stream that A_STREAM passes before the student's code can make one.
    constexpr int CALLERS_STREAM = 1;
    overlap order = read_order(timeline, launches);
    json_t *streams = json_object();
    for (size_t i = 0; i < json_array_size(timeline); i++) {
        add_operation(quantities, json_array_get(timeline, i), &order, i);
        const json_t *stream = json_object_get(json_array_get(timeline, i), "stream");
        add_quantity(quantities, "default_stream_operations", json_integer_value(stream) == 0);
        add_quantity(quantities, "other_stream_operations",
                     json_integer_value(stream) != CALLERS_STREAM);
        g_autofree char *name = json_dumps(stream, JSON_ENCODE_ANY);
        json_object_set_new(streams, name, json_true());
    }
    set_quantity(quantities, "streams", (double)json_object_size(streams));
    json_decref(streams);
    set_quantity(quantities, "overlapped_h2d_bytes", overlap_count_bytes(&order, "h2d", "kernel"));
    set_quantity(quantities, "overlapped_d2h_bytes", overlap_count_bytes(&order, "d2h", "kernel"));
    set_quantity(quantities, "duplex_bytes",
                 overlap_count_bytes(&order, "h2d", "d2h") +
                     overlap_count_bytes(&order, "d2h", "h2d"));
}

static void add_schedule(json_t *quantities, const json_t *timeline, const json_t *launches) {
    schedule_measures measures = schedule_measure(timeline, launches);
    set_quantity(quantities, "graph_launches", measures.graph_launches);
    set_quantity(quantities, "graph_operations", measures.graph_operations);
    set_quantity(quantities, "graph_nodes", measures.graph_nodes);
    set_quantity(quantities, "serial_launches", measures.serial_launches);
    set_quantity(quantities, "device_speedup", measures.device_speedup);
    set_quantity(quantities, "max_device_store_bytes", measures.max_device_store_bytes);
    set_quantity(quantities, "peer_copies", measures.peer_copies);
    set_quantity(quantities, "peer_bytes", measures.peer_bytes);
}

static void add_report(json_t *quantities, const json_t *report) {
    for (const char *const *name = MEASURES_SIMULATED; *name; name++)
        set_quantity(quantities, *name, 0);
    const json_t *launches = json_object_get(report, "launches");
    for (size_t i = 0; i < json_array_size(launches); i++)
        add_launch(quantities, json_array_get(launches, i));
    double critical_path = json_number_at(quantities, "max_block_instructions");
    if (critical_path > 0)
        set_quantity(quantities, "parallel_blocks",
                     json_number_at(quantities, "warp_instructions") / critical_path);
    add_timeline(quantities, json_object_get(report, "timeline"), launches);
    add_schedule(quantities, json_object_get(report, "timeline"), launches);
    set_quantity(quantities, "achieved_occupancy", compute_achieved_occupancy(launches));
    set_quantity(quantities, "host_stalls", json_number_at(report, "host_stalls"));
    set_quantity(quantities, "event_waits", json_number_at(report, "event_waits"));
    set_quantity(quantities, "launches_after_host_wait",
                 json_number_at(report, "launches_after_host_wait"));
    const json_t *memory = json_object_get(report, "memory");
    set_quantity(quantities, "peak_bytes", json_number_at(memory, "peak_bytes"));
    set_quantity(quantities, "allocations", json_number_at(memory, "allocations"));
    set_quantity(quantities, "event_times_read", json_true_at(report, "event_times_read"));
}

// Returns why the student's kernels cannot have done the case's work, or nullptr if they can.
static const char *find_host_work(const json_t *quantities) {
    // Small cases prove nothing: a right answer may skip the launch for one element, or copy back
    // more partial sums than there were inputs.
    constexpr int SMALL_BYTES = 256;
    constexpr int LARGE_BYTES = 64 * 1024;
    if (state.request->task->kernels_optional) return nullptr;
    double largest = 0;
    bool all_on_device = true;
    for (size_t i = 0; buffer_get(i); i++) {
        const buffer_record *record = buffer_get(i);
        if (record->spec.role == ROLE_SCRATCH) continue;
        largest = fmax(largest, (double)(record->row_bytes * record->rows));
        all_on_device &= record->spec.space == IN_DEVICE;
    }
    if (buffer_get(0) && largest < SMALL_BYTES) return nullptr;
    if (json_number_at(quantities, "launches") == 0) return "no kernel was launched";
    double traffic = json_number_at(quantities, "global_load_bytes") +
                     json_number_at(quantities, "global_store_bytes") +
                     json_number_at(quantities, "bulk_copy_bytes") +
                     sizeof(int) * json_number_at(quantities, "global_atomics");
    if (traffic == 0 && largest > 0) return "no kernel touched the data";
    if (largest < LARGE_BYTES) return nullptr;
    if (traffic < largest / 8) return "the kernels touched too little of the data to have made it";
    // A copy to the host alone is only a look at the data, as in debugging.
    double sent =
        json_number_at(quantities, "h2d_bytes") + json_number_at(quantities, "mapped_bytes");
    if (all_on_device && fmax(sent, json_number_at(quantities, "round_trip_bytes")) >= largest)
        return "the data was copied through the host, though it is all on the device";
    return nullptr;
}

static json_t *get_quantities(void) {
    if (!state.profile->quantities) state.profile->quantities = json_object();
    return state.profile->quantities;
}

void quantities_record_call(const sim_report *report) {
    add_report(get_quantities(), report);
    double instruction_count = json_number_at(get_quantities(), "thread_instructions");
    state.outcome->instruction_count += (int64_t)fmin(fmax(instruction_count, 0), 0x1p48);
    if (!state.tolerated) state.host_work = find_host_work(get_quantities());
    case_profile_list_append(
        &state.outcome->cases,
        case_profile_new((case_profile){
            .case_name = g_strdup(state.case_name),
            .quantities = json_incref(get_quantities()), // The test may set more after the call.
            .lines = profile_lines(report, (source_filter){.only_file = state.request->source}),
        }));
}

void quantity(const char *name, double value) {
    set_quantity(get_quantities(), name, value);
}

double counted(const char *name) {
    if (state.request->on_gpu || selection_is_dry()) return NAN;
    const json_t *value = json_object_get(get_quantities(), name);
    if (!value) state_abort("lab", "the lab's test asks for `%s`, which is not counted", name);
    return json_number_value(value);
}
