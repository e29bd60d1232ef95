/*
 * Runs blocks on host threads. A worker runs one block at a time, and starts more only while all of
 * its blocks are spinning.
 */
#include "sim/checks/finding_merge.h"
#include "sim/checks/liveness.h"
#include "sim/checks/race.h"
#include "sim/checks/settled.h"
#include "sim/checks/sync.h"
#include "sim/checks/termination.h"
#include "sim/exec/executor.h"
#include "sim/machine/launch_progress.h"
#include "sim/model.h"

#include <fenv.h>
#include <sched.h>
#include <stdlib.h>

enum {
    BLOCK_BUDGETS_PER_LAUNCH = 64,
    SPIN_CHECK_INTERVAL = 64,
    MULTIPROCESSOR_WARPS = DEVICE_MULTIPROCESSOR_THREADS / LANES,
};

static uint32_t count_blocks(uint64_t range) {
    return (uint32_t)range - (uint32_t)(range >> 32);
}

/* Steals the upper half of the largest remaining range. Adjacent blocks use the same pages, so long
 * ranges reduce contention. */
static bool steal_range(worker_state *worker) {
    const launch_state *launch = worker->launch;
    for (;;) {
        worker_state *victim = worker;
        uint64_t range = 0;
        for (worker_state *other_worker = launch->workers;
             other_worker < launch->workers + launch->worker_count; other_worker++) {
            uint64_t remaining = other_worker->range;
            if (count_blocks(remaining) <= count_blocks(range)) continue;
            victim = other_worker;
            range = remaining;
        }
        uint32_t end = (uint32_t)range,
                 stolen_count = count_blocks(range) - count_blocks(range) / 2;
        if (!stolen_count) return false;
        if (!atomic_compare_exchange_strong(&victim->range, &range, range - stolen_count)) continue;
        worker->range = (uint64_t)(end - stolen_count) << 32 | end;
        worker->has_stolen = true;
        hash_table_clear(&worker->checks.finding_indexes);
        settled_begin_range(worker);
        return true;
    }
}

static bool start_selected_block(worker_state *worker, block_selector *selector) {
    uint32_t index;
    return selector->get_next_block(selector, worker->instruction_count, &index) &&
           block_start(worker, index);
}

static bool start_block(worker_state *worker) {
    block_selector *selector = worker->launch->request->selector;
    if (selector && selector->get_next_block) return start_selected_block(worker, selector);
    for (;;) {
        uint64_t range = worker->range;
        if (!count_blocks(range) && !steal_range(worker)) return false;
        if (!count_blocks(range) ||
            !atomic_compare_exchange_strong(&worker->range, &range, range + (1ULL << 32)))
            continue;
        const launch_state *launch = worker->launch;
        uint32_t index = (uint32_t)(range >> 32);
        if (launch->swaps_blocks && (index | 1) < launch->block_count) index ^= 1;
        if (launch_uses_clusters(launch))
            cluster_start(worker, index);
        else
            block_start(worker, index);
        return true;
    }
}

/* Doubles the running blocks, up to the device's resident limit. Returns whether any started. */
static bool start_more_blocks(worker_state *worker) {
    size_t initial_count = worker->running.count;
    size_t multiprocessor_count =
        (size_t)MAX(worker->launch->request->options.multiprocessor_count, DEVICE_MULTIPROCESSORS);
    size_t max_resident =
        MIN(multiprocessor_count * MULTIPROCESSOR_WARPS / worker->launch->warp_count,
            multiprocessor_count * DEVICE_MULTIPROCESSOR_BLOCKS);
    while (worker->running.count < MIN(initial_count * 2, max_resident) && start_block(worker))
        continue;
    return worker->running.count > initial_count;
}

static void restart_termination_checks(worker_state *worker) {
    worker->checks.count_at_block_end = worker->instruction_count;
    worker->checks.next_loop_check = worker->checks.next_polling_check = 0;
}

static void run_round(worker_state *worker) {
    worker->has_progressed = false;
    worker->spinning_thread.op = nullptr;
    for (size_t i = 0; i < worker->running.count;) {
        block_state *block = worker->running.items[i++];
        if (!block_run(block)) continue;
        const exec_request *request = worker->launch->request;
        if (block->observers != request->observers)
            request->selector->on_block_end(request->selector, block->index);
        worker->max_block_instructions =
            MAX(worker->max_block_instructions, block->instruction_count);
        launch_progress_add_block();
        restart_termination_checks(worker);
        settled_end_block(worker, block->index);
        if (worker->launch->checks.has_new_candidates) race_end_block(worker, block->index);
        LIST_PUSH(worker->free_blocks, block);
        worker->running.count--;
        for (size_t j = --i; j < worker->running.count; j++)
            worker->running.items[j] = worker->running.items[j + 1];
    }
}

static void run_blocks(worker_state *worker) {
    for (uint32_t round = 1; worker->running.count || start_block(worker); round++) {
        run_round(worker);
        if (worker->has_progressed || !worker->spinning_thread.op)
            worker->count_at_progress = worker->instruction_count;
        if (worker->spinning_thread.op && worker->launch->is_serial &&
            termination_is_check_due(worker, &worker->checks.next_polling_check)) {
            while (start_more_blocks(worker)) continue;
            termination_check_polling(worker, count_blocks(worker->range) > 0);
        }
        if (!worker->spinning_thread.op || (worker->has_progressed && round % SPIN_CHECK_INTERVAL))
            continue;
        worker_require_serial(worker);
        if (!start_more_blocks(worker)) liveness_check_spin_limit(worker);
    }
}

