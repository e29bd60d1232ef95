/* The findings of hazards.h. */
#include "sim/checks/cluster/hazards.h"
#include "sim/checks/finding_builder.h"

static const char PROXY_FENCE_ADVICE[] =
    "Bulk copies and wgmma read shared memory through the async proxy, which a barrier alone does "
    "not order after ordinary stores. Execute fence.proxy.async in each writing thread, after its "
    "stores and before the barrier.";
static const char UNORDERED_STORE_ADVICE[] =
    "Each writing thread must execute fence.proxy.async after its stores, and then pass a barrier "
    "with the threads that start the asynchronous read.";
static const char LOAD_IN_FLIGHT_ADVICE[] =
    "The bytes are valid only once the mbarrier's phase for this copy has completed, so wait for "
    "that phase first. The parity to wait for starts at 0, and flips each time that the same "
    "barrier is reused. The phase's expect_tx must count the bytes of all of its copies. If the "
    "buffer is being refilled, the producer must first wait until every consumer has released it, "
    "with multicast in every destination block.";
static const char REFILL_ADVICE[] =
    "Refill a buffer only after every thread that reads it has finished. Have each consumer arrive "
    "at an \"empty\" mbarrier after its last read, and wait for that phase before the copy, or put "
    "a barrier between the two. With multicast, that includes the consumers of every destination "
    "block. If the read was meant to follow this copy, wait for the copy's phase, with its parity.";
static const char WGMMA_IN_FLIGHT_ADVICE[] =
    "A wgmma reads its operands until the wgmma.wait_group that covers its commit group, and "
    "wait_group N leaves the latest N groups in flight. Release the buffer only after that wait, "
    "in "
    "every warpgroup that reads it, and overwrite it only after the release. With multicast, that "
    "includes the warpgroups of every destination block. If the wgmma was meant to follow this "
    "write, wait for the write first, with the right parity.";
static const char STORE_IN_FLIGHT_ADVICE[] =
    "A bulk copy reads its source until it completes. The thread that started it must execute "
    "cp.async.bulk.commit_group and then cp.async.bulk.wait_group.read, and other threads need a "
    "barrier after that wait. If the copy was meant to follow this write, put fence.proxy.async "
    "and "
    "a barrier between the two.";
static const char REMOTE_COPY_SOURCE_ADVICE[] =
    "A copy to another block reads its source until the destination's mbarrier completes the "
    "phase. "
    "Have the destination wait for it, and then synchronize the cluster before the source changes.";
static const char CLUSTER_ADVICE[] =
    "__syncthreads() does not order the threads of different blocks. Put cluster.sync() between "
    "the "
    "two, where every thread of the cluster reaches it, and in a loop also before the next "
    "iteration. If the threads update one value, use an atomic.";

/* Later reads of unwritten bytes are a consequence of such a race, and not a second fault. */
static finding *start_race(worker_state *worker, thread_location first, const op *second,
                           const char *advice) {
    finding *result = finding_start(worker, "shared-race", first, second);
    worker->launch->checks.has_cluster_race = true;
    if (result) result->advice = sim_format("%s", advice);
    return result;
}

/* Adds two locations. Takes ownership of `note`, which leads from the first to the second. */
static void add_linked_threads(worker_state *worker, finding *result, thread_location first,
                               char *note, thread_location second) {
    finding_add_thread(worker, result, first, note);
    finding_link_next_location(result);
    finding_add_thread(worker, result, second, nullptr);
}

/* Returns what precedes a thread's name, as in "a wgmma of thread 0". */
static const char *get_operation_prefix(const op *access_op) {
    if (access_op->kind != OP_HOPPER) return "";
    switch (access_op->variant) {
    case HOPPER_WGMMA_ARRIVE: return "a wgmma of ";
    case HOPPER_TENSOR_COPY: return "a tensor copy of ";
    case HOPPER_BULK_COPY: return "a bulk copy of ";
    default: return "an asynchronous store of ";
    }
}

static const char *get_async_read_advice(const op *reader) {
    if (op_is_hopper(reader, HOPPER_WGMMA_ARRIVE)) return WGMMA_IN_FLIGHT_ADVICE;
    return ((const copy_form *)reader->detail)->direction == COPY_TO_GLOBAL
               ? STORE_IN_FLIGHT_ADVICE
               : REMOTE_COPY_SOURCE_ADVICE;
}

