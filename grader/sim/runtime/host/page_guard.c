/* Keeps page protection consistent with the hazards of host-visible memory. */
#include "sim/runtime/host/page_guard.h"

#include "sim/machine/arena.h"
#include "sim/runtime/hazards.h"
#include "sim/runtime/host/single_step.h"
#include "sim/runtime/runtime.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef enum { GUARD_NOTHING, GUARD_WRITES, GUARD_ALL } guard_level;

static const int PROTECTIONS[] = {PROT_READ | PROT_WRITE, PROT_READ, PROT_NONE};

static page_guard_state *const state = &runtime.page_guard;

static size_t get_page_size(void) {
    return (size_t)getpagesize();
}

static size_t count_pages(const allocation *buffer) {
    return ROUND_UP(buffer->size, get_page_size()) / get_page_size();
}

/* Whether a host write (or read, unless `writes`) conflicts at every byte of `bytes`. */
static bool conflicts_on_all_bytes(const allocation *buffer, exec_range bytes, bool writes) {
    while (bytes.start < bytes.end) {
        const hazard *conflict =
            hazards_find_host_conflict(buffer, (exec_range){bytes.start, bytes.start + 1}, writes);
        if (!conflict) return false;
        bytes.start = hazards_find_range(conflict, bytes.start)->end;
    }
    return true;
}

static bool conflicts_on_any_byte(const allocation *buffer, exec_range bytes, bool writes) {
    return hazards_find_host_conflict(buffer, bytes, writes) != nullptr;
}

static bool add_partial_page(allocation *buffer, size_t page) {
    for (size_t i = 0; i < state->partial_page_count; i++)
        if (state->partial_pages[i].buffer == buffer && state->partial_pages[i].page == page)
            return true;
    if (state->partial_page_count == COUNT_OF(state->partial_pages)) return false;
    state->partial_pages[state->partial_page_count++] = (partial_page){buffer, page};
    return true;
}

typedef bool conflict_predicate(const allocation *buffer, exec_range bytes, bool writes);

static guard_level compute_level(conflict_predicate *has_conflict, const allocation *buffer,
                                 size_t page) {
    exec_range bytes = {page * get_page_size(), MIN((page + 1) * get_page_size(), buffer->size)};
    if (!has_conflict(buffer, bytes, true)) return GUARD_NOTHING;
    return has_conflict(buffer, bytes, false) ? GUARD_ALL : GUARD_WRITES;
}

static guard_level get_required_level(allocation *buffer, size_t page) {
    guard_level exact_level = compute_level(conflicts_on_all_bytes, buffer, page);
    if (exact_level == GUARD_ALL || !single_step_is_available()) return exact_level;
    guard_level strict_level = compute_level(conflicts_on_any_byte, buffer, page);
    return strict_level != exact_level && add_partial_page(buffer, page) &&
                   !state->are_partial_pages_open
               ? strict_level
               : exact_level;
}

static bool protect_pages(const allocation *buffer, size_t first_page, size_t count,
                          guard_level level) {
    memset(buffer->order->page_guards + first_page, (int)level, count);
    return mprotect(address_to_pointer(buffer->base + first_page * get_page_size()),
                    count * get_page_size(), PROTECTIONS[level]) == 0;
}

/* Linux limits the number of mappings. At that limit, the whole buffer is left unprotected. */
static void protect_pages_or_disable(const allocation *buffer, size_t first_page, size_t count,
                                     guard_level level) {
    if (!protect_pages(buffer, first_page, count, level) &&
        !protect_pages(buffer, 0, count_pages(buffer), GUARD_NOTHING))
        sim_stop_on_exhaustion("memory mappings (see vm.max_map_count)");
}

void page_guard_update(allocation *buffer, exec_range bytes) {
    if (bytes.start == bytes.end || !memory_is_host_visible(buffer) || memory_is_registered(buffer))
        return;
    if (!buffer->order->page_guards) {
        buffer->order->page_guards = sim_alloc(count_pages(buffer), 1);
        state->guarded_buffer_count++;
    }
    size_t end = ROUND_UP(bytes.end, get_page_size()) / get_page_size();
    for (size_t page = bytes.start / get_page_size(); page < end;) {
        guard_level level = get_required_level(buffer, page);
        size_t first_page = page++;
        if (buffer->order->page_guards[first_page] == level) continue;
        while (page < end && get_required_level(buffer, page) == level) page++;
        protect_pages_or_disable(buffer, first_page, page - first_page, level);
    }
}

void page_guard_remove_buffer(allocation *buffer) {
    state->guarded_buffer_count -= buffer->order->page_guards != nullptr;
    free(buffer->order->page_guards);
    for (size_t i = state->partial_page_count; i-- > 0;)
        if (state->partial_pages[i].buffer == buffer)
            state->partial_pages[i] = state->partial_pages[--state->partial_page_count];
}

bool page_guard_is_active(void) {
    return state->guarded_buffer_count > 0;
}

void page_guard_unprotect_page(allocation *buffer, size_t offset) {
    if (buffer->order && buffer->order->page_guards)
        protect_pages_or_disable(buffer, offset / get_page_size(), 1, GUARD_NOTHING);
}

void page_guard_set_partial_pages(bool is_enabled) {
    state->are_partial_pages_open = !is_enabled;
    for (size_t i = 0; i < state->partial_page_count; i++) {
        size_t start = state->partial_pages[i].page * get_page_size();
        page_guard_update(state->partial_pages[i].buffer, (exec_range){start, start + 1});
    }
}
