/* Single-stepping and system call interception, which give page guards byte granularity. */
#include "sim/runtime/host/single_step.h"

#include <sys/prctl.h>

#if defined(__x86_64__) && defined(PR_SET_SYSCALL_USER_DISPATCH)

#include "sim/runtime/hazards.h"
#include "sim/runtime/host/intercept.h"
#include "sim/runtime/host/page_guard.h"
#include "sim/runtime/runtime.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MAX_STEPS = 1 << 14, /* Each costs two signals, so all of them take a fraction of a second. */
    TRAP_FLAG = 1 << 8,
    SYSCALL_INSTRUCTION_BYTES = 2,
    SIGNAL_RETURN_BYTES = 16,
    CODE_USER_DISPATCH = 2,
};

/* System calls that behave the same inside a signal handler as outside. */
static const long REPLAYABLE_SYSCALLS[] = {
    SYS_read,   SYS_write, SYS_pread64, SYS_pwrite64, SYS_fstat,     SYS_newfstatat,
    SYS_ioctl,  SYS_brk,   SYS_mmap,    SYS_munmap,   SYS_getrandom, SYS_clock_nanosleep,
    SYS_openat, SYS_close, SYS_lseek,   SYS_fcntl};

static single_step_state *const state = &runtime.single_step;

static void raise_with_default_action(int signal_number) {
    (void)signal(signal_number, SIG_DFL);
    (void)raise(signal_number);
}

static void handle_trap(int signal_number, siginfo_t *, void *context) {
    char saved_selector = state->dispatch_selector;
    state->dispatch_selector = SYSCALL_DISPATCH_FILTER_ALLOW;
    if (!state->is_stepping) raise_with_default_action(signal_number);
    state->is_stepping = false;
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
    page_guard_set_partial_pages(!state->is_open_for_syscall);
    state->dispatch_selector = saved_selector;
}

/* Reading a file writes the buffer, and writing one reads it. */
static void check_syscall_buffer(const greg_t *registers) {
    long syscall_number = registers[REG_RAX];
    bool writes_buffer = syscall_number == SYS_read || syscall_number == SYS_pread64;
    if (!writes_buffer && syscall_number != SYS_write && syscall_number != SYS_pwrite64) return;
    allocation *buffer = memory_find((uint64_t)registers[REG_RSI]);
    if (!buffer) return;
    size_t offset = (size_t)registers[REG_RSI] - buffer->base;
    exec_range bytes = {offset, offset + (size_t)registers[REG_RDX]};
    hazards_check_host_access(buffer, bytes, writes_buffer, (uintptr_t)registers[REG_RIP]);
}

static bool is_replayable(long syscall_number) {
    for (size_t i = 0; i < COUNT_OF(REPLAYABLE_SYSCALLS); i++)
        if (REPLAYABLE_SYSCALLS[i] == syscall_number) return true;
    return false;
}

static void handle_syscall(int signal_number, siginfo_t *info, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    int saved_errno = errno;
    single_step_pause();
    if (info->si_code != CODE_USER_DISPATCH) raise_with_default_action(signal_number);
    check_syscall_buffer(registers);
    state->is_open_for_syscall = true;
    page_guard_set_partial_pages(false);
    if (is_replayable(registers[REG_RAX])) {
        long result =
            syscall(registers[REG_RAX], registers[REG_RDI], registers[REG_RSI], registers[REG_RDX],
                    registers[REG_R10], registers[REG_R8], registers[REG_R9]);
        registers[REG_RAX] = result == -1 ? -errno : result;
        single_step_resume();
    } else {
        /* The program repeats the system call. Partial pages stay open until its next CUDA call. */
        registers[REG_RIP] -= SYSCALL_INSTRUCTION_BYTES;
    }
    errno = saved_errno;
}

static bool enable_dispatch(void) {
    struct sigaction action = {.sa_sigaction = handle_trap, .sa_flags = SA_SIGINFO | SA_NODEFER};
    sigaction(SIGTRAP, &action, nullptr);
    action.sa_sigaction = handle_syscall;
    sigaction(SIGSYS, &action, nullptr);
    /* The return from a handler is itself a system call, which must never be caught. */
    sigaction(SIGSYS, nullptr, &action);
    return prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, action.sa_restorer,
                 SIGNAL_RETURN_BYTES, &state->dispatch_selector) == 0;
}

bool single_step_is_available(void) {
    if (state->step_count >= MAX_STEPS || !intercept_is_single_threaded()) return false;
    if (!state->is_initialized) state->is_supported = enable_dispatch();
    state->is_initialized = true;
    return state->is_supported;
}

void single_step_instruction(ucontext_t *context) {
    if (!single_step_is_available()) return;
    state->step_count++;
    state->is_stepping = true;
    context->uc_mcontext.gregs[REG_EFL] |= TRAP_FLAG;
}

void single_step_pause(void) {
    state->dispatch_selector = SYSCALL_DISPATCH_FILTER_ALLOW;
}

void single_step_resume(void) {
    if (state->is_open_for_syscall) page_guard_set_partial_pages(true);
    state->is_open_for_syscall = false;
    if (page_guard_is_active() && single_step_is_available())
        state->dispatch_selector = SYSCALL_DISPATCH_FILTER_BLOCK;
}

#else

bool single_step_is_available(void) {
    return false;
}

void single_step_instruction(ucontext_t *) {}

void single_step_pause(void) {}

void single_step_resume(void) {}

#endif
