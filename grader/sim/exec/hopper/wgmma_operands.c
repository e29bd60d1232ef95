/* Reads a wgmma's factors, from registers or through matrix descriptors. */
#include "sim/checks/taint.h"
#include "sim/exec/hopper/hopper.h"
#include "sim/exec/hopper/wgmma.h"

#include <string.h>

/* A core matrix is eight pieces. */
constexpr uint32_t CORE_LINES = 8;

static const hopper_fault OUT_OF_BOUNDS = {
    EXEC_ILLEGAL_ADDRESS, "out-of-bounds", "a wgmma reads outside its block's shared arrays",
    "A descriptor holds the shared address and both byte offsets divided by 16. Check them, the "
    "swizzle mode and the transposition against the tile's layout and the instruction's shape."};

typedef struct {
    uint32_t start, leading_offset, stride_offset, base_offset, swizzle_span;
} matrix_descriptor;

static matrix_descriptor decode_descriptor(uint64_t bits) {
    static const uint32_t SPANS[] = {PIECE_BYTES, 128, 64, 32};
    constexpr uint32_t FIELD = 0x3fff;
    return (matrix_descriptor){(uint32_t)(bits & FIELD) * PIECE_BYTES,
                               (uint32_t)(bits >> 16 & FIELD) * PIECE_BYTES,
                               (uint32_t)(bits >> 32 & FIELD) * PIECE_BYTES,
                               (uint32_t)(bits >> 49 & 7) * 128, SPANS[bits >> 62]};
}

/* Returns the offset in shared memory of the piece whose first element is at `line` and `k`. */
static uint32_t locate_piece(const matrix_descriptor *matrix, bool is_transposed, uint32_t line,
                             uint32_t k, uint32_t element_bytes) {
    uint32_t span = matrix->swizzle_span, offset = matrix->start;
    bool is_swizzled = span > PIECE_BYTES;
    if (!is_transposed) {
        offset += line % CORE_LINES * span + line / CORE_LINES * matrix->stride_offset +
                  (k ? (is_swizzled ? PIECE_BYTES : matrix->leading_offset) : 0);
    } else {
        uint32_t line_byte = line * element_bytes;
        offset +=
            line_byte % span + k % CORE_LINES * span +
            line_byte / span * (is_swizzled ? matrix->leading_offset : matrix->stride_offset) +
            k / CORE_LINES * (is_swizzled ? matrix->stride_offset : matrix->leading_offset);
    }
    return (swizzle_address(offset - matrix->base_offset, span) + matrix->base_offset) %
           MAX_SHARED_BYTES;
}

typedef struct {
    wgmma_product *product;
    int factor_index;
    lane_call call;
    shared_use use;
    memory_region *array; /* That of the last piece. */
} factor_reader;

static bool contains_piece(const memory_region *array, uint32_t block_offset) {
    uint32_t offset = block_offset - cluster_get_address_offset(array->base);
    return offset < array->size && array->size - offset >= PIECE_BYTES;
}

static memory_region *find_array(const factor_reader *reader, uint32_t block_offset) {
    const block_state *block = reader->call.warp->block;
    const exec_kernel *kernel = block->worker->launch->kernel;
    for (size_t i = 0; i < kernel->arrays.count; i++)
        if (kernel->arrays.items[i].slot != RESERVED_SLOT &&
            contains_piece(&block->arrays[i], block_offset))
            return &block->arrays[i];
    hopper_stop_launch(reader->call, &OUT_OF_BOUNDS,
                       "gives a descriptor of %c here that reaches shared address 0x%x",
                       "AB"[reader->factor_index], block_offset);
}

static void add_line_taint(wgmma_product *product, int factor_index, uint32_t line,
                           warp_state *warp, taint_value taint) {
    if (!taint.bits) return;
    taint_value *entry = &product->factors[factor_index].line_taints[line];
    *entry = taint_merge(*entry, taint_mark_computed(warp, product->op, taint));
    product->has_tainted_factor = true;
}

static void add_piece_taint(const factor_reader *reader, uint32_t offset, uint32_t line) {
    uint32_t words[MAX_ACCESS_WORDS];
    memory_access access = {.op = reader->call.op, .bytes = PIECE_BYTES};
    for (int i = 0; i < MAX_ACCESS_WORDS; i++) access.words[i] = &words[i];
    shared_range_read(&(shared_range){reader->use.owner, reader->array, offset}, 0,
                      reader->call.warp, &access, 0);
    bool is_transposed = reader->product->form->factors[reader->factor_index].is_transposed;
    for (uint32_t half = 0; access.tainted_lanes && half < PIECE_BYTES / 2; half++) {
        taint_value taint = access.taints[half / 2][0];
        taint.bits &= (uint32_t)UINT16_MAX << half % 2 * 16;
        add_line_taint(reader->product, reader->factor_index, line + (is_transposed ? half : 0),
                       reader->call.warp, taint);
    }
}

