/* The table of allocations, their bytes, and which of those bytes have been written. */
#include "sim/machine/memory.h"

#include "sim/machine/arena.h"
#include "sim/machine/storage.h"
#include "sim/util/util.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/queue.h>

enum {
    MAX_FREED_RECORDS = 8192,
    MAX_PROTECTED_ALLOCATIONS = 1024,
    HEAP_REDZONE_BYTES = 1 << 14,
    MIN_HOST_REDZONE_BYTES = ARENA_GRANULE,
    MIN_DEVICE_REDZONE_BYTES = 1 << 18,
    MAX_REDZONE_BYTES = 1 << 26,
};

typedef struct record {
    allocation buffer;
    arena_span span; /* Empty for registered memory. */
    TAILQ_ENTRY(record) link;
} record;

TAILQ_HEAD(record_queue, record);

static arena device_arena, host_arena;
static struct record_queue live = TAILQ_HEAD_INITIALIZER(live);
static struct record_queue freed = TAILQ_HEAD_INITIALIZER(freed);
static size_t freed_count;
static LIST(allocation *) registered;
static memory_usage usage = {.limit = MEMORY_DEFAULT_LIMIT,
                             .devices[0].heap_limit = MEMORY_DEFAULT_HEAP_LIMIT};

memory_usage *memory_get_usage(void) {
    return &usage;
}

device_memory *memory_get_device(void) {
    return &usage.devices[usage.current_device];
}

static uint32_t get_peer_mask(const allocation *buffer) {
    const device_memory *owner = &usage.devices[buffer->device];
    if (memory_is_host_visible(buffer)) return UINT32_MAX;
    return buffer->peer_mask | (buffer->is_pooled ? owner->pool_peer_mask : owner->peer_mask);
}

bool memory_is_accessible(const allocation *buffer) {
    return buffer->device == usage.current_device ||
           get_peer_mask(buffer) >> usage.current_device & 1;
}

bool memory_is_shared_by_devices(const allocation *buffer) {
    return get_peer_mask(buffer) != 0;
}

bool memory_is_host_visible(const allocation *buffer) {
    return buffer->kind == MEMORY_MANAGED || buffer->kind == MEMORY_PINNED;
}

bool memory_is_registered(const allocation *buffer) {
    return ((const record *)buffer)->span.size == 0;
}

bool memory_is_owned_by_host(const allocation *buffer) {
    /* A `__managed__` variable is the only host-visible allocation that no call made. */
    return buffer->kind == MEMORY_DEVICE ||
           (memory_is_host_visible(buffer) && buffer->allocated_at.count > 0 &&
            !memory_is_registered(buffer));
}

bool memory_is_device_address(uint64_t address) {
    return arena_contains(&device_arena, address);
}

bool memory_is_reserved_address(uint64_t address) {
    return arena_contains(&device_arena, address) || arena_contains(&host_arena, address);
}

static allocation *find_registered(uint64_t address, size_t size) {
    LIST_EACH(entry, registered) {
        allocation *buffer = *entry;
        if (address < buffer->base + buffer->size && buffer->base < address + size) return buffer;
    }
    return nullptr;
}

allocation *memory_get_registered(size_t index) {
    return index < registered.count ? registered.items[index] : nullptr;
}

allocation *memory_find(uint64_t address) {
    if (arena_contains(&device_arena, address))
        return *arena_get_owner_slot(&device_arena, address);
    if (arena_contains(&host_arena, address)) return *arena_get_owner_slot(&host_arena, address);
    return find_registered(address, 1);
}

allocation *memory_get_next(const allocation *buffer) {
    return (allocation *)(buffer ? TAILQ_NEXT((const record *)buffer, link) : TAILQ_FIRST(&live));
}

static arena *get_arena(const allocation *buffer) {
    return memory_is_host_visible(buffer) ? &host_arena : &device_arena;
}

static size_t *get_usage_counter(memory_kind kind, int device) {
    if (kind == MEMORY_HEAP) return &usage.devices[device].heap_bytes;
    return kind == MEMORY_PINNED ? &usage.pinned_bytes : &usage.devices[device].device_bytes;
}

static bool is_within_limit(size_t size, memory_kind kind, int device) {
    size_t limit = kind == MEMORY_HEAP ? usage.devices[device].heap_limit : usage.limit;
    return size <= UINT32_MAX - ARENA_GRANULE && *get_usage_counter(kind, device) + size <= limit;
}

