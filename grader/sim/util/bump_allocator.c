#include "sim/util/bump_allocator.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

constexpr int ALIGNMENT = 64;
constexpr int SLAB_BYTES = 2 << 20;
constexpr int MIN_RETAINED_SLABS = 32;

static char *allocate_slab(bool is_first) {
    char *slab = aligned_alloc(SLAB_BYTES, SLAB_BYTES);
    if (!slab) sim_stop_on_exhaustion("memory");
    if (!is_first) madvise(slab, SLAB_BYTES, MADV_HUGEPAGE);
    return slab;
}

void *bump_alloc(bump_allocator *self, size_t bytes) {
    bytes = ROUND_UP(MAX(bytes, 1), ALIGNMENT);
    if (bytes > SLAB_BYTES / 4) {
        LIST_PUSH(self->large_blocks, sim_alloc_aligned(bytes));
        return self->large_blocks.items[self->large_blocks.count - 1];
    }
    if (bytes > self->remaining_bytes) {
        if (self->slabs_used == self->slabs.count)
            LIST_PUSH(self->slabs, allocate_slab(!self->slabs_used));
        self->slabs_used++;
        self->remaining_bytes = SLAB_BYTES;
    }
    self->remaining_bytes -= bytes;
    return self->slabs.items[self->slabs_used - 1] + (SLAB_BYTES - self->remaining_bytes - bytes);
}

void *bump_alloc_zeroed(bump_allocator *self, size_t bytes) {
    return memset(bump_alloc(self, bytes), 0, bytes);
}

void bump_reset(bump_allocator *self) {
    while (self->large_blocks.count) free(self->large_blocks.items[--self->large_blocks.count]);
    while (self->slabs.count > MAX(self->slabs_used, MIN_RETAINED_SLABS))
        free(self->slabs.items[--self->slabs.count]);
    self->slabs_used = self->remaining_bytes = 0;
}
