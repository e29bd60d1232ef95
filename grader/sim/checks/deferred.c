#include "sim/checks/deferred.h"

#include <string.h>

constexpr size_t MAX_ACCESSES = 1 << 14;
constexpr size_t MAX_FORMS = 1 << 12;
/* Up to this many forms outlive a barrier, so that a loop's ops need not add theirs again. */
constexpr size_t MAX_RETAINED_FORMS = 1 << 9;

static bool reserve_access(block_checks *checks) {
    if (checks->deferred.count >= MAX_ACCESSES || checks->deferred_forms.count >= MAX_FORMS)
        return false;
    LIST_RESERVE_ONE(checks->deferred);
    return true;
}

static deferred_form *add_form(block_checks *checks, const op *access_op, uint32_t bytes) {
    LIST_GROW(checks->deferred_forms);
    deferred_form *form = &checks->deferred_forms.items[checks->deferred_forms.count - 1];
    form->op = access_op;
    form->bytes = (uint8_t)bytes;
    form->writes = access_op->kind == OP_ATOMIC;
    return form;
}

bool deferred_prepare(warp_state *warp, const op *access_op, uint32_t bytes) {
    block_checks *checks = &warp->block->checks;
    address_pattern *pattern = &warp->stats[access_op->id].addresses;
    if (!reserve_access(checks)) return false;
    if (pattern->cache.form) return true;
    pattern->cache.form = (uint16_t)(checks->deferred_forms.count + 1);
    deferred_form *form = add_form(checks, access_op, bytes);
    form->lanes = form->record_lanes = pattern->lanes;
    form->is_consecutive = pattern->stride == bytes;
    memcpy(form->deltas, pattern->deltas, ROW_BYTES);
    return true;
}

bool deferred_add_access(warp_state *warp, const memory_access *access, const region_access *part) {
    memory_region *array = part->region;
    /* Narrower cells would need the rules of race_rules.c, which read the access's values. */
    bool is_word_atomic = access->op->kind == OP_ATOMIC && access->op->access.strong &&
                          access->bytes == 4 && array->cells.shift >= 2;
    shadow_phase phase = access->kind == ACCESS_READ ? PHASE_DEFERS_READS : PHASE_DEFERS_ATOMICS;
    block_checks *checks = &warp->block->checks;
    if ((access->kind != ACCESS_READ && !is_word_atomic) || !deferred_allows_phase(array, phase) ||
        !reserve_access(checks))
        return false;
    array->phase = phase;
    uint32_t offset = part->offsets[get_first_lane(part->lanes)];
    deferred_append(warp, (uint32_t)checks->deferred_forms.count, (uint32_t)array->base + offset,
                    false);
    deferred_form *form = add_form(checks, access->op, access->bytes);
    form->lanes = part->lanes;
    form->record_lanes = access->lanes;
    form->is_consecutive = part->is_consecutive;
#pragma omp simd
    for (int lane = 0; lane < LANES; lane++) form->deltas[lane] = part->offsets[lane] - offset;
    return true;
}

void deferred_clear(block_state *block) {
    block_checks *checks = &block->checks;
    checks->deferred.count = 0;
    if (checks->forms_time && checks->deferred_forms.count <= MAX_RETAINED_FORMS) return;
    checks->deferred_forms.count = 0;
    checks->forms_time = checks->barrier_time;
}