static void *run_worker(void *argument) {
    worker_state *worker = argument;
    size_t op_count = worker->launch->kernel->entry->module->op_count;
    if (op_count > worker->stats_count) {
        free(worker->stats);
        worker->stats_count = op_count * 2;
        worker->stats = sim_alloc_aligned(worker->stats_count * sizeof *worker->stats);
    }
    /* A replay reports writes of the previous attempt. */
    if (!worker->launch->checks.is_replaying) {
        worker->paths.count = 0;
        hash_table_clear(&worker->path_indexes);
    }
    femode_t saved_mode;
    fegetmode(&saved_mode);
    fesetmode(FE_DFL_MODE); // NOLINT(performance-no-int-to-ptr)
    if (!setjmp(worker->abort_target)) run_blocks(worker);
    fesetmode(&saved_mode);
    return nullptr;
}

static void start_workers(launch_state *launch) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed)) CPU_ZERO(&allowed);
    int requested_count = launch->request->options.threads;
    uint64_t remaining = count_blocks(launch->workers->range);
    requested_count = (int)MIN(
        (uint64_t)(requested_count > 0 ? requested_count : CPU_COUNT(&allowed)), remaining + 1);
    launch->worker_count = MAX(MIN(requested_count, MAX_WORKERS), 1);
    launch->is_parallel = launch->worker_count > 1;
    launch->is_serial = !launch->is_parallel;
    /* Linux may start a thread on this one's processor, and leave it there for a short launch. */
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    CPU_CLR((size_t)sched_getcpu(), &allowed);
    if (CPU_COUNT(&allowed)) pthread_attr_setaffinity_np(&attributes, sizeof allowed, &allowed);
    for (worker_state *other_worker = launch->workers + 1;
         other_worker < launch->workers + launch->worker_count; other_worker++) {
        other_worker->launch = launch;
        /* The sandbox forbids setting affinity. If no thread starts, the others take its blocks. */
        if (pthread_create(&other_worker->thread, &attributes, run_worker, other_worker) &&
            pthread_create(&other_worker->thread, nullptr, run_worker, other_worker))
            other_worker->thread = pthread_self();
    }
    pthread_attr_destroy(&attributes);
}

void worker_run_checkpoint(warp_state *warp) {
    worker_state *worker = warp->worker;
    launch_state *launch = worker->launch;
    launch->instruction_count += worker->instruction_count - worker->count_at_checkpoint;
    uint64_t total_instructions = launch->instruction_count;
    worker->count_at_checkpoint = worker->instruction_count;
    if (total_instructions / BLOCK_BUDGETS_PER_LAUNCH > launch->budget ||
        sync_is_clock_exhausted(worker))
        launch->is_over_budget = true;
    if (launch->is_aborted || launch->is_over_budget) longjmp(worker->abort_target, 1);
    if (termination_is_check_due(worker, &worker->checks.next_loop_check))
        termination_check_warp(warp);
    if (warp->block->instruction_count > launch->budget / 2) liveness_check_budget(warp);
    if (!launch->is_parallel && !launch->is_serial &&
        !race_may_have_candidates(launch, warp->block->index))
        start_workers(launch);
    block_selector *selector = launch->request->selector;
    if (selector && selector->on_checkpoint) selector->on_checkpoint(selector, warp);
}

void worker_run_attempt(launch_state *launch) {
    launch->worker_count = 1;
    launch->is_parallel = false;
    launch->is_aborted = false;
    launch->instruction_count = launch->printed_bytes = 0;
    const exec_control *control = launch->request->control;
    launch->workers->range =
        control ? (uint64_t)control->first_block << 32 | control->end_block : launch->block_count;
    launch->is_over_budget =
        (uint64_t)launch->block_count * launch->warp_count / BLOCK_BUDGETS_PER_LAUNCH >
        launch->budget / 4;
    launch->workers->launch = launch;
    launch_progress_start_attempt(launch->kernel->info.name, launch->block_count);
    if (!launch->is_over_budget) run_worker(launch->workers);
    for (worker_state *other_worker = launch->workers + 1;
         other_worker < launch->workers + launch->worker_count; other_worker++)
        if (!pthread_equal(other_worker->thread, pthread_self()))
            pthread_join(other_worker->thread, nullptr);
    if (!launch->is_aborted && !findings_merge_workers(launch))
        launch->is_aborted = launch->kernel->needs_serial_run = true;
}

void worker_reset(worker_state *worker) {
    LIST_EACH(block, worker->running) block_free(*block);
    LIST_EACH(block, worker->free_blocks) block_free(*block);
    worker->running.count = worker->free_blocks.count = 0;
    worker->printf_output.count = worker->printed_ranges.count = 0;
    worker->has_stolen = false;
    atomic_log_reset(worker);
    worker->free_frames = nullptr;
    worker->range = 0;
    worker->instruction_count = worker->count_at_checkpoint = worker->count_at_progress =
        worker->max_block_instructions = 0;
    restart_termination_checks(worker);
    findings_free_worker(worker);
    settled_free(worker);
    sync_reset(worker);
    bump_reset(&worker->allocator);
}
