/* The device functions that the driver supplies, such as printf, assert and malloc. */
#include "sim/checks/finding_builder.h"
#include "sim/checks/taint.h"
#include "sim/exec/handlers.h"
#include "sim/exec/print.h"
#include "sim/machine/device_call.h"

#include <stdlib.h>
#include <string.h>

/* Returns the 32-bit or 64-bit argument that starts at row `row` of the call. */
static uint64_t get_argument(const warp_state *warp, const op *self, size_t row, uint32_t bits,
                             uint32_t lane) {
    const operand *rows = self->call->arguments.items;
    uint64_t high = bits > 32 ? warp_get_row(warp, rows[row + 1])[lane] : 0;
    return high << 32 | warp_get_row(warp, rows[row])[lane];
}

static void set_result(warp_state *warp, const op *self, uint32_t lane, uint64_t value) {
    LIST_EACH(row, self->call->results) {
        warp_get_row(warp, *row)[lane] = (uint32_t)value;
        value >>= 32;
        if (warp->tainted)
            taint_set_row(warp, frame_get_row_index(warp->frame, *row), 1U << lane, 0, nullptr);
    }
}

static void begin_builtin(warp_state *warp, const op *self) {
    if (self->kind != OP_PRINTF || warp->block->member) worker_require_serial(warp->worker);
    LIST_EACH(row, self->call->arguments)
    if (warp->tainted) taint_check_use(warp, self, *row, 32, "is passed to a library function");
}

const op *builtin_printf(warp_state *warp, const op *self) {
    begin_builtin(warp, self);
    EACH_LANE(lane, warp->active) {
        print_source source = {warp, self, lane};
        set_result(warp, self, lane,
                   print_run_printf(source, get_argument(warp, self, 0, 64, lane),
                                    get_argument(warp, self, 2, 64, lane)));
    }
    return self + 1;
}

const op *builtin_assert(warp_state *warp, const op *self) {
    begin_builtin(warp, self);
    const uint32_t *block_index = warp->block->coordinates;
    EACH_LANE(lane, warp->active) {
        print_source source = {warp, self, lane};
        char *condition =
            print_read_string(source, get_argument(warp, self, 0, 64, lane), SIZE_MAX);
        char *file = print_read_string(source, get_argument(warp, self, 2, 64, lane), SIZE_MAX);
        char *function_name =
            print_read_string(source, get_argument(warp, self, 5, 64, lane), SIZE_MAX);
        char *line =
            sim_format("%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
                       file, (uint32_t)get_argument(warp, self, 4, 32, lane), function_name,
                       block_index[0], block_index[1], block_index[2], warp->thread_ids[0][lane],
                       warp->thread_ids[1][lane], warp->thread_ids[2][lane], condition);
        for (const char *cursor = line; *cursor; cursor++)
            LIST_PUSH(warp->worker->launch->result.assert_output, *cursor);
        free(condition);
        free(file);
        free(function_name);
        free(line);
    }
    worker_stop_launch(warp->worker, EXEC_ASSERT);
}

const op *builtin_set_condition(warp_state *warp, const op *self) {
    begin_builtin(warp, self);
    const exec_request *request = warp->worker->launch->request;
    EACH_LANE(lane, warp->active) {
        if (request->set_graph_condition &&
            request->set_graph_condition(get_argument(warp, self, 0, 64, lane),
                                         (uint32_t)get_argument(warp, self, 2, 32, lane)))
            continue;
        finding_report_thread(warp, self, lane, "bad-graph",
                              "cudaGraphSetConditional of an invalid handle, or outside a graph",
                              "calls it here",
                              "Pass the kernel the handle from cudaGraphConditionalHandleCreate, "
                              "and run the kernel as a node of that graph.");
    }
    return self + 1;
}

uint64_t builtin_allocate_heap(warp_state *warp, const op *self, uint32_t lane, size_t size) {
    source_location location =
        thread_get_source_location(warp->worker, warp_locate_thread(warp, self, lane));
    const allocation *buffer = size ? memory_allocate(size, MEMORY_HEAP, &location) : nullptr;
    return buffer ? buffer->base : 0;
}

bool builtin_free_heap(warp_state *warp, const op *self, uint32_t lane, uint64_t address) {
    allocation *buffer = memory_find(address);
    if (buffer && buffer->kind == MEMORY_HEAP && buffer->base == address && !buffer->freed) {
        source_location location =
            thread_get_source_location(warp->worker, warp_locate_thread(warp, self, lane));
        memory_free(buffer, &location);
        return true;
    }
    if (address)
        finding_report_thread(warp, self, lane, "bad-free",
                              "`free` of a pointer that is no live result of `malloc` in a kernel",
                              "frees it here",
                              "Free each pointer from a kernel's malloc exactly once. Memory from "
                              "cudaMalloc is freed on the host, with cudaFree.");
    return !address;
}

const op *builtin_malloc(warp_state *warp, const op *self) {
    begin_builtin(warp, self);
    EACH_LANE(lane, warp->active) {
        size_t size = get_argument(warp, self, 0, 64, lane);
        set_result(warp, self, lane, builtin_allocate_heap(warp, self, lane, size));
    }
    return self + 1;
}

const op *builtin_free(warp_state *warp, const op *self) {
    begin_builtin(warp, self);
    EACH_LANE(lane, warp->active) {
        builtin_free_heap(warp, self, lane, get_argument(warp, self, 0, 64, lane));
    }
    return self + 1;
}

const op *builtin_device_call(warp_state *warp, const op *self) {
    begin_builtin(warp, self);
    device_runtime *implementation = warp->worker->launch->request->device_runtime;
    if (!implementation)
        worker_refuse_launch(warp->worker, findings_report_unsupported, "the device runtime");
    const char *name = self->call->callee->source->name + strlen(DEVICE_CALL_PREFIX);
    EACH_LANE(lane, warp->active) {
        device_call call = {.warp = warp, .op = self, .lane = lane, .name = name};
        for (size_t i = 0; i < MIN(self->call->arguments.count, MAX_DEVICE_CALL_WORDS); i++)
            call.words[i] = (uint32_t)get_argument(warp, self, i, 32, lane);
        set_result(warp, self, lane, implementation->run_call(implementation, &call));
    }
    return self + 1;
}
