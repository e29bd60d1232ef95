#include "sim/checks/launch_shape.h"

#include <inttypes.h>
#include <string.h>

constexpr uint64_t MAX_BLOCK_THREADS = 1024;

static uint64_t count_blocks(uint64_t element_count, uint32_t thread_count) {
    return (element_count + thread_count - 1) / thread_count;
}

static bool is_usual_block(const uint32_t dimensions[3], uint64_t max_threads) {
    return shape_get_volume(dimensions) % LANES == 0 && shape_get_volume(dimensions) <= max_threads;
}

static char *describe_swapped_arguments(launch_shape shape) {
    return sim_format("The grid and the block seem to be swapped: this launch has %" PRIu64
                      " blocks of %" PRIu64 " threads. The grid comes first, as in "
                      "<<<blocks, threads>>>.",
                      shape_get_volume(shape.grid), shape_get_volume(shape.block));
}

/* Whether the grid would cover `x_extent` by `y_extent` elements exactly if its axes were swapped.
 */
static bool fits_when_swapped(launch_shape shape, uint64_t x_extent, uint64_t y_extent) {
    return shape.grid[0] != shape.grid[1] &&
           count_blocks(x_extent, shape.block[0]) == shape.grid[1] &&
           count_blocks(y_extent, shape.block[1]) == shape.grid[0];
}

static char *describe_swapped_axes(launch_shape shape, uint64_t x_extent, uint64_t y_extent) {
    return sim_format("The grid's x and y seem to be swapped. The array has %" PRIu64
                      " elements along x and %" PRIu64
                      " along y, which needs dim3 grid(%u, %u), but the launch has "
                      "dim3 grid(%u, %u).",
                      x_extent, y_extent, shape.grid[1], shape.grid[0], shape.grid[0],
                      shape.grid[1]);
}

char *launch_shape_explain_large_block(launch_shape shape, size_t max_threads) {
    return is_usual_block(shape.grid, max_threads) ? describe_swapped_arguments(shape) : nullptr;
}

/* A shared array has an element for each block, and not for each thread. */
static char *explain_shared_access(launch_shape shape, uint64_t element_count) {
    bool is_swapped = element_count == shape_get_volume(shape.grid) &&
                      element_count != shape_get_volume(shape.block) &&
                      is_usual_block(shape.grid, MAX_BLOCK_THREADS);
    return is_swapped ? describe_swapped_arguments(shape) : nullptr;
}

/* Solves index = major * row_length + minor, with either axis as the major one. */
static char *explain_global_access(launch_shape shape, thread_location thread, uint64_t index,
                                   uint64_t element_count) {
    uint64_t position[2] = {
        (uint64_t)(thread.block % shape.grid[0]) * shape.block[0] + thread.thread % shape.block[0],
        (uint64_t)(thread.block / shape.grid[0] % shape.grid[1]) * shape.block[1] +
            thread.thread / shape.block[0] % shape.block[1]};
    for (int minor = 0; minor < 2; minor++) {
        int major = 1 - minor;
        if (!position[major] || index <= position[minor] ||
            (index - position[minor]) % position[major])
            continue;
        uint64_t extents[2];
        extents[minor] = (index - position[minor]) / position[major];
        extents[major] = element_count / extents[minor];
        if (element_count % extents[minor] == 0 && fits_when_swapped(shape, extents[0], extents[1]))
            return describe_swapped_axes(shape, extents[0], extents[1]);
    }
    return nullptr;
}

char *launch_shape_explain_access(const exec_request *request, thread_location thread,
                                  const memory_region *region, int64_t offset, uint32_t bytes) {
    launch_shape shape;
    memcpy(shape.grid, request->grid, sizeof shape.grid);
    memcpy(shape.block, request->block, sizeof shape.block);
    if (offset < 0 || !bytes) return nullptr;
    /* A swap explains an overrun only if the block has more threads than the array has elements. */
    if (region->space == SPACE_SHARED && offset >= region->size &&
        shape_get_volume(shape.block) <= region->size / bytes)
        return nullptr;
    if (region->space == SPACE_SHARED) return explain_shared_access(shape, region->size / bytes);
    if (region->space != SPACE_GLOBAL || offset < region->size) return nullptr;
    return explain_global_access(shape, thread, (uint64_t)offset / bytes, region->size / bytes);
}

char *launch_shape_explain_coverage(launch_shape shape, size_t total_bytes, size_t written_bytes) {
    static const size_t ELEMENT_SIZES[] = {4, 8, 1, 2, 3, 12, 16};
    if (shape.block[1] < 2) return nullptr;
    uint64_t x_threads = (uint64_t)shape.grid[0] * shape.block[0];
    uint64_t y_threads = (uint64_t)shape.grid[1] * shape.block[1];
    uint64_t max_x_extent = (uint64_t)shape.grid[1] * shape.block[0];
    for (size_t i = 0; i < COUNT_OF(ELEMENT_SIZES); i++) {
        size_t size = ELEMENT_SIZES[i];
        for (uint64_t x_extent = max_x_extent; x_extent + shape.block[0] > max_x_extent;
             x_extent--) {
            uint64_t y_extent = total_bytes / (x_extent * size);
            if (x_extent * y_extent * size == total_bytes &&
                fits_when_swapped(shape, x_extent, y_extent) &&
                MIN(x_extent, x_threads) * MIN(y_extent, y_threads) * size == written_bytes)
                return describe_swapped_axes(shape, x_extent, y_extent);
        }
    }
    return nullptr;
}
