/* Runs attempts at a launch until one commits. */
#include "sim/checks/allocation_use.h"
#include "sim/checks/finding_builder.h"
#include "sim/checks/race.h"
#include "sim/exec/executor.h"
#include "sim/exec/print.h"
#include "sim/machine/debug_hooks.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_BUDGET = 1 << 28,
    MAX_READ_WRITE_BUFFERS = 256,
    WORKSPACE_BYTES = 64,
    PARAMETER_PADDING_BYTES = 8
};

uint8_t *exec_pack_parameters(const exec_request *request) {
    const exec_kernel *kernel = request->kernel;
    uint8_t *packed = sim_alloc(kernel->parameter_bytes + PARAMETER_PADDING_BYTES, 1);
    for (size_t i = 0; i < kernel->parameter_offsets.count; i++)
        memcpy(packed + kernel->parameter_offsets.items[i], request->arguments[i],
               kernel->entry->source->parameters.items[i]->size);
    return packed;
}

static allocation *allocate_workspace(void) {
    allocation *buffer = memory_allocate(WORKSPACE_BYTES, MEMORY_VARIABLE, nullptr);
    if (!buffer) return nullptr;
    memset(buffer->data, 0, buffer->size);
    memory_set_state(buffer, 0, buffer->size, BYTE_WRITTEN);
    return buffer;
}

static void count_ops(launch_state *attempt) {
    uint64_t total = 0, maximum = 0;
    for (int i = 0; i < attempt->worker_count; i++) {
        total += attempt->workers[i].instruction_count;
        maximum = MAX(maximum, attempt->workers[i].max_block_instructions);
    }
    attempt->result.op_count = total;
    attempt->result.max_block_op_count = maximum;
    attempt->result.max_block_fraction = total ? (double)maximum / (double)total : 0;
}

/* Commits the attempt's effects, or rolls them back. */
static void end_attempt(launch_state *launch, bool commit) {
    if (commit) atomic_log_apply(launch);
    if (commit) print_collect_output(launch);
    count_ops(launch);
    allocation_use_end_attempt(launch, commit);
    findings_end_attempt(launch, commit);
    for (worker_state *worker = launch->workers; worker < launch->workers + launch->worker_count;
         worker++) {
        line_counters_collect(worker, commit);
        worker_reset(worker);
    }
    if (commit) return;
    OBSERVERS_NOTIFY(launch->request->observers, on_rollback);
    if (launch->request->selector)
        launch->request->selector->on_rollback(launch->request->selector);
    exec_result_free(&launch->result);
    launch->result = (exec_result){};
}

static void report_instruction_limit(launch_state *launch) {
    findings_report_limit("the instructions that one launch may run");
    launch->result.status = EXEC_REFUSED;
}

static void run_attempts(launch_state *launch) {
    const block_selector *selector = launch->request->selector;
    for (bool is_committed = false; !is_committed;) {
        launch->is_serial = launch->kernel->needs_serial_run || launch->checks.is_irreversible ||
                            launch->checks.collects_serially || launch->request->observers ||
                            launch->swaps_blocks || (selector && selector->get_next_block);
        worker_run_attempt(launch);
        if (launch->is_over_budget) report_instruction_limit(launch);
        is_committed = launch->result.status == EXEC_REFUSED ||
                       (!race_begin_replay(launch) && !launch->is_aborted);
        const exec_control *control = launch->request->control;
        end_attempt(launch, is_committed && (!control || control->should_commit(launch)));
    }
    race_free_candidates(launch);
    if (launch->kernel->read_write_buffers.count > MAX_READ_WRITE_BUFFERS)
        hash_table_clear(&launch->kernel->read_write_buffers);
}

exec_result exec_launch(const exec_request *request) {
    static worker_state workers[MAX_WORKERS]; /* They retain their memory for the next launch. */
    uint64_t blocks = shape_get_volume(request->grid);
    uint64_t budget = request->options.instruction_budget;
    launch_state launch = {.request = request,
                           .kernel = request->kernel,
                           .block_count = (uint32_t)blocks,
                           .thread_count = (uint32_t)shape_get_volume(request->block),
                           .budget = budget ? budget : DEFAULT_BUDGET,
                           .workers = workers};
    launch.warp_count = (launch.thread_count + LANES - 1) / LANES;
    if (!module_bind_variables(launch.kernel)) return (exec_result){.status = EXEC_REFUSED};
    if (blocks > UINT32_MAX) {
        report_instruction_limit(&launch);
        return launch.result;
    }
    if (debugger_hooks && !request->control) return debugger_hooks->run_launch(request);
    /* The debugger runs ranges of blocks separately, in ascending order. */
    launch.swaps_blocks = launch.kernel->reserves_global_indices &&
                          !launch_uses_clusters(&launch) && !request->control;
    launch.checks.is_irreversible = launch.kernel->info.uses_device_runtime;
    LIST_EACH(code, launch.kernel->functions) launch.checks.is_irreversible |= (*code)->uses_heap;
    launch.parameters = exec_pack_parameters(request);
    launch.workspace = request->cooperative ? allocate_workspace() : nullptr;
    run_attempts(&launch);
    if (launch.workspace) memory_free(launch.workspace, nullptr);
    free(launch.parameters);
    return launch.result;
}

void exec_result_free(exec_result *result) {
    free(result->printf_output.items);
    free(result->assert_output.items);
    LIST_EACH(footprint, result->footprints) free(footprint->ranges.items);
    free(result->footprints.items);
}
