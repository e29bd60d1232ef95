/**
 * @file tensor_map.h
 * The driver function that encodes tensor maps. Programs look it up by name, or link with -lcuda.
 */
#ifndef GPULAB_SIM_RUNTIME_API_TENSOR_MAP_H
#define GPULAB_SIM_RUNTIME_API_TENSOR_MAP_H

#include "sim/runtime/cuda_api.h"

#include <stdint.h>

/** As in cuda.h, with integers in place of its enumerations. */
EXPORTED cudaError_t cuTensorMapEncodeTiled(void *map, unsigned type, unsigned rank, void *address,
                                            const uint64_t *extents, const uint64_t *strides,
                                            const uint32_t *box, const uint32_t *steps,
                                            unsigned interleave, unsigned swizzle,
                                            unsigned l2_promotion, unsigned fill);

#endif
