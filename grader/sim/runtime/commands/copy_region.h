/**
 * @file copy_region.h
 * The source or destination of a copy or memset: rows of bytes, in up to three dimensions.
 */
#ifndef GPULAB_SIM_RUNTIME_COMMANDS_COPY_REGION_H
#define GPULAB_SIM_RUNTIME_COMMANDS_COPY_REGION_H

#include "sim/exec/exec.h"
#include "sim/runtime/streams.h"

/** A region. copy_region_resolve() sets the fields from `is_destination` on. */
typedef struct {
    const void *pointer;
    size_t pitch;             /**< Bytes from one row to the next. */
    size_t slice_rows;        /**< Rows from one slice to the next. */
    struct cudaExtent extent; /**< Its width is in bytes. */
    bool is_destination;
    allocation *buffer; /**< nullptr for pageable host memory. */
    size_t offset;      /**< Of `pointer` in `buffer`. */
    uint8_t *bytes;     /**< Where the simulator accesses `pointer`. */
} copy_region;

/** A region of `height` rows of `width` bytes. */
static inline copy_region copy_region_create_2d(const void *pointer, size_t pitch, size_t width,
                                                size_t height) {
    return (copy_region){
        .pointer = pointer, .pitch = pitch, .slice_rows = height, .extent = {width, height, 1}};
}

/** The number of rows in all slices. */
static inline size_t copy_region_count_rows(const copy_region *region) {
    return region->extent.height * region->extent.depth;
}

/** The offset of row `row` from `pointer`. */
static inline size_t copy_region_get_row_offset(const copy_region *region, size_t row) {
    size_t height = region->extent.height;
    return (row / height * region->slice_rows + row % height) * region->pitch;
}

/** Whether any dimension is 0. */
static inline bool copy_region_is_empty(const copy_region *region) {
    return !region->extent.width || !region->extent.height || !region->extent.depth;
}

/** Whether a resolved region is in memory that the host cannot access. */
static inline bool copy_region_is_device_only(const copy_region *region) {
    return region->buffer && !memory_is_host_visible(region->buffer);
}

/** Reports the current call as `bad-copy`, and takes ownership of `message`. Returns `error`. */
cudaError_t copy_report_error(cudaError_t error, char *message, const char *advice);
/** Finds the region's allocation, and validates its shape and bounds. `operation` is "copy" or
 * "memset". Rows wider than the pitch give `pitch_error`. */
cudaError_t copy_region_resolve(copy_region *region, bool is_destination, const char *operation,
                                cudaError_t pitch_error);
/** Validates that the region is in device memory or host memory, as `requirer` requires. */
cudaError_t copy_region_check_space(const copy_region *region, const char *requirer,
                                    bool requires_device);
/** Validates the bounds of a region in pageable memory, where they are known. */
cudaError_t copy_region_check_pageable(const copy_region *region);
/** The bytes of `region->buffer` that the region covers. The caller frees `ranges.items`. */
exec_footprint copy_region_build_footprint(const copy_region *region);
/** Records that `operation` has accessed the region. */
void copy_region_add_hazard(const copy_region *region, const stream_operation *operation,
                            bool excludes_host);
/** Stores the layout of a destination's rows in its allocation, if that has none yet. */
void copy_region_record_pitch(const copy_region *region);

#endif
