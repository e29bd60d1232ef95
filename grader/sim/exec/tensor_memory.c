/*
 * Loads and stores of fragments. A tile moves between memory and a packed copy as in `ldmatrix`, 16
 * bytes for each lane and eight lines at a time. The copy is then distributed to the registers.
 *
 * PTX does not specify which lane accesses which byte. So each of these ops synchronizes the warp,
 * and races are detected only between warps.
 */
#include "sim/checks/finding_builder.h"
#include "sim/checks/sync.h"
#include "sim/checks/taint.h"
#include "sim/exec/handlers.h"
#include "sim/isa/fragment.h"

#include <stdio.h>
#include <string.h>

constexpr int TILE_WORDS = 256;
constexpr int CHUNK_BYTES = 16;
constexpr int LINES_PER_PASS = 8;

typedef struct {
    uint32_t words[TILE_WORDS];
    bool is_tainted; /* Whether `taints` is valid. */
    taint_value taints[TILE_WORDS];
} tile;

/* The positions of one register's elements in a tile, in bits from its start. */
typedef struct {
    uint32_t first, count, width; /* Lane 0's first position, the element count and the width. */
    uint32_t element_stride, lane_stride, quad_stride; /* A quad is four lanes. */
} register_layout;

static uint32_t get_bit_position(register_layout layout, uint32_t lane, uint32_t element) {
    return layout.first + lane / 4 * layout.quad_stride + lane % 4 * layout.lane_stride +
           element * layout.element_stride;
}

static taint_value *get_tile_taints(tile *self) {
    if (!self->is_tainted) memset(self->taints, 0, sizeof self->taints);
    self->is_tainted = true;
    return self->taints;
}

static void unpack_register(warp_state *warp, const tile *source, register_layout layout,
                            operand destination) {
    uint32_t *row = warp_get_row(warp, destination), mask = (uint32_t)make_low_mask(layout.width);
    taint_value taints[LANES] = {};
    for (uint32_t lane = 0; lane < LANES; lane++) {
        row[lane] = 0;
        for (uint32_t i = 0; i < layout.count; i++) {
            uint32_t position = get_bit_position(layout, lane, i);
            row[lane] |= (source->words[position / 32] >> position % 32 & mask) << i * layout.width;
            if (!source->is_tainted) continue;
            taint_value taint = source->taints[position / 32];
            taint.bits = (taint.bits >> position % 32 & mask) << i * layout.width;
            taints[lane] = taint_merge(taints[lane], taint);
        }
    }
    if (warp->tainted || source->is_tainted)
        taint_set_row(warp, frame_get_row_index(warp->frame, destination), ALL_LANES,
                      source->is_tainted ? ALL_LANES : 0, taints);
}

static void pack_register(const warp_state *warp, tile *destination, register_layout layout,
                          operand source) {
    const uint32_t *row = warp_get_row(warp, source), mask = (uint32_t)make_low_mask(layout.width);
    uint32_t tainted_lanes = warp->tainted ? taint_get_lanes(warp, source, 32) : 0;
    for (uint32_t lane = 0; lane < LANES; lane++)
        for (uint32_t i = 0; i < layout.count; i++) {
            uint32_t position = get_bit_position(layout, lane, i);
            destination->words[position / 32] |= (row[lane] >> i * layout.width & mask)
                                                 << position % 32;
            if (!(tainted_lanes >> lane & 1)) continue;
            taint_value taint = taint_get_value(warp, source, 32, lane),
                        *word = &get_tile_taints(destination)[position / 32];
            taint.bits = (taint.bits >> i * layout.width & mask) << position % 32;
            *word = taint_merge(*word, taint);
        }
}

