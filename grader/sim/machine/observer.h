/**
 * @file observer.h
 * Optional observers of a launch, such as the trace. An observer links itself into
 * exec_request::observers, and any of its callbacks may be nullptr.
 *
 * An observed launch runs its blocks in order on one thread, and takes no fast path around
 * memory_access_run(). An unobserved launch tests the list once for each memory access and each
 * time that a warp is scheduled. The checks are always on, so exec/ calls them directly.
 */
#ifndef GPULAB_SIM_MACHINE_OBSERVER_H
#define GPULAB_SIM_MACHINE_OBSERVER_H

#include "sim/machine/access.h"

typedef struct observer {
    struct observer *next;
    /** Called before the active lanes execute `next_op`, except for a kernel's hoisted prologue. */
    void (*on_op)(struct observer *self, warp_state *warp, const op *next_op);
    /** Called after an access. `target` is the region nearest to its first lane's address. */
    void (*on_memory_access)(struct observer *self, warp_state *warp, const memory_access *access,
                             const memory_region *target);
    /** Called when a check adds the location of `thread` to a finding. */
    void (*on_finding_thread)(struct observer *self, worker_state *worker, const finding *found,
                              thread_location thread);
    /** Called when an attempt is rolled back. The next one reports its events from the start. */
    void (*on_rollback)(struct observer *self);
} observer;

/** Chooses blocks to observe, which still run in parallel. It is exec_request::selector. */
typedef struct block_selector {
    /** If set, the launch is serial and runs only the blocks that this yields, until it is false.
     */
    bool (*get_next_block)(struct block_selector *self, uint64_t op_count, uint32_t *index);
    /** Returns the block's observers, which end with the request's, or nullptr for those alone. */
    observer *(*on_block_start)(struct block_selector *self, uint32_t index);
    /** Called for the blocks that got observers of their own. */
    void (*on_block_end)(struct block_selector *self, uint32_t index);
    void (*on_rollback)(struct block_selector *self);
    /** If set, called after a time slice of `warp`, when none of its block's lanes is running. */
    void (*on_checkpoint)(struct block_selector *self, warp_state *warp);
} block_selector;

/** Adds `self`, which must outlive the launch, to the observers of `request`. */
static inline void observer_attach(observer *self, exec_request *request) {
    self->next = request->observers;
    request->observers = self;
}

/** Calls `callback` of each observer in the list `observers` that has it. */
#define OBSERVERS_NOTIFY(observers, callback, ...)                                                 \
    for (observer *notified = (observers); notified; notified = notified->next)                    \
        if (notified->callback) notified->callback(notified __VA_OPT__(, ) __VA_ARGS__)

#endif
