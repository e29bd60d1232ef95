/**
 * @file wgmma.h
 * One warpgroup's multiplication, between wgmma.c, wgmma_operands.c and vector/wgmma_product.c.
 */
#ifndef GPULAB_SIM_EXEC_HOPPER_WGMMA_H
#define GPULAB_SIM_EXEC_HOPPER_WGMMA_H

#include "sim/machine/cluster.h"

constexpr int WGMMA_WARP_ROWS = WGMMA_ROWS / WARPGROUP_WARPS;

/** A or B. A *line* is a row of A or a column of B. */
typedef struct {
    uint32_t elements[WGMMA_DEPTH_BYTES][WGMMA_MAX_COLUMNS]; /**< Raw bits, by k and then line. */
    taint_value line_taints[WGMMA_MAX_COLUMNS];
} wgmma_factor;

typedef struct {
    const wgmma_form *form;
    const op *op;
    warp_state *warps; /**< The four of the warpgroup. */
    wgmma_staging *stagings[WARPGROUP_WARPS];
    wgmma_factor factors[2];
    bool has_tainted_factor;
} wgmma_product;

/** Reads both factors, and checks their accesses to shared memory. */
void wgmma_load_factors(wgmma_product *product);

/** Adds A B to the staged accumulators. It is defined once for each vector_set. */
typedef void wgmma_multiplier(const wgmma_product *product);
wgmma_multiplier wgmma_multiply_portable, wgmma_multiply_avx2, wgmma_multiply_avx512;

#endif
