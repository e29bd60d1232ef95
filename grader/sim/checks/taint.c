/* Taint in registers, and its propagation through each op. */
#include "sim/checks/taint.h"

#include "sim/machine/vector/vector.h"

#include <string.h>

constexpr int MOVED_OPERANDS = 8;

void taint_start_block(block_state *block) {
    block->checks.origins.count = 0;
    if (block->checks.tainted_bytes.count) hash_table_clear(&block->checks.tainted_bytes);
    for (warp_state *warp = block->warps; warp < block->warps + block->worker->launch->warp_count;
         warp++) {
        if (warp->tainted)
            memset(warp->taint.lanes, 0, warp->taint.row_capacity * sizeof(uint32_t));
        warp->tainted = false;
    }
}

void taint_reserve_rows(warp_state *warp) {
    warp_taint old = warp->taint;
    if (old.row_capacity == warp->row_capacity) return;
    bump_allocator *memory = &warp->worker->allocator;
    warp->taint = (warp_taint){bump_alloc_zeroed(memory, warp->row_capacity * sizeof *old.lanes),
                               bump_alloc(memory, warp->row_capacity * sizeof *old.taints),
                               warp->row_capacity};
    if (!old.row_capacity) return;
    memcpy(warp->taint.lanes, old.lanes, old.row_capacity * sizeof *old.lanes);
    memcpy(warp->taint.taints, old.taints, old.row_capacity * sizeof *old.taints);
}

void taint_update_warp(warp_state *warp) {
    const uint32_t *lanes = warp->taint.lanes;
    size_t count = warp->taint.row_capacity;
    /* The comparison with itself shifted stops at the first tainted row. */
    warp->tainted = lanes[0] || memcmp(lanes, lanes + 1, (count - 1) * sizeof *lanes) != 0;
}

void taint_set_row(warp_state *warp, uint32_t row, uint32_t lanes, uint32_t tainted_lanes,
                   const taint_value *taints) {
    if (!warp->tainted) taint_reserve_rows(warp);
    warp->tainted = true;
    uint32_t marked = 0;
    EACH_LANE(lane, tainted_lanes & lanes) {
        warp->taint.taints[row][lane] = taints[lane];
        marked |= (uint32_t)(taints[lane].bits != 0) << lane;
    }
    warp->taint.lanes[row] = (warp->taint.lanes[row] & ~lanes) | marked;
}

void taint_clear_results(warp_state *warp, const call_frame *frame, const op *current_op,
                         uint32_t lanes) {
    for (int i = 0; i < current_op->result_count; i++) {
        uint32_t *tainted_lanes =
            &warp->taint.lanes[frame_get_row_index(frame, current_op->results[i])];
        tainted_lanes[0] &= ~lanes;
        if (current_op->result_bits[i] > 32) tainted_lanes[1] &= ~lanes;
    }
}

void taint_enter_frame(warp_state *warp) {
    const function *code = warp->frame->code;
    /* A parameter's padding is never written, and must not keep an earlier call's taint. */
    for (uint32_t row = 0; warp->tainted && row < code->row_count; row++)
        warp->taint.lanes[warp->frame->first_row + row] &= ~warp->active;
    if (!code->uninitialized_rows.count) return;
    taint_value uninitialized[LANES];
    uninitialized[0] = (taint_value){
        UINT32_MAX, taint_add_origin(warp, &(taint_origin){.kind = ORIGIN_UNINITIALIZED_REGISTER})};
    for (int lane = 1; lane < LANES; lane++) uninitialized[lane] = uninitialized[0];
    LIST_EACH(row, code->uninitialized_rows) {
        vector->fill_row(warp_get_row(warp, *row), 0, warp->active);
        taint_set_row(warp, frame_get_row_index(warp->frame, *row), warp->active, warp->active,
                      uninitialized);
    }
}

