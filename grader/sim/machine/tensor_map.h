/**
 * @file tensor_map.h
 * The simulator's contents of the opaque `CUtensorMap`, which cuTensorMapEncodeTiled writes.
 */
#ifndef GPULAB_SIM_MACHINE_TENSOR_MAP_H
#define GPULAB_SIM_MACHINE_TENSOR_MAP_H

#include "sim/machine/hopper_form.h"

constexpr int TENSOR_MAP_BYTES = 128;
constexpr int TENSOR_MAP_ALIGNMENT = 64;
constexpr int TENSOR_MAX_DIMENSIONS = 5;

/** Dimension 0 is the contiguous one. */
typedef struct {
    uint64_t address;
    uint64_t strides[TENSOR_MAX_DIMENSIONS];      /**< In bytes. */
    uint32_t last_indexes[TENSOR_MAX_DIMENSIONS]; /**< Each extent, less 1. */
    uint16_t box[TENSOR_MAX_DIMENSIONS];
    uint8_t steps[TENSOR_MAX_DIMENSIONS]; /**< The traversal strides, in elements. */
    uint8_t dimension_count;
    uint8_t swizzle_span; /**< In bytes. 16 is no swizzle. */
    bool fills_with_nan, rounds_to_tf32;
    element_type element;
    uint64_t checksum; /**< Of the members above, so that a damaged map is refused. */
} tensor_map;

static_assert(sizeof(tensor_map) <= TENSOR_MAP_BYTES, "a tensor_map must fit a CUtensorMap");

/** Returns the value for tensor_map::checksum. */
static inline uint64_t tensor_map_compute_checksum(const tensor_map *map) {
    return hash_bytes(map, offsetof(tensor_map, checksum)) | 1;
}

#endif
