/* `cp.async.bulk` and `cp.reduce.async.bulk` of contiguous bytes, `st.async` and `red.async`. */
#include "sim/exec/hopper/hopper.h"

#include <inttypes.h>

static const hopper_fault MISALIGNED = {
    EXEC_MISALIGNED, "misaligned", "a bulk copy is not aligned to 16 bytes",
    "Its size and both of its addresses must be multiples of 16 bytes. Copy the remaining elements "
    "with ordinary loads and stores."};

/* Writes or reduces lane 0 of the transfer's access, at `offset` in its destination. */
static void write_to_shared(bulk_transfer *self, uint32_t offset) {
    warp_state *warp = self->call.warp;
    const shared_range *destination = self->ranges;
    hazards_check_range(self->uses, destination->array, destination->offset + offset,
                        self->access.bytes);
    if (self->form.reduces) {
        uint32_t old_words[MAX_ACCESS_WORDS];
        memory_access old_values = {.op = self->call.op, .bytes = self->access.bytes};
        for (int i = 0; i < MAX_ACCESS_WORDS; i++) old_values.words[i] = &old_words[i];
        shared_range_read(destination, offset, warp, &old_values, 0);
        transfer_reduce_lane(warp, &self->form, &self->access, &old_values, 0);
    }
    shared_range_write(destination, offset, warp, &self->access, 0);
    self->access.tainted_lanes = 0;
}

static void copy_between_blocks(bulk_transfer *self, uint32_t source_address, uint32_t bytes) {
    shared_range source = transfer_resolve_source(self->call, source_address, bytes, PIECE_BYTES);
    shared_use use = mbarrier_begin_use(self->call, self->barriers[0], source.owner, 0);
    hazards_check_range(&use, source.array, source.offset, bytes);
    self->access.bytes = PIECE_BYTES;
    for (uint32_t offset = 0; offset < bytes; offset += PIECE_BYTES) {
        shared_range_read(&source, offset, self->call.warp, &self->access, 0);
        write_to_shared(self, offset);
    }
}

static void run_copy(lane_call call) {
    uint64_t address = lane_call_get_operand(call, COPY_GLOBAL);
    uint32_t bytes = (uint32_t)lane_call_get_operand(call, COPY_SIZE);
    if ((address | bytes) % PIECE_BYTES)
        hopper_stop_launch(call, &MISALIGNED,
                           "copies %u bytes here, with an address that is %" PRIu64
                           " past a multiple of 16",
                           bytes, address % PIECE_BYTES);
    bulk_transfer transfer;
    transfer_begin(&transfer, call, bytes, PIECE_BYTES);
    if (transfer.form.direction == COPY_BETWEEN_SHARED)
        copy_between_blocks(&transfer, (uint32_t)address, bytes);
    else
        for (uint32_t offset = 0; transfer.range_count && offset < bytes; offset += PIECE_BYTES)
            transfer_add_piece(&transfer, address + offset, offset, PIECE_BYTES);
    transfer_end(&transfer, bytes);
}

const op *bulk_copy_start(warp_state *warp, const op *self) {
    EACH_LANE(lane, warp->active) run_copy((lane_call){warp, self, lane});
    return self + 1;
}

const op *bulk_copy_store_async(warp_state *warp, const op *self) {
    uint32_t element_words = self->access.element_bytes / 4U;
    uint32_t word_count = element_words * self->access.elements;
    EACH_LANE(lane, warp->active) {
        lane_call call = {warp, self, lane};
        bulk_transfer transfer;
        transfer_begin(&transfer, call, word_count * 4, word_count * 4);
        transfer.access.bytes = word_count * 4;
        for (uint32_t i = 0; i < word_count; i++)
            transfer.words[i][0] =
                warp_get_row(warp, op_get_word_operand(self, self->operands + COPY_SIZE, i))[lane];
        write_to_shared(&transfer, 0);
        transfer_end(&transfer, word_count * 4);
    }
    return self + 1;
}

const op *bulk_copy_commit(warp_state *warp, const op *self) {
    EACH_LANE(lane, warp->active) warp_get_cluster_warp(warp)->bulk_queues[lane].commit_count++;
    return self + 1;
}

const op *bulk_copy_wait(warp_state *warp, const op *self) {
    cluster_warp *waiter = warp_get_cluster_warp(warp);
    EACH_LANE(lane, warp->active) {
        const commit_queue *queue = &waiter->bulk_queues[lane];
        if (!queue->agent || queue->commit_count <= self->displacement) continue;
        uint32_t completed_count = queue->commit_count - (uint32_t)self->displacement;
        cluster_clock_raise(warp_get_cluster(warp), &waiter->clock, queue->agent, completed_count);
        if (self->variant == HOPPER_BULK_WAIT)
            cluster_clock_raise(warp_get_cluster(warp), &waiter->clock, queue->write_agent,
                                completed_count);
    }
    return self + 1;
}
