/* Checks the scalar arguments and the handles of a library call, and submits it as a command. */
#include "sim/libraries/library.h"

#include "sim/runtime/diagnostic.h"
#include "sim/runtime/runtime.h"
#include "sim/runtime/shutdown.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

library_call library_begin_call(const library_description *library, const char *name) {
    call_begin();
    return (library_call){.library = library, .name = name};
}

int library_end_call(const library_call *call) {
    call_end(cudaSuccess);
    return call->status;
}

void library_fail(library_call *call, int status, const char *kind, const allocation *buffer,
                  char *message, const char *advice) {
    diagnostic_report_error(kind, call_get_site(), buffer, message, advice);
    call->status = status;
}

void library_require(library_call *call, bool is_valid, int status, const char *advice,
                     const char *format, ...) {
    if (call->status || is_valid) return;
    char problem[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    library_fail(call, status, "launch-config", nullptr,
                 sim_format("%s refuses %s", call->name, problem), advice);
}

void library_require_range(library_call *call, const char *parameter, int64_t value,
                           int64_t minimum, int64_t maximum) {
    library_require(call, value >= minimum && value <= maximum, call->library->invalid_value,
                    "Check the order of the arguments.",
                    "`%s` = %" PRId64 ", which must be at %s %" PRId64 " here", parameter, value,
                    value < minimum ? "least" : "most", value < minimum ? minimum : maximum);
}

void library_require_pointer(library_call *call, const char *parameter, const void *pointer) {
    library_require(call, pointer, call->library->invalid_value,
                    "Pass the address of a variable or an array.", "a null pointer for `%s`",
                    parameter);
}

void *library_find_object(library_call *call, handle_kind kind, const char *parameter,
                          const void *handle, int status) {
    if (call->status) return nullptr;
    void *object = handles_find(kind, handle);
    library_require(call, object, status,
                    "Create it before its first use, and destroy it after its last. A handle that "
                    "your function receives is not yours to destroy.",
                    "`%s`, which was never created, or has been destroyed", parameter);
    return object;
}

int library_create_object(library_call call, handle_kind kind, void **handle, const void *object,
                          size_t size) {
    library_require_pointer(&call, "handle", handle);
    if (!call.status) *handle = handles_open(kind, memcpy(sim_alloc(1, size), object, size));
    return library_end_call(&call);
}

static bool prepare_call(void *arguments, footprint_list *footprints) {
    library_call *call = arguments;
    call->footprints = footprints;
    call->resolve(arguments);
    call->footprints = nullptr;
    return !call->status;
}

int library_submit(library_call *call, const library_work *work) {
    int failure = call->library->execution_failed;
    if (!call->status && device_has_failed(runtime_get_device())) call->status = failure;
    library_require(call, call->status || streams_find(work->stream), failure,
                    "A handle, plan or generator keeps the last stream that was set on it.",
                    "a stream that has been destroyed");
    if (call->status) return library_end_call(call);
    /* At a task's timed size, emulating the call would take far longer than an estimate may. */
    if (runtime.options.executes_only_samples)
        shutdown_exit_unsupported("the model does not cover library calls");
    call->resolve = work->resolve;
    cudaError_t error = command_submit(&(stream_command){
        .kind = COMMAND_LIBRARY_CALL,
        .stream = work->stream,
        .host_wait = work->is_synchronous ? HOST_WAIT_AFTER : HOST_WAIT_NEVER,
        .library = {.name = call->name,
                    .prepare = prepare_call,
                    .run = work->compute,
                    .context = call,
                    .context_size = work->arguments_size,
                    .flop_counter = work->is_double ? COUNTER_fp64_flops : COUNTER_fp32_flops,
                    .flop_count = (uint64_t)fmin(work->flop_count, 0x1p63)}});
    if (error != cudaSuccess && !call->status) call->status = failure;
    return library_end_call(call);
}
