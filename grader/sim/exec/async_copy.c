/*
 * Asynchronous copies from global to shared memory. Each runs as late as possible, when its thread
 * waits for it. Until then its destination is `BYTE_COPY_PENDING`, so that reading it is a race.
 */
#include "sim/checks/taint.h"
#include "sim/exec/handlers.h"
#include "sim/machine/copy_queue.h"

#include <stdlib.h>
#include <string.h>

constexpr int MAX_COPIES = 1024;

static struct copy_queue *get_queue(warp_state *warp) {
    if (!warp->copies) warp->copies = sim_alloc(1, sizeof *warp->copies);
    return warp->copies;
}

void async_copy_discard_pending(warp_state *warp) {
    if (warp->copies) free(warp->copies->pending.items);
    free(warp->copies);
    warp->copies = nullptr;
}

static void run_copy(warp_state *warp, const async_copy *copy, uint32_t lanes) {
    lane_row words[MAX_ACCESS_WORDS] = {{0}};
    memory_access access;
    access.op = copy->op;
    access.kind = ACCESS_READ;
    access.lanes = access.tainted_lanes = 0;
    access.bytes = access.counted_bytes = async_copy_get_size(copy);
    for (int i = 0; i < MAX_ACCESS_WORDS; i++) access.words[i] = words[i];
    memcpy(access.low, copy->source_low, ROW_BYTES);
    memcpy(access.high, copy->source_high, ROW_BYTES);
    EACH_LANE(lane, lanes) {
        if (copy->source_bytes[lane] >= access.bytes) access.lanes |= 1U << lane;
        /* A shorter source is followed by zeros. */
        for (uint32_t i = 0;
             copy->source_bytes[lane] < access.bytes && i < copy->source_bytes[lane]; i++) {
            uint64_t byte = memory_access_read_lane(warp, copy->op, lane,
                                                    memory_access_get_address(&access, lane) + i, 1,
                                                    "is copied in part");
            words[i / 4][lane] |= (uint32_t)byte << i % 4 * 8;
        }
    }
    memory_access_run(&access, warp);
    access.kind = ACCESS_WRITE;
    access.lanes = lanes;
    memcpy(access.low, copy->shared_address, ROW_BYTES);
    for (int lane = 0; lane < LANES; lane++) access.high[lane] = WINDOW_SHARED;
    memory_access_run(&access, warp);
}

/* An out-of-bounds address is skipped here, and reported when the copy runs. */
static void mark_pending(const warp_state *warp, const async_copy *copy) {
    EACH_LANE(lane, copy->lanes) {
        memory_region *array = warp_find_shared_array(warp, copy->shared_address[lane]);
        uint32_t offset = array ? copy->shared_address[lane] - (uint32_t)array->base : 0;
        if (!array || offset > array->size || async_copy_get_size(copy) > array->size - offset)
            continue;
        memset(array->state + offset, BYTE_COPY_PENDING, async_copy_get_size(copy));
        region_invalidate_from(array, offset);
    }
}

const op *async_copy_start(warp_state *warp, const op *self) {
    struct copy_queue *queue = get_queue(warp);
    for (int i = 0; warp->tainted && i < self->operand_count; i++)
        taint_check_use(warp, self, self->operands[i], self->operand_bits[i], "picks an address");
    async_copy copy = {.op = self, .lanes = warp->active, .path = warp->frame->path};
    const uint32_t *source = warp_get_row(warp, self->operands[1]);
    memcpy(copy.shared_address, warp_get_row(warp, self->operands[0]), ROW_BYTES);
    memcpy(copy.source_low, source, ROW_BYTES);
    memcpy(copy.source_high, source + LANES, ROW_BYTES);
    memcpy(copy.source_bytes, warp_get_row(warp, self->operands[2]), ROW_BYTES);
    memcpy(copy.group_index, queue->commit_counts, ROW_BYTES);
    if (queue->pending.count == MAX_COPIES) {
        run_copy(warp, &copy, copy.lanes);
    } else {
        LIST_PUSH(queue->pending, copy);
        mark_pending(warp, &copy);
    }
    return self + 1;
}

const op *async_copy_commit(warp_state *warp, const op *self) {
    struct copy_queue *queue = get_queue(warp);
    EACH_LANE(lane, warp->active) queue->commit_counts[lane]++;
    return self + 1;
}

const op *async_copy_wait(warp_state *warp, const op *self) {
    struct copy_queue *queue = get_queue(warp);
    size_t remaining_count = 0;
    LIST_EACH(copy, queue->pending) {
        uint32_t ready_lanes = 0;
        EACH_LANE(lane, copy->lanes & warp->active)
        if (queue->commit_counts[lane] - copy->group_index[lane] > self->displacement)
            ready_lanes |= 1U << lane;
        if (ready_lanes) run_copy(warp, copy, ready_lanes);
        copy->lanes &= ~ready_lanes;
        if (copy->lanes) queue->pending.items[remaining_count++] = *copy;
    }
    queue->pending.count = remaining_count;
    return self + 1;
}
