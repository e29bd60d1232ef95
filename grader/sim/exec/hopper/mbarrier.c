/* Transaction barriers. Their state is kept beside shared memory, since its layout is opaque. */
#include "sim/checks/cluster/deadlock.h"
#include "sim/exec/hopper/hopper.h"

#include <string.h>

constexpr uint32_t MBARRIER_BYTES = 8;
constexpr uint32_t MAX_COUNT = (1 << 20) - 1;

static const hopper_fault UNINITIALIZED = {
    EXEC_TRAP, "uninitialised", "use of an mbarrier that is not initialized",
    "Initialize each mbarrier in one thread, and then call __syncthreads() before any other uses "
    "it. If other blocks use it, call cluster.sync() instead."};
static const hopper_fault NOT_LOCAL = {
    EXEC_ILLEGAL_ADDRESS, "out-of-bounds", "an mbarrier of another block is used as a local one",
    "A thread can initialize and wait for only its own block's mbarriers. To arrive at another "
    "block's, use the .shared::cluster form."};
static const hopper_fault INVALID_COUNT = {
    EXEC_TRAP, "out-of-bounds", "an mbarrier's count is out of range",
    "The count in mbarrier.init is the number of arrivals in one phase, from 1 to 1048575."};
static const hopper_fault TOO_MANY_ARRIVALS = {
    EXEC_TRAP, "shared-race", "an mbarrier gets more arrivals than its phase expects",
    "The count in mbarrier.init must equal the arrivals in one phase, and arrive.expect_tx is one "
    "of "
    "them. Let only one thread arrive for a copy, and wait for a phase before arriving for the "
    "next. A phase also stays open while its expect_tx differs from the bytes of its copies."};

static shared_range resolve_operand(lane_call call, uint32_t address) {
    shared_range range = shared_range_resolve(call, address, MBARRIER_BYTES, MBARRIER_BYTES);
    bool may_be_remote = call.op->variant > HOPPER_MBARRIER_WAIT ||
                         (call.op->variant == HOPPER_MBARRIER_UPDATE &&
                          ((const mbarrier_form *)call.op->detail)->may_be_remote);
    if (range.owner != call.warp->block->member && !may_be_remote)
        hopper_stop_launch(call, &NOT_LOCAL, "gives an address in the block of rank %u here",
                           range.owner->rank);
    return range;
}

mbarrier *mbarrier_find(lane_call call, uint32_t address) {
    resolve_operand(call, address);
    mbarrier *barrier = hash_table_get_pointer(&warp_get_cluster(call.warp)->mbarriers, address);
    if (!barrier || !barrier->is_valid) hopper_stop_launch(call, &UNINITIALIZED, "uses it here");
    if (cluster_clock_get(&warp_get_cluster_warp(call.warp)->clock, barrier->initializer_agent) <
        barrier->initializer_time)
        hazards_report_mbarrier_init(call.warp, warp_locate_thread(call.warp, call.op, call.lane),
                                     barrier);
    return barrier;
}

static void initialize_barrier(lane_call call) {
    cluster_state *cluster = warp_get_cluster(call.warp);
    const cluster_warp *initializer = warp_get_cluster_warp(call.warp);
    uint32_t address = (uint32_t)lane_call_get_operand(call, 0);
    uint32_t count = (uint32_t)lane_call_get_operand(call, 1);
    shared_range range = resolve_operand(call, address);
    if (!count || count > MAX_COUNT)
        hopper_stop_launch(call, &INVALID_COUNT, "initializes it with a count of %u here", count);
    memset(range.array->state + range.offset, BYTE_WRITTEN, MBARRIER_BYTES);
    mbarrier *barrier = hash_table_get_pointer(&cluster->mbarriers, address);
    if (!barrier) {
        barrier = bump_alloc_zeroed(&cluster->allocator, sizeof *barrier);
        barrier->agent = cluster->agent_count++;
        *hash_table_get_or_insert(&cluster->mbarriers, address) = (uintptr_t)barrier;
    }
    *barrier = (mbarrier){.address = address,
                          .agent = barrier->agent,
                          .is_valid = true,
                          .expected_count = count,
                          .pending_count = count,
                          .first_time = barrier->first_time + barrier->phase,
                          .arrivals = barrier->arrivals,
                          .completed = barrier->completed,
                          .initializer = warp_locate_thread(call.warp, call.op, call.lane),
                          .initializer_agent = initializer->agent,
                          .initializer_time = initializer->clock.times[initializer->agent]};
}

const op *mbarrier_initialize(warp_state *warp, const op *self) {
    EACH_LANE(lane, warp->active) initialize_barrier((lane_call){warp, self, lane});
    return self + 1;
}

const op *mbarrier_invalidate(warp_state *warp, const op *self) {
    EACH_LANE(lane, warp->active) {
        uint32_t address = warp_get_row(warp, self->operands[0])[lane];
        mbarrier *barrier = hash_table_get_pointer(&warp_get_cluster(warp)->mbarriers, address);
        if (barrier) barrier->is_valid = false;
    }
    return self + 1;
}

