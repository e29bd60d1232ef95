/* Records the most informative warp of each memory instruction. */
#include "sim/observers/trace.h"

#include "sim/checks/cost.h"
#include "sim/checks/finding_builder.h"
#include "sim/machine/observer.h"
#include "sim/observers/writers.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

constexpr int MAX_LAUNCHES = 256;
constexpr int MAX_SITES = 2048;

typedef struct {
    const char *kernel;
    uint32_t grid[3], block[3];
    uint64_t first_thread; /* The threads of all traced launches are numbered in order, from 1. */
} trace_launch;

typedef struct {
    source_location location, allocated_at;
    char *array;
    size_t launch;
    struct {
        uint64_t requests, cost;
    } sum, before_launch;
    uint64_t rank;
    trace_access sample;
} site;

static LIST(trace_launch) launches;
static LIST(site) sites;
static hash_table site_indexes; /* From an instruction to its index in `sites`, plus one. */

static void roll_back_launch(observer *) {
    LIST_EACH(entry, sites) entry->sum = entry->before_launch;
}

/* Ranks a warp: out of bounds first, then by cost, then by active lanes, then by lowest index. */
static uint64_t get_rank(const trace_access *access) {
    bool is_out_of_bounds = false;
    for (int lane = 0; lane < LANES; lane++)
        is_out_of_bounds |= (access->lanes >> lane & 1) &&
                            (access->offsets[lane] < 0 ||
                             (size_t)access->offsets[lane] + access->width > access->array_bytes);
    uint32_t lane_count = (uint32_t)__builtin_popcount(access->lanes);
    return (uint64_t)is_out_of_bounds << 32 | access->cost << 16 | lane_count << 8 |
           (UINT8_MAX - access->warp);
}

static site *get_site(const op *instruction) {
    uint64_t *index = hash_table_get_or_insert(&site_indexes, (uintptr_t)instruction);
    if (!*index && sites.count < MAX_SITES) {
        LIST_PUSH(sites, (site){});
        *index = sites.count;
    }
    return *index ? &sites.items[*index - 1] : nullptr;
}

/* Lanes that follow different pointers may access different arrays. */
static bool is_in_array(const memory_region *array, uint64_t address) {
    if (array->space == SPACE_GLOBAL) return memory_find(address) == array->buffer;
    return address >> SLOT_SHIFT == array->base >> SLOT_SHIFT;
}

static trace_access make_sample(warp_state *warp, const memory_access *access,
                                const memory_region *array) {
    trace_access sample = {.kind = access->kind,
                           .global = array->buffer,
                           .array_bytes = array->size,
                           .width = MAX(access->bytes, access->counted_bytes),
                           .element_bytes = MAX(access->op->access.element_bytes, 1),
                           .block = warp->block->index,
                           .warp = warp->index};
    EACH_LANE(lane, access->lanes) {
        uint64_t address = memory_access_get_address(access, lane);
        sample.lanes |= (uint32_t)is_in_array(array, address) << lane;
        sample.offsets[lane] = (int64_t)(address - array->base) & -(int64_t)sample.width;
    }
    if (access->counted_bytes) sample.cost = cost_compute(warp, access, sample.lanes, array->space);
    return sample;
}

static void store_sample(site *self, const trace_access *sample, const memory_region *array) {
    const char *name = array->buffer ? array->buffer->name : array->name;
    free(self->array);
    self->array = name ? sim_format("%s", name) : nullptr;
    self->allocated_at = array->buffer ? array->buffer->allocated_at : (source_location){};
    self->launch = launches.count - 1;
    self->sample = *sample;
}

static void record_access(observer *, warp_state *warp, const memory_access *access,
                          const memory_region *array) {
    if ((array->space != SPACE_GLOBAL && array->space != SPACE_SHARED) || !array->base) return;
    trace_access sample = make_sample(warp, access, array);
    const trace_launch *launch = &launches.items[launches.count - 1];
    if (sample.global && sample.kind != ACCESS_READ)
        writers_add(&sample, launch->first_thread + sample.block * shape_get_volume(launch->block) +
                                 (uint64_t)sample.warp * LANES);
    site *self = sample.cost ? get_site(access->op) : nullptr;
    if (!self) return;
    self->sum.requests++;
    self->sum.cost += sample.cost;
    uint64_t rank = get_rank(&sample);
    if (rank <= self->rank) return;
    self->rank = rank;
    self->location = thread_get_source_location(
        warp->worker, warp_locate_thread(warp, access->op, get_first_lane(sample.lanes)));
    store_sample(self, &sample, array);
}

void trace_attach(exec_request *request) {
    static observer tracer = {.on_memory_access = record_access, .on_rollback = roll_back_launch};
    if (launches.count == MAX_LAUNCHES) return;
    observer_attach(&tracer, request);
    trace_launch launch = {.kernel = request->kernel->info.name, .first_thread = 1};
    if (launches.count) {
        const trace_launch *last = &launches.items[launches.count - 1];
        launch.first_thread =
            last->first_thread + shape_get_volume(last->grid) * shape_get_volume(last->block);
    }
    memcpy(launch.grid, request->grid, sizeof launch.grid);
    memcpy(launch.block, request->block, sizeof launch.block);
    LIST_PUSH(launches, launch);
    LIST_EACH(entry, sites) entry->before_launch = entry->sum;
}

static json_t *site_to_json(const site *self) {
    static const char *const actions[] = {
        [ACCESS_READ] = "load", [ACCESS_WRITE] = "store", [ACCESS_ATOMIC] = "atomic"};
    const trace_access *sample = &self->sample;
    json_t *offsets = json_array();
    for (int lane = 0; lane < LANES; lane++)
        json_array_append_new(
            offsets, sample->lanes >> lane & 1 ? json_integer(sample->offsets[lane]) : json_null());
    json_t *warp = json_pack("{sI sI si si sI so}", "launch", (json_int_t)self->launch, "block",
                             (json_int_t)sample->block, "warp", (int)sample->warp, "cost",
                             (int)sample->cost, "rank", (json_int_t)self->rank, "offsets", offsets);
    return json_pack(
        "{so ss ss ss? so sI si sI sI so}", "frames", source_location_to_json(&self->location),
        "space", sample->global ? "global" : "shared", "action", actions[sample->kind], "array",
        self->array, "allocated_at", source_location_to_json(&self->allocated_at), "array_bytes",
        (json_int_t)sample->array_bytes, "width", (int)sample->width, "requests",
        (json_int_t)self->sum.requests, "cost", (json_int_t)self->sum.cost, "sample", warp);
}

static json_t *launch_to_json(const trace_launch *launch) {
    return json_pack("{ss s[iii] s[iii] sI}", "kernel", launch->kernel, "grid", launch->grid[0],
                     launch->grid[1], launch->grid[2], "block", launch->block[0], launch->block[1],
                     launch->block[2], "first_thread", (json_int_t)launch->first_thread);
}

void trace_move_to_report(json_t *report) {
    if (!launches.count) return;
    json_t *traced = json_array(), *accesses = json_array();
    LIST_EACH(launch, launches) json_array_append_new(traced, launch_to_json(launch));
    LIST_EACH(entry, sites) {
        json_array_append_new(accesses, site_to_json(entry));
        free(entry->array);
    }
    json_object_set_new(report, "trace",
                        json_pack("{so so so}", "launches", traced, "accesses", accesses, "writers",
                                  writers_move_to_json()));
    launches.count = sites.count = 0;
    hash_table_clear(&site_indexes);
}
