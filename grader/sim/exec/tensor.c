/* Converges a warp for the tensor cores, and multiplies its fragments. */
#include "sim/checks/finding_builder.h"
#include "sim/checks/taint.h"
#include "sim/exec/half_product.h"
#include "sim/exec/handlers.h"
#include "sim/isa/fragment.h"
#include "sim/machine/vector/vector.h"

#include <stdio.h>
#include <string.h>

const op *tensor_converge(warp_state *warp, const op *self) {
    return warp->active == warp->live_lanes ? self + 1 : collective_arrive(warp, self);
}

void tensor_require_full_warp(warp_state *warp, const op *self) {
    if (warp->active == ALL_LANES) return;
    short_text action;
    snprintf(action.text, sizeof action.text, "makes this call without lane %u of its warp",
             get_first_lane(~warp->active));
    finding_report_thread(
        warp, self, get_first_lane(warp->active), "warp-mask",
        "only part of a warp makes a call of the tensor cores", action.text,
        "A fragment is spread over all 32 lanes. Make the block's size a multiple of 32, "
        "and let every condition around the call be the same for the whole warp.");
    worker_stop_launch(warp->worker, EXEC_TRAP);
}

/* A tainted element taints only its own row or column of the product. So the unused edge of a
 * padded tile may be uninitialized. */
typedef struct {
    taint_value rows[LANES], columns[LANES];
    taint_value accumulators[LANES][LANES];
} matrix_taint;

static taint_value *get_element_taint(matrix_taint *matrix_taints, int kind, const fragment *matrix,
                                      fragment_position position) {
    int row = matrix->transposed ? position.offset : position.line;
    int column = matrix->transposed ? position.line : position.offset;
    return kind == FRAGMENT_A   ? &matrix_taints->rows[row]
           : kind == FRAGMENT_B ? &matrix_taints->columns[column]
                                : &matrix_taints->accumulators[row][column];
}

static uint32_t get_element_mask(const fragment *matrix, int element) {
    return (uint32_t)make_low_mask(matrix->element.bits)
           << element % fragment_count_per_register(matrix) * matrix->element.bits;
}

/* Returns whether any operand has tainted bits. */
static bool collect_operand_taint(warp_state *warp, const op *self, matrix_taint *matrix_taints) {
    const fragment_form *form = self->detail;
    const operand *registers = self->operands;
    bool has_taint = false;
    for (int kind = 0; kind < FRAGMENT_D; registers += form->matrices[kind++].registers) {
        const fragment *matrix = &form->matrices[kind];
        int packed = fragment_count_per_register(matrix);
        uint32_t bits = fragment_get_register_bits(matrix);
        for (int element = 0; element < matrix->distinct_registers * packed; element++)
            EACH_LANE(lane, taint_get_lanes(warp, registers[element / packed], bits)) {
                taint_value taint = taint_get_value(warp, registers[element / packed], bits, lane);
                if (!(taint.bits & get_element_mask(matrix, element))) continue;
                if (!has_taint) memset(matrix_taints, 0, sizeof *matrix_taints);
                has_taint = true;
                taint_value *entry = get_element_taint(matrix_taints, kind, matrix,
                                                       fragment_locate(matrix, lane, element));
                *entry = taint_merge(*entry, taint_mark_computed(warp, self, taint));
            }
    }
    return has_taint;
}

static void taint_results(warp_state *warp, const op *self, matrix_taint *matrix_taints) {
    const fragment *result = &((const fragment_form *)self->detail)->matrices[FRAGMENT_D];
    int packed = fragment_count_per_register(result);
    for (int i = 0; i < self->result_count; i++) {
        taint_value taints[LANES] = {};
        for (int lane = 0; lane < LANES; lane++)
            for (int element = i * packed; element < (i + 1) * packed; element++) {
                fragment_position position = fragment_locate(result, lane, element);
                taint_value taint = {};
                for (int kind = 0; kind < FRAGMENT_D; kind++)
                    taint = taint_merge(taint,
                                        *get_element_taint(matrix_taints, kind, result, position));
                taint.bits = taint.bits ? get_element_mask(result, element) : 0;
                taints[lane] = taint_merge(taints[lane], taint);
            }
        for (uint32_t half = 0; half < count_rows(self->result_bits[i]); half++)
            taint_set_row(warp, frame_get_row_index(warp->frame, self->results[i]) + half,
                          ALL_LANES, ALL_LANES, taints);
    }
}

static half_product_multiplier *const HALF_MULTIPLIERS[] = {
    [VECTOR_ID_portable] = half_product_multiply_portable,
#ifdef __x86_64__
    [VECTOR_ID_avx2] = half_product_multiply_avx2,
    [VECTOR_ID_avx512] = half_product_multiply_avx512,
#endif
};

const op *tensor_multiply(warp_state *warp, const op *self) {
    const fragment_form *form = self->detail;
    tensor_require_full_warp(warp, self);
    fragment_registers registers[FRAGMENT_KINDS];
    for (int kind = 0, next = 0; kind < FRAGMENT_D; kind++)
        for (int i = 0; i < form->matrices[kind].registers; i++, next++)
            for (uint32_t lane = 0; lane < LANES; lane++)
                registers[kind][i][lane] =
                    warp_get_value(warp, self->operands[next], self->operand_bits[next], lane);
    if (!HALF_MULTIPLIERS[vector->id](form, registers)) fragment_multiply(form, registers);

    matrix_taint taints;
    if (warp->tainted && collect_operand_taint(warp, self, &taints))
        taint_results(warp, self, &taints);
    else if (warp->tainted)
        taint_clear_results(warp, warp->frame, self, ALL_LANES);
    for (int i = 0; i < self->result_count; i++)
        for (uint32_t lane = 0; lane < LANES; lane++)
            warp_set_value(warp, self->results[i], self->result_bits[i], lane,
                           registers[FRAGMENT_D][i][lane]);
    return self + 1;
}
