#include "sim/checks/allocation_use.h"

#include "sim/checks/footprint.h"
#include "sim/checks/shadow.h"
#include "sim/machine/vector/vector.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

/* After this many retries for writes to untracked allocations, every allocation is tracked. */
constexpr int MAX_RETRIES = 3;
constexpr int SPINS_BEFORE_YIELD = 256;
constexpr int RECENT_PAGES = 512;
/* A page that is accessed again repeatedly stays unpacked. */
constexpr int MAX_PACKINGS = 2;
/* A larger allocation would take long to save, if a launch makes only a few atomics. */
constexpr size_t MAX_ACCUMULATOR_BYTES = 64 << 20;

static size_t count_pages(const allocation_use *use) {
    return ((size_t)use->region.size + TRACKED_PAGE_BYTES - 1) / TRACKED_PAGE_BYTES;
}

static uint32_t get_page_bytes(const memory_region *region, size_t start) {
    return (uint32_t)MIN(region->size - start, TRACKED_PAGE_BYTES);
}

/* An observer, and the debugger, may read the bytes before the atomics are applied. */
static bool can_accumulate(const launch_state *launch, const memory_region *region,
                           const op *access_op) {
    const exec_request *request = launch->request;
    return op_is_deferrable_atomic(access_op) && region->written_below == region->size &&
           region->size <= MAX_ACCUMULATOR_BYTES && !request->observers && !request->control;
}

static allocation_use *create_use(worker_state *worker, allocation *buffer, bool writes,
                                  const op *access_op) {
    launch_checks *checks = &worker->launch->checks;
    allocation_use *use = bump_alloc_zeroed(&worker->allocator, sizeof *use);
    uint32_t size = (uint32_t)MIN(buffer->size, UINT32_MAX);
    use->region =
        (memory_region){.space = buffer->kind == MEMORY_CONSTANT ? SPACE_CONSTANT : SPACE_GLOBAL,
                        .size = size,
                        .written_below = buffer->state ? (uint32_t)buffer->written_below : size,
                        .base = buffer->base,
                        .data = buffer->data,
                        .state = buffer->state,
                        .buffer = buffer};
    bool must_track = checks->is_irreversible || checks->retry_count >= MAX_RETRIES ||
                      buffer->kind == MEMORY_CONSTANT ||
                      hash_table_get(&worker->launch->kernel->read_write_buffers, buffer->base);
    if (!must_track && can_accumulate(worker->launch, &use->region, access_op))
        use->accumulator_op = access_op;
    use->is_tracked = must_track || (writes && !use->accumulator_op);
    use->region.is_race_checked = use->is_tracked && buffer->kind != MEMORY_CONSTANT;
    use->needs_footprint =
        worker->launch->request->needs_device_footprints || memory_is_host_visible(buffer);
    if (use->is_tracked || use->needs_footprint)
        use->directory = bump_alloc_zeroed(&worker->allocator,
                                           (count_pages(use) / TABLE_PAGES + 1) * sizeof(void *));
    LIST_PUSH(checks->uses, use);
    checks->used_bytes += size;
    __atomic_store_n(&buffer->use, use, __ATOMIC_RELEASE);
    return use;
}

allocation_use *allocation_use_begin(worker_state *worker, allocation *buffer, bool writes,
                                     const op *access_op) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    launch_checks *checks = &worker->launch->checks;
    pthread_mutex_lock(&lock);
    allocation_use *use = buffer->use ? buffer->use : create_use(worker, buffer, writes, access_op);
    bool needs_retry = use->accumulator_op
                           ? !op_is_same_deferrable_atomic(access_op, use->accumulator_op)
                           : writes && !use->is_tracked;
    if (needs_retry &&
        !(*hash_table_get_or_insert(&worker->launch->kernel->read_write_buffers, buffer->base))++)
        checks->retry_count++;
    pthread_mutex_unlock(&lock);
    if (needs_retry) worker_retry_launch(worker);
    return use;
}

void allocation_use_save_accumulator(allocation_use *use) {
    if (use->old_data) return;
    use->old_data =
        memcpy(sim_realloc(nullptr, use->region.size), use->region.data, use->region.size);
}

