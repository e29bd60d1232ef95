/* Runs a region's host code on device memory.
 *
 * Host code cannot dereference a device address, so each allocation that the region receives is
 * copied to a staging buffer between two guard areas. A pointer that is invalid on the device is
 * redirected to a guard area. */
#include "sim/libraries/offload/offload.h"
#include "sim/runtime/commands/command.h"
#include "sim/runtime/diagnostic.h"
#include "sim/runtime/host/signals.h"
#include "sim/runtime/shutdown.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

constexpr int GUARD_BYTES = 1 << 28;
constexpr int PAGE_BYTES = 1 << 16;
constexpr int PADDING_BYTE = 0xff;

/* The bytes end at a page boundary. The padding before them reads as NaN. */
typedef struct {
    allocation *buffer; /* nullptr for the empty one, the target of invalid pointers. */
    char *start, *bytes;
    size_t size;
} staging_buffer;

/* A pointer variable that is redirected while the region runs. */
typedef struct {
    char *variable;
    void *original, *redirected;
} redirection;

static LIST(staging_buffer) staging_buffers;
static LIST(redirection) redirections;
static LIST(void *) private_copies;

static size_t get_reserved_bytes(const staging_buffer *self) {
    return 2 * (size_t)GUARD_BYTES + ROUND_UP(self->size, PAGE_BYTES);
}

static char *open_staging_buffer(allocation *buffer) {
    LIST_EACH(staging, staging_buffers) {
        if (staging->buffer == buffer) return staging->bytes;
    }
    staging_buffer opened = {.buffer = buffer, .size = buffer ? buffer->size : 0};
    size_t usable_bytes = ROUND_UP(opened.size, PAGE_BYTES);
    opened.start = mmap(nullptr, get_reserved_bytes(&opened), PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (opened.start == MAP_FAILED ||
        mprotect(opened.start + GUARD_BYTES, usable_bytes, PROT_READ | PROT_WRITE))
        sim_stop_on_exhaustion("memory for a directive's arrays");
    opened.bytes = opened.start + GUARD_BYTES + usable_bytes - opened.size;
    memset(opened.start + GUARD_BYTES, PADDING_BYTE, usable_bytes - opened.size);
    if (buffer) memcpy(opened.bytes, buffer->data, opened.size);
    LIST_PUSH(staging_buffers, opened);
    return opened.bytes;
}

static void report_invalid_access(const staging_buffer *staging, const char *address,
                                  const source_location *location) {
    if (staging->buffer)
        diagnostic_report_error(
            "out-of-bounds", location, staging->buffer,
            sim_format("the loop uses byte %td of %s", address - staging->bytes,
                       diagnostic_describe_buffer(staging->buffer)),
            "Check the loop's limits, and the data clause: a section is written "
            "[first:count], and the device holds no more than that.");
    else
        diagnostic_report_error(
            "host-pointer", location, nullptr,
            sim_format("the loop follows a pointer that no clause makes valid on the "
                       "device"),
            "Name a host array's section in a clause, such as copy(a[0:n]) or "
            "present(a[0:n]), or in OpenMP map(a[0:n]). Name a pointer to device memory "
            "in deviceptr, or in OpenMP is_device_ptr.");
}

static void handle_fault(uint64_t address, const source_location *location) {
    LIST_EACH(staging, staging_buffers) {
        if (address - (uintptr_t)staging->start >= get_reserved_bytes(staging)) continue;
        report_invalid_access(staging, (const char *)(uintptr_t)address, location);
        shutdown_exit(SHUTDOWN_PROGRAM_ERROR);
    }
}

static void close_staging_buffer(const staging_buffer *self) {
    const char *padding = self->start + GUARD_BYTES;
    while (padding < self->bytes && (uint8_t)*padding == PADDING_BYTE) padding++;
    if (padding < self->bytes) report_invalid_access(self, padding, call_get_site());
    if (self->buffer && memcmp(self->buffer->data, self->bytes, self->size) != 0) {
        memcpy(self->buffer->data, self->bytes, self->size);
        memory_set_state(self->buffer, 0, self->size, BYTE_WRITTEN);
    }
    munmap(self->start, get_reserved_bytes(self));
}

/* The host address at which the region accesses the address `device`. */
static char *translate_address(const void *device) {
    allocation *buffer = memory_find((uintptr_t)device);
    if (!buffer || buffer->freed) return open_staging_buffer(nullptr);
    return open_staging_buffer(buffer) + ((uintptr_t)device - buffer->base);
}

/* A clause does not say whether 8 bytes are a pointer, but a count or a floating-point value is
 * not also the address of a mapped page. */
static void *redirect_pointer(void *value) {
    uintptr_t address = (uintptr_t)value;
    if (memory_find(address)) return translate_address(value);
    unsigned char resident;
    bool is_host = address > UINT32_MAX &&
                   mincore((void *)(address & -(uintptr_t)getpagesize()), 1, &resident) == 0;
    return is_host ? open_staging_buffer(nullptr) : value;
}

static void redirect_variable(char *variable) {
    redirection change = {.variable = variable};
    memcpy(&change.original, variable, sizeof change.original);
    change.redirected = redirect_pointer(change.original);
    memcpy(variable, &change.redirected, sizeof change.redirected);
    LIST_PUSH(redirections, change);
}

static void *build_argument(offload_clause clause) {
    if (clause.kind == CLAUSE_BY_VALUE) return redirect_pointer(clause.host);
    char *variable = nullptr;
    if (clause.kind == CLAUSE_FIRSTPRIVATE) {
        variable = memcpy(sim_alloc(clause.size + 1, 1), clause.host, clause.size);
        LIST_PUSH(private_copies, variable);
    } else {
        char *device = offload_find_device_address(clause.host);
        if (!device) return open_staging_buffer(nullptr);
        variable = translate_address(device);
    }
    if (clause.size == sizeof(void *)) redirect_variable(variable);
    return variable;
}

static void release_arguments(void) {
    while (redirections.count) {
        const redirection *change = &redirections.items[--redirections.count];
        if (memcmp(change->variable, &change->redirected, sizeof change->redirected) == 0)
            memcpy(change->variable, &change->original, sizeof change->original);
    }
    LIST_EACH(copy, private_copies) free(*copy);
    LIST_EACH(staging, staging_buffers) close_staging_buffer(staging);
    private_copies.count = staging_buffers.count = 0;
}

typedef struct {
    void (*code)(void *);
    void **arguments;
} region_call;

static void run_region(const void *context) {
    const region_call *region = context;
    streams_wait(streams_find(cudaStreamLegacy));
    /* The region's own threads need the lock to report a fault. */
    source_location directive = *call_get_site();
    signals_set_fault_handler(handle_fault);
    call_unlock();
    region->code((void *)region->arguments);
    call_lock();
    call_set_site(&directive);
    signals_set_fault_handler(nullptr);
}

void offload_run_region(const char *name, void (*code)(void *), const offload_clauses *clauses) {
    offload_references references = offload_map_clauses(clauses);
    region_call region = {code, sim_alloc(clauses->count + 1, sizeof(void *))};
    for (size_t i = 0; i < clauses->count; i++)
        region.arguments[i] = build_argument(offload_decode_clause(clauses, i));
    command_submit(
        &(stream_command){.kind = COMMAND_LIBRARY_CALL,
                          .stream = cudaStreamLegacy,
                          .library = {.name = name, .run = run_region, .context = &region}});
    release_arguments();
    free((void *)region.arguments);
    offload_unmap_clauses(&references);
}
