/* `cp.async.bulk.tensor` and `cp.reduce.async.bulk.tensor`, in tiled mode. */
#include "sim/exec/hopper/hopper.h"
#include "sim/machine/tensor_map.h"

#include <inttypes.h>
#include <string.h>

constexpr uint32_t SHARED_ALIGNMENT = 128;
/* Each 16 bits of an element that is filled with NaN. */
constexpr uint16_t NAN_PATTERN = 0x7ff7;

static const hopper_fault MAP_NOT_GLOBAL = {
    EXEC_ILLEGAL_ADDRESS, "out-of-bounds", "a tensor map is in local or shared memory",
    "Declare the kernel's parameter as `const __grid_constant__ CUtensorMap`, and pass its address "
    "on without copying the map. A map may also be in global or constant memory."};
static const hopper_fault MAP_MISALIGNED = {EXEC_MISALIGNED, "misaligned",
                                            "a tensor map is not aligned",
                                            "Its address must be a multiple of 64 bytes."};
static const hopper_fault MAP_INVALID = {
    EXEC_TRAP, "uninitialised", "use of a tensor map that was never encoded",
    "Fill it with cuTensorMapEncodeTiled before the launch, and check that the call succeeds."};
static const hopper_fault WRONG_DIMENSIONS = {
    EXEC_TRAP, "out-of-bounds", "a tensor copy has other dimensions than its map",
    "Give one coordinate for each dimension of the map, the contiguous dimension first."};
static const hopper_fault COORDINATE_MISALIGNED = {
    EXEC_TRAP, "misaligned", "a tensor copy's box does not start at a multiple of 16 bytes",
    "The column is the coordinate of the contiguous dimension, in elements. Round it down, and "
    "widen the box. If that value is the row, the coordinates are in the wrong order."};
static const hopper_fault NEGATIVE_STORE = {
    EXEC_TRAP, "out-of-bounds", "a tensor copy to global memory has a negative coordinate",
    "Only a load may start before its tensor. A store is clipped only at the tensor's far edges."};

static tensor_map load_map(lane_call call) {
    uint64_t address = lane_call_get_operand(call, COPY_GLOBAL);
    if (address >> 32 == WINDOW_LOCAL || address >> 32 == WINDOW_SHARED)
        hopper_stop_launch(call, &MAP_NOT_GLOBAL, "uses it here");
    if (address % TENSOR_MAP_ALIGNMENT) hopper_stop_launch(call, &MAP_MISALIGNED, "uses it here");
    uint64_t words[TENSOR_MAP_BYTES / sizeof(uint64_t)];
    for (size_t i = 0; i * sizeof *words < sizeof(tensor_map); i++)
        words[i] = memory_access_read_lane(call.warp, call.op, call.lane,
                                           address + i * sizeof *words, sizeof *words, nullptr);
    tensor_map map;
    memcpy(&map, words, sizeof map);
    if (map.checksum != tensor_map_compute_checksum(&map))
        hopper_stop_launch(call, &MAP_INVALID, "uses it here");
    return map;
}

static void read_coordinates(lane_call call, const tensor_map *map, int64_t *coordinates) {
    const copy_form *form = call.op->detail;
    if (form->dimension_count != map->dimension_count)
        hopper_stop_launch(call, &WRONG_DIMENSIONS,
                           "gives %u coordinates here, for a map of rank %u", form->dimension_count,
                           map->dimension_count);
    for (int i = 0; i < map->dimension_count; i++) {
        coordinates[i] = (int32_t)lane_call_get_operand(call, COPY_SIZE + i);
        if (coordinates[i] < 0 && form->direction == COPY_TO_GLOBAL)
            hopper_stop_launch(call, &NEGATIVE_STORE, "gives %" PRId64 " as coordinate %d here",
                               coordinates[i], i);
    }
    if (coordinates[0] * map->element.bytes % PIECE_BYTES)
        hopper_stop_launch(call, &COORDINATE_MISALIGNED,
                           "starts the box at column %" PRId64 " here, with %u-byte elements",
                           coordinates[0], map->element.bytes);
}

