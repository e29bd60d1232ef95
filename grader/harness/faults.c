// Says how the runner ended, and whether the student's code or the machine is to blame.
#include "harness/faults.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "harness/session.h"
#include "harness/state.h"

// A task may not send signals. These come from a kernel that is out of memory, a scheduler, a
// shutdown, a user or a limit that the machine sets.
static bool is_external_signal(int signal) {
    return signal == SIGKILL || signal == SIGTERM || signal == SIGHUP || signal == SIGINT ||
           signal == SIGQUIT || signal == SIGXCPU || signal == SIGUSR1 || signal == SIGUSR2;
}

[[noreturn]] static void fail_by_signal(int signal) {
    if (is_external_signal(signal))
        state_abort("machine", "the runner was stopped from outside (%s)", strsignal(signal));
    const char *cause = "Host code used a bad pointer or index. It cannot read or write device "
                        "memory except through cudaMemcpy.";
    if (signal == SIGFPE) cause = "Host code divided a whole number by zero.";
    if (signal == SIGABRT)
        cause = "An assertion failed, an exception was not caught, or a free went wrong.";
    state_fail("crash", cause, "your code crashed (%s)", signal ? strsignal(signal) : "stopped");
}

// C++ names a plain function such as helper(int) "_Z6helperi".
static const char *demangle_name(const char *symbol) {
    char *name = nullptr;
    size_t length = g_str_has_prefix(symbol, "_Z") ? strtoul(symbol + 2, &name, 10) : 0;
    return length && length <= strlen(name) ? state_keep(g_strndup(name, length)) : symbol;
}

void faults_check(const runner_reply *reply) {
    const char *kind = RUNNER_FAULT_NAMES[reply->fault];
    const char *message = reply->message ? reply->message : "";
    switch (reply->fault) {
    case FAULT_NONE: return;
    case FAULT_MACHINE: state_abort(kind, "%s", message);
    case FAULT_CRASH: fail_by_signal((int)reply->code);
    case FAULT_EXIT:
        state_fail(kind,
                   reply->code
                       ? "If an error check such as CUDA_CHECK called it, fix that error. "
                         "Otherwise return to the caller, which has yet to check the result."
                       : "Return to the caller instead: it has yet to check the result.",
                   "your code ended the program with exit(%d)", (int)reply->code);
    case FAULT_TIMEOUT:
        state_fail(kind, "A loop never ends, or the work is far larger than it need be.",
                   "your code was still running after %g s", state.request->task->seconds);
    case FAULT_OUTPUT_FLOOD:
        state_fail(kind, "Remove the printf, or let only one thread call it.",
                   "your code printed more than a megabyte");
    case FAULT_OUT_OF_MEMORY:
        state_fail(kind, "A size is wrong, or a loop allocates without freeing.",
                   "your code used more than %d GiB of host memory", SESSION_MAX_GIB);
    case FAULT_SIGNATURE:
        state_fail(
            kind, "Keep the line #include \"lab.h\", and the name and parameters that it declares.",
            "the file does not define `%s` with the signature in lab.h", message);
    case FAULT_UNDEFINED:
        state_fail(kind, "Define it, or check its spelling and parameters.",
                   "your code uses `%s`, which neither it nor this task's libraries define",
                   demangle_name(message));
    case FAULT_TAMPERING:
        state_fail(kind, "Do not write to or close descriptors that you did not open.",
                   "your code interfered with the grader's connection");
    }
}
