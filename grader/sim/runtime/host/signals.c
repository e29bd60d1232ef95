/* Reports page faults on CUDA memory as findings, and writes the report before a fatal signal. */
#include "sim/runtime/host/signals.h"

#include "sim/runtime/call.h"
#include "sim/runtime/diagnostic.h"
#include "sim/runtime/hazards.h"
#include "sim/runtime/host/page_guard.h"
#include "sim/runtime/host/registered_guard.h"
#include "sim/runtime/host/signal_context.h"
#include "sim/runtime/host/single_step.h"
#include "sim/runtime/host/stack.h"
#include "sim/runtime/shutdown.h"

#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

constexpr int HANDLER_STACK_BYTES = 1 << 18;
constexpr int REPORT_TIMEOUT_SECONDS = 5;

static const int FAULT_SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
static const int TERMINATION_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGXFSZ, SIGPIPE};

static signals_state *const state = &runtime.signals;
static thread_local signals_activity thread_activity;

void signals_set_fault_handler(signals_fault_handler *handler) {
    state->fault_handler = handler;
}

void signals_set_activity(signals_activity activity) {
    state->activity = thread_activity = activity;
}

bool signals_is_running_kernel(void) {
    return thread_activity == ACTIVITY_KERNEL;
}

static void raise_fatal_signal(int) {
    sigset_t all_signals;
    sigfillset(&all_signals);
    (void)signal(state->fatal_signal, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &all_signals, nullptr);
    (void)raise(state->fatal_signal);
}

[[noreturn]] static void exit_on_invalid_access(const allocation *buffer, const char *verb,
                                                source_location location) {
    if (buffer && buffer->freed && memory_is_host_visible(buffer))
        diagnostic_report_error("use-after-free", &location, buffer,
                                sim_format("host code %s %s after it was freed", verb,
                                           diagnostic_describe_buffer(buffer)),
                                "Free memory only after its last use.");
    else
        diagnostic_report_error(
            "device-pointer", &location, buffer,
            sim_format("host code %s device memory%s%s", verb, buffer ? ": " : "",
                       buffer ? diagnostic_describe_buffer(buffer) : ""),
            "Only kernels can follow a pointer from cudaMalloc. Copy the data with "
            "cudaMemcpy and use the host's copy, or allocate it with cudaMallocManaged.");
    shutdown_exit(SHUTDOWN_PROGRAM_ERROR);
}

static void report_overrun(const allocation *buffer, int64_t offset, bool writes,
                           source_location location) {
    diagnostic_report_error(
        "out-of-bounds", &location, buffer,
        sim_format("host code %s %s of %s", writes ? "writes" : "reads",
                   offset < 0 ? "before the start" : "past the end",
                   diagnostic_describe_buffer(buffer)),
        offset < 0 ? "Check whether the index can be negative. If this is a call of free, "
                     "use cudaFree or cudaFreeHost: free is only for memory from malloc."
                   : "Check that the allocation's size is in bytes, as in "
                     "n * sizeof(float), and check the index against the length.");
    /* Execution continues, so that the kernels' findings are reported too. */
    memory_unprotect_redzones(buffer);
}

/* Returns only if the instruction can be retried. */
static void handle_reserved_access(uint64_t address, ucontext_t *context) {
    call_lock();
    allocation *buffer = memory_find(address);
    bool writes = signal_context_is_write(context);
    uintptr_t instruction = signal_context_get_instruction(context);
    if (!buffer || buffer->freed || !memory_is_host_visible(buffer))
        exit_on_invalid_access(buffer, writes ? "writes to" : "reads",
                               stack_capture_from(instruction));
    size_t offset = address - buffer->base;
    if (offset >= ROUND_UP(buffer->size, (size_t)getpagesize())) {
        report_overrun(buffer, (int64_t)offset, writes, stack_capture_from(instruction));
    } else if (!hazards_check_host_access(buffer, (exec_range){offset, offset + 1}, writes,
                                          instruction)) {
        /* A legal byte of a partial page, or another thread has synchronized since the fault. */
        page_guard_unprotect_page(buffer, offset);
        single_step_instruction(context);
    }
    call_unlock();
}

/* Returns whether the fault was on a page that the runtime protects, and can be retried. */
static bool handle_protection_fault(uint64_t address, ucontext_t *context) {
    int saved_errno = errno;
    bool can_retry = memory_is_reserved_address(address);
    if (can_retry)
        handle_reserved_access(address, context);
    else
        can_retry = registered_guard_handle_fault(address, signal_context_is_write(context),
                                                  signal_context_get_instruction(context));
    errno = saved_errno;
    return can_retry;
}

static void diagnose_crash(int signal_number, uint64_t address, const ucontext_t *context) {
    source_location location = stack_capture_from(signal_context_get_instruction(context));
    bool is_access = signal_number == SIGSEGV || signal_number == SIGBUS;
    if (is_access && thread_activity == ACTIVITY_COPY) {
        diagnostic_report_error(
            "bad-copy", &location, nullptr,
            sim_format("the copy runs into host memory that it may not use"),
            "The host buffer is smaller than the count, was freed, or was never "
            "allocated. Both the allocation and the copy count bytes.");
        shutdown_exit(SHUTDOWN_PROGRAM_ERROR);
    }
    if (state->activity == ACTIVITY_KERNEL &&
        (is_access || signal_number == SIGFPE || signal_number == SIGILL))
        shutdown_exit_unsupported("a kernel that crashed the simulator; please report it");
    report_record_crash(signal_number, address, &location);
}

static void handle_signal(int signal_number, siginfo_t *info, void *context) {
    uint64_t address = info->si_code > 0 ? (uintptr_t)info->si_addr : 0;
    if (signal_number == SIGSEGV && info->si_code == SEGV_ACCERR &&
        handle_protection_fault(address, context))
        return;
    if (signal_number == SIGSEGV && state->fault_handler) {
        call_lock(); /* Several threads may fault at once, and only one may report. */
        source_location location = stack_capture_from(signal_context_get_instruction(context));
        state->fault_handler(address, &location);
        call_unlock();
    }
    int expected = 0;
    if (atomic_compare_exchange_strong(&state->fatal_signal, &expected, signal_number)) {
        /* Reporting needs the heap, which the crash may have left locked or broken. */
        (void)signal(SIGALRM, raise_fatal_signal);
        alarm(REPORT_TIMEOUT_SECONDS);
        call_lock_with_timeout();
        diagnose_crash(signal_number, address, context);
        shutdown_handle_crash(signal_number);
    }
    raise_fatal_signal(0);
}

void signals_install(void) {
    /* After a stack overflow, the handler needs a stack of its own. */
    static char handler_stack[HANDLER_STACK_BYTES];
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, nullptr);
    /* The first call initializes the unwinder, which is not async-signal-safe. */
    stack_capture_from(0);
    struct sigaction action = {.sa_sigaction = handle_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(FAULT_SIGNALS); i++)
        sigaction(FAULT_SIGNALS[i], &action, nullptr);
    for (size_t i = 0; i < COUNT_OF(TERMINATION_SIGNALS); i++) {
        struct sigaction old_action;
        sigaction(TERMINATION_SIGNALS[i], nullptr, &old_action);
        if (old_action.sa_handler == SIG_DFL) sigaction(TERMINATION_SIGNALS[i], &action, nullptr);
    }
}
