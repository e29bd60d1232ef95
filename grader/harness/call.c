// Calls the student's code through the runner, and judges all but the values that come back.
#include <inttypes.h>
#include <string.h>

#include "harness/buffer.h"
#include "harness/faults.h"
#include "harness/gpu_limit.h"
#include "harness/quantities.h"
#include "harness/reference_process.h"
#include "harness/sampling.h"
#include "harness/scalar.h"
#include "harness/selection.h"
#include "harness/session.h"
#include "harness/sim_report.h"
#include "harness/state.h"
#include "harness/timing.h"
#include "toolchain/toolchain.h"

// BY_VALUE() and its kin are arguments already, and the macros have wrapped them once more.
static const harness_argument *unwrap_argument(const harness_argument *argument) {
    return text_equal(argument->type, "argument") ? argument->value : argument;
}

static void encode_argument(call_request *call, const harness_argument *argument) {
    call_argument *encoded = state_keep(call_argument_new((call_argument){.type = argument->type}));
    call->arguments.items[call->arguments.count++] = encoded;
    if (text_equal(argument->type, "buffer")) {
        encoded->value = (int64_t)buffer_get_record(*(buffer *const *)argument->value)->index;
    } else if (text_equal(argument->type, "cublas")) {
        call->cublas_path = state.request->on_gpu ? state_keep(toolchain_library("cublas"))
                                                  : toolchain_find()->simulator;
        if (!call->cublas_path) call->cublas_path = "";
    } else if (argument->value) {
        uint64_t width = 0; // The type's name ends with it, as in "f32".
        text_to_number(argument->type + 1, &width);
        memcpy(&encoded->value, argument->value, width / 8);
    }
    while (argument->fields && argument->fields[encoded->value].type) encoded->value++;
}

static void encode_arguments(call_request *call, const harness_argument *arguments) {
    call->arguments.items = (call_argument **)case_memory(
        (size_t)PROTOCOL_MAX_ITEMS * PROTOCOL_MAX_ITEMS, sizeof(void *));
    for (; arguments->type; arguments++) {
        const harness_argument *argument = unwrap_argument(arguments);
        encode_argument(call, argument);
        for (const harness_argument *field = argument->fields; field && field->type; field++)
            encode_argument(call, unwrap_argument(field));
    }
}

static void append_argument(GString *text, const call_argument *argument) {
    const int64_t *bits = &argument->value;
    if (text_equal(argument->type, "buffer"))
        g_string_append(text, buffer_get((size_t)*bits)->spec.name);
    else if (!g_ascii_isdigit(argument->type[1]))
        g_string_append(text, argument->type);
    else if (argument->type[0] == 'f')
        g_string_append_printf(
            text, "%.7g",
            scalar_get(text_equal(argument->type, "f32") ? SCALAR_F32 : SCALAR_F64, &(union {
                           int64_t bits;
                           float f32;
                           double f64;
                       }){*bits},
                       0));
    else if (argument->type[0] == 'u')
        g_string_append_printf(text, "%" PRIu64, (uint64_t)*bits);
    else
        g_string_append_printf(text, "%" PRId64,
                               text_equal(argument->type, "i32") ? (int32_t)*bits : *bits);
}

static char *format_call(const call_request *call) {
    GString *text = g_string_new(call->function);
    g_string_append_c(text, '(');
    for (size_t i = 0, struct_end = 0; i < call->arguments.count; i++) {
        const call_argument *argument = call->arguments.items[i];
        if (text_equal(argument->type, "struct")) {
            g_string_append_c(text, '{');
            struct_end = i + 1 + (size_t)argument->value;
            continue;
        }
        append_argument(text, argument);
        if (i + 1 == struct_end) g_string_append_c(text, '}');
        if (i + 1 < call->arguments.count) g_string_append(text, ", ");
    }
    return g_string_free(g_string_append_c(text, ')'), false);
}

// These errors result from the GPU's state or from other users: the simulator passed this code.
static void check_gpu_result(const runner_reply *reply) {
    if (state.request->on_gpu && reply->error_name &&
        g_strv_contains(TEXTS("cudaErrorECCUncorrectable", "cudaErrorDevicesUnavailable"),
                        reply->error_name))
        state_abort("machine", "the GPU could not run this: %s", reply->error_text);
}

static void check_cuda_error(const runner_reply *reply) {
    if (reply->error_name && (!state.tolerated || reply->is_error_sticky))
        state_fail("cuda-error", "Check what each CUDA call returns, to find the one that fails.",
                   "a CUDA call or launch failed with %s: %s", reply->error_name,
                   reply->error_text);
    if (reply->lost_buffer)
        state_fail("bad-free", "The caller owns its buffers: do not free them or reset the device.",
                   "`%s` could not be read after the call", reply->lost_buffer);
}

static void check_threads(const runner_reply *reply) {
    if (!state.request->task->speed.yardstick || !reply->running_thread_count) return;
    session_stop();
    state_fail("tampering", "This task is timed, so join each thread before returning.",
               "your function returned while a host thread of yours was still running");
}

// An error that the simulator found comes first, since it explains the crash that follows it.
static void check_reply(const runner_reply *reply) {
    gpu_limit_record_hint(state.outcome);
    if (reply->error_name || reply->lost_buffer) session_stop();
    const sim_report *report = sim_report_check(reply);
    check_gpu_result(reply);
    faults_check(reply);
    check_cuda_error(reply);
    check_threads(reply);
    if (report) quantities_record_call(report);
    buffer_receive_all();
}

const void *harness_call(const launch_shape *shape, const char *returns, const char *function,
                         const harness_argument *arguments) {
    if (!state.case_name) state_abort("lab", "the lab's test must call begin_case first");
    if (selection_is_dry()) {
        if (selection.on_dry_call) selection.on_dry_call();
        buffer_assume_results();
        return case_memory(1, sizeof(int64_t));
    }
    reference_process_exit(timing_get_reference_seconds());
    bool is_sampled = state.request->sample_path != nullptr;
    call_request call = {.records_provenance = selection.records_provenance,
                         .function = function,
                         .return_type = returns,
                         .buffers = buffer_send_all(),
                         .is_timed = state.timed && !is_sampled,
                         .is_launch = shape != nullptr,
                         .shared_bytes = shape ? shape->shared_bytes : 0};
    encode_arguments(&call, arguments);
    for (int i = 0; shape && i < 3; i++) {
        call.grid[i] = MAX(shape->grid[i], 1);
        call.block[i] = MAX(shape->block[i], 1);
    }
    if (selection_is_current()) state.call_text = state_keep(format_call(&call));
    const runner_reply *reply = session_call(&call);
    if (is_sampled) sampling_finish_test(reply);
    check_reply(reply);
    state.printed_late = !shape && reply->has_printed_late;
    if (state.timed) timing_add_round(reply);
    return state_keep(g_memdup2(&reply->returned_bits, sizeof reply->returned_bits));
}
