// Moves a call's buffers between the arena and device, pinned, pageable or managed memory.
#include "runner/staging.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "process/process.h"
#include "runner/device.h"
#include "runner/runner.h"

constexpr int PAGE_BYTES = 4096;
constexpr int ATTACH_GLOBAL = 1;

typedef struct {
    const call_buffer *request;
    call_space space;
    char *base; // The first guard zone starts here.
    size_t guard_size;
    size_t total; // With both guard zones.
} slot;

static char *arena;
static bool can_map_arena; // Whether its descriptor is still open.
static slot slots[PROTOCOL_MAX_ITEMS];
static size_t slot_count;

void staging_open(bool is_sampled) {
    arena = mmap(nullptr, PROTOCOL_ARENA_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED,
                 PROCESS_FIRST_SHARED, 0);
    if (arena == MAP_FAILED) runner_fault(FAULT_MACHINE, "could not map the shared buffers");
    can_map_arena = is_sampled;
    if (!can_map_arena) close(PROCESS_FIRST_SHARED);
}

limit_record *staging_get_limit_record(void) {
    return (limit_record *)(arena + PROTOCOL_LIMIT_OFFSET);
}

static void release_buffer(slot *staged) {
    if (!staged->base) return;
    switch (staged->space) {
    case SPACE_PAGEABLE: free(staged->base); break;
    case SPACE_PINNED: cuda.FreeHost(staged->base); break;
    default: cuda.Free(staged->base); break;
    }
    staged->base = nullptr;
}

static void *allocate_buffer(call_space space, size_t bytes) {
    void *base = nullptr;
    switch (space) {
    case SPACE_DEVICE: return device_allocate(bytes);
    case SPACE_PINNED: device_require(cuda.MallocHost(&base, bytes), "pin host memory"); break;
    case SPACE_MANAGED:
        device_require(cuda.MallocManaged(&base, bytes, ATTACH_GLOBAL), "allocate managed memory");
        break;
    case SPACE_PAGEABLE:
        if (posix_memalign(&base, PAGE_BYTES, bytes))
            runner_fault(FAULT_MACHINE, "out of host memory");
        break;
    }
    return base;
}

static char *get_arena_address(const slot *staged) {
    return arena + staged->request->offset;
}

// Tells the simulator the buffer's name, and which of its bytes hold only poison.
static void describe_buffer(const slot *staged) {
    if (staged->space == SPACE_PAGEABLE) return;
    runner_simulator->name_allocation(staged->base, staged->request->name);
    if (staged->space != SPACE_DEVICE) return;
    const call_buffer *buffer = staged->request;
    if (!buffer->is_defined)
        runner_simulator->mark_unwritten(staged->base, buffer->size);
    else if (buffer->pitch > buffer->row_size)
        for (size_t row = 0; row < buffer->size; row += buffer->pitch)
            runner_simulator->mark_unwritten(staged->base + row + buffer->row_size,
                                             buffer->pitch - buffer->row_size);
}

static void upload_periodic_buffer(const slot *staged) {
    for (size_t offset = 0; offset < staged->total; offset += staged->request->period) {
        size_t bytes = MIN(staged->request->period, staged->total - offset);
        if (staged->space == SPACE_DEVICE)
            device_require(cuda.Memcpy(staged->base + offset, get_arena_address(staged), bytes,
                                       DEVICE_COPY_IN),
                           "copy a test's input to the device");
        else
            memcpy(staged->base + offset, get_arena_address(staged), bytes);
    }
}

// A sample of the blocks accesses few of a buffer's pages, so a mapping is cheaper than a copy.
static bool map_buffer(const slot *staged) {
    const call_buffer *request = staged->request;
    return runner_simulator && can_map_arena && staged->space != SPACE_PAGEABLE &&
           runner_simulator->map_file(staged->base, PROCESS_FIRST_SHARED, request->offset,
                                      request->period ? request->period : staged->total);
}

// The simulator works on the arena's own pages, so that its copies to and from them cost nothing.
static bool allocate_in_arena(slot *staged, const call_buffer *request) {
    if (!runner_simulator || can_map_arena || request->space != SPACE_DEVICE || !request->size)
        return false;
    staged->base = runner_simulator->allocate_in_place(get_arena_address(staged), request->size);
    return staged->base != nullptr;
}

static void upload_buffer(slot *staged, const call_buffer *request, runner_reply *reply) {
    call_space space = request->space;
    size_t total = request->size + 2 * request->guard_size;
    // Timed calls repeat one size, and pinning that much memory again would take long.
    if (runner_simulator || staged->space != space || staged->total != total)
        release_buffer(staged);
    staged->request = request;
    bool is_in_place = allocate_in_arena(staged, request);
    if (!staged->base) staged->base = allocate_buffer(space, total ? total : 1);
    staged->space = space;
    staged->total = total;
    staged->guard_size = request->guard_size;

    if (request->is_omitted || map_buffer(staged)) return;
    if (is_in_place && !request->is_defined) {
        runner_simulator->name_allocation(staged->base, request->name);
        return;
    }
    if (request->period) {
        upload_periodic_buffer(staged);
    } else if (space == SPACE_DEVICE) {
        double start = clock_seconds();
        device_require(cuda.Memcpy(staged->base, get_arena_address(staged), total, DEVICE_COPY_IN),
                       "copy a test's input to the device");
        if (request->is_defined) reply->copy_seconds += clock_seconds() - start;
    } else {
        memcpy(staged->base, get_arena_address(staged), total);
    }
    if (runner_simulator) describe_buffer(staged);
}

void staging_upload(const call_buffer_list *buffers, runner_reply *reply) {
    slot_count = buffers->count;
    for (size_t i = slot_count; i < PROTOCOL_MAX_ITEMS; i++) release_buffer(&slots[i]);
    for (size_t i = 0; i < slot_count; i++) upload_buffer(&slots[i], buffers->items[i], reply);
    device_require(cuda.DeviceSynchronize(), "prepare the device");
}

void *staging_get_pointer(size_t index) {
    return slots[index].base + slots[index].guard_size;
}

void staging_start_provenance(void) {
    runner_simulator->start_provenance();
    for (size_t i = 0; i < slot_count; i++)
        if (slots[i].space == SPACE_PAGEABLE)
            runner_simulator->add_host_input(staging_get_pointer(i), slots[i].request->size,
                                             slots[i].request->name);
}

char *staging_find_origin(const origin_request *request) {
    const char *buffer = staging_get_pointer(request->buffer_index);
    return runner_simulator->find_origin(buffer + request->offset, (uint32_t)request->size);
}

static bool is_on_host(const slot *staged) {
    return staged->space == SPACE_PAGEABLE || staged->space == SPACE_PINNED;
}

void staging_fetch_host(void) {
    for (const slot *staged = slots; staged < slots + slot_count; staged++)
        if (is_on_host(staged) && staged->request->is_fetched)
            memcpy(get_arena_address(staged), staged->base, staged->total);
}

void staging_fetch_device(runner_reply *reply) {
    double start = clock_seconds();
    for (const slot *staged = slots; staged < slots + slot_count && !reply->lost_buffer; staged++) {
        if (is_on_host(staged) || !staged->request->is_fetched) continue;
        if (staged->space == SPACE_MANAGED)
            memcpy(get_arena_address(staged), staged->base, staged->total);
        else if (cuda.Memcpy(get_arena_address(staged), staged->base, staged->total,
                             DEVICE_COPY_OUT))
            reply->lost_buffer = staged->request->name;
    }
    reply->copy_seconds += clock_seconds() - start;
}
