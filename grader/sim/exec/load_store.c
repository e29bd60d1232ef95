/* Loads and stores, which move data between a memory_access and a warp's registers. */
#include "sim/checks/taint.h"
#include "sim/exec/handlers.h"
#include "sim/machine/vector/vector.h"

#include <string.h>

static uint32_t extract_element(uint32_t word, uint32_t offset, const op_access *access) {
    uint32_t unused_bits = 32 - access->element_bytes * 8U;
    uint32_t left_aligned = word << (unused_bits - offset % 4 * 8);
    return access->sign_extends ? (uint32_t)((int32_t)left_aligned >> unused_bits)
                                : left_aligned >> unused_bits;
}

static void load_words(warp_state *warp, const op *self, memory_access *load) {
    uint32_t count = memory_access_count_words(load);
    for (uint32_t i = 0; i < count; i++)
        load->words[i] = warp_get_row(warp, op_get_word_operand(self, self->results, i));
    memory_access_run(load, warp);
    for (uint32_t i = 0; (warp->tainted || load->tainted_lanes) && i < count; i++)
        taint_set_row(warp,
                      frame_get_row_index(warp->frame, op_get_word_operand(self, self->results, i)),
                      warp->active, load->tainted_lanes, load->taints[i]);
}

static void load_narrow(warp_state *warp, const op *self, memory_access *load) {
    lane_row words[2] = {{0}};
    load->words[0] = words[0];
    load->words[1] = words[1];
    memory_access_run(load, warp);
    for (uint32_t i = 0; i < self->access.elements; i++) {
        uint32_t offset = i * self->access.element_bytes;
        lane_row values;
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++)
            values[lane] = extract_element(words[offset / 4][lane], offset, &self->access);
        vector->copy_row(warp_get_row(warp, self->results[i]), values, warp->active);
        if (!warp->tainted && !load->tainted_lanes) continue;
        taint_value taints[LANES];
        EACH_LANE(lane, load->tainted_lanes) {
            taints[lane] = load->taints[offset / 4][lane];
            taints[lane].bits = extract_element(taints[lane].bits, offset, &self->access);
            taints[lane].origin |= TAINT_TRIMMED;
        }
        taint_set_row(warp, frame_get_row_index(warp->frame, self->results[i]), warp->active,
                      load->tainted_lanes, taints);
    }
}

const op *access_load(warp_state *warp, const op *self) {
    memory_access load;
    memory_access_init(&load, warp, self, ACCESS_READ, 0);
    if (self->access.element_bytes < 4)
        load_narrow(warp, self, &load);
    else
        load_words(warp, self, &load);
    uint32_t lane = get_first_lane(warp->active);
    if (!self->access.is_volatile || load.high[lane] == WINDOW_LOCAL) return self + 1;
    return warp_record_poll(warp, self, memory_access_get_address(&load, lane),
                            warp_get_row(warp, self->results[0])[lane]);
}

const op *access_load_parameter(warp_state *warp, const op *self) {
    const uint8_t *source = warp->worker->launch->parameters + self->displacement;
    uint32_t bytes = self->access.element_bytes;
    for (uint32_t i = 0; i < self->access.elements; i++, source += bytes) {
        uint32_t words[2]; /* The parameters are followed by padding. */
        memcpy(words, source, sizeof words);
        uint32_t *destination = warp_get_row(warp, self->results[i]);
        vector->fill_row(destination,
                         bytes < 4 ? extract_element(words[0], 0, &self->access) : words[0],
                         warp->active);
        if (bytes == 8) vector->fill_row(destination + LANES, words[1], warp->active);
    }
    return self + 1;
}

/* Merges the taint of register `value` into the store's taint, at byte `offset`. */
static void merge_store_taint(memory_access *store, const warp_state *warp, operand value,
                              uint32_t offset) {
    uint32_t bits = MIN(store->op->access.element_bytes, 4) * 8U;
    EACH_LANE(lane, taint_get_lanes(warp, value, bits)) {
        taint_value taint = taint_get_value(warp, value, bits, lane);
        taint.bits <<= offset % 4 * 8;
        taint_value *word = taint_get_access_word(store, offset / 4, lane);
        *word = taint_merge(*word, taint);
    }
}

const op *access_store(warp_state *warp, const op *self) {
    memory_access store;
    memory_access_init(&store, warp, self, ACCESS_WRITE, 0);
    const operand *values = self->operands + 1;
    uint32_t step = MIN(self->access.element_bytes, 4);
    bool packs = step < 4 && self->access.elements > 1;
    lane_row packed[2];
    for (uint32_t i = 0, offset = 0; offset < store.bytes; i++, offset += step) {
        operand value = op_get_word_operand(self, values, i);
        uint32_t *source = warp_get_row(warp, value), *destination = packed[offset / 4 % 2];
        uint32_t mask = (uint32_t)make_low_mask(step * 8);
        for (int lane = 0; packs && lane < LANES; lane++)
            destination[lane] = (offset % 4 ? destination[lane] : 0) | (source[lane] & mask)
                                                                           << offset % 4 * 8;
        store.words[offset / 4] = packs ? destination : source;
        if (warp->tainted) merge_store_taint(&store, warp, value, offset);
    }
    memory_access_run(&store, warp);
    return self + 1;
}
