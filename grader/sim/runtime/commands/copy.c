/* Validates and executes copies. */
#include "sim/observers/provenance/provenance.h"
#include "sim/observers/sample_results.h"
#include "sim/runtime/call.h"
#include "sim/runtime/commands/handlers.h"
#include "sim/runtime/commands/unwritten.h"
#include "sim/runtime/diagnostic.h"
#include "sim/runtime/managed.h"

#include <stdlib.h>
#include <string.h>

static bool is_managed(const copy_region *region) {
    return region->buffer && region->buffer->kind == MEMORY_MANAGED;
}

static bool is_on_device(const copy_region *region) {
    return copy_region_is_device_only(region) || is_managed(region);
}

static cudaError_t check_direction(const copy_command *copy) {
    static const struct {
        const char *name;
        bool from_device, to_device;
    } DIRECTIONS[] = {
        [cudaMemcpyHostToHost] = {"cudaMemcpyHostToHost", false, false},
        [cudaMemcpyHostToDevice] = {"cudaMemcpyHostToDevice", false, true},
        [cudaMemcpyDeviceToHost] = {"cudaMemcpyDeviceToHost", true, false},
        [cudaMemcpyDeviceToDevice] = {"cudaMemcpyDeviceToDevice", true, true},
    };
    if (copy->direction == cudaMemcpyDefault) return cudaSuccess;
    if ((size_t)copy->direction >= COUNT_OF(DIRECTIONS))
        return copy_report_error(
            cudaErrorInvalidMemcpyDirection,
            sim_format("%d is not a direction of copying", (int)copy->direction),
            "The count comes third and the direction fourth.");
    const typeof(*DIRECTIONS) *direction = &DIRECTIONS[copy->direction];
    cudaError_t error =
        copy_region_check_space(&copy->destination, direction->name, direction->to_device);
    if (error == cudaSuccess)
        error = copy_region_check_space(&copy->source, direction->name, direction->from_device);
    /* CUDA leaves this undefined, but a GPU's driver copies between any two of its own buffers. */
    return copy->destination.buffer && copy->source.buffer ? cudaSuccess : error;
}

static void warn_if_pageable(const stream_command *command) {
    bool is_destination_pageable = !command->copy.destination.buffer,
         is_source_pageable = !command->copy.source.buffer;
    /* Thrust makes its synchronous copies in this way, and passes cudaStreamLegacy for them. */
    if (!command->is_async || command->is_in_graph || command->stream == cudaStreamLegacy ||
        is_destination_pageable == is_source_pageable)
        return;
    diagnostic_report_warning(
        "pageable-async", call_get_site(),
        sim_format("asynchronous copy %s pageable host memory", is_source_pageable ? "from" : "to"),
        "The host waits while such a copy is staged, so it overlaps little or nothing. "
        "Allocate the host buffer with cudaMallocHost, or pin it with cudaHostRegister.");
}

static command_host_wait get_host_wait(const copy_region *destination, const copy_region *source,
                                       bool is_async) {
    if (is_async) {
        bool is_host_to_host = !is_on_device(destination) && !is_on_device(source);
        return !destination->buffer || is_host_to_host ? HOST_WAIT_AFTER : HOST_WAIT_NEVER;
    }
    if (!copy_region_is_device_only(destination)) return HOST_WAIT_AFTER;
    /* A copy from pageable memory waits for its stream's earlier work, and returns once its bytes
     * are in a staging buffer. The DMA from there may still be running. */
    if (!source->buffer) return HOST_WAIT_BEFORE;
    return copy_region_is_device_only(source) ? HOST_WAIT_NEVER : HOST_WAIT_AFTER;
}

void copy_report_invalid_stream(const stream_command *) {
    copy_report_error(cudaErrorInvalidResourceHandle,
                      sim_format("the stream was never created, or has been destroyed"),
                      "Create it with cudaStreamCreate, and destroy it after its last use. A "
                      "stream that a caller passes in is for the caller to destroy.");
}

