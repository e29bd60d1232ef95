/* Sums the counters of ops, for a launch and for each line of source. */
#include "sim/checks/cost.h"
#include "sim/exec/executor.h"
#include "sim/exec/segments.h"

#include <string.h>

static LIST(exec_kernel *) launched_kernels;

static void register_kernel(exec_kernel *kernel) {
    if (!kernel->has_new_counters) LIST_PUSH(launched_kernels, kernel);
    kernel->has_new_counters = true;
    if (kernel->line_counters) return;
    kernel->line_counters = sim_alloc(kernel->functions.count, sizeof(void *));
    for (size_t i = 0; i < kernel->functions.count; i++)
        kernel->line_counters[i] =
            sim_alloc(kernel->functions.items[i]->source->locations.count + 1,
                      sizeof *kernel->line_counters[i]);
}

/* Computes an op's other counters from its execution and lane counts, which are all that it
 * updates. */
static void derive_counters(const op *current_op, uint64_t *counters) {
    uint64_t *executions = &counters[COUNTER_warp_instructions];
    uint64_t *lanes = &counters[COUNTER_thread_instructions];
    if (current_op->counter)
        counters[current_op->counter] +=
            current_op->weight * *(current_op->counts_per_lane ? lanes : executions);
    counters[COUNTER_global_load_stalls] += current_op->load_stall_count * *executions;
    if (!current_op->is_counted) *executions = *lanes = 0;
}

static void add_counters(uint64_t *totals, const uint64_t *counters, int count) {
#pragma omp simd
    for (int i = 0; i < count; i++) totals[i] += counters[i];
}

/* Hoisted ops are counted as if they had run at their original positions. */
static void count_prologue(worker_state *worker, const function *entry) {
    for (const op *current_op = program_get_prologue(entry); current_op->is_pure; current_op++)
        for (int i = COUNTER_warp_instructions; i <= COUNTER_thread_instructions; i++)
            worker->stats[current_op->id].counters[i] =
                worker->stats[current_op->targets[0].op->id].counters[i];
}

void line_counters_collect(worker_state *worker, bool commit) {
    launch_state *launch = worker->launch;
    exec_kernel *kernel = launch->kernel;
    register_kernel(kernel);
    for (size_t i = 0; i < kernel->functions.count; i++) {
        const function *code = kernel->functions.items[i];
        if (code->ops.count && code->ops.items->id + code->ops.count > worker->stats_count)
            return; /* The worker never started. */
        segments_spread_counters(code, worker->stats);
    }
    count_prologue(worker, kernel->entry);
    for (size_t i = 0; i < kernel->functions.count; i++) {
        LIST_EACH(current_op, kernel->functions.items[i]->ops) {
            op_stats *stats = &worker->stats[current_op->id];
            if (!stats->counters[COUNTER_warp_instructions]) continue;
            derive_counters(current_op, stats->counters);
            if (current_op->kind == OP_PLAIN_LOAD || current_op->kind == OP_STORE) {
                cost_flush_cache(current_op, stats);
                stats->addresses.is_classified = false; /* Another module's op may have this id. */
            }
            /* Most ops have only their two instruction counters. */
            int count = current_op->is_pure && !current_op->counter
                            ? COUNTER_thread_instructions + 1
                            : COUNTER_COUNT;
            if (commit) add_counters(launch->result.counters, stats->counters, count);
            if (commit)
                add_counters(kernel->line_counters[i][current_op->location], stats->counters,
                             count);
            stats->counters[COUNTER_warp_instructions] =
                stats->counters[COUNTER_thread_instructions] = 0;
            if (count == COUNTER_COUNT) memset(stats, 0, offsetof(op_stats, addresses));
        }
    }
}

static void visit_function(exec_kernel *kernel, size_t index, exec_line_visitor *visit,
                           void *context) {
    static const uint64_t ZEROS[COUNTER_COUNT];
    const function *code = kernel->functions.items[index];
    for (uint32_t location = 0; location < code->source->locations.count; location++) {
        uint64_t *counters = kernel->line_counters[index][location];
        if (!memcmp(counters, ZEROS, sizeof ZEROS)) continue;
        source_location frames = {};
        program_append_source_frames(code, location, &frames);
        visit(context, kernel->info.name, &frames, counters);
        memset(counters, 0, sizeof ZEROS);
    }
}

void exec_drain_line_counters(exec_line_visitor *visit, void *context) {
    LIST_EACH(kernel, launched_kernels) {
        for (size_t i = 0; i < (*kernel)->functions.count; i++)
            visit_function(*kernel, i, visit, context);
        (*kernel)->has_new_counters = false;
    }
    launched_kernels.count = 0;
}