static uint32_t count_box_steps(const tensor_map *map, int dimension) {
    return (map->box[dimension] + map->steps[dimension] - 1U) / map->steps[dimension];
}

/* One row of a box, along the contiguous dimension. */
typedef struct {
    uint64_t global_address; /* Of the tensor's element 0 in this row. */
    bool is_in_tensor;
    uint32_t shared_offset; /* Before the swizzle. */
} box_row;

static box_row locate_row(const tensor_map *map, const int64_t *coordinates, uint32_t index) {
    box_row row = {.global_address = map->address, .is_in_tensor = true};
    for (int i = 1; i < map->dimension_count; index /= count_box_steps(map, i++)) {
        int64_t position =
            coordinates[i] + (int64_t)(index % count_box_steps(map, i)) * map->steps[i];
        row.is_in_tensor &= position >= 0 && position <= map->last_indexes[i];
        row.global_address += (uint64_t)position * map->strides[i];
    }
    return row;
}

static void copy_row(bulk_transfer *transfer, const tensor_map *map, int64_t first_byte,
                     box_row row) {
    int64_t end_byte = row.is_in_tensor ? (map->last_indexes[0] + 1LL) * map->element.bytes : 0;
    /* As on a GPU, a store is clipped to whole pieces, so it may write a row's padding. */
    if (transfer->form.direction == COPY_TO_GLOBAL) end_byte = ROUND_UP(end_byte, PIECE_BYTES);
    uint32_t base = (uint32_t)transfer->ranges->array->base + transfer->ranges->offset;
    for (uint32_t offset = 0, bytes; offset < (uint32_t)map->box[0] * map->element.bytes;
         offset += bytes) {
        int64_t position = first_byte + offset;
        /* The piece at the tensor's edge is copied element by element. */
        bool is_at_edge = position >= 0 && position / PIECE_BYTES == end_byte / PIECE_BYTES &&
                          end_byte % PIECE_BYTES;
        bytes = is_at_edge ? map->element.bytes : PIECE_BYTES;
        uint32_t shared_offset =
            swizzle_address(base + row.shared_offset + offset, map->swizzle_span) - base;
        if (position >= 0 && position < end_byte)
            transfer_add_piece(transfer, row.global_address + (uint64_t)position, shared_offset,
                               bytes);
        else if (transfer->form.direction == COPY_TO_SHARED)
            transfer_fill_piece(transfer, map->fills_with_nan ? NAN_PATTERN : 0, shared_offset,
                                bytes);
    }
}

static void run_copy(lane_call call) {
    tensor_map map = load_map(call);
    int64_t coordinates[TENSOR_MAX_DIMENSIONS] = {};
    read_coordinates(call, &map, coordinates);
    uint32_t row_bytes = (uint32_t)map.box[0] * map.element.bytes;
    uint32_t pitch = MAX(row_bytes, map.swizzle_span);
    uint64_t row_count = 1;
    for (int i = 1; i < map.dimension_count; i++) row_count *= count_box_steps(&map, i);
    bulk_transfer transfer;
    transfer_begin(&transfer, call, (uint32_t)MIN(row_count * pitch, INT32_MAX), SHARED_ALIGNMENT);
    transfer.form.element = map.element;
    transfer.rounds_to_tf32 = map.rounds_to_tf32;
    for (uint32_t index = 0; transfer.range_count && index < row_count; index++) {
        box_row row = locate_row(&map, coordinates, index);
        row.shared_offset = index * pitch;
        copy_row(&transfer, &map, coordinates[0] * map.element.bytes, row);
    }
    transfer_end(&transfer, (uint32_t)row_count * row_bytes);
    lane_call_count(call, COUNTER_tensor_copy_bytes, row_count * row_bytes);
}

const op *tensor_copy_start(warp_state *warp, const op *self) {
    EACH_LANE(lane, warp->active) run_copy((lane_call){warp, self, lane});
    return self + 1;
}
