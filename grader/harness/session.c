// Starts the runner and exchanges messages with it. No other code starts a runner.
#include "harness/session.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/paths.h"
#include "base/scratch.h"
#include "harness/state.h"
#include "process/pool.h"
#include "process/process.h"
#include "sim/sim.h"
#include "toolchain/toolchain.h"

constexpr int START_SECONDS = 120;
constexpr int SAMPLING_SECONDS = 10;
constexpr int MAX_REPLY_MIB = 64;
constexpr int MAX_TIMEOUT_SCALE = 8;

static int arena_descriptor = -1;
static char *arena;
static process *runner;
static char *runner_scratch;
static runner_reply *last_reply;
static bool is_disconnected; // Whether the runner's channel closed or timed out.

char *session_get_arena(void) {
    if (arena) return arena;
    arena_descriptor = memfd_create("gpulab-arena", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    // The seal stops the runner from shrinking the arena under the harness.
    bool made = arena_descriptor >= 0 && !ftruncate(arena_descriptor, PROTOCOL_ARENA_BYTES) &&
                !fcntl(arena_descriptor, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL);
    void *mapped = made ? mmap(nullptr, PROTOCOL_ARENA_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED,
                               arena_descriptor, 0)
                        : MAP_FAILED;
    if (mapped == MAP_FAILED)
        state_abort("machine", "could not make shared memory: %s", strerror(errno));
    arena = mapped;
    return arena;
}

limit_record *session_get_limit_record(void) {
    return arena && state.request->on_gpu ? (limit_record *)(arena + PROTOCOL_LIMIT_OFFSET)
                                          : nullptr;
}

// A dying runner closes its channel before its status is known, and stopping it would lose that.
static process_result end_runner(void) {
    process_result result = is_disconnected ? process_finish(runner) : process_stop(runner);
    is_disconnected = false;
    runner = nullptr;
    files_remove(runner_scratch);
    free(runner_scratch);
    return result;
}

void session_stop(void) {
    if (runner) free(end_runner().output);
}

bool session_move_samples(const char *path) {
    g_autofree char *source = g_build_filename(runner_scratch, PROTOCOL_SAMPLE_FILE, nullptr);
    bool is_moved = rename(source, path) == 0 || errno == ENOENT;
    session_stop();
    return is_moved;
}

static void keep_output(char *output) {
    free(state.printed);
    state.printed = output;
}

// Describes a runner that gave no proper reply as if it had replied with a fault.
static runner_reply *diagnose_runner_exit(void) {
    process_result result = end_runner();
    keep_output(result.output);
    runner_reply reply = {.code = result.code};
    switch (result.end) {
    case PROCESS_EXITED: reply.fault = FAULT_EXIT; break;
    case PROCESS_SIGNALLED: reply.fault = FAULT_CRASH; break;
    case PROCESS_TIMED_OUT: reply.fault = FAULT_TIMEOUT; break;
    case PROCESS_TOO_MUCH_OUTPUT: reply.fault = FAULT_OUTPUT_FLOOD; break;
    case PROCESS_TOO_MUCH_MEMORY: reply.fault = FAULT_OUT_OF_MEMORY; break;
    case PROCESS_STOPPED: reply.fault = FAULT_TAMPERING; break;
    default:
        reply.fault = FAULT_MACHINE;
        reply.message = g_strdup_printf("could not start the runner: %s", strerror(result.code));
    }
    return runner_reply_new(reply);
}

static bool send_request(const runner_request *request) {
    g_autofree char *text = runner_request_serialize(request);
    size_t length = strlen(text);
    bool sent = process_send(runner, &length, sizeof length) && process_send(runner, text, length);
    is_disconnected = !sent;
    return sent;
}

static runner_reply *receive_reply(void) {
    size_t length = 0;
    is_disconnected = !process_receive(runner, &length, sizeof length);
    if (is_disconnected || length > MAX_REPLY_MIB * MIB) return nullptr;
    g_autofree char *text = memory_alloc(length + 1, 1);
    is_disconnected = !process_receive(runner, text, length);
    return is_disconnected ? nullptr : runner_reply_deserialize(text);
}

// Sets `last_reply`, and returns whether it has no fault. The nonce is unguessable, so a reply that
// the student's code writes blindly is rejected.
static bool exchange_messages(runner_request request, double seconds) {
    if (getrandom(&request.nonce, sizeof request.nonce, 0) < 0)
        state_abort("machine", "no random numbers");
    process_renew(runner, state.request->is_debugged ? 0 : seconds);
    runner_reply_free(last_reply);
    last_reply = send_request(&request) ? receive_reply() : nullptr;
    if (last_reply && last_reply->nonce == request.nonce) {
        keep_output(process_take_output(runner));
    } else {
        runner_reply_free(last_reply);
        last_reply = diagnose_runner_exit();
    }
    // The debugger's checkpoints would end with the runner.
    if (last_reply->fault && !state.request->is_debugged) session_stop();
    return !last_reply->fault;
}

// For a request that involves no student's code.
static void require_reply(runner_request request) {
    if (exchange_messages(request, START_SECONDS)) return;
    if (last_reply->message) state_abort("machine", "%s", last_reply->message);
    state_abort("machine", "the runner failed by itself (%s)",
                RUNNER_FAULT_NAMES[last_reply->fault]);
}

static void start_runner(void) {
    const toolchain *tools = toolchain_find();
    bool on_gpu = state.request->on_gpu;
    bool is_debugged = state.request->is_debugged;
    const char *runtime = on_gpu        ? tools->cudart
                          : is_debugged ? state_keep(paths_in_build(SIM_DEBUG_LIBRARY))
                                        : tools->simulator;
    char *program = state_keep(paths_in_build("libexec/gpulab-runner"));
    char *limits = state_keep(paths_in_build(LIMITS_LIBRARY));
    session_get_arena();
    if (on_gpu) *session_get_limit_record() = (limit_record){};
    runner_scratch = scratch_directory();
    if (!runner_scratch)
        state_abort("machine", "%s", (char *)state_keep(scratch_describe_failure()));
    runner = process_start(&(process_spec){
        .arguments = TEXTS(program),
        // Each of these settings would change what is timed.
        .environment = TEXTS("CUDA_LAUNCH_BLOCKING", "NVIDIA_TF32_OVERRIDE"),
        .directory = runner_scratch,
        .channel = true,
        .shared = &arena_descriptor,
        .shared_count = 1,
        // The debugger's checkpoints share their pages, but each would count in full.
        .memory_limit = is_debugged ? 0 : SESSION_MAX_GIB * GIB,
        .sandbox =
            &(sandbox_policy){
                .readable = TEXTS(state.request->object, runtime, limits, tools->libraries,
                                  state.request->stubs),
                .scratch = runner_scratch,
                .gpu = on_gpu,
            },
    });
    // Correct code may leave a large case to one thread. Code that has hung is not worth that wait.
    constexpr int INSTRUCTIONS_PER_BYTE = 32;
    // Unoptimised code executes several times as many instructions.
    int budget_scale = is_debugged ? 8 : 1;
    start_request start = {.runtime_path = runtime,
                           .limits_path = on_gpu ? limits : nullptr,
                           .thread_count = pool_cpus(),
                           .device_count = state.request->task->device_count,
                           .multiprocessor_count = state.request->multiprocessor_count,
                           .instruction_budget = state.request->task->instructions * budget_scale,
                           .instructions_per_byte =
                               state.has_hung ? 0 : INSTRUCTIONS_PER_BYTE * budget_scale,
                           .is_sampled = state.request->sample_path != nullptr,
                           .is_traced = state.request->pictures};
    require_reply((runner_request){.start = &start});
}

// The simulator emulates the libraries, so only a GPU's runner loads them.
static bool load_student(double seconds) {
    start_runner();
    const lab_task *task = state.request->task;
    for (size_t i = 0; state.request->on_gpu && i < task->libraries.count; i++) {
        const char *path = state_keep(toolchain_library(task->libraries.items[i]));
        if (path && !exchange_messages((runner_request){.library_path = path}, seconds))
            return false;
    }
    const char *stubs = state.request->stubs;
    if (stubs && !exchange_messages((runner_request){.library_path = stubs}, seconds)) return false;
    return exchange_messages((runner_request){.object_path = state.request->object}, seconds);
}

// On a loaded machine a call gets only part of a CPU, so its timeout is scaled by the load.
const runner_reply *session_call(call_request *call) {
    double load = 0;
    getloadavg(&load, 1);
    load /= (double)sysconf(_SC_NPROCESSORS_ONLN);
    double seconds =
        (state.request->sample_path ? SAMPLING_SECONDS : state.request->task->seconds) *
        fmin(fmax(load, 1), MAX_TIMEOUT_SCALE);
    // Enabling peer access twice is an error, so right code may need a new process for each call.
    if (state.request->task->device_count > 1) session_stop();
    if (runner || load_student(seconds)) exchange_messages((runner_request){.call = call}, seconds);
    if (load > MAX_TIMEOUT_SCALE && last_reply->fault == FAULT_TIMEOUT)
        state_abort("machine", "the call timed out after %.3g s, with a load of %.0f per CPU",
                    seconds, load);
    return last_reply;
}

const char *session_find_origin(origin_request *origin) {
    bool has_reply = runner && exchange_messages((runner_request){.origin = origin},
                                                 state.request->task->seconds);
    return has_reply ? last_reply->origin : nullptr;
}

timing_round_list session_time_baseline(baseline_request *baseline) {
    session_stop();
    start_runner();
    require_reply((runner_request){.baseline = baseline});
    session_stop();
    timing_round_list rounds = last_reply->rounds;
    last_reply->rounds = (timing_round_list){};
    return rounds;
}
