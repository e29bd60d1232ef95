/* Reserves address ranges, and allocates spans within them. */
#include "sim/machine/arena.h"

#include "sim/util/util.h"

#include <sys/mman.h>

constexpr uint64_t GIB = (uint64_t)1 << 30;
constexpr uint64_t SEGMENT = 4 * GIB;

/* Fixed start addresses keep a program's output reproducible. */
constexpr uint64_t UNREADABLE_START = 0x200000000000ULL;
constexpr uint64_t ALIASED_START = 0x300000000000ULL;

/* Reserves less than `size` if the host's address space is small or limited. */
static void reserve_range(arena *self, uint64_t requested_start, uint64_t size, int protection,
                          int flags) {
    for (; size >= GIB; size /= 2) {
        void *start = mmap(address_to_pointer(requested_start), size, protection,
                           flags | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (start == MAP_FAILED) continue;
        madvise(start, size, MADV_DONTDUMP);
        self->owners = sim_alloc(size / ARENA_GRANULE, sizeof(allocation *));
        self->start = (uintptr_t)start;
        self->size = size;
        return;
    }
    sim_stop_on_exhaustion("address space (see `ulimit -v`)");
}

void arena_open_unreadable(arena *self) {
    reserve_range(self, UNREADABLE_START, 128 * GIB, PROT_NONE, MAP_PRIVATE);
}

void arena_open_aliased(arena *self) {
    reserve_range(self, ALIASED_START, 32 * GIB, PROT_READ | PROT_WRITE, MAP_SHARED);
    /* An old size of zero asks for a second mapping of the same pages. */
    self->alias = mremap(address_to_pointer(self->start), 0, self->size, MREMAP_MAYMOVE);
    if (self->alias == MAP_FAILED) sim_stop_on_exhaustion("address space (see `ulimit -v`)");
}

/* Returns the offset just past the last live granule in `span`, or 0 if the span is free. */
static uint64_t find_conflict_end(const arena *self, arena_span span) {
    for (uint64_t end = span.size; end > 0; end -= ARENA_GRANULE) {
        const allocation *owner = *arena_get_owner_slot(self, span.start + end - 1);
        if (owner && !owner->freed) return end;
    }
    return 0;
}

arena_span arena_claim(arena *self, allocation *buffer, size_t redzone_bytes) {
    arena_span span = {.size = ROUND_UP(buffer->size + 2 * redzone_bytes, ARENA_GRANULE)};
    for (int wrap_count = 0; wrap_count < 2;) {
        if (self->cursor + span.size > self->size) {
            self->cursor = 0;
            wrap_count++;
            continue;
        }
        span.start = self->start + self->cursor;
        buffer->base = span.start + redzone_bytes;
        uint64_t segment_remainder = SEGMENT - buffer->base % SEGMENT;
        uint64_t step = buffer->size > segment_remainder
                            ? ROUND_UP(segment_remainder, ARENA_GRANULE)
                            : find_conflict_end(self, span);
        self->cursor += step ? step : span.size;
        if (step) continue;
        for (uint64_t offset = 0; offset < span.size; offset += ARENA_GRANULE)
            *arena_get_owner_slot(self, span.start + offset) = buffer;
        return span;
    }
    return (arena_span){};
}

void arena_release(arena *self, const allocation *buffer, arena_span span) {
    for (uint64_t offset = 0; offset < span.size; offset += ARENA_GRANULE) {
        allocation **owner = arena_get_owner_slot(self, span.start + offset);
        if (*owner == buffer) *owner = nullptr;
    }
}
