#include "sim/exec/executor.h"

#include "sim/checks/alias.h"
#include "sim/checks/allocation_use.h"
#include "sim/checks/bounds.h"
#include "sim/checks/cluster/global_hazards.h"
#include "sim/checks/cost.h"
#include "sim/checks/footprint.h"
#include "sim/checks/race.h"
#include "sim/checks/sync.h"
#include "sim/checks/taint.h"
#include "sim/machine/vector/vector.h"

static memory_region make_local_region(const warp_state *warp, uint64_t address) {
    const call_frame *frame = warp->frame;
    uint32_t slot = (uint32_t)address >> SLOT_SHIFT;
    while (frame && frame->depth + 1 != slot) frame = frame->caller;
    uint32_t size = frame ? (uint32_t)frame->code->local_bytes : 0;
    return (memory_region){.space = SPACE_LOCAL,
                           .size = size,
                           .lane_stride = size,
                           .base = (uint64_t)WINDOW_LOCAL << 32 | get_slot_address(slot),
                           .data = size ? frame->locals : nullptr,
                           .state = size ? frame->locals + (size_t)size * LANES : nullptr};
}

/* Returns the region that contains or is nearest to `address`, possibly built in `temporary`. */
static memory_region *find_region(const warp_state *warp, const memory_access *access,
                                  uint64_t address, memory_region *temporary) {
    const launch_state *launch = warp->worker->launch;
    switch (address >> 32) {
    case WINDOW_SHARED: {
        memory_region *array = warp_find_shared_array(warp, address);
        uint32_t rank_difference = array ? (uint32_t)(address ^ array->base) >> RANK_SHIFT : 0;
        if (array && !rank_difference) return array;
        /* Another block's array has the same bounds. cluster_run_shared_part() finds its bytes. */
        *temporary = array && warp->block->member ? *array : (memory_region){.space = SPACE_SHARED};
        temporary->base ^= rank_difference << RANK_SHIFT;
        return temporary;
    }
    case WINDOW_LOCAL: *temporary = make_local_region(warp, address); return temporary;
    case WINDOW_PARAMETERS: {
        uint32_t size = (uint32_t)launch->kernel->parameter_bytes;
        *temporary = (memory_region){.space = SPACE_PARAMETERS,
                                     .size = size,
                                     .written_below = size,
                                     .base = (uint64_t)WINDOW_PARAMETERS << 32 | SLOT_START,
                                     .data = launch->parameters};
        return temporary;
    }
    default: {
        allocation *buffer = memory_find(address);
        if (buffer && !buffer->freed && memory_is_accessible(buffer))
            return &allocation_use_get(warp->worker, buffer, access->kind != ACCESS_READ,
                                       access->op)
                        ->region;
        *temporary = (memory_region){.buffer = buffer};
        return temporary;
    }
    }
}

void memory_access_init(memory_access *access, warp_state *warp, const op *access_op,
                        access_kind kind, int position) {
    access->op = access_op;
    access->kind = kind;
    access->lanes = warp->active;
    access->tainted_lanes = 0;
    access->bytes = op_get_access_bytes(access_op);
    access->counted_bytes = access_op->access.counted_bytes;
    operand address = access_op->operands[position];
    uint32_t bits = access_op->operand_bits[position];
    if (warp->tainted) taint_check_use(warp, access_op, address, bits, "picks an address");
    vector->compute_addresses(access, warp_get_row(warp, address), bits == 32,
                              access_op->displacement);
}

static void read_part(memory_access *access, warp_state *warp, const region_access *part) {
    vector->gather_lanes(access, part);
    if (part->region->written_below < part->region->size) {
        uint32_t unwritten_lanes = vector->find_unwritten(part, access->bytes);
        if (unwritten_lanes) taint_load_bytes(warp, access, part, unwritten_lanes);
    }
}

static void write_part(memory_access *access, warp_state *warp, const region_access *part) {
    vector->scatter_lanes(access, part);
    if (part->region->written_below < part->region->size) vector->mark_written(part, access->bytes);
    if (access->tainted_lanes & part->lanes) taint_store_bytes(warp, access, part);
    warp->worker->has_progressed |= part->region->space == SPACE_GLOBAL;
}