/* `bytes` wraps around to subtract. */
static void add_usage(const allocation *buffer, size_t bytes) {
    *get_usage_counter(buffer->kind, buffer->device) += bytes;
    if (buffer->kind != MEMORY_HEAP && buffer->kind != MEMORY_PINNED) usage.device_bytes += bytes;
}

/* Module variables do not count, so that the peak shows what the program requested. */
static size_t get_counted_bytes(const allocation *buffer) {
    return buffer->kind == MEMORY_HEAP || memory_is_owned_by_host(buffer) ? buffer->size : 0;
}

/* A redzone as large as the allocation catches an index that is off by one whole array. */
static size_t get_redzone_bytes(const allocation *buffer) {
    if (buffer->kind == MEMORY_HEAP) return HEAP_REDZONE_BYTES;
    size_t min_bytes =
        memory_is_host_visible(buffer) ? MIN_HOST_REDZONE_BYTES : MIN_DEVICE_REDZONE_BYTES;
    return MAX(min_bytes, MIN(ROUND_UP(buffer->size, ARENA_GRANULE), MAX_REDZONE_BYTES));
}

static void protect_span(arena_span span, int protection) {
    if (mprotect(address_to_pointer(span.start), span.size, protection))
        sim_stop_on_exhaustion("memory mappings (see vm.max_map_count)");
}

void memory_unprotect_redzones(const allocation *buffer) {
    protect_span(((const record *)buffer)->span, PROT_READ | PROT_WRITE);
}

/* Protected redzones detect host overruns, but each uses one of a limited number of mappings. */
static void map_for_host(const record *self) {
    const allocation *buffer = &self->buffer;
    if (usage.live_allocations >= MAX_PROTECTED_ALLOCATIONS) {
        memory_unprotect_redzones(buffer);
        return;
    }
    protect_span(self->span, PROT_NONE);
    protect_span((arena_span){buffer->base, buffer->size}, PROT_READ | PROT_WRITE);
}

static void allocate_storage(record *self) {
    allocation *buffer = &self->buffer;
    if (memory_is_host_visible(buffer)) {
        buffer->data = host_arena.alias + (buffer->base - host_arena.start);
        map_for_host(self);
    } else if (!buffer->borrows_data) {
        buffer->data = storage_allocate(buffer->size);
    }
    if (buffer->kind == MEMORY_PINNED) {
        buffer->written_below = buffer->size;
        return;
    }
    if (buffer->kind == MEMORY_MANAGED) memset(buffer->data, SIM_UNINITIALIZED_BYTE, buffer->size);
    buffer->state = storage_allocate_states(buffer->size);
}

static record *create_record(size_t size, memory_kind kind, const source_location *location) {
    record *self = sim_alloc(1, sizeof *self);
    self->buffer.size = size;
    self->buffer.kind = kind;
    self->buffer.device = usage.current_device;
    if (location) self->buffer.allocated_at = *location;
    return self;
}

static record *claim_addresses(size_t size, memory_kind kind, const source_location *location) {
    record *self = create_record(size, kind, location);
    allocation *buffer = &self->buffer;
    arena *target_arena = get_arena(buffer);
    if (!target_arena->size)
        (target_arena == &host_arena ? arena_open_aliased : arena_open_unreadable)(target_arena);
    self->span = arena_claim(target_arena, buffer, get_redzone_bytes(buffer));
    if (!self->span.size) {
        free(self);
        return nullptr;
    }
    return self;
}

static allocation *add_live_record(record *self) {
    allocation *buffer = &self->buffer;
    allocate_storage(self);
    TAILQ_INSERT_TAIL(&live, self, link);
    add_usage(buffer, get_counted_bytes(buffer));
    usage.peak_bytes = MAX(usage.peak_bytes, usage.device_bytes);
    usage.allocations += memory_is_owned_by_host(buffer);
    usage.live_allocations += memory_is_owned_by_host(buffer);
    return buffer;
}

allocation *memory_allocate(size_t size, memory_kind kind, const source_location *location) {
    if (!is_within_limit(size, kind, usage.current_device)) return nullptr;
    record *self = claim_addresses(size, kind, location);
    return self ? add_live_record(self) : nullptr;
}

allocation *memory_allocate_in_place(uint8_t *data, size_t size, const source_location *location) {
    if (!is_within_limit(size, MEMORY_DEVICE, usage.current_device)) return nullptr;
    record *self = claim_addresses(size, MEMORY_DEVICE, location);
    if (!self) return nullptr;
    self->buffer.data = data;
    self->buffer.borrows_data = true;
    return add_live_record(self);
}

