/* Finds stream races by comparing the byte ranges of operations that are not ordered. */
#include "sim/runtime/hazards.h"

#include "sim/runtime/host/page_guard.h"
#include "sim/runtime/runtime.h"
#include "sim/runtime/stream_race.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Per allocation. Dropping the oldest hazard can hide a race, but cannot report a false one. */
    MAX_HAZARDS = 256,
    /* The values of writes up to this size are kept, because two equal writes do not race. */
    MAX_VALUE_BYTES = 4096,
};

const exec_range *hazards_find_range(const hazard *self, size_t offset) {
    size_t low = 0, high = self->range_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (self->ranges[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return &self->ranges[low];
}

static bool writes_same_values(const allocation *buffer, const hazard *earlier, const hazard *later,
                               exec_range bytes) {
    return earlier->values && later->writes &&
           memcmp(earlier->values + (bytes.start - earlier->extent.start),
                  buffer->data + bytes.start, bytes.end - bytes.start) == 0;
}

/* The first bytes on which two unordered operations conflict. Empty when there are none. */
static exec_range find_conflict(const allocation *buffer, const hazard *earlier,
                                const hazard *later) {
    const exec_range *a = hazards_find_range(earlier, later->extent.start), *b = later->ranges;
    while (a < earlier->ranges + earlier->range_count && b < later->ranges + later->range_count) {
        exec_range overlap = {MAX(a->start, b->start), MIN(a->end, b->end)};
        if (overlap.start < overlap.end && !writes_same_values(buffer, earlier, later, overlap))
            return overlap;
        if (a->end < b->end)
            a++;
        else
            b++;
    }
    return (exec_range){};
}

/* Reports the latest conflict, since the earliest may be the buffer's own cudaMallocAsync. */
static void check_streams(const allocation *buffer, const hazard *later) {
    for (size_t i = buffer->order->hazards.count; i-- > 0;) {
        const hazard *earlier = buffer->order->hazards.items[i];
        if (order_happens_before(earlier->operation.step, later->operation.step.queue)) continue;
        if (!(earlier->writes || later->writes) || (earlier->atomic && later->atomic)) continue;
        exec_range bytes = find_conflict(buffer, earlier, later);
        if (bytes.start == bytes.end) continue;
        stream_race_report_streams(buffer, earlier, later, bytes);
        return;
    }
}

const hazard *hazards_find_host_conflict(const allocation *buffer, exec_range bytes, bool writes) {
    for (size_t i = buffer->order ? buffer->order->hazards.count : 0; i-- > 0;) {
        const hazard *pending = buffer->order->hazards.items[i];
        if (pending->excludes_host && (writes || pending->writes) &&
            bytes.start < pending->extent.end && bytes.end > pending->extent.start &&
            hazards_find_range(pending, bytes.start)->start < bytes.end)
            return pending;
    }
    return nullptr;
}

bool hazards_check_host_access(allocation *buffer, exec_range bytes, bool writes,
                               uintptr_t instruction) {
    const hazard *earlier = hazards_find_host_conflict(buffer, bytes, writes);
    if (!earlier) return false;
    size_t offset = MAX(bytes.start, hazards_find_range(earlier, bytes.start)->start);
    stream_race_report_host(buffer, earlier, offset, writes, instruction);
    /* One finding per buffer suffices, so the pages are unprotected for speed. */
    LIST_EACH(pending, buffer->order->hazards)(*pending)->excludes_host = false;
    page_guard_update(buffer, (exec_range){0, buffer->size});
    return true;
}

void hazards_check_free(const allocation *buffer) {
    const hazard *earlier = hazards_find_host_conflict(buffer, (exec_range){0, buffer->size}, true);
    if (earlier) stream_race_report_free(buffer, earlier);
}

static hazard *create_hazard(const stream_operation *operation, const exec_footprint *footprint) {
    size_t count = footprint->ranges.count;
    hazard *self = sim_alloc(1, sizeof *self + count * sizeof *self->ranges);
    self->operation = *operation;
    self->kernel_location = footprint->location;
    self->writes = footprint->writes;
    self->atomic = footprint->atomic;
    self->range_count = count;
    memcpy(self->ranges, footprint->ranges.items, count * sizeof *self->ranges);
    self->extent = (exec_range){self->ranges[0].start, self->ranges[count - 1].end};
    return self;
}

/* Whether whatever races with `earlier` from now on also races with `later`. */
static bool is_superseded(const hazard *earlier, const hazard *later) {
    if (earlier->extent.start < later->extent.start || earlier->extent.end > later->extent.end ||
        earlier->writes != later->writes || earlier->atomic != later->atomic ||
        earlier->excludes_host != later->excludes_host ||
        !order_happens_before(earlier->operation.step, later->operation.step.queue))
        return false;
    return later->range_count == 1 ||
           (later->range_count == earlier->range_count &&
            !memcmp(earlier->ranges, later->ranges, later->range_count * sizeof *later->ranges));
}

static void extend_range(exec_range *range, exec_range other) {
    if (range->start == range->end) *range = other;
    *range = (exec_range){MIN(range->start, other.start), MAX(range->end, other.end)};
}

typedef bool hazard_predicate(const hazard *self, const hazard *other);

/* Returns the extent of the hazards that it removed. */
static exec_range remove_if(allocation *buffer, hazard_predicate *predicate, const hazard *other) {
    exec_range removed_extent = {};
    size_t kept_count = 0;
    LIST_EACH(entry, buffer->order->hazards) {
        if (predicate(*entry, other)) {
            extend_range(&removed_extent, (*entry)->extent);
            free((*entry)->values);
            free(*entry);
        } else {
            buffer->order->hazards.items[kept_count++] = *entry;
        }
    }
    buffer->order->hazards.count = kept_count;
    return removed_extent;
}

static bool is_same(const hazard *self, const hazard *other) {
    return self == other;
}

static void insert_hazard(allocation *buffer, hazard *added) {
    if (!buffer->order) {
        buffer->order = sim_alloc(1, sizeof *buffer->order);
        LIST_PUSH(runtime.hazard_buffers, buffer);
    }
    check_streams(buffer, added);
    remove_if(buffer, is_superseded, added);
    if (buffer->order->hazards.count == MAX_HAZARDS)
        page_guard_update(buffer, remove_if(buffer, is_same, buffer->order->hazards.items[0]));
    LIST_PUSH(buffer->order->hazards, added);
    page_guard_update(buffer, added->extent);
}

void hazards_add(const stream_operation *operation, const exec_footprint *footprint,
                 bool excludes_host) {
    allocation *buffer = footprint->buffer;
    /* A kernel may free heap memory at any time, without notifying the runtime. */
    if (!footprint->ranges.count || buffer->freed || buffer->kind == MEMORY_HEAP) return;
    hazard *added = create_hazard(operation, footprint);
    size_t length = added->extent.end - added->extent.start;
    added->excludes_host = excludes_host;
    if (added->writes && length <= MAX_VALUE_BYTES)
        added->values = memcpy(sim_alloc(length, 1), buffer->data + added->extent.start, length);
    insert_hazard(buffer, added);
}

void hazards_add_whole_buffer(const stream_operation *operation, allocation *buffer) {
    exec_range all_bytes = {0, buffer->size};
    /* A free conflicts with every write, whatever values that wrote. */
    for (size_t i = 0; buffer->order && i < buffer->order->hazards.count; i++) {
        free(buffer->order->hazards.items[i]->values);
        buffer->order->hazards.items[i]->values = nullptr;
    }
    insert_hazard(
        buffer,
        create_hazard(operation, &(exec_footprint){.writes = true, .ranges = {&all_bytes, 1, 1}}));
}

static bool is_complete(const hazard *self, const hazard *) {
    return order_is_complete(self->operation.step);
}

static bool is_non_null(const hazard *self, const hazard *) {
    return self != nullptr;
}

static void remove_hazards(size_t index, hazard_predicate *predicate) {
    allocation *buffer = runtime.hazard_buffers.items[index];
    page_guard_update(buffer, remove_if(buffer, predicate, nullptr));
    if (buffer->order->hazards.count) return;
    page_guard_remove_buffer(buffer);
    free(buffer->order->hazards.items);
    free(buffer->order);
    buffer->order = nullptr;
    runtime.hazard_buffers.items[index] =
        runtime.hazard_buffers.items[--runtime.hazard_buffers.count];
}

void hazards_remove_complete(void) {
    for (size_t i = runtime.hazard_buffers.count; i-- > 0;) remove_hazards(i, is_complete);
}

void hazards_remove_buffer(allocation *buffer) {
    for (size_t i = runtime.hazard_buffers.count; buffer->order && i-- > 0;)
        if (runtime.hazard_buffers.items[i] == buffer) remove_hazards(i, is_non_null);
}

void hazards_allow_host_access(int queue) {
    LIST_EACH(buffer, runtime.hazard_buffers) {
        exec_range allowed_extent = {};
        LIST_EACH(entry, (*buffer)->order->hazards) {
            hazard *pending = *entry;
            if (!pending->excludes_host || !order_happens_before(pending->operation.step, queue))
                continue;
            pending->excludes_host = false;
            extend_range(&allowed_extent, pending->extent);
        }
        page_guard_update(*buffer, allowed_extent);
    }
}