/* Runs an access whose lanes' bytes lie at `word_indexes` in the tile. */
static void move_chunks(warp_state *warp, memory_access *access, tile *copy,
                        const uint32_t word_indexes[LANES]) {
    lane_row words[MAX_ACCESS_WORDS] = {{0}};
    uint32_t count = memory_access_count_words(access);
    access->counted_bytes = access->bytes;
    access->tainted_lanes = 0;
    for (uint32_t i = 0; i < count; i++) {
        access->words[i] = words[i];
        EACH_LANE(lane, access->kind == ACCESS_WRITE ? access->lanes : 0) {
            words[i][lane] = copy->words[word_indexes[lane] + i];
            if (copy->is_tainted && copy->taints[word_indexes[lane] + i].bits)
                *taint_get_access_word(access, i, lane) = copy->taints[word_indexes[lane] + i];
        }
    }
    sync_lanes(warp, ALL_LANES, true);
    memory_access_run(access, warp);
    sync_lanes(warp, ALL_LANES, true);
    for (uint32_t i = 0; access->kind == ACCESS_READ && i < count; i++) {
        EACH_LANE(lane, access->lanes) copy->words[word_indexes[lane] + i] = words[i][lane];
        EACH_LANE(lane, access->tainted_lanes)
        get_tile_taints(copy)[word_indexes[lane] + i] = access->taints[i][lane];
    }
}

static void require_uniform_tile(warp_state *warp, const op *self, const memory_access *access) {
    const uint32_t *strides = warp_get_row(warp, self->operands[1]);
    if (warp->tainted) taint_check_use(warp, self, self->operands[1], 32, "picks an address");
    for (uint32_t lane = 1; lane < LANES; lane++) {
        if (memory_access_get_address(access, lane) == memory_access_get_address(access, 0) &&
            strides[lane] == strides[0])
            continue;
        finding_report_thread(
            warp, self, lane, "warp-mask", "the lanes of a warp address different tiles",
            "gives another address or stride here than lane 0 of its warp",
            "A warp loads or stores one tile together. Compute its address from the "
            "warp's index, such as threadIdx.x / 32, and not from the thread's.");
        worker_stop_launch(warp->worker, EXEC_TRAP);
    }
}

/* CUDA requires 32-byte alignment, but a GPU faults only without 16-byte alignment. */
static void require_alignment(warp_state *warp, const op *self, uint64_t address, int64_t pitch,
                              uint32_t bytes) {
    if (address % bytes == 0 && pitch % bytes == 0) return;
    short_text action;
    snprintf(action.text, sizeof action.text,
             "gives a stride of %lld bytes here, and an address %u bytes past a multiple of 32",
             (long long)pitch, (unsigned)(address % 32));
    finding_report_thread(
        warp, self, 0, "misaligned", "a fragment's tile is not aligned", action.text,
        "Its address must be a multiple of 32 bytes and its stride of 16, which is 8 "
        "halves or 4 floats. Pad rows by such a multiple.");
    worker_stop_launch(warp->worker, EXEC_MISALIGNED);
}

static bool lines_are_contiguous(const fragment_form *form) {
    return form->column_major == form->matrices->transposed;
}

static void move_tile(warp_state *warp, const op *self, access_kind kind, tile *copy) {
    const fragment *matrix = ((const fragment_form *)self->detail)->matrices;
    uint32_t size = matrix->element.bits / 8U;
    uint32_t lines = lines_are_contiguous(self->detail) ? matrix->lines : matrix->length;
    uint32_t line_bytes = matrix->lines * matrix->length * size / lines;
    memory_access access;
    memory_access_init(&access, warp, self, kind, 0);
    require_uniform_tile(warp, self, &access);
    access.bytes = MIN(line_bytes, CHUNK_BYTES);
    uint64_t start = memory_access_get_address(&access, 0);
    int64_t pitch = (int64_t)(int32_t)warp_get_row(warp, self->operands[1])[0] * size;
    require_alignment(warp, self, start, pitch, access.bytes);

    uint32_t chunks_per_line = line_bytes / access.bytes,
             lines_per_pass = MIN(lines, LINES_PER_PASS);
    for (uint32_t first = 0; first < lines * chunks_per_line; first += LANES) {
        uint32_t word_indexes[LANES];
        access.lanes = (uint32_t)make_low_mask(MIN(lines * chunks_per_line - first, LANES));
        EACH_LANE(lane, access.lanes) {
            uint32_t chunk = first + lane, line = chunk % lines_per_pass + chunk / lines_per_pass /
                                                                               chunks_per_line *
                                                                               lines_per_pass;
            uint32_t offset = chunk / lines_per_pass % chunks_per_line * access.bytes;
            uint64_t address = start + line * pitch + offset;
            access.low[lane] = (uint32_t)address;
            access.high[lane] = (uint32_t)(address >> 32);
            word_indexes[lane] = (line * line_bytes + offset) / 4;
        }
        move_chunks(warp, &access, copy, word_indexes);
    }
}