allocation *memory_reserve(size_t size, const source_location *location) {
    if (size > MIN(usage.limit, UINT32_MAX - ARENA_GRANULE)) return nullptr;
    record *self = claim_addresses(size, MEMORY_DEVICE, location);
    if (!self) return nullptr;
    self->buffer.freed = self->buffer.is_pooled = self->buffer.is_from_graph = true;
    self->buffer.reference_count = 1;
    return &self->buffer;
}

bool memory_commit(allocation *buffer) {
    if (!is_within_limit(buffer->size, buffer->kind, buffer->device)) return false;
    buffer->freed = false;
    buffer->freed_at.count = 0;
    add_live_record((record *)buffer);
    return true;
}

allocation *memory_register(void *bytes, size_t size, const source_location *location) {
    if (find_registered((uintptr_t)bytes, size)) return nullptr;
    record *self = create_record(size, MEMORY_PINNED, location);
    self->buffer.base = (uintptr_t)bytes;
    self->buffer.data = bytes;
    self->buffer.written_below = size;
    TAILQ_INSERT_TAIL(&live, self, link);
    LIST_PUSH(registered, &self->buffer);
    usage.live_allocations++;
    return &self->buffer;
}

static void delete_record(record *self) {
    arena_release(get_arena(&self->buffer), &self->buffer, self->span);
    free(self->buffer.name);
    free(self->buffer.array);
    free(self);
}

static void release_storage(record *self) {
    allocation *buffer = &self->buffer;
    if (memory_is_host_visible(buffer)) {
        madvise(host_arena.alias + (self->span.start - host_arena.start), self->span.size,
                MADV_REMOVE);
        mprotect(address_to_pointer(self->span.start), self->span.size, PROT_NONE);
    } else if (!buffer->borrows_data) {
        storage_free(buffer->data, buffer->size);
    }
    free(buffer->state);
    buffer->data = buffer->state = nullptr;
    buffer->written_below = 0;
}

static void add_freed_record(record *self) {
    TAILQ_INSERT_TAIL(&freed, self, link);
    freed_count++;
    record *oldest = TAILQ_FIRST(&freed);
    while (freed_count > MAX_FREED_RECORDS && !oldest->buffer.use) {
        record *next = TAILQ_NEXT(oldest, link);
        TAILQ_REMOVE(&freed, oldest, link);
        freed_count--;
        delete_record(oldest);
        oldest = next;
    }
}

void memory_free(allocation *buffer, const source_location *location) {
    record *self = (record *)buffer;
    TAILQ_REMOVE(&live, self, link);
    if (memory_is_registered(buffer)) {
        size_t index = 0;
        while (registered.items[index] != buffer) index++;
        registered.items[index] = registered.items[--registered.count];
        usage.live_allocations--;
        delete_record(self);
        return;
    }
    add_usage(buffer, -get_counted_bytes(buffer));
    usage.live_allocations -= memory_is_owned_by_host(buffer);
    release_storage(self);
    buffer->freed = true;
    if (location) buffer->freed_at = *location;
    if (!buffer->reference_count) add_freed_record(self);
}

void memory_remove_reference(allocation *buffer) {
    if (--buffer->reference_count == 0 && buffer->freed) add_freed_record((record *)buffer);
}

void memory_set_state(allocation *buffer, size_t offset, size_t bytes, int state) {
    if (!buffer->state || !bytes) return;
    size_t end = offset + bytes, prefix_end = buffer->written_below;
    if (state == BYTE_WRITTEN && offset <= prefix_end) {
        buffer->written_below = MAX(prefix_end, end);
        return;
    }
    if (offset < prefix_end) {
        /* Bytes that leave the written prefix need explicit states. */
        if (end < prefix_end) memset(buffer->state + end, BYTE_WRITTEN, prefix_end - end);
        buffer->written_below = offset;
    }
    memset(buffer->state + offset, state, bytes);
}

void memory_add_allocation_location(finding *found, const allocation *buffer) {
    /* A named buffer is a variable or a test's buffer, so no student line allocated it. */
    if (buffer && !buffer->name) finding_add_history(found, &buffer->allocated_at, "allocated");
}

char *memory_describe(const allocation *buffer) {
    if (buffer->name) return sim_format("`%s`", buffer->name);
    if (buffer->array) return sim_format("a CUDA array of %zu bytes", buffer->size);
    const char *article = buffer->kind == MEMORY_PINNED    ? "a pinned"
                          : buffer->kind == MEMORY_MANAGED ? "a managed"
                                                           : "an";
    return sim_format("%s allocation of %zu byte%s", article, buffer->size,
                      buffer->size == 1 ? "" : "s");
}
