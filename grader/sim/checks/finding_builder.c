#include "sim/checks/finding_builder.h"

#include "sim/checks/finding_merge.h"
#include "sim/machine/observer.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

constexpr int MAX_FINDINGS = 4096;

finding *finding_start(worker_state *worker, const char *kind, thread_location first,
                       const op *second) {
    launch_checks *checks = &worker->launch->checks;
    /* The blocks of a cluster interleave, so their indexes do not give an order. */
    if (launch_uses_clusters(worker->launch)) worker_require_serial(worker);
    uint64_t settled_key = worker->checks.settled.reported_key;
    worker->checks.settled.reported_key = 0;
    bool is_in_order = worker_is_in_order(worker);
    uint64_t key = hash_bytes(kind, strlen(kind));
    uint64_t path_hash = first.path ? worker->paths.items[first.path - 1].hash : 0;
    if (!is_in_order || checks->findings.count < MAX_FINDINGS)
        key = hash_pair(hash_pair(key + path_hash, (uintptr_t)first.op), (uintptr_t)second);
    if (!is_in_order) return finding_start_unordered(worker, kind, key, settled_key);
    uint64_t *index = hash_table_get_or_insert(&checks->finding_indexes, key);
    if (*index) {
        checks->findings.items[*index - 1].repeats++;
        return nullptr;
    }
    LIST_PUSH(checks->findings, (finding){.kind = kind});
    *index = checks->findings.count;
    return &checks->findings.items[*index - 1];
}

void finding_add_thread(worker_state *worker, finding *result, thread_location thread, char *note) {
    source_location location = thread_get_source_location(worker, thread);
    finding_add_location(result, &location, note);
    OBSERVERS_NOTIFY(worker->launch->request->observers, on_finding_thread, worker, result, thread);
}

void finding_report_thread(warp_state *warp, const op *current_op, uint32_t lane, const char *kind,
                           const char *message, const char *action, const char *advice) {
    thread_location thread = warp_locate_thread(warp, current_op, lane);
    finding *result = finding_start(warp->worker, kind, thread, nullptr);
    if (!result) return;
    result->message = sim_format("%s", message);
    result->advice = sim_format("%s", advice);
    finding_add_thread(warp->worker, result, thread,
                       sim_format("%s %s.", format_thread(warp->worker, thread).text, action));
}

void findings_checkpoint_attempt(launch_state *launch) {
    launch_checks *checks = &launch->checks;
    checks->checkpointed_count = checks->findings.count;
    findings_write_checkpoint(checks->findings.items, checks->findings.count);
}

void findings_end_attempt(launch_state *launch, bool commit) {
    launch_checks *checks = &launch->checks;
    LIST_EACH(entry, checks->findings) {
        /* A read that precedes its copy finds unwritten bytes, but the race is the only fault. */
        bool is_consequence = checks->has_cluster_race && !strcmp(entry->kind, "uninitialised");
        (commit && !is_consequence ? findings_add : finding_free)(entry);
    }
    checks->has_cluster_race = false;
    free(checks->findings.items);
    memset(&checks->findings, 0, sizeof checks->findings);
    checks->checkpointed_count = 0;
    hash_table_clear(&checks->finding_indexes);
    free(checks->serial_settled_keys.items);
    memset(&checks->serial_settled_keys, 0, sizeof checks->serial_settled_keys);
}

source_location thread_get_source_location(const worker_state *worker, thread_location thread) {
    source_location location = {};
    program_append_source_frames(thread.op->owner, thread.op->location, &location);
    for (uint32_t path = thread.path; path; path = worker->paths.items[path - 1].parent) {
        const op *call = worker->paths.items[path - 1].call;
        program_append_source_frames(call->owner, call->location, &location);
    }
    const source_location *host = worker->launch->request->launched_at;
    for (int i = 0; host && i < host->count && location.count < MAX_SOURCE_FRAMES; i++)
        location.frames[location.count++] = host->frames[i];
    return location;
}

static __attribute__((format(printf, 1, 2))) short_text format_text(const char *format, ...) {
    short_text formatted;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(formatted.text, sizeof formatted.text, format, arguments);
    va_end(arguments);
    return formatted;
}

/* Formats `index` with as many coordinates as the launch has dimensions. */
static short_text format_coordinates(const launch_state *launch, uint32_t index,
                                     const uint32_t shape[3]) {
    const uint32_t *grid = launch->request->grid, *threads = launch->request->block;
    uint32_t x = index % shape[0], y = index / shape[0] % shape[1], z = index / shape[0] / shape[1];
    if (grid[2] > 1 || threads[2] > 1) return format_text("(%u,%u,%u)", x, y, z);
    return grid[1] > 1 || threads[1] > 1 ? format_text("(%u,%u)", x, y) : format_text("%u", x);
}

static short_text format_thread_in_block(const launch_state *launch, thread_location thread) {
    return format_text("thread %s",
                       format_coordinates(launch, thread.thread, launch->request->block).text);
}

short_text format_thread(const worker_state *worker, thread_location thread) {
    return format_text(
        "%s of block %s", format_thread_in_block(worker->launch, thread).text,
        format_coordinates(worker->launch, thread.block, worker->launch->request->grid).text);
}

short_text format_other_thread(const worker_state *worker, thread_location thread,
                               thread_location reference) {
    return thread.block == reference.block ? format_thread_in_block(worker->launch, thread)
                                           : format_thread(worker, thread);
}

short_text format_region(const memory_region *region) {
    if (region->space == SPACE_SHARED)
        return region->name ? format_text("shared array `%s`", region->name)
                            : format_text("shared memory");
    if (region->space == SPACE_LOCAL) return format_text("a thread's local variables");
    if (!region->buffer) return format_text("the kernel's parameters");
    char *description = memory_describe(region->buffer);
    short_text formatted = format_text("%s", description);
    free(description);
    return formatted;
}

short_text format_byte_range(int64_t offset, uint32_t bytes) {
    if (bytes == 1) return format_text("byte %" PRId64, offset);
    return format_text("bytes %" PRId64 "%s%" PRId64, offset, offset < 0 ? " to " : "-",
                       offset + bytes - 1);
}

const char *get_access_verb(access_kind kind) {
    return kind == ACCESS_READ ? "reads" : kind == ACCESS_WRITE ? "writes" : "atomically updates";
}
