/**
 * @file shuffle.h
 * The lane that each lane of a shuffle reads.
 */
#ifndef GPULAB_SIM_MACHINE_VECTOR_SHUFFLE_H
#define GPULAB_SIM_MACHINE_VECTOR_SHUFFLE_H

#include "sim/machine/vector/simd.h"

/* `variant` is a constant. */
INLINE void compute_variant_sources(uint32_t *sources, uint32_t *is_in_range, const uint32_t *steps,
                                    const uint32_t *bounds, int variant) {
    FOR_ALL_LANES(i) {
        int step = (int)steps[i] & 31, segment = (int)bounds[i] >> 8 & 31;
        int start = i & segment, bound = start | ((int)bounds[i] & 31 & ~segment);
        int source = variant == SHUFFLE_UP     ? i - step
                     : variant == SHUFFLE_DOWN ? i + step
                     : variant == SHUFFLE_XOR  ? i ^ step
                                               : start | (step & ~segment);
        uint32_t in_range = bool_to_mask(variant == SHUFFLE_UP ? source >= bound : source <= bound);
        is_in_range[i] = in_range;
        sources[i] = (in_range & (uint32_t)source) | (~in_range & (uint32_t)i);
    }
}

/** `steps` and `bounds` are the operands `b` and `c` of `shfl`. Out of range, a lane reads itself.
 */
INLINE void compute_shuffle_sources(uint32_t *sources, uint32_t *is_in_range, const uint32_t *steps,
                                    const uint32_t *bounds, int variant) {
    if (variant == SHUFFLE_UP)
        compute_variant_sources(sources, is_in_range, steps, bounds, SHUFFLE_UP);
    else if (variant == SHUFFLE_DOWN)
        compute_variant_sources(sources, is_in_range, steps, bounds, SHUFFLE_DOWN);
    else if (variant == SHUFFLE_XOR)
        compute_variant_sources(sources, is_in_range, steps, bounds, SHUFFLE_XOR);
    else
        compute_variant_sources(sources, is_in_range, steps, bounds, SHUFFLE_INDEX);
}

#endif