static const char *get_race_advice(const shared_use *use, const hazard *earlier,
                                   const op *earlier_op) {
    if (earlier->lacks_only_proxy_fence) return PROXY_FENCE_ADVICE;
    if (earlier->flags & USE_ASYNC)
        return earlier->flags & USE_WRITES ? LOAD_IN_FLIGHT_ADVICE
                                           : get_async_read_advice(earlier_op);
    if (!(use->flags & USE_ASYNC)) return CLUSTER_ADVICE;
    return use->flags & USE_WRITES ? REFILL_ADVICE : UNORDERED_STORE_ADVICE;
}

void hazards_report_race(const shared_use *use, const hazard *earlier) {
    worker_state *worker = use->warp->worker;
    thread_location current = hazards_get_thread(use->owner->cluster, use->site);
    thread_location other = hazards_get_thread(use->owner->cluster, earlier->site);
    finding *result =
        start_race(worker, current, other.op, get_race_advice(use, earlier, other.op));
    if (!result) return;
    result->race_address = earlier->array->base + earlier->offset;
    const char *cause = earlier->lacks_only_proxy_fence ? ", for lack of a proxy fence"
                        : (use->flags | earlier->flags) & USE_ASYNC
                            ? ", which an asynchronous operation uses"
                            : ", between blocks of a cluster";
    result->message = sim_format("race on %s%s", format_region(earlier->array).text, cause);
    const char *relation = earlier->lacks_only_proxy_fence ? "written"
                           : earlier->flags & USE_WRITES   ? "be writing"
                                                           : "be reading";
    char *note = sim_format(
        "%s%s %s %s%s here, %s %s%s %s %s %s at", get_operation_prefix(current.op),
        format_thread(worker, current).text, use->flags & USE_WRITES ? "writes" : "reads",
        format_byte_range(earlier->offset, earlier->bytes).text,
        use->flags & USE_REMOTE ? " of another block" : "",
        earlier->lacks_only_proxy_fence ? "with no fence.proxy.async since" : "while",
        get_operation_prefix(other.op), format_other_thread(worker, other, current).text,
        earlier->lacks_only_proxy_fence ? "has" : "may", relation,
        earlier->bytes == 1 ? "it" : "them");
    add_linked_threads(worker, result, current, note, other);
}

void hazards_report_exit(worker_state *worker, thread_location accessor,
                         const cluster_block *member) {
    finding *result = start_race(
        worker, accessor, member->last_exit.op,
        "A block's shared memory exists only until the block exits. Call cluster.sync() in every "
        "block after the last access to another block, including arrivals at its mbarriers and "
        "copies to or from it.");
    if (!result) return;
    result->message = sim_format("access to the shared memory of a block that may have exited");
    add_linked_threads(
        worker, result, accessor,
        sim_format("%s accesses the block of rank %u here, while that block may exit at",
                   format_thread(worker, accessor).text, member->rank),
        member->last_exit);
}

void hazards_report_start(worker_state *worker, thread_location accessor, uint32_t rank) {
    finding *result = start_race(
        worker, accessor, nullptr,
        "A block's shared memory exists only once the block has started. Initialize it, and then "
        "call cluster.sync() in every block before the first access to another block. "
        "__syncthreads() waits only for the caller's own block.");
    if (!result) return;
    result->message =
        sim_format("access to the shared memory of a block that may not have started");
    finding_add_thread(worker, result, accessor,
                       sim_format("%s accesses the block of rank %u here.",
                                  format_thread(worker, accessor).text, rank));
}

void hazards_report_mbarrier_init(warp_state *warp, thread_location user, const mbarrier *barrier) {
    worker_state *worker = warp->worker;
    finding *result =
        start_race(worker, user, barrier->initializer.op,
                   "Initialize each mbarrier in one thread, and then call __syncthreads() before "
                   "any other uses it. If other blocks use it, call cluster.sync() instead.");
    if (!result) return;
    result->message = sim_format("race on an mbarrier that may not be initialized yet");
    add_linked_threads(worker, result, user,
                       sim_format("%s uses it here, while %s may be initializing it at",
                                  format_thread(worker, user).text,
                                  format_other_thread(worker, barrier->initializer, user).text),
                       barrier->initializer);
}

void hazards_report_accumulator(worker_state *worker, thread_location user, const op *writer) {
    finding *result = start_race(
        worker, user, writer,
        "A wgmma writes its accumulators asynchronously. Before reading them, execute "
        "wgmma.commit_group and a wgmma.wait_group that covers that group: wait_group N leaves the "
        "latest N groups in flight.");
    if (!result) return;
    thread_location issuer = user;
    issuer.op = writer;
    result->message = sim_format("race on the accumulators of a wgmma that is still in flight");
    add_linked_threads(worker, result, user,
                       sim_format("%s reads one here, before it has waited for the wgmma at",
                                  format_thread(worker, user).text),
                       issuer);
}
