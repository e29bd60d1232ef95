/* Executes a kernel launch, and records its counters, output and memory accesses. */
#include "sim/machine/launch_progress.h"
#include "sim/observers/provenance/provenance.h"
#include "sim/observers/sample_file.h"
#include "sim/observers/sampler.h"
#include "sim/observers/trace.h"
#include "sim/runtime/call.h"
#include "sim/runtime/clusters.h"
#include "sim/runtime/commands/handlers.h"
#include "sim/runtime/dynamic/grid_tree.h"
#include "sim/runtime/graphs/executable.h"
#include "sim/runtime/hazards.h"
#include "sim/runtime/managed.h"

/* Such a kernel may set a flag that host code polls, which orders the two without an API call. */
static bool may_signal_host(const modules_kernel *kernel, const exec_result *result) {
    if (!kernel->may_signal_host) return false;
    LIST_EACH(footprint, result->footprints) {
        if ((footprint->atomic || footprint->has_flag) && footprint->writes &&
            memory_is_host_visible(footprint->buffer))
            return true;
    }
    return false;
}

/* Whether anything could race with the launch in device memory: another stream's work, a cudaFree
 * of pool memory, or the work of a non-blocking stream that is created later. */
static bool needs_device_footprints(const stream_state *stream) {
    return stream->graph.launch || order_may_overlap(stream->queue) ||
           stream->device->pooled_buffer_count > 0 || imports_has_non_blocking_streams();
}

static void handle_status(struct device *device, exec_status status) {
    static const cudaError_t ERRORS[] = {
        [EXEC_DONE] = cudaSuccess,
        [EXEC_ILLEGAL_ADDRESS] = cudaErrorIllegalAddress,
        [EXEC_MISALIGNED] = cudaErrorMisalignedAddress,
        [EXEC_TRAP] = cudaErrorLaunchFailure,
        [EXEC_ASSERT] = cudaErrorAssert,
    };
    if (status == EXEC_HANG) shutdown_exit(SHUTDOWN_PROGRAM_ERROR);
    if (status == EXEC_REFUSED) shutdown_exit(SHUTDOWN_CANNOT_SIMULATE);
    device->kernel_error = ERRORS[status];
}

void launch_execute(const stream_command *command, const stream_state *stream) {
    const launch_command *launch = &command->launch;
    dim3 cluster = clusters_get_shape(launch->kernel, launch->cluster);
    exec_request request = {.kernel = launch->kernel->code,
                            .grid = {launch->grid.x, launch->grid.y, launch->grid.z},
                            .block = {launch->block.x, launch->block.y, launch->block.z},
                            .cluster = {cluster.x, cluster.y, cluster.z},
                            .dynamic_shared_bytes = launch->shared_bytes,
                            .arguments = launch->arguments,
                            .cooperative = launch->is_cooperative,
                            .needs_device_footprints = needs_device_footprints(stream),
                            .launched_at = call_get_site(),
                            .is_host_shadow_variable = modules_is_shadow_variable,
                            .set_graph_condition =
                                stream->graph.launch ? graph_replay_set_condition : nullptr,
                            .options = runtime.options};
    size_t launch_index = report_add_launch(launch->kernel, &request, stream);
    stream_operation operation =
        streams_enqueue(stream, exec_get_kernel_info(request.kernel)->name,
                        &(timeline_operation){.kind = "kernel", .launch_index = launch_index});
    operation.is_kernel = true;

    if (request.options.trace) trace_attach(&request);
    provenance_attach(&request);
    bool may_launch = exec_get_kernel_info(request.kernel)->uses_device_runtime;
    grid_tree *tree = may_launch ? grid_tree_attach(&request, launch, stream) : nullptr;
    /* The time model does not cover clusters, so their launches run in full, without samples. */
    if (exec_get_kernel_info(request.kernel)->uses_clusters || cluster.x) {
        request.options.sample_path = nullptr;
        request.options.executes_only_samples = false;
    }
    if (request.options.sample_path) sampler_attach(&request);
    managed_scan_host_writes();
    launch_progress_set_running(true);
    signals_set_activity(ACTIVITY_KERNEL);
    exec_result result = exec_launch(&request);
    signals_set_activity(ACTIVITY_NONE);

    if (request.options.executes_only_samples && result.status != EXEC_REFUSED) {
        const char *reason = sampler_complete_result((sampler *)request.selector, &result);
        if (reason) shutdown_exit_unsupported(reason);
    }
    report_add_launch_result(launch_index, &result);
    if (tree) grid_tree_finish(tree, &result);
    launch_progress_set_running(false);
    if (request.selector)
        report_set_sample(launch_index, sample_file_add_launch(&request, &result));
    pending_add_launch(&operation, &result);
    bool signals_host = may_signal_host(launch->kernel, &result);
    if (signals_host) order_signal_host(stream->queue);
    LIST_EACH(footprint, result.footprints) {
        /* Volatile loads poll a flag, which the host is meant to set while the kernel runs. */
        bool is_polled = footprint->atomic && !footprint->writes;
        hazards_add(&operation, footprint, !signals_host && !is_polled);
    }
    handle_status(stream->device, result.status);
    exec_result_free(&result);
}
