/*
 * Moves the data of bulk and tensor copies. Global memory is accessed as if the warp's lanes each
 * took a piece, so it has every check of a load or a store.
 */
#include "sim/checks/cluster/global_hazards.h"
#include "sim/checks/sync.h"
#include "sim/checks/taint.h"
#include "sim/exec/atomic_operation.h"
#include "sim/exec/hopper/hopper.h"
#include "sim/isa/rules.h"

static const hopper_fault FOREIGN_BARRIER = {
    EXEC_ILLEGAL_ADDRESS, "out-of-bounds", "a copy's mbarrier is not in its destination block",
    "Map the barrier's address to the same rank as the destination's."};
static const hopper_fault FOREIGN_SOURCE = {
    EXEC_ILLEGAL_ADDRESS, "out-of-bounds", "a bulk copy reads the shared memory of another block",
    "A block can copy only from its own shared memory. Let the block that owns the data start the "
    "copy."};

static void add_destination(bulk_transfer *self, uint32_t address, uint32_t barrier_address,
                            uint32_t bytes, uint32_t alignment) {
    uint32_t index = self->range_count++;
    shared_range *range = &self->ranges[index];
    *range = shared_range_resolve(self->call, address, bytes, alignment);
    self->barriers[index] = mbarrier_find(self->call, barrier_address);
    if (cluster_get_address_rank(barrier_address) != range->owner->rank)
        hopper_stop_launch(self->call, &FOREIGN_BARRIER,
                           "copies to the block of rank %u here, with a barrier in that of rank %u",
                           range->owner->rank, cluster_get_address_rank(barrier_address));
    self->uses[index] = mbarrier_begin_use(self->call, self->barriers[index], range->owner,
                                           USE_WRITES | (self->form.reduces ? USE_STRONG : 0));
}

shared_range transfer_resolve_source(lane_call call, uint32_t address, uint32_t bytes,
                                     uint32_t alignment) {
    shared_range range = shared_range_resolve(call, address, bytes, alignment);
    if (range.owner != call.warp->block->member)
        hopper_stop_launch(call, &FOREIGN_SOURCE, "gives a source in the block of rank %u here",
                           range.owner->rank);
    return range;
}

static void add_source(bulk_transfer *self, uint32_t address, uint32_t bytes, uint32_t alignment) {
    lane_call call = self->call;
    commit_queue *queue = &warp_get_cluster_warp(call.warp)->bulk_queues[call.lane];
    if (!queue->agent) {
        queue->agent = warp_get_cluster(call.warp)->agent_count++;
        queue->write_agent = warp_get_cluster(call.warp)->agent_count++;
    }
    self->ranges[self->range_count++] = transfer_resolve_source(call, address, bytes, alignment);
    self->uses[0] =
        hazards_begin_use(call.warp, call.op, call.lane, self->ranges->owner, USE_ASYNC);
    self->uses[0].agent = queue->agent;
    self->uses[0].time = queue->commit_count + 1;
}

void transfer_begin(bulk_transfer *self, lane_call call, uint32_t bytes, uint32_t alignment) {
    self->call = call;
    self->form = *(const copy_form *)call.op->detail;
    self->rounds_to_tf32 = false;
    self->range_count = self->piece_count = 0;
    self->access.op = call.op;
    self->access.bytes = self->access.counted_bytes = self->access.tainted_lanes = 0;
    for (int i = 0; i < MAX_ACCESS_WORDS; i++) self->access.words[i] = self->words[i];
    uint32_t address = (uint32_t)lane_call_get_operand(call, COPY_SHARED);
    uint32_t barrier = (uint32_t)lane_call_get_operand(call, COPY_MBARRIER);
    if (self->form.direction == COPY_TO_GLOBAL) {
        add_source(self, address, bytes, alignment);
    } else if (!self->form.is_multicast) {
        add_destination(self, address, barrier, bytes, alignment);
    } else {
        EACH_LANE(rank, (uint16_t)lane_call_get_operand(call, COPY_MULTICAST_MASK)) {
            add_destination(self, (uint32_t)cluster_map_address(address, rank),
                            (uint32_t)cluster_map_address(barrier, rank), bytes, alignment);
        }
    }
}

