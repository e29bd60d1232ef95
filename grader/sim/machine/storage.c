#include "sim/machine/storage.h"

#include "sim/machine/arena.h"
#include "sim/util/util.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

constexpr size_t HUGE_PAGE_BYTES = 1 << 21;
constexpr size_t CACHE_LINE_BYTES = 64;

static bool has_sparse_pages;

void storage_enable_sparse_pages(void) {
    has_sparse_pages = true;
}

static bool is_sparse(size_t size) {
    return has_sparse_pages && size >= HUGE_PAGE_BYTES;
}

static uint8_t *map_sparse_pages(size_t size) {
    void *bytes = mmap(nullptr, size + STORAGE_PADDING_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED) sim_stop_on_exhaustion("memory");
    madvise(bytes, size, MADV_NOHUGEPAGE);
    return bytes;
}

uint8_t *storage_allocate(size_t size) {
    if (is_sparse(size)) return map_sparse_pages(size);
    bool is_huge = size >= HUGE_PAGE_BYTES;
    void *bytes;
    if (posix_memalign(&bytes, is_huge ? HUGE_PAGE_BYTES : CACHE_LINE_BYTES,
                       size + STORAGE_PADDING_BYTES))
        sim_stop_on_exhaustion("memory");
    if (is_huge) madvise(bytes, size, MADV_HUGEPAGE);
    return memset(bytes, SIM_UNINITIALIZED_BYTE, size);
}

uint8_t *storage_allocate_states(size_t size) {
    static_assert(BYTE_UNWRITTEN == 0);
    uint8_t *states = sim_alloc(size + STORAGE_PADDING_BYTES, 1);
    size_t skipped_bytes = -(uintptr_t)states % HUGE_PAGE_BYTES;
    if (!has_sparse_pages && size >= skipped_bytes + HUGE_PAGE_BYTES)
        madvise(states + skipped_bytes, size - skipped_bytes, MADV_HUGEPAGE);
    return states;
}

void storage_free(uint8_t *bytes, size_t size) {
    if (is_sparse(size))
        munmap(bytes, size + STORAGE_PADDING_BYTES);
    else
        free(bytes);
}

static void map_periods(uint8_t *start, size_t size, int flags, int descriptor, uint64_t offset,
                        size_t period) {
    for (size_t mapped = 0; mapped < size; mapped += period)
        if (mmap(start + mapped, MIN(period, size - mapped), PROT_READ | PROT_WRITE,
                 flags | MAP_FIXED, descriptor, (off_t)offset) == MAP_FAILED)
            sim_stop_on_exhaustion("memory mappings (see vm.max_map_count)");
}

bool storage_map_file(const allocation *buffer, int descriptor, uint64_t offset, size_t period) {
    size_t page_bytes = (size_t)getpagesize(), size = buffer->size;
    if (!is_sparse(size) || offset % page_bytes || (period < size && period % page_bytes) ||
        buffer->kind == MEMORY_MANAGED)
        return false;
    /* Host code and kernels access pinned memory at different addresses, which must agree. */
    bool is_pinned = buffer->kind == MEMORY_PINNED;
    map_periods(buffer->data, size, is_pinned ? MAP_SHARED : MAP_PRIVATE, descriptor, offset,
                period);
    if (is_pinned)
        map_periods(address_to_pointer(buffer->base), size, MAP_SHARED, descriptor, offset, period);
    return true;
}