static void run_part(memory_access *access, warp_state *warp, const region_access *part) {
    const memory_region *region = part->region;
    if (warp->block->member && region->space == SPACE_SHARED &&
        cluster_run_shared_part(access, warp, part))
        return;
    if (warp->block->member && region->space == SPACE_GLOBAL)
        global_hazards_check(warp, access, part);
    if (access->kind == ACCESS_READ)
        read_part(access, warp, part);
    else if (access->bytes < 4 && region->space == SPACE_SHARED)
        part->region->is_poisoned_by_word = false;
    if (region->is_race_checked) race_check_access(warp, access, part);
    if ((region->space == SPACE_GLOBAL || region->space == SPACE_CONSTANT) &&
        region->buffer->use->needs_footprint)
        footprint_record_access(warp, access, part);
    if (access->kind == ACCESS_WRITE) write_part(access, warp, part);
    if (access->kind == ACCESS_ATOMIC) atomic_apply(access, warp, part);
    if (region->alias_history) alias_check_access(warp, access, part);
    /* A volatile store to shared memory is not strong, but a spin-wait may read it. */
    if (access->op->access.is_volatile && region->is_race_checked &&
        (access->kind == ACCESS_WRITE || op_is_strong_access(access->op, region->space)))
        sync_propagate_access(warp, access, part);
}

static void notify_observers(const memory_access *access, warp_state *warp) {
    uint64_t address = memory_access_get_address(access, get_first_lane(access->lanes));
    memory_region temporary;
    const memory_region *target = find_region(warp, access, address, &temporary);
    OBSERVERS_NOTIFY(warp->block->observers, on_memory_access, warp, access, target);
}

void memory_access_run(memory_access *access, warp_state *warp) {
    bool writes = access->kind != ACCESS_READ;
    if (access->op->access.releases) sync_fence(warp, access->op->access.block_scope);
    uint32_t lanes_by_space[SPACE_COUNT] = {};
    address_pattern *pattern = &warp->worker->stats[access->op->id].addresses;
    for (uint32_t remaining = access->lanes; remaining;) {
        uint32_t lane = get_first_lane(remaining);
        memory_region temporary;
        region_access part;
        part.region =
            find_region(warp, access, memory_access_get_address(access, lane), &temporary);
        region_space space = part.region->space;
        bool allowed = part.region->size >= access->bytes &&
                       !(writes && (space == SPACE_CONSTANT || space == SPACE_PARAMETERS));
        if (allowed && vector->locate_lanes(&part, access, remaining, pattern)) {
            run_part(access, warp, &part);
            lanes_by_space[space] |= part.lanes;
            remaining &= ~part.lanes;
            continue;
        }
        uint32_t faulty_lanes = bounds_report_fault(warp, access, part.region, remaining);
        for (uint32_t i = 0; access->kind != ACCESS_WRITE && i < memory_access_count_words(access);
             i++)
            vector->fill_row(access->words[i], 0, faulty_lanes);
        remaining &= ~faulty_lanes;
    }
    cost_count_access(warp, access, lanes_by_space);
    if (warp->block->observers && access->lanes) notify_observers(access, warp);
}

uint64_t memory_access_read_lane(warp_state *warp, const op *access_op, uint32_t lane,
                                 uint64_t address, uint32_t bytes, const char *use) {
    lane_row words[2] = {{0}};
    memory_access read = {
        .op = access_op, .lanes = 1U << lane, .bytes = bytes, .words = {words[0], words[1]}};
    read.low[lane] = (uint32_t)address;
    read.high[lane] = (uint32_t)(address >> 32);
    memory_access_run(&read, warp);
    for (uint32_t i = 0; read.tainted_lanes && i < memory_access_count_words(&read); i++)
        if (read.taints[i][lane].bits)
            taint_report_use(warp, access_op, lane, read.taints[i][lane], use);
    return (uint64_t)words[1][lane] << 32 | words[0][lane];
}