static uint64_t reduce_floats(const copy_form *form, uint64_t old, uint64_t value) {
    float_format format = form->element.format;
    double first = float_decode(format, old), second = float_decode(format, value);
    /* `min` and `max` ignore a NaN, even a signaling one. */
    if (form->reduction != ATOMIC_ADD && isnan(first)) first = second;
    if (form->reduction != ATOMIC_ADD && isnan(second)) second = first;
    double result = form->reduction == ATOMIC_ADD   ? first + second
                    : form->reduction == ATOMIC_MIN ? fmin(first, second)
                                                    : fmax(first, second);
    return float_encode_nearest(format, result);
}

static void set_element(memory_access *access, uint32_t lane, uint32_t offset, uint32_t bytes,
                        uint64_t value) {
    for (uint32_t i = offset; i < offset + bytes; i++, value >>= 8) {
        uint32_t *word = &access->words[i / 4][lane], shift = i % 4 * 8;
        *word = (*word & ~((uint32_t)UINT8_MAX << shift)) | (uint32_t)(uint8_t)value << shift;
    }
}

static uint64_t get_element(const memory_access *access, uint32_t lane, uint32_t offset,
                            uint32_t bytes) {
    uint64_t value = 0;
    for (uint32_t i = bytes; i-- > 0;)
        value = value << 8 | memory_access_get_byte(access, lane, offset + i);
    return value;
}

static void report_tainted_lane(warp_state *warp, const memory_access *access, uint32_t lane) {
    for (uint32_t i = 0; access->tainted_lanes >> lane & 1 && i < memory_access_count_words(access);
         i++)
        if (access->taints[i][lane].bits)
            taint_report_use(warp, access->op, lane, access->taints[i][lane],
                             "goes into a reduction");
}

void transfer_reduce_lane(warp_state *warp, const copy_form *form, memory_access *values,
                          const memory_access *old_values, uint32_t lane) {
    report_tainted_lane(warp, values, lane);
    report_tainted_lane(warp, old_values, lane);
    values->tainted_lanes &= ~(1U << lane);
    uint32_t bytes = form->element.bytes;
    const op integer_atomic = {
        .variant = form->reduction,
        .access = {.element_bytes = (uint8_t)bytes, .sign_extends = form->element.is_signed}};
    for (uint32_t offset = 0; offset < values->bytes; offset += bytes) {
        uint64_t old = get_element(old_values, lane, offset, bytes);
        uint64_t value = get_element(values, lane, offset, bytes);
        set_element(values, lane, offset, bytes,
                    form->element.format ? reduce_floats(form, old, value)
                                         : atomic_compute_integer(&integer_atomic, old, value, 0));
    }
}

static void run_global_access(warp_state *warp, memory_access *access, access_kind kind) {
    access->kind = kind;
    sync_lanes(warp, ALL_LANES, true);
    memory_access_run(access, warp);
    sync_lanes(warp, ALL_LANES, true);
}

/* Rounds to nearest, with ties to even. */
static uint32_t round_to_tf32(uint32_t bits) {
    constexpr uint32_t UNIT = 1 << 13;
    if (isnan(f32_from_bits(bits))) return (uint32_t)INT32_MAX & -UNIT;
    return (bits + UNIT / 2 - 1 + (bits / UNIT & 1)) & -UNIT;
}

static void load_pieces(bulk_transfer *self) {
    memory_access *access = &self->access;
    run_global_access(self->call.warp, access, ACCESS_READ);
    EACH_LANE(lane, access->lanes) {
        for (uint32_t i = 0; self->rounds_to_tf32 && i < memory_access_count_words(access); i++)
            self->words[i][lane] = round_to_tf32(self->words[i][lane]);
        for (uint32_t i = 0; i < self->range_count; i++)
            shared_range_write(&self->ranges[i], self->shared_offsets[lane], self->call.warp,
                               access, lane);
    }
}