/* Stores `value` in `slot` unless another worker has stored first. Returns the slot's value. */
static void *publish_pointer(_Atomic(void *) *slot, void *value) {
    void *found = nullptr;
    return atomic_compare_exchange_strong(slot, &found, value) ? value : found;
}

static tracked_page *get_page(worker_state *worker, allocation_use *use, uint32_t start) {
    uint32_t index = start / TRACKED_PAGE_BYTES;
    _Atomic(void *) *slot = &use->directory[index / TABLE_PAGES], *pages = *slot;
    if (!pages)
        pages = publish_pointer(slot,
                                bump_alloc_zeroed(&worker->allocator, TABLE_PAGES * sizeof *pages));
    tracked_page *page = pages[index % TABLE_PAGES];
    if (page) return page;
    page = bump_alloc_zeroed(&worker->allocator, sizeof *page);
    page->cells = (shadow){.bytes = get_page_bytes(&use->region, start), .is_coarse = true};
    return publish_pointer(&pages[index % TABLE_PAGES], page);
}

const tracked_page *allocation_use_find_page(const allocation_use *use, size_t *index) {
    for (; *index < count_pages(use); ++*index) {
        _Atomic(void *) *pages = use->directory[*index / TABLE_PAGES];
        if (pages && pages[*index % TABLE_PAGES]) return pages[*index % TABLE_PAGES];
        if (!pages) *index |= TABLE_PAGES - 1;
    }
    return nullptr;
}

static void lock_page(worker_state *worker, tracked_page *page) {
    for (int spins = 1; atomic_exchange_explicit(&page->locked, true, memory_order_acquire);
         spins++) {
        /* A worker that aborts leaves its page locked. */
        if (worker->launch->is_aborted || worker->launch->is_over_budget)
            longjmp(worker->abort_target, 1);
        if (spins > SPINS_BEFORE_YIELD) sched_yield();
    }
}

static uint8_t zero_page[TRACKED_PAGE_BYTES];

/* Most outputs start as one repeated value, so a page shares the previous page's copy if it can. */
static uint8_t *save_data(worker_state *worker, const uint8_t *data, uint32_t bytes) {
    uint8_t *previous = worker->checks.last_saved_page;
    if (previous && !memcmp(data, previous, bytes)) return previous;
    uint8_t *saved = memcpy(bump_alloc(&worker->allocator, bytes), data, bytes);
    if (bytes == TRACKED_PAGE_BYTES) worker->checks.last_saved_page = saved;
    return saved;
}

static void save_page(worker_state *worker, const memory_region *region, tracked_page *page,
                      uint32_t start) {
    uint32_t bytes = get_page_bytes(region, start);
    page->old_data = save_data(worker, region->data + start, bytes);
    if (start + bytes <= region->written_below) return;
    static_assert(BYTE_UNWRITTEN == 0);
    page->old_state = zero_page;
    if (start >= region->written_below && !memcmp(region->state + start, zero_page, bytes)) return;
    page->old_state = memcpy(bump_alloc(&worker->allocator, bytes), region->state + start, bytes);
    if (start < region->written_below)
        memset(page->old_state, BYTE_WRITTEN, region->written_below - start);
}

static void unlock_page(tracked_page *page) {
    atomic_store_explicit(&page->locked, false, memory_order_release);
}

[[gnu::noinline]] static void add_recent_page(worker_state *worker, tracked_page *page) {
    if (!worker->checks.recent_pages)
        worker->checks.recent_pages =
            bump_alloc_zeroed(&worker->allocator, RECENT_PAGES * sizeof(tracked_page *));
    tracked_page **ring_entry =
        &worker->checks.recent_pages[worker->checks.recent_count++ % RECENT_PAGES];
    tracked_page *oldest = *ring_entry;
    *ring_entry = page;
    if (!oldest) return;
    lock_page(worker, oldest);
    shadow_pack(worker, &oldest->cells);
    oldest->is_recent = false;
    oldest->pack_count++;
    unlock_page(oldest);
}

void allocation_use_unlock_page(worker_state *worker, tracked_page *page) {
    const shadow *cells = &page->cells;
    bool enters_ring = cells->shift < 2 && !cells->is_coarse &&
                       cells->bytes == TRACKED_PAGE_BYTES && !page->is_recent &&
                       page->pack_count < MAX_PACKINGS;
    if (enters_ring) page->is_recent = true;
    unlock_page(page);
    if (enters_ring) add_recent_page(worker, page);
}

