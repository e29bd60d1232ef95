/**
 * @file half_product.h
 * A vectorized fragment_multiply() for its usual case: f16 factors of depth 16, and f32 sums.
 */
#ifndef GPULAB_SIM_EXEC_HALF_PRODUCT_H
#define GPULAB_SIM_EXEC_HALF_PRODUCT_H

#include "sim/isa/fragment.h"

/** Gives the same bits as fragment_multiply(), or returns false for any other form or values. */
typedef bool half_product_multiplier(const fragment_form *form,
                                     fragment_registers registers[FRAGMENT_KINDS]);

/** One for each set of vector instructions. */
half_product_multiplier half_product_multiply_portable, half_product_multiply_avx2,
    half_product_multiply_avx512;

#endif
