#include "sim/checks/cluster/global_hazards.h"

#include "sim/checks/allocation_use.h"
#include "sim/checks/finding_builder.h"

constexpr uint32_t UNIT_BYTES = 16;

static const char LOAD_ADVICE[] =
    "A bulk copy reads its source until its mbarrier completes the phase. Wait for that phase "
    "before the source is overwritten.";
static const char STORE_ADVICE[] =
    "A bulk copy's writes are complete only after cp.async.bulk.commit_group and "
    "cp.async.bulk.wait_group, without .read, in the thread that started it. Other threads need a "
    "barrier after that wait.";

void global_hazards_record(cluster_state *cluster, global_use use, const memory_access *access) {
    const allocation *buffer = memory_find(memory_access_get_address(access, 0));
    const allocation_use *tracking =
        buffer ? __atomic_load_n(&buffer->use, __ATOMIC_ACQUIRE) : nullptr;
    if (access->bytes != UNIT_BYTES || !tracking || !tracking->region.is_race_checked) return;
    global_use *stored = bump_alloc(&cluster->allocator, sizeof *stored);
    *stored = use;
    EACH_LANE(lane, access->lanes) {
        uint64_t unit = memory_access_get_address(access, lane) / UNIT_BYTES;
        *hash_table_get_or_insert(&cluster->global_uses, unit) = (uintptr_t)stored;
    }
}

static bool stores_same_value(const memory_access *access, const region_access *part,
                              uint32_t lane) {
    const uint8_t *old_bytes = part->region->data + part->offsets[lane];
    for (uint32_t i = 0; i < access->bytes; i++)
        if (memory_access_get_byte(access, lane, i) != old_bytes[i]) return false;
    return true;
}

static bool is_conflict(const global_use *earlier, const memory_access *access,
                        const region_access *part, uint32_t lane) {
    if (earlier->flags & USE_STRONG && op_is_strong_access(access->op, SPACE_GLOBAL)) return false;
    if (access->kind == ACCESS_READ) return earlier->flags & USE_WRITES;
    return access->kind == ACCESS_ATOMIC || earlier->flags & USE_STRONG ||
           !stores_same_value(access, part, lane);
}

static void report_race(warp_state *warp, const global_use *earlier, const memory_access *access,
                        const region_access *part, uint32_t lane) {
    worker_state *worker = warp->worker;
    /* A bulk copy's lanes are its pieces, and not threads. */
    uint32_t thread_lane = access->op->kind == OP_HOPPER ? get_first_lane(warp->active) : lane;
    thread_location current = warp_locate_thread(warp, access->op, thread_lane);
    thread_location copier = hazards_get_thread(warp_get_cluster(warp), earlier->site);
    finding *result = finding_start(worker, "global-race", current, copier.op);
    if (!result) return;
    bool is_store = earlier->flags & USE_WRITES;
    result->race_address = part->region->base + part->offsets[lane];
    result->message = sim_format("race on %s, which an asynchronous operation uses",
                                 format_region(part->region).text);
    result->advice = sim_format("%s", is_store ? STORE_ADVICE : LOAD_ADVICE);
    finding_add_thread(
        worker, result, current,
        sim_format("%s %s %s here, while a copy of %s may be %s %s at",
                   format_thread(worker, current).text, get_access_verb(access->kind),
                   format_byte_range(part->offsets[lane], access->bytes).text,
                   format_other_thread(worker, copier, current).text,
                   is_store ? "writing" : "reading", access->bytes == 1 ? "it" : "them"));
    finding_link_next_location(result);
    finding_add_thread(worker, result, copier, nullptr);
}

void global_hazards_check(warp_state *warp, const memory_access *access,
                          const region_access *part) {
    const hash_table *uses = &warp_get_cluster(warp)->global_uses;
    const cluster_clock *clock = &warp_get_cluster_warp(warp)->clock;
    EACH_LANE(lane, uses->count ? part->lanes : 0) {
        const global_use *earlier =
            hash_table_get_pointer(uses, memory_access_get_address(access, lane) / UNIT_BYTES);
        if (!earlier || cluster_clock_get(clock, earlier->agent) >= earlier->time ||
            !is_conflict(earlier, access, part, lane))
            continue;
        report_race(warp, earlier, access, part, lane);
        return;
    }
}