[[gnu::noinline]] static tracked_page *prepare_page(worker_state *worker, allocation_use *use,
                                                    uint32_t start, bool writes) {
    tracked_page *page = get_page(worker, use, start);
    if (worker->launch->is_parallel) lock_page(worker, page);
    if (page->cells.is_packed) shadow_unpack(worker, &page->cells);
    if (writes && !page->old_data && !worker->launch->checks.is_irreversible)
        save_page(worker, &use->region, page, start);
    return page;
}

tracked_page *allocation_use_lock_page(worker_state *worker, allocation_use *use, uint32_t start,
                                       bool writes) {
    tracked_page *page = allocation_use_peek_page(use, start);
    if (page && (!worker->launch->is_parallel ||
                 !atomic_exchange_explicit(&page->locked, true, memory_order_acquire))) {
        if (!page->cells.is_packed && (!writes || page->old_data)) return page;
        unlock_page(page);
    }
    return prepare_page(worker, use, start, writes);
}

static uint32_t get_page_lanes(const region_access *part, const page_iterator *iterator) {
    uint32_t others = iterator->remaining_lanes & (iterator->remaining_lanes - 1);
    if (!others ||
        (part->span && (part->start ^ (part->start + part->span - 1)) < TRACKED_PAGE_BYTES))
        return iterator->remaining_lanes;
    return iterator->remaining_lanes &
           vector->find_equal(part->offsets, iterator->start, -TRACKED_PAGE_BYTES);
}

bool allocation_use_next_page(worker_state *worker, const region_access *part, bool writes,
                              page_iterator *iterator) {
    if (iterator->page) allocation_use_unlock_page(worker, iterator->page);
    if (!iterator->remaining_lanes) return false;
    iterator->start =
        part->offsets[get_first_lane(iterator->remaining_lanes)] & -TRACKED_PAGE_BYTES;
    iterator->lanes = get_page_lanes(part, iterator);
    iterator->remaining_lanes &= ~iterator->lanes;
    iterator->page =
        allocation_use_lock_page(worker, part->region->buffer->use, iterator->start, writes);
    return true;
}

static void roll_back_writes(const allocation_use *use) {
    const memory_region *region = &use->region;
    if (use->old_data) memcpy(region->data, use->old_data, region->size);
    const tracked_page *page;
    for (size_t i = 0; use->is_tracked && (page = allocation_use_find_page(use, &i)); i++) {
        if (!page->old_data) continue;
        size_t start = i * TRACKED_PAGE_BYTES, bytes = get_page_bytes(region, start);
        memcpy(region->data + start, page->old_data, bytes);
        if (page->old_state)
            memcpy(region->state + start, page->old_state, bytes);
        else if (start + bytes > region->written_below)
            memset(region->state + start, BYTE_WRITTEN, bytes);
    }
}

static void advance_written_prefix(allocation *buffer) {
    size_t prefix_end = buffer->written_below;
    if (!buffer->state || prefix_end >= buffer->size) return;
    const uint8_t *first_unwritten =
        memchr(buffer->state + prefix_end, BYTE_UNWRITTEN, buffer->size - prefix_end);
    buffer->written_below =
        first_unwritten ? (size_t)(first_unwritten - buffer->state) : buffer->size;
}

void allocation_use_end_attempt(launch_state *launch, bool commit) {
    LIST_EACH(use, launch->checks.uses) {
        allocation *buffer = (*use)->region.buffer;
        buffer->use = nullptr;
        if (buffer->freed) continue;
        if (!commit) roll_back_writes(*use);
        free((*use)->old_data);
        if (commit && (*use)->is_tracked) advance_written_prefix(buffer);
        for (int writes = 0; commit && (*use)->needs_footprint && writes < 2; writes++)
            footprint_add_to_result(launch, *use, writes);
    }
    free(launch->checks.uses.items);
    memset(&launch->checks.uses, 0, sizeof launch->checks.uses);
    launch->checks.record_count = 0;
    launch->checks.used_bytes = 0;
}