/* The active lanes that may have tainted bits, though perhaps only above the operand's width. */
static inline uint32_t get_marked_lanes(const warp_state *warp, operand register_operand,
                                        uint32_t bits) {
    if (register_operand & OPERAND_CONSTANT) return 0;
    const uint32_t *lanes = &warp->taint.lanes[frame_get_row_index(warp->frame, register_operand)];
    return (lanes[0] | (bits > 32 ? lanes[1] : 0)) & warp->active;
}

static taint_value get_row_taint(const warp_state *warp, operand register_operand, uint32_t lane) {
    if (!(get_marked_lanes(warp, register_operand, 32) >> lane & 1)) return (taint_value){};
    return warp->taint.taints[frame_get_row_index(warp->frame, register_operand)][lane];
}

taint_value taint_get_value(const warp_state *warp, operand register_operand, uint32_t bits,
                            uint32_t lane) {
    taint_value low = get_row_taint(warp, register_operand, lane);
    if (bits > 32) return taint_merge(low, get_row_taint(warp, register_operand + ROW_BYTES, lane));
    low.bits &= (uint32_t)make_low_mask(bits);
    if (bits == 1) low.bits = -low.bits;
    return low;
}

uint32_t taint_get_lanes(const warp_state *warp, operand register_operand, uint32_t bits) {
    uint32_t lanes = get_marked_lanes(warp, register_operand, bits);
    if (bits >= 32) return lanes;
    EACH_LANE(lane, lanes)
    if (!taint_get_value(warp, register_operand, bits, lane).bits) lanes &= ~(1U << lane);
    return lanes;
}

void taint_check_use(warp_state *warp, const op *current_op, operand register_operand,
                     uint32_t bits, const char *use) {
    EACH_LANE(lane, taint_get_lanes(warp, register_operand, bits))
    taint_report_use(warp, current_op, lane, taint_get_value(warp, register_operand, bits, lane),
                     use);
}

/* The tainted bits of each row of each result. */
typedef struct {
    lane_row bits[MAX_OP_RESULTS][2];
} result_masks;

/* Runs the op on the taint masks of its moved operands, which gives the masks of its results. */
static void move_bits(warp_state *warp, const op *self, uint32_t lanes, result_masks *result) {
    struct {
        lane_row operands[MOVED_OPERANDS][2];
        result_masks results;
    } rows;
    op shadow_op = *self;
    for (uint32_t i = 0; i < self->operand_count; i++) {
        shadow_op.operands[i] = i * 2 * ROW_BYTES + (self->operands[i] & OPERAND_CONSTANT);
        for (uint32_t half = 0; half < count_rows(self->operand_bits[i]); half++) {
            operand register_operand = self->operands[i] + half * ROW_BYTES;
            uint32_t *row =
                memcpy(rows.operands[i][half], warp_get_row(warp, register_operand), ROW_BYTES);
            if (self->moved_operands >> i & 1)
                EACH_LANE(lane, lanes) row[lane] = get_row_taint(warp, register_operand, lane).bits;
        }
    }
    for (uint32_t i = 0; i < self->result_count; i++)
        shadow_op.results[i] = (MOVED_OPERANDS + i) * 2 * ROW_BYTES;
    warp->operand_bases[0] = (char *)&rows;
    warp->operand_bases[OPERAND_CONSTANT] =
        (char *)((uintptr_t)&rows - OPERAND_CONSTANT); // NOLINT(performance-no-int-to-ptr)
    self->run(warp, &shadow_op);
    warp_enter_frame(warp, warp->frame);
    memcpy(result, &rows.results, self->result_count * sizeof result->bits[0]);
}

/* A bit of `and` is untainted if either operand has an untainted 0 there. For `or`, likewise a
 * 1. */
