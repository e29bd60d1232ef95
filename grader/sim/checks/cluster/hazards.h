/**
 * @file hazards.h
 * Detects the races in shared memory in which one access is asynchronous, or comes from another
 * block of the cluster. checks/race.h detects those among a block's own loads and stores.
 */
#ifndef GPULAB_SIM_CHECKS_CLUSTER_HAZARDS_H
#define GPULAB_SIM_CHECKS_CLUSTER_HAZARDS_H

#include "sim/checks/cluster/order.h"

/** The flags of a use of shared memory. A read has none. */
enum { USE_WRITES = 1, USE_STRONG = 2, USE_ASYNC = 4, USE_REMOTE = 8 };

/** An instruction's access to the shared memory of one block. */
typedef struct {
    warp_state *warp;
    cluster_block *owner;
    const cluster_clock *clock; /**< What happens before the access starts. */
    uint32_t flags;
    uint32_t agent, time; /**< The access has ended once `agent` reaches `time`. */
    uint32_t site;        /**< LANES times an index in cluster_state::sites, plus the lane. */
    /* The page of the last range, the track that records it, and whether any track may race. */
    struct page_history *page;
    struct access_track *track;
    bool may_race;
} shared_use;

/** Returns a synchronous use by `lane`. For an asynchronous one, set `agent` and `time` after. */
shared_use hazards_begin_use(warp_state *warp, const op *access_op, uint32_t lane,
                             cluster_block *owner, uint32_t flags);
/** Checks and records a use of `bytes` bytes at `offset` in `array`. */
void hazards_check_range(shared_use *use, const memory_region *array, uint32_t offset,
                         uint32_t bytes);
/** Records that the owner must not exit before `use` has ended. */
void hazards_require_before_exit(const shared_use *use);
/** Checks the uses of hazards_require_before_exit(), when the block's last thread exits. */
void hazards_check_exit(worker_state *worker, cluster_block *member);
/** Checks that the block of `rank` is running. Stops the launch if it has no shared memory. */
cluster_block *hazards_check_remote_block(warp_state *warp, const op *access_op, uint32_t lane,
                                          uint32_t rank);

/** Returns the thread and the op of a shared_use::site. */
static inline thread_location hazards_get_thread(const cluster_state *cluster, uint32_t site) {
    thread_location thread = cluster->sites.items[site / LANES];
    thread.thread += site % LANES;
    return thread;
}

/* hazard_report.c */
/** An earlier use that does not happen before the current one. */
typedef struct {
    uint32_t site, flags;
    bool lacks_only_proxy_fence;
    const memory_region *array;
    uint32_t offset, bytes;
} hazard;

/** Reports that `use` races with `earlier`. */
void hazards_report_race(const shared_use *use, const hazard *earlier);
/** Reports that `accessor` may access the memory of `member` after that has exited. */
void hazards_report_exit(worker_state *worker, thread_location accessor,
                         const cluster_block *member);
/** Reports that `use` is not ordered after the initialization of `barrier`. */
void hazards_report_mbarrier_init(warp_state *warp, thread_location user, const mbarrier *barrier);
/** Reports that `user` reads an accumulator that the wgmma of `writer` may still write. */
void hazards_report_accumulator(worker_state *worker, thread_location user, const op *writer);
/** Reports that `accessor` uses the memory of a block that may not have started. */
void hazards_report_start(worker_state *worker, thread_location accessor, uint32_t rank);

#endif
