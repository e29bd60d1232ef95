// gpulab-runner: loads a CUDA runtime and a student's code, and serves the harness's requests.
#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "process/process.h"
#include "runner/device.h"
#include "runner/runner.h"
#include "runner/staging.h"

const sim_control *runner_simulator;

static int64_t nonce;
static void *student_object;

// Frees the members that the reply owns. Its other strings are borrowed.
static void send_reply(runner_reply reply) {
    fflush(stdout); // The harness takes a call's output to be complete once it has the reply.
    reply.nonce = nonce;
    g_autofree char *text = runner_reply_serialize(&reply);
    size_t length = text ? strlen(text) : 0;
    if (!files_write_all(PROCESS_CHANNEL, &length, sizeof length) ||
        !files_write_all(PROCESS_CHANNEL, text, length))
        _exit(EXIT_FAILURE);
    timing_round_list_clear(&reply.rounds);
    free(reply.report_before);
    free(reply.report);
    free(reply.origin);
}

char *runner_take_report(void) {
    return runner_simulator ? runner_simulator->take_report() : nullptr;
}

[[noreturn]] static void send_last_reply(runner_reply reply) {
    reply.report = runner_take_report();
    send_reply(reply);
    _exit(EXIT_FAILURE);
}

void runner_fault(runner_fault_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    send_last_reply((runner_reply){.fault = kind, .message = message});
}

void runner_refuse_function(const char *name) {
    runner_fault(FAULT_MACHINE, "gpulab loads no library that defines %s", name);
}

static void on_simulator_stop(int signal) {
    send_last_reply((runner_reply){.fault = FAULT_CRASH, .code = signal});
}

// Error-checking macros call exit. The report, or a GPU's last error, then tells what went wrong.
static void on_student_exit(int status, void *) {
    runner_reply reply = {.fault = FAULT_EXIT, .code = status};
    if (!runner_simulator) device_describe_error(cuda.GetLastError(), &reply);
    send_last_reply(reply);
}

void *runner_find_symbol(const char *path, const char *symbol) {
    void *library = dlopen(path, RTLD_NOW);
    void *address = library ? dlsym(library, symbol) : nullptr;
    if (!address) runner_fault(FAULT_MACHINE, "could not load %s: %s", symbol, dlerror());
    return address;
}

static void attach_simulator(const start_request *request) {
    typeof(sim_attach) *attach =
        (typeof(attach))runner_find_symbol(request->runtime_path, "sim_attach");
    runner_simulator = attach();
    runner_simulator->configure(&(sim_options){
        .instruction_budget = request->instruction_budget,
        .instructions_per_byte = request->instructions_per_byte,
        .device_count = (int)request->device_count,
        .multiprocessor_count = (int)request->multiprocessor_count,
        .threads = (int)request->thread_count,
        .trace = request->is_traced,
        .sample_path = request->is_sampled ? PROTOCOL_SAMPLE_FILE : nullptr,
        .executes_only_samples = request->is_sampled,
    });
    runner_simulator->on_stop(on_simulator_stop);
}

// Only a task that is written with directives, and built for the GPU, has this function.
static void check_directives(void) {
    int (*reach_gpu)(void) = (int (*)(void))dlsym(student_object, "gpulab_directives_reach_gpu");
    if (reach_gpu && !runner_simulator && !reach_gpu())
        runner_fault(FAULT_MACHINE, "directives would run on the host and not on the GPU: install "
                                    "libgomp's nvptx plug-in, and unset ACC_DEVICE_TYPE and "
                                    "OMP_TARGET_OFFLOAD");
}

static void load_student(const char *path) {
    on_exit(on_student_exit, nullptr);
    student_object = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (student_object) {
        check_directives();
        return;
    }
    const char *reason = dlerror();
    const char *marker = "undefined symbol: ";
    const char *symbol = strstr(reason, marker);
    if (symbol) runner_fault(FAULT_UNDEFINED, "%s", symbol + strlen(marker));
    runner_fault(FAULT_MACHINE, "could not load the compiled task: %s", reason);
}

// Nothing of the student's runs before the reply to this request, so a failure is the machine's.
static void start_runtime(const start_request *request) {
    staging_open(request->is_sampled);
    device_open(request->runtime_path, request->limits_path, (int)request->device_count);
    if (!request->limits_path) attach_simulator(request);
}

static runner_reply handle_request(const runner_request *request) {
    runner_reply reply = {};
    if (request->start) start_runtime(request->start);
    if (request->library_path && !dlopen(request->library_path, RTLD_NOW | RTLD_GLOBAL))
        runner_fault(FAULT_MACHINE, "could not load a library: %s", dlerror());
    if (request->object_path) load_student(request->object_path);
    if (request->call) runner_call(student_object, request->call, &reply);
    if (request->origin) reply.origin = staging_find_origin(request->origin);
    if (request->baseline) runner_time_baseline(request->baseline, &reply.rounds);
    return reply;
}

int main(void) {
    FILE *channel = fdopen(PROCESS_CHANNEL, "r");
    if (!channel) {
        fputs("gpulab-runner is a part of gpulab. Try `gpulab grade`.\n", stderr);
        return 2;
    }
    setvbuf(stdout, nullptr, _IOLBF, 0); // Keeps what was printed before a crash.
    size_t length = 0;
    while (fread(&length, sizeof length, 1, channel) == 1) {
        g_autofree char *text = memory_alloc(length + 1, 1);
        if (fread(text, 1, length, channel) != length) break;
        g_autoptr(runner_request) request = runner_request_deserialize(text);
        if (!request) break;
        nonce = request->nonce;
        send_reply(handle_request(request));
    }
    _exit(EXIT_SUCCESS);
}
