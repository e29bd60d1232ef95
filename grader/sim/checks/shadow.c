#include "sim/checks/shadow.h"

#include <string.h>

constexpr int MAX_RECORDS = 1 << (32 - TAG_SHIFT);

access_record *shadow_record_chunks[MAX_RECORDS / RECORDS_PER_CHUNK];

static size_t get_slot_bytes(const shadow *cells) {
    size_t count = ((cells->bytes - 1) >> cells->shift) + 1;
    return (cells->is_coarse ? count / LANES + 1 : count) * sizeof(uint32_t);
}

struct free_slot {
    struct free_slot *next;
    size_t bytes;
};

static uint32_t *allocate_slot(worker_state *worker, const shadow *cells) {
    struct free_slot *reusable = worker->checks.free_slots;
    if (!reusable || reusable->bytes < get_slot_bytes(cells) ||
        reusable->bytes > 2 * get_slot_bytes(cells))
        return bump_alloc(&worker->allocator, get_slot_bytes(cells));
    worker->checks.free_slots = reusable->next;
    return (uint32_t *)reusable;
}

uint32_t *shadow_get_slot(worker_state *worker, shadow *cells, int slot) {
    if (!cells->slots[slot])
        cells->slots[slot] = memset(allocate_slot(worker, cells), 0, get_slot_bytes(cells));
    return cells->slots[slot];
}

void shadow_refine(worker_state *worker, shadow *cells, uint32_t bytes) {
    uint8_t shift = (uint8_t)__builtin_ctz(bytes);
    if (shadow_is_empty(cells)) cells->shift = shift;
    if (shift >= cells->shift && !cells->is_coarse) return;
    const shadow old = *cells;
    cells->shift = MIN(shift, old.shift);
    cells->is_coarse = false;
    for (int slot = 0; slot < SHADOW_SLOTS; slot++) {
        if (!old.slots[slot]) continue;
        uint32_t *tags = cells->slots[slot] = allocate_slot(worker, cells);
        for (size_t i = 0; i < get_slot_bytes(cells) / sizeof *tags; i++) {
            uint32_t cell = (uint32_t)i >> (old.shift - cells->shift);
            tags[i] = old.is_coarse ? old.slots[slot][cell / LANES] | cell % LANES
                                    : old.slots[slot][cell];
        }
    }
}

/* Whether a cell's tag is the previous cell's plus one lane, or both are empty. */
static uint32_t continues_run(const uint32_t *tag) {
    uint32_t empty = 1 << TAG_SHIFT;
    return (tag[0] == tag[-1] + 1) | ((tag[0] < empty) & (tag[-1] < empty));
}

void shadow_pack(worker_state *worker, shadow *cells) {
    size_t count = get_slot_bytes(cells) / sizeof(uint32_t), runs[SHADOW_SLOTS];
    for (int slot = 0; slot < SHADOW_SLOTS; slot++) {
        const uint32_t *tags = cells->slots[slot];
        uint32_t continued_count = 0;
        if (!tags) continue;
#pragma omp simd reduction(+ : continued_count)
        for (size_t i = 1; i < count; i++) continued_count += continues_run(tags + i);
        runs[slot] = count - continued_count;
        if (runs[slot] * 4 > count) return;
    }
    for (int slot = 0; slot < SHADOW_SLOTS; slot++) {
        uint32_t *tags = cells->slots[slot];
        if (!tags) continue;
        uint32_t *pair = cells->slots[slot] =
            bump_alloc(&worker->allocator, runs[slot] * 2 * sizeof *pair);
        for (size_t start = 0, end = 1; start < count; start = end++) {
            while (end < count && continues_run(tags + end)) end++;
            *pair++ = (uint32_t)(end - start);
            *pair++ = tags[start];
        }
        struct free_slot *reusable = (struct free_slot *)tags;
        *reusable = (struct free_slot){worker->checks.free_slots, get_slot_bytes(cells)};
        worker->checks.free_slots = reusable;
    }
    cells->is_packed = true;
}

void shadow_unpack(worker_state *worker, shadow *cells) {
    for (int slot = 0; slot < SHADOW_SLOTS; slot++) {
        const uint32_t *pair = cells->slots[slot];
        if (!pair) continue;
        uint32_t *tag = cells->slots[slot] = allocate_slot(worker, cells);
        for (const uint32_t *end = tag + get_slot_bytes(cells) / sizeof *tag; tag < end; pair += 2)
            for (uint32_t i = 0; i < pair[0]; i++) *tag++ = pair[1] >> TAG_SHIFT ? pair[1] + i : 0;
    }
    cells->is_packed = false;
}

void shadow_allocate_chunk(worker_state *worker) {
    uint32_t first = atomic_fetch_add(&worker->launch->checks.record_count, RECORDS_PER_CHUNK);
    if (first >= MAX_RECORDS)
        worker_refuse_launch(worker, findings_report_limit,
                             "33 million requests to written memory in a launch");
    shadow_record_chunks[first / RECORDS_PER_CHUNK] =
        bump_alloc(&worker->allocator, RECORDS_PER_CHUNK * sizeof **shadow_record_chunks);
    worker->checks.next_record = first + !first; /* Tag 0 is an empty slot. */
    worker->checks.end_record = first + RECORDS_PER_CHUNK;
}

void shadow_clear_shared(block_state *block) {
    block_checks *checks = &block->checks;
    checks->first_record += (uint32_t)checks->records.count + !checks->first_record;
    checks->records.count = 0;
    checks->last_warp = (warp_records){};
    if (checks->first_record < MAX_RECORDS / 2) return;
    checks->first_record = 1;
    for (size_t i = 0; i < block->worker->launch->kernel->arrays.count; i++) {
        shadow *cells = &block->arrays[i].cells;
        for (int slot = 0; slot < SHADOW_SLOTS; slot++)
            if (cells->slots[slot]) memset(cells->slots[slot], 0, get_slot_bytes(cells));
    }
}