/* `half` selects the low or the high word of a 64-bit register. */
static register_layout get_register_layout(const fragment_form *form, int index, uint32_t half) {
    const fragment *matrix = form->matrices;
    uint32_t bits = matrix->element.bits, count = fragment_count_per_register(matrix);
    uint32_t along = bits * (lines_are_contiguous(form) ? 1 : matrix->lines);
    uint32_t line = bits * (lines_are_contiguous(form) ? matrix->length : 1);
    fragment_position position =
        fragment_locate(matrix, 0, index % matrix->distinct_registers * count);
    return (register_layout){.first = position.line * line + position.offset * along + half * 32,
                             .count = count,
                             .width = MIN(bits, 32),
                             .element_stride = along,
                             .lane_stride = matrix->run * along,
                             .quad_stride = line};
}

const op *tensor_load(warp_state *warp, const op *self) {
    tensor_require_full_warp(warp, self);
    tile copy;
    copy.is_tainted = false;
    move_tile(warp, self, ACCESS_READ, &copy);
    for (int i = 0; i < self->result_count; i++)
        for (uint32_t half = 0; half < count_rows(self->result_bits[i]); half++)
            unpack_register(warp, &copy, get_register_layout(self->detail, i, half),
                            self->results[i] + half * ROW_BYTES);
    return self + 1;
}

const op *tensor_store(warp_state *warp, const op *self) {
    tensor_require_full_warp(warp, self);
    tile copy = {};
    for (int i = 2; i < self->operand_count; i++)
        for (uint32_t half = 0; half < count_rows(self->operand_bits[i]); half++)
            pack_register(warp, &copy, get_register_layout(self->detail, i - 2, half),
                          self->operands[i] + half * ROW_BYTES);
    move_tile(warp, self, ACCESS_WRITE, &copy);
    return self + 1;
}

/* Moves `matrix_count` 8 x 8 matrices. Only the first eight lanes of each give an address. */
static void move_rows(warp_state *warp, const op *self, access_kind kind, uint32_t matrix_count,
                      tile *copy) {
    uint32_t word_indexes[LANES];
    for (uint32_t lane = 0; lane < LANES; lane++) word_indexes[lane] = lane * CHUNK_BYTES / 4;
    memory_access access;
    warp_activate_lanes(warp, (uint32_t)make_low_mask((uint64_t)matrix_count * LINES_PER_PASS));
    memory_access_init(&access, warp, self, kind, 0);
    warp_activate_lanes(warp, ALL_LANES);
    access.bytes = CHUNK_BYTES;
    move_chunks(warp, &access, copy, word_indexes);
}

static register_layout get_rows_layout(const op *self, uint32_t matrix_index) {
    constexpr int ELEMENT = 16;
    constexpr int LINE = CHUNK_BYTES * 8;
    uint32_t along = self->variant ? LINE : ELEMENT, line = self->variant ? ELEMENT : LINE;
    return (register_layout){
        matrix_index * LINES_PER_PASS * LINE, 2, ELEMENT, along, 2 * along, line};
}

const op *tensor_load_rows(warp_state *warp, const op *self) {
    tensor_require_full_warp(warp, self);
    tile copy;
    copy.is_tainted = false;
    move_rows(warp, self, ACCESS_READ, self->result_count, &copy);
    for (uint32_t i = 0; i < self->result_count; i++)
        unpack_register(warp, &copy, get_rows_layout(self, i), self->results[i]);
    return self + 1;
}

const op *tensor_store_rows(warp_state *warp, const op *self) {
    tensor_require_full_warp(warp, self);
    tile copy = {};
    for (uint32_t i = 1; i < self->operand_count; i++)
        pack_register(warp, &copy, get_rows_layout(self, i - 1), self->operands[i]);
    move_rows(warp, self, ACCESS_WRITE, self->operand_count - 1U, &copy);
    return self + 1;
}