static void complete_phase_if_ready(cluster_state *cluster, mbarrier *barrier) {
    cluster->progress++;
    if (barrier->pending_count || barrier->expected_bytes != barrier->delivered_bytes) return;
    barrier->phase++;
    barrier->pending_count = barrier->expected_count;
    barrier->expected_bytes = barrier->delivered_bytes = 0;
    cluster_order_complete_phase(cluster, &barrier->completed, &barrier->arrivals);
    cluster_clock_raise(cluster, &barrier->completed.clock, barrier->agent,
                        barrier->first_time + barrier->phase);
}

shared_use mbarrier_begin_use(lane_call call, const mbarrier *barrier, cluster_block *owner,
                              uint32_t flags) {
    shared_use use = hazards_begin_use(call.warp, call.op, call.lane, owner, flags | USE_ASYNC);
    use.agent = barrier->agent;
    use.time = barrier->first_time + barrier->phase + 1;
    /* A block must outlive every copy between its memory and another block. */
    if (use.flags & USE_REMOTE || cluster_get_address_rank(barrier->address) != owner->rank)
        hazards_require_before_exit(&use);
    return use;
}

void mbarrier_complete_bytes(lane_call call, mbarrier *barrier, uint32_t bytes) {
    cluster_order_release(call.warp, &barrier->arrivals);
    barrier->delivered_bytes += bytes;
    complete_phase_if_ready(warp_get_cluster(call.warp), barrier);
}

static void release_to_barrier(lane_call call, mbarrier *barrier) {
    cluster_block *owner =
        &warp_get_cluster(call.warp)->blocks[cluster_get_address_rank(barrier->address)];
    if (owner != call.warp->block->member) {
        shared_use use = hazards_begin_use(call.warp, call.op, call.lane, owner, USE_STRONG);
        hazards_require_before_exit(&use);
    }
    cluster_order_release(call.warp, &barrier->arrivals);
}

/* A state token holds the phase, and above it the pending count before the arrival. */
const op *mbarrier_update(warp_state *warp, const op *self) {
    const mbarrier_form *form = self->detail;
    mbarrier *barrier = nullptr;
    EACH_LANE(lane, warp->active) {
        lane_call call = {warp, self, lane};
        uint32_t address = (uint32_t)lane_call_get_operand(call, 0);
        uint32_t count = (uint32_t)lane_call_get_operand(call, 1);
        if (!barrier || barrier->address != address) {
            barrier = mbarrier_find(call, address);
            release_to_barrier(call, barrier);
        }
        if (count > barrier->pending_count)
            hopper_stop_launch(call, &TOO_MANY_ARRIVALS,
                               "arrives here in phase %u, which has had %u of its %u arrivals",
                               barrier->phase, barrier->expected_count - barrier->pending_count,
                               barrier->expected_count);
        *(form->completes_bytes ? &barrier->delivered_bytes : &barrier->expected_bytes) +=
            (uint32_t)lane_call_get_operand(call, 2);
        warp_set_value(warp, self->results[0], 64, lane,
                       (uint64_t)barrier->pending_count << 32 | barrier->phase);
        barrier->pending_count -= count;
        if (form->drops) barrier->expected_count -= count;
        complete_phase_if_ready(warp_get_cluster(warp), barrier);
    }
    return self + 1;
}

/* A wait for a parity may return as soon as any phase of that parity is the last completed one. So
 * it guarantees only the first such phase from those that the warp has already observed. */
static void acquire_parity(warp_state *warp, const mbarrier *barrier, uint32_t parity) {
    cluster_clock *clock = &warp_get_cluster_warp(warp)->clock;
    uint32_t observed_count =
        MAX(cluster_clock_get(clock, barrier->agent), barrier->first_time) - barrier->first_time;
    uint32_t guaranteed_count = observed_count + (observed_count % 2 == parity);
    if (guaranteed_count == barrier->phase)
        cluster_order_acquire(warp, &barrier->completed);
    else
        cluster_clock_raise(warp_get_cluster(warp), clock, barrier->agent,
                            barrier->first_time + guaranteed_count);
}

static bool test_phase(lane_call call, uint32_t address, uint32_t parity) {
    const mbarrier *barrier = mbarrier_find(call, address);
    cluster_warp *waiter = warp_get_cluster_warp(call.warp);
    if (barrier->phase % 2 == parity) {
        waiter->failed_wait = (typeof(waiter->failed_wait)){
            barrier, warp_locate_thread(call.warp, call.op, call.lane), parity};
        return false;
    }
    if (((const mbarrier_form *)call.op->detail)->uses_parity)
        acquire_parity(call.warp, barrier, parity);
    else
        cluster_order_acquire(call.warp, &barrier->completed);
    return true;
}

const op *mbarrier_wait(warp_state *warp, const op *self) {
    const uint32_t *addresses = warp_get_row(warp, self->operands[0]);
    const uint32_t *phases = warp_get_row(warp, self->operands[1]);
    uint32_t *results = warp_get_row(warp, self->results[0]);
    uint64_t last_key = UINT64_MAX;
    bool is_complete = false, has_failed = false;
    EACH_LANE(lane, warp->active) {
        uint64_t key = (uint64_t)addresses[lane] << 1 | phases[lane] % 2;
        if (key != last_key)
            is_complete = test_phase((lane_call){warp, self, lane}, addresses[lane], key % 2);
        last_key = key;
        results[lane] = is_complete ? UINT32_MAX : 0;
        has_failed |= !is_complete;
    }
    return has_failed ? deadlock_yield(warp, self + 1) : self + 1;
}