static void store_pieces(bulk_transfer *self) {
    memory_access *access = &self->access;
    warp_state *warp = self->call.warp;
    EACH_LANE(lane, access->lanes)
    shared_range_read(self->ranges, self->shared_offsets[lane], warp, access, lane);
    if (self->form.reduces) {
        lane_row old_words[MAX_ACCESS_WORDS];
        memory_access old_values = *access;
        old_values.tainted_lanes = 0;
        for (int i = 0; i < MAX_ACCESS_WORDS; i++) old_values.words[i] = old_words[i];
        run_global_access(warp, &old_values, ACCESS_READ);
        EACH_LANE(lane, access->lanes)
        transfer_reduce_lane(warp, &self->form, access, &old_values, lane);
    }
    run_global_access(warp, access, ACCESS_WRITE);
}

static void record_global_use(const bulk_transfer *self) {
    /* A wait for any one of a multicast's barriers ends its read, which one agent cannot express.
     */
    if (self->range_count > 1) return;
    global_use use = {0, self->uses->agent, self->uses->time, self->uses->site};
    if (self->form.direction == COPY_TO_GLOBAL) {
        use.flags = USE_WRITES | (self->form.reduces ? USE_STRONG : 0);
        use.agent =
            warp_get_cluster_warp(self->call.warp)->bulk_queues[self->call.lane].write_agent;
    }
    global_hazards_record(warp_get_cluster(self->call.warp), use, &self->access);
}

static void flush_pieces(bulk_transfer *self) {
    if (!self->piece_count) return;
    self->access.lanes = (uint32_t)make_low_mask(self->piece_count);
    (self->form.direction == COPY_TO_GLOBAL ? store_pieces : load_pieces)(self);
    record_global_use(self);
    self->piece_count = self->access.tainted_lanes = 0;
}

static void check_piece(bulk_transfer *self, uint32_t shared_offset, uint32_t bytes) {
    for (uint32_t i = 0; i < self->range_count; i++)
        hazards_check_range(&self->uses[i], self->ranges[i].array,
                            self->ranges[i].offset + shared_offset, bytes);
}

void transfer_add_piece(bulk_transfer *self, uint64_t global_address, uint32_t shared_offset,
                        uint32_t bytes) {
    if (self->piece_count == LANES || self->access.bytes != bytes) flush_pieces(self);
    check_piece(self, shared_offset, bytes);
    self->access.bytes = bytes;
    self->access.low[self->piece_count] = (uint32_t)global_address;
    self->access.high[self->piece_count] = (uint32_t)(global_address >> 32);
    self->shared_offsets[self->piece_count++] = shared_offset;
}

void transfer_fill_piece(bulk_transfer *self, uint16_t pattern, uint32_t shared_offset,
                         uint32_t bytes) {
    check_piece(self, shared_offset, bytes);
    for (const shared_range *range = self->ranges; range < self->ranges + self->range_count;
         range++) {
        uint32_t first = range->offset + shared_offset;
        for (uint32_t i = first; i < first + bytes; i++)
            range->array->data[i] = (uint8_t)(pattern >> i % 2 * 8);
        memset(range->array->state + first, BYTE_WRITTEN, bytes);
    }
}

void transfer_end(bulk_transfer *self, uint32_t bytes) {
    flush_pieces(self);
    if (self->call.op->variant != HOPPER_ASYNC_STORE)
        lane_call_count(self->call, COUNTER_bulk_copy_bytes, bytes);
    for (uint32_t i = 0; self->form.direction != COPY_TO_GLOBAL && i < self->range_count; i++) {
        if (self->uses[i].flags & USE_REMOTE)
            lane_call_count(self->call, COUNTER_remote_shared_bytes, bytes);
        mbarrier_complete_bytes(self->call, self->barriers[i], bytes);
    }
}
