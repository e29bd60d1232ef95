/* Accesses the shared memory of any block in a cluster. */
#include "sim/checks/finding_builder.h"
#include "sim/checks/sync.h"
#include "sim/checks/taint.h"
#include "sim/exec/hopper/hopper.h"

#include <inttypes.h>
#include <string.h>

static const hopper_fault NOT_SHARED = {
    EXEC_ILLEGAL_ADDRESS, "out-of-bounds", "an operand is not an address in shared memory",
    "Convert a pointer to a __shared__ variable with __cvta_generic_to_shared, and check the order "
    "of the operands."};
static const hopper_fault OUT_OF_BOUNDS = {
    EXEC_ILLEGAL_ADDRESS, "out-of-bounds",
    "an asynchronous operation or an mbarrier lies outside its shared array",
    "Check the index, and that the array holds the whole copy. A tensor copy always covers its "
    "whole "
    "box. Dynamic shared memory is the launch's third value, and it is in bytes."};
static const hopper_fault MISALIGNED = {
    EXEC_MISALIGNED, "misaligned", "a shared address is not aligned for its operation",
    "Declare the array with alignas: 8 bytes for an mbarrier, 16 for a bulk copy and 128 for a "
    "tensor copy. With a swizzle, align it to 1024 bytes. Offsets must keep that alignment."};

shared_range shared_range_resolve(lane_call call, uint32_t address, uint32_t bytes,
                                  uint32_t alignment) {
    const memory_region *local = warp_find_shared_array(call.warp, address);
    if (!local || (uint32_t)local->base == get_slot_address(RESERVED_SLOT))
        hopper_stop_launch(call, &NOT_SHARED, "gives the address 0x%x here", address);
    cluster_block *owner = hazards_check_remote_block(call.warp, call.op, call.lane,
                                                      cluster_get_address_rank(address));
    memory_region *array = &owner->block->arrays[local - call.warp->block->arrays];
    int64_t offset = (int64_t)address - (uint32_t)array->base;
    if (offset < 0 || offset + bytes > array->size)
        hopper_stop_launch(call, &OUT_OF_BOUNDS, "uses %s of %s here, but it holds %u",
                           format_byte_range(offset, bytes).text, format_region(array).text,
                           array->size);
    if (address % alignment)
        hopper_stop_launch(call, &MISALIGNED,
                           "uses byte %" PRId64 " of %s here, which is %u past a multiple of %u",
                           offset, format_region(array).text, address % alignment, alignment);
    return (shared_range){owner, array, (uint32_t)offset};
}

/* Each block has its own list of taint origins. */
static taint_value import_taint(block_state *destination, const block_state *source,
                                taint_value taint) {
    if (destination == source || !taint.bits) return taint;
    constexpr uint32_t FLAGS = TAINT_COMPUTED | TAINT_TRIMMED;
    const taint_origin *origin = &source->checks.origins.items[taint.origin & ~FLAGS];
    taint.origin = (taint.origin & FLAGS) | taint_add_origin(destination->warps, origin);
    return taint;
}

static bool is_written(const memory_region *array, uint32_t offset, uint32_t bytes) {
    static const uint64_t WRITTEN[2] = {BYTE_WRITTEN * 0x0101010101010101U,
                                        BYTE_WRITTEN * 0x0101010101010101U};
    return offset + bytes <= array->written_below || !memcmp(array->state + offset, WRITTEN, bytes);
}

void shared_range_read(const shared_range *range, uint32_t offset, warp_state *warp,
                       memory_access *access, uint32_t lane) {
    memory_region *array = range->array;
    block_state *owner = range->owner->block;
    offset += range->offset;
    uint32_t words[MAX_ACCESS_WORDS] = {};
    memcpy(words, array->data + offset, access->bytes);
    for (uint32_t i = 0; i < memory_access_count_words(access); i++)
        access->words[i][lane] = words[i];
    if (is_written(array, offset, access->bytes)) return;
    region_access part = {.region = array};
    part.offsets[lane] = offset;
    taint_load_bytes(warp, access, &part, 1U << lane);
    for (uint32_t i = 0; owner != warp->block && i < access->bytes; i++) {
        if (array->state[offset + i] != BYTE_TAINTED) continue;
        uint64_t stored =
            hash_table_get(&owner->checks.tainted_bytes, (uintptr_t)&array->state[offset + i]);
        taint_value taint = {(uint32_t)stored << i % 4 * 8, (uint32_t)(stored >> 32)};
        taint_value *word = taint_get_access_word(access, i / 4, lane);
        *word = taint_merge(*word, import_taint(warp->block, owner, taint));
    }
}

void shared_range_write(const shared_range *range, uint32_t offset, warp_state *warp,
                        const memory_access *access, uint32_t lane) {
    memory_region *array = range->array;
    block_state *owner = range->owner->block;
    offset += range->offset;
    uint32_t words[MAX_ACCESS_WORDS];
    for (uint32_t i = 0; i < memory_access_count_words(access); i++)
        words[i] = access->words[i][lane];
    memcpy(array->data + offset, words, access->bytes);
    memset(array->state + offset, BYTE_WRITTEN, access->bytes);
    for (uint32_t i = 0; access->tainted_lanes >> lane & 1 && i < access->bytes; i++) {
        taint_value taint = access->taints[i / 4][lane];
        taint.bits = taint.bits >> i % 4 * 8 & UINT8_MAX;
        if (!taint.bits) continue;
        taint = import_taint(owner, warp->block, taint);
        array->state[offset + i] = BYTE_TAINTED;
        region_invalidate_from(array, offset + i);
        *hash_table_get_or_insert(&owner->checks.tainted_bytes,
                                  (uintptr_t)&array->state[offset + i]) =
            (uint64_t)taint.origin << 32 | taint.bits;
    }
}

static void check_hazards(const memory_access *access, warp_state *warp, const region_access *part,
                          cluster_block *owner) {
    uint32_t flags = (access->kind != ACCESS_READ ? USE_WRITES : 0) |
                     (access->op->access.is_volatile ? USE_STRONG : 0);
    shared_use use = hazards_begin_use(warp, access->op, 0, owner, flags);
    uint32_t first_site = use.site;
    EACH_LANE(lane, part->lanes) {
        use.site = first_site + lane;
        hazards_check_range(&use, part->region, part->offsets[lane], access->bytes);
    }
    if (use.flags & USE_REMOTE) hazards_require_before_exit(&use);
}

bool cluster_run_shared_part(memory_access *access, warp_state *warp, const region_access *part) {
    const memory_region *local = warp_find_shared_array(warp, part->region->base);
    if (part->region == local) {
        check_hazards(access, warp, part, warp->block->member);
        return false;
    }
    lane_call call = {warp, access->op, get_first_lane(part->lanes)};
    shared_range range = shared_range_resolve(call, (uint32_t)part->region->base, 0, 1);
    region_access remote = *part;
    remote.region = range.array;
    check_hazards(access, warp, &remote, range.owner);
    if (access->kind == ACCESS_ATOMIC) atomic_apply(access, warp, &remote);
    EACH_LANE(lane, part->lanes) {
        if (access->kind == ACCESS_READ)
            shared_range_read(&range, part->offsets[lane], warp, access, lane);
        else if (access->kind == ACCESS_WRITE)
            shared_range_write(&range, part->offsets[lane], warp, access, lane);
    }
    if (access->op->access.is_volatile) sync_propagate_access(warp, access, &remote);
    lane_call_count(call, COUNTER_remote_shared_bytes,
                    (uint64_t)count_lanes(part->lanes) * access->bytes);
    return true;
}
