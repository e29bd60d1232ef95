/* Arithmetic that has no vector handler, and moves that regroup bits. */
#include "sim/exec/handlers.h"
#include "sim/machine/vector/vector.h"

const op *arithmetic_run(warp_state *warp, const op *self) {
    uint64_t operands[ISA_OPERANDS][ISA_LANES], results[ISA_RESULTS][ISA_LANES];
    for (int i = 0; i < self->operand_count; i++)
        for (uint32_t lane = 0; lane < LANES; lane++)
            operands[i][lane] =
                warp_get_value(warp, self->operands[i], self->operand_bits[i], lane);
    isa_run(self->form, warp->active, operands, results);
    for (int i = 0; i < self->result_count; i++) EACH_LANE(lane, warp->active)
    warp_set_value(warp, self->results[i], self->result_bits[i], lane, results[i][lane]);
    return self + 1;
}

const op *arithmetic_repack(warp_state *warp, const op *self) {
    uint32_t operand_width = self->operand_bits[0], result_width = self->result_bits[0];
    lane_row words[2] = {{0}}, part;
    for (uint32_t i = 0; i < self->operand_count; i++) {
        for (uint32_t half = 0; half < count_rows(operand_width); half++) {
            const uint32_t *source = warp_get_row(warp, self->operands[i] + half * ROW_BYTES);
            uint32_t *destination = words[i * operand_width / 32 + half],
                     mask = (uint32_t)make_low_mask(operand_width);
#pragma omp simd
            for (int lane = 0; lane < LANES; lane++)
                destination[lane] |= (source[lane] & mask) << i * operand_width % 32;
        }
    }
    for (uint32_t i = 0; i < self->result_count; i++) {
        for (uint32_t half = 0; half < count_rows(result_width); half++) {
            const uint32_t *source = words[i * result_width / 32 + half];
#pragma omp simd
            for (int lane = 0; lane < LANES; lane++)
                part[lane] = source[lane] >> i * result_width % 32;
            vector->copy_row(warp_get_row(warp, self->results[i] + half * ROW_BYTES), part,
                             warp->active);
        }
    }
    return self + 1;
}
