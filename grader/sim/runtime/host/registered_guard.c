/* Protects the pages of registered memory that pending work uses in their entirety. */
#include "sim/runtime/host/registered_guard.h"

#include "sim/machine/arena.h"
#include "sim/runtime/call.h"
#include "sim/runtime/hazards.h"

#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

/* Each span costs two mprotect calls per API call, so further spans stay unprotected. */
constexpr int MAX_SPANS = 16;

static registered_guard_state *const state = &runtime.registered_guard;

static void guard_whole_pages(const allocation *buffer, exec_range bytes, bool is_written) {
    uint64_t page_size = (uint64_t)getpagesize();
    uint64_t start = ROUND_UP(buffer->base + bytes.start, page_size);
    uint64_t end = (buffer->base + bytes.end) & -page_size;
    if (end <= start || state->spans.count == MAX_SPANS) return;
    state->has_ever_guarded = true;
    LIST_PUSH(state->spans, (arena_span){start, end - start});
    mprotect(address_to_pointer(start), end - start, is_written ? PROT_NONE : PROT_READ);
}

/* Adjacent ranges, such as a pipeline's chunks, are merged into one span. */
static void guard_hazards(const allocation *buffer, bool is_written) {
    exec_range merged = {};
    LIST_EACH(entry, buffer->order->hazards) {
        const hazard *pending = *entry;
        if (!pending->excludes_host || pending->writes != is_written) continue;
        for (const exec_range *range = pending->ranges;
             range < pending->ranges + pending->range_count; range++) {
            if (range->start < merged.start || range->start > merged.end) {
                guard_whole_pages(buffer, merged, is_written);
                merged = *range;
            }
            merged.end = MAX(merged.end, range->end);
        }
    }
    guard_whole_pages(buffer, merged, is_written);
}

void registered_guard_protect(void) {
    const allocation *buffer;
    for (size_t i = 0; (buffer = memory_get_registered(i)); i++) {
        if (!buffer->order) continue;
        guard_hazards(buffer, false);
        guard_hazards(buffer, true);
    }
}

void registered_guard_unprotect(void) {
    LIST_EACH(pages, state->spans)
    mprotect(address_to_pointer(pages->start), pages->size, PROT_READ | PROT_WRITE);
    state->spans.count = 0;
}

bool registered_guard_handle_fault(uint64_t address, bool writes, uintptr_t instruction) {
    static thread_local uint64_t last_retried_address;
    if (!state->has_ever_guarded) return false;
    call_lock();
    allocation *buffer = memory_find(address);
    bool can_retry = buffer && memory_is_registered(buffer);
    size_t offset = can_retry ? address - buffer->base : 0;
    /* Another thread may have synchronized since the fault, so retry each address once. */
    if (can_retry &&
        !hazards_check_host_access(buffer, (exec_range){offset, offset + 1}, writes, instruction)) {
        can_retry = address != last_retried_address;
        last_retried_address = address;
    }
    call_unlock();
    return can_retry;
}