/* Returns the checked bytes of a piece. */
static const uint8_t *read_piece(factor_reader *reader, uint32_t block_offset, uint32_t line) {
    if (!reader->array || !contains_piece(reader->array, block_offset))
        reader->array = find_array(reader, block_offset);
    const memory_region *array = reader->array;
    uint32_t offset = block_offset - cluster_get_address_offset(array->base);
    hazards_check_range(&reader->use, array, offset, PIECE_BYTES);
    uint64_t states[2];
    memcpy(states, array->state + offset, sizeof states);
    if (states[0] != BYTE_WRITTEN * 0x0101010101010101U || states[1] != states[0])
        add_piece_taint(reader, offset, line);
    return array->data + offset;
}

/* Stores `count` elements of `bytes` bytes, `stride` entries apart. */
[[gnu::always_inline]] static inline void unpack_elements(uint32_t *destination, size_t stride,
                                                          const void *source, uint32_t count,
                                                          uint32_t bytes) {
    for (uint32_t i = 0; i < count; i++)
        destination[i * stride] = bytes == 2   ? ((const uint16_t *)source)[i]
                                  : bytes == 4 ? ((const uint32_t *)source)[i]
                                               : ((const uint8_t *)source)[i];
}

static void load_from_shared(wgmma_product *product, int factor_index, warp_state *warp,
                             const cluster_clock *clock, uint32_t first_line, uint32_t line_count) {
    cluster_block *member = warp->block->member;
    factor_reader reader = {product,
                            factor_index,
                            {warp, product->op, 0},
                            hazards_begin_use(warp, product->op, 0, member, USE_ASYNC),
                            nullptr};
    reader.use.clock = clock;
    reader.use.agent = member->warpgroups[warp->index / WARPGROUP_WARPS].agent;
    reader.use.time = warp_get_cluster_warp(warp)->wgmma_commit_count + 1;
    matrix_descriptor matrix = decode_descriptor(product->stagings[0]->descriptors[factor_index]);
    bool is_transposed = product->form->factors[factor_index].is_transposed;
    uint32_t depth = product->form->depth, element_bytes = WGMMA_DEPTH_BYTES / depth;
    uint32_t piece_elements = PIECE_BYTES / element_bytes;
    for (uint32_t line = first_line; line < first_line + line_count;
         line += is_transposed ? piece_elements : 1) {
        for (uint32_t k = 0; k < depth; k += is_transposed ? 1 : piece_elements) {
            const uint8_t *piece = read_piece(
                &reader, locate_piece(&matrix, is_transposed, line, k, element_bytes), line);
            unpack_elements(&product->factors[factor_index].elements[0][0] +
                                (size_t)k * WGMMA_MAX_COLUMNS + line,
                            is_transposed ? 1 : WGMMA_MAX_COLUMNS, piece, piece_elements,
                            element_bytes);
        }
    }
}

/* Registers 0 and 2 hold rows 0 to 7 of the warp's 16, and registers 2 and 3 the upper half of k.
 */
static void load_from_registers(wgmma_product *product, uint32_t warp_index) {
    const wgmma_staging *staging = product->stagings[warp_index];
    uint32_t depth = product->form->depth, word_elements = depth / 8;
    for (uint32_t i = 0; i < WGMMA_A_ROWS; i++) {
        uint32_t row = WGMMA_FIRST_A_ROW + i;
        for (uint32_t lane = 0; lane < LANES; lane++) {
            uint32_t line = warp_index * WGMMA_WARP_ROWS + i % 2 * 8 + lane / 4;
            uint32_t k = i / 2 * depth / 2 + lane % 4 * word_elements;
            unpack_elements(&product->factors[0].elements[0][0] + (size_t)k * WGMMA_MAX_COLUMNS +
                                line,
                            WGMMA_MAX_COLUMNS, &staging->rows[row][lane], word_elements,
                            WGMMA_DEPTH_BYTES / depth);
            if (staging->tainted_lanes[row] >> lane & 1)
                add_line_taint(product, 0, line, &product->warps[warp_index],
                               staging->taints[row][lane]);
        }
    }
}

/* Every warp reads all of B, so only what precedes all four is ordered before that. */
static const cluster_clock *intersect_clocks(const wgmma_product *product) {
    cluster_block *member = product->warps->block->member;
    const cluster_warp *warps = &member->warps[product->warps->index];
    cluster_clock *common = &member->cluster->scratch_clock;
    cluster_clock_join(member->cluster, common, &warps->clock);
    for (int i = 0; i < WARPGROUP_WARPS; i++)
        for (uint32_t agent = 0; agent < common->count; agent++)
            common->times[agent] =
                MIN(common->times[agent], cluster_clock_get(&warps[i].clock, agent));
    return common;
}

void wgmma_load_factors(wgmma_product *product) {
    product->has_tainted_factor = false;
    for (int i = 0; i < 2; i++)
        memset(product->factors[i].line_taints, 0, sizeof product->factors[i].line_taints);
    for (uint32_t i = 0; i < WARPGROUP_WARPS; i++) {
        warp_state *warp = &product->warps[i];
        if (product->form->has_a_in_registers)
            load_from_registers(product, i);
        else
            load_from_shared(product, 0, warp, &warp_get_cluster_warp(warp)->clock,
                             i * WGMMA_WARP_ROWS, WGMMA_WARP_ROWS);
    }
    load_from_shared(product, 1, product->warps, intersect_clocks(product), 0,
                     product->form->column_count);
}
