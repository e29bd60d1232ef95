/* Atomic operations and fences. */
#include "sim/checks/allocation_use.h"
#include "sim/checks/sync.h"
#include "sim/checks/taint.h"
#include "sim/exec/atomic_operation.h"
#include "sim/exec/handlers.h"
#include "sim/machine/vector/vector.h"

#include <string.h>

static void apply_per_lane(memory_access *access, warp_state *warp, const region_access *part) {
    const op *self = access->op;
    uint32_t bits = access->bytes * 8;
    EACH_LANE_IN_ORDER(lane, part->lanes, op_reserves_index(self)) {
        uint8_t *address = part->region->data + part->offsets[lane];
        uint64_t replacement =
            self->variant == ATOMIC_CAS ? warp_get_value(warp, self->operands[2], bits, lane) : 0;
        uint64_t old =
            apply_atomic_at(address, self, warp_get_value(warp, self->operands[1], bits, lane),
                            replacement, part->region->space == SPACE_GLOBAL);
        if (!warp->worker->has_progressed)
            warp->worker->has_progressed = memcmp(address, &old, access->bytes) != 0;
        warp_set_value(warp, self->results[0], bits, lane, old);
    }
}

/* The fast path for 32-bit additions, which are nearly all atomics. */
static void add_words(memory_access *access, warp_state *warp, const region_access *part) {
    const uint32_t *values = warp_get_row(warp, access->op->operands[1]);
    uint32_t *old_values = access->words[0], changes = 0;
    uint8_t *data = part->region->data;
    bool is_float = access->op->form, in_global = part->region->space == SPACE_GLOBAL;
    if (!is_float && part->lanes == ALL_LANES && access->op->access.result_unused) {
#pragma GCC unroll 32
        for (int lane = 0; lane < LANES; lane++)
            *(uint32_t *)(data + part->offsets[lane]) += values[lane];
        warp->worker->has_progressed |= vector->find_equal(values, 0, UINT32_MAX) != ALL_LANES;
        return;
    }
    EACH_LANE_IN_ORDER(lane, part->lanes, op_reserves_index(access->op)) {
        uint32_t *address = (uint32_t *)(data + part->offsets[lane]), old = *address;
        *address = is_float ? add_f32(old, values[lane], in_global) : old + values[lane];
        changes |= *address ^ old;
        old_values[lane] = old;
    }
    warp->worker->has_progressed |= changes != 0;
}

void atomic_apply(memory_access *access, warp_state *warp, const region_access *part) {
    const op *self = access->op;
    if (part->region->written_below < part->region->size) {
        bool reads = self->variant != ATOMIC_EXCHANGE || !self->access.result_unused;
        uint32_t unwritten_lanes = reads ? vector->find_unwritten(part, access->bytes) : 0;
        /* Which block comes first decides which one finds the bytes unwritten. */
        if (unwritten_lanes && part->region->space == SPACE_GLOBAL)
            worker_require_serial(warp->worker);
        if (unwritten_lanes) taint_load_bytes(warp, access, part, unwritten_lanes);
        vector->mark_written(part, access->bytes);
    }
    if (part->region->space == SPACE_GLOBAL &&
        (warp->worker->launch->is_parallel || part->region->buffer->use->accumulator_op))
        atomic_log_append(warp, self, part);
    else if (is_word_addition(self))
        add_words(access, warp, part);
    else
        apply_per_lane(access, warp, part);
}

const op *atomic_run(warp_state *warp, const op *self) {
    memory_access access;
    memory_access_init(&access, warp, self, ACCESS_ATOMIC, 0);
    for (int i = 1; warp->tainted && i < self->operand_count; i++)
        taint_check_use(warp, self, self->operands[i], self->operand_bits[i],
                        "goes into an atomic");
    access.words[0] = warp_get_row(warp, self->results[0]);
    access.words[1] = access.words[0] + LANES;
    memory_access_run(&access, warp);
    EACH_LANE(lane, access.tainted_lanes) {
        taint_value taint = taint_merge(access.taints[0][lane], access.taints[1][lane]);
        if (taint.bits) taint_report_use(warp, self, lane, taint, nullptr);
    }
    if (warp->tainted) taint_clear_results(warp, warp->frame, self, warp->active);
    if (self->access.result_unused) return self + 1;
    uint32_t lane = get_first_lane(warp->active);
    return warp_record_poll(warp, self, memory_access_get_address(&access, lane),
                            access.words[0][lane]);
}

const op *atomic_fence(warp_state *warp, const op *self) {
    sync_fence(warp, self->access.block_scope);
    return self + 1;
}