cudaError_t copy_validate(stream_command *command, const struct device *) {
    copy_region *destination = &command->copy.destination, *source = &command->copy.source;
    command->is_empty = copy_region_is_empty(destination);
    if (command->is_empty) return cudaSuccess;
    cudaError_t pitch_error = source->pointer && copy_region_count_rows(source) > 1
                                  ? cudaErrorInvalidPitchValue
                                  : cudaErrorInvalidValue;
    cudaError_t error = copy_region_resolve(destination, true, "copy", pitch_error);
    if (error == cudaSuccess) error = copy_region_resolve(source, false, "copy", pitch_error);
    if (error == cudaSuccess) error = check_direction(&command->copy);
    if (error == cudaSuccess) error = copy_region_check_pageable(destination);
    if (error == cudaSuccess) error = copy_region_check_pageable(source);
    if (error != cudaSuccess) return error;
    warn_if_pageable(command);
    if (!command->is_in_graph)
        command->host_wait = get_host_wait(destination, source, command->is_async);
    return cudaSuccess;
}

static void copy_byte_states(allocation *destination, size_t destination_offset,
                             const allocation *source, size_t source_offset, size_t length) {
    if (!destination->state) return;
    size_t written_bytes = length;
    if (source && source->state)
        written_bytes =
            MIN(length, source->written_below - MIN(source->written_below, source_offset));
    size_t remaining_bytes = length - written_bytes;
    if (remaining_bytes && source &&
        memchr(source->state + source_offset + written_bytes, BYTE_UNWRITTEN, remaining_bytes)) {
        /* The two ranges may overlap, so marking must not disturb what is still to be read. */
        uint8_t *states = memcpy(sim_realloc(nullptr, remaining_bytes),
                                 source->state + source_offset + written_bytes, remaining_bytes);
        memory_set_state(destination, destination_offset + written_bytes, remaining_bytes,
                         BYTE_UNWRITTEN);
        memcpy(destination->state + destination_offset + written_bytes, states, remaining_bytes);
        free(states);
        length = written_bytes;
    }
    memory_set_state(destination, destination_offset, length, BYTE_WRITTEN);
}

/* Returns whether the bytes need not be copied. The runner's copies of a test's inputs must be. */
static bool track_sampled_copy(const copy_region *destination, const copy_region *source) {
    size_t bytes = source->extent.width * copy_region_count_rows(source);
    const char *reason = sample_results_add_copy(destination->buffer, source->buffer, bytes);
    if (reason) shutdown_exit_unsupported(reason);
    return source->buffer && sample_results_omit_copy(destination->buffer, bytes);
}

static void copy_rows(const copy_region *destination, const copy_region *source) {
    size_t width = source->extent.width;
    bool is_omitted =
        runtime.options.executes_only_samples && track_sampled_copy(destination, source);
    if (is_managed(source)) managed_scan_host_writes();
    signals_set_activity(ACTIVITY_COPY);
    for (size_t row = 0; row < copy_region_count_rows(source); row++) {
        size_t destination_row = copy_region_get_row_offset(destination, row);
        size_t source_row = copy_region_get_row_offset(source, row);
        if (!is_omitted)
            memmove(destination->bytes + destination_row, source->bytes + source_row, width);
        provenance_record_copy((uintptr_t)destination->pointer + destination_row,
                               (uintptr_t)source->pointer + source_row, width);
        if (destination->buffer)
            copy_byte_states(destination->buffer, destination->offset + destination_row,
                             source->buffer, source->offset + source_row, width);
    }
    signals_set_activity(ACTIVITY_NONE);
}

void copy_execute(const stream_command *command, const stream_state *stream) {
    static const char *const TIMELINE_KINDS[2][2] = {{"h2h", "h2d"}, {"d2h", "d2d"}};
    const copy_region *destination = &command->copy.destination, *source = &command->copy.source;
    timeline_operation timeline_entry = {
        .kind = TIMELINE_KINDS[is_on_device(source)][is_on_device(destination)],
        .byte_count = source->extent.width * copy_region_count_rows(source),
        .is_pinned = destination->buffer && source->buffer,
        .is_peer = copy_region_is_device_only(destination) && copy_region_is_device_only(source) &&
                   destination->buffer->device != source->buffer->device};
    stream_operation operation = streams_enqueue(stream, "copy", &timeline_entry);
    operation.is_staged = command->host_wait == HOST_WAIT_BEFORE;
    if (copy_region_is_device_only(source) && !is_on_device(destination)) {
        exec_footprint footprint = copy_region_build_footprint(source);
        unwritten_check_copy(&footprint);
        free(footprint.ranges.items);
    }
    copy_region_record_pitch(destination);
    copy_rows(destination, source);
    copy_region_add_hazard(source, &operation, command->host_wait != HOST_WAIT_AFTER);
    copy_region_add_hazard(destination, &operation, command->host_wait != HOST_WAIT_AFTER);
}