static void mask_bits(const warp_state *warp, const op *self, uint32_t lanes,
                      result_masks *result) {
    uint32_t flip = self->flow == FLOW_OR ? UINT32_MAX : 0;
    for (uint32_t half = 0; half < count_rows(self->result_bits[0]); half++) {
        operand a = self->operands[0] + half * ROW_BYTES, b = self->operands[1] + half * ROW_BYTES;
        EACH_LANE(lane, lanes) {
            uint32_t taint_a = get_row_taint(warp, a, lane).bits,
                     taint_b = get_row_taint(warp, b, lane).bits;
            result->bits[0][half][lane] =
                (taint_a & ((warp_get_row(warp, b)[lane] ^ flip) | taint_b)) |
                (taint_b & (warp_get_row(warp, a)[lane] ^ flip));
        }
    }
}

static bool is_whole_bytes(uint32_t bits) {
    return (bits & 0x01010101) * 0xff == bits;
}

/* Returns the taint that reaches a lane's result. If `*is_computed`, every bit is tainted. */
static taint_value get_source_taint(warp_state *warp, const op *self, uint32_t lane,
                                    bool *is_computed) {
    taint_value moved = {}, computed = {};
    for (uint32_t i = 0; i < self->operand_count; i++) {
        taint_value taint = taint_get_value(warp, self->operands[i], self->operand_bits[i], lane);
        if (!(self->moved_operands >> i & 1))
            computed = taint_merge(computed, taint);
        else if (self->flow != FLOW_SELECT || i == !warp_get_row(warp, self->operands[2])[lane])
            moved = taint_merge(moved, taint);
    }
    *is_computed = computed.bits;
    return computed.bits ? taint_mark_computed(warp, self, computed) : moved;
}

/* Returns the origin of tainted bits after an op has moved or masked them into `bits`. */
static uint32_t get_moved_origin(warp_state *warp, const op *self, taint_value source,
                                 uint32_t bits) {
    if (self->flow == FLOW_SELECT) return source.origin;
    if (self->flow == FLOW_AND) return source.origin | TAINT_TRIMMED;
    /* A shift by part of a byte is how the compiler multiplies and divides. */
    if (self->flow == FLOW_MOVE && self->moved_operands == 1 && is_whole_bytes(source.bits) &&
        !is_whole_bytes(bits))
        return taint_mark_computed(warp, self, source).origin;
    if (self->moved_operands != 1) return source.origin & ~TAINT_TRIMMED;
    return source.origin | (bits != source.bits ? TAINT_TRIMMED : 0);
}

static const op *run_tainted_op(warp_state *warp, const op *self, uint32_t lanes) {
    result_masks moved;
    if (self->flow == FLOW_AND || self->flow == FLOW_OR)
        mask_bits(warp, self, lanes, &moved);
    else if (self->flow != FLOW_COMPUTE)
        move_bits(warp, self, lanes, &moved);
    taint_value taints[MAX_OP_RESULTS][2][LANES];
    EACH_LANE(lane, lanes) {
        bool is_computed;
        taint_value source = get_source_taint(warp, self, lane, &is_computed);
        for (int i = 0; i < self->result_count; i++) {
            for (uint32_t half = 0; half < count_rows(self->result_bits[i]); half++) {
                taint_value *result = &taints[i][half][lane];
                *result = source;
                if (is_computed || !source.bits) continue;
                result->bits = moved.bits[i][half][lane];
                result->origin = get_moved_origin(warp, self, source, result->bits);
            }
        }
    }
    const op *next = self->run(warp, self);
    for (int i = 0; i < self->result_count; i++)
        for (uint32_t half = 0; half < count_rows(self->result_bits[i]); half++)
            taint_set_row(warp, frame_get_row_index(warp->frame, self->results[i]) + half,
                          warp->active, lanes, taints[i][half]);
    return next;
}

const op *taint_run_op(warp_state *warp, const op *self) {
    if (self->flow == FLOW_CUSTOM) return self->run(warp, self);
    uint32_t lanes = 0;
    for (int i = 0; i < self->operand_count; i++)
        lanes |= get_marked_lanes(warp, self->operands[i], self->operand_bits[i]);
    if (lanes) return run_tainted_op(warp, self, lanes);
    taint_clear_results(warp, warp->frame, self, warp->active);
    return self->run(warp, self);
}
