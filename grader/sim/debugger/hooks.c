/* Runs in the debugged program: forks a replica before each launch, and reports the launch. */
#include "sim/debugger/replica.h"
#include "sim/machine/debug_hooks.h"
#include "sim/observers/provenance/provenance.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static bool has_new_findings;

static const bool *find_variable_registers(const function *code) {
    if (!symbols_get_module(code->module->source)->sections.dwarf) return nullptr;
    return threads_get_function(code)->variable_registers;
}

/* Pinned and managed memory is a shared mapping, which fork() does not copy. */
static void copy_shared_mappings(void) {
    constexpr size_t PADDING_BYTES = 512; /* A vector load may pass the end. */
    for (allocation *buffer = nullptr; (buffer = memory_get_next(buffer));)
        if (memory_is_host_visible(buffer) && !memory_is_registered(buffer))
            buffer->data =
                memcpy(sim_alloc_aligned(buffer->size + PADDING_BYTES), buffer->data, buffer->size);
}

[[noreturn]] static void become_replica(void) {
    int null_device = open("/dev/null", O_RDWR);
    for (int descriptor = 0; null_device >= 0 && descriptor <= STDERR_FILENO; descriptor++)
        dup2(null_device, descriptor);
    (void)signal(SIGCHLD, SIG_IGN);
    copy_shared_mappings();
    provenance_stop();
    /* The program's own pipes and sockets must close when the program closes them. */
    closefrom(STDERR_FILENO + 1);
    protocol_connect();
    advance_run_launch();
}

static void fork_replica(void) {
    static LIST(pid_t) children;
    for (size_t i = children.count; i-- > 0;)
        if (waitpid(children.items[i], nullptr, WNOHANG))
            children.items[i] = children.items[--children.count];
    pid_t child = fork();
    if (child < 0) sim_stop_on_exhaustion("processes");
    if (!child) become_replica();
    LIST_PUSH(children, child);
}

static bool record_new_findings(launch_state *launch) {
    static hash_table reported;
    LIST_EACH(found, launch->checks.findings) {
        const source_frame *frame = found->locations[0].where.frames;
        uint64_t key = hash_pair(hash_pair(g_str_hash(found->kind), (uintptr_t)frame->file),
                                 frame->line_or_address);
        for (int i = 1; i < found->locations[0].where.count && frame[i].file; i++)
            key = hash_pair(key, frame[i].line_or_address);
        has_new_findings |= !(*hash_table_get_or_insert(&reported, key))++;
    }
    return true;
}

static void send_event(json_t *event) {
    protocol_send(event);
    json_decref(protocol_receive());
}

static exec_result run_launch(const exec_request *request) {
    static pid_t connected_process;
    const uint32_t *grid = request->grid, *block = request->block;
    exec_request controlled = *request;
    exec_control control = {0, grid[0] * grid[1] * grid[2], record_new_findings};
    controlled.control = &control;
    bool is_forked_child = connected_process && connected_process != getpid();
    if (is_forked_child || !request->kernel->entry->variable_rows) return exec_launch(&controlled);
    if (!connected_process) protocol_connect();
    connected_process = getpid();

    (void)fflush(stdout);
    server_initialize(request);
    fork_replica();
    const memory_usage *usage = memory_get_usage();
    send_event(json_pack("{ss so s[iii] s[iii] sI sI}", "event", "launch", "kernel",
                         protocol_take_text(g_strdup(request->kernel->info.name)), "grid",
                         (int)grid[0], (int)grid[1], (int)grid[2], "block", (int)block[0],
                         (int)block[1], (int)block[2], "segment_count",
                         (json_int_t)replica.segment_count, "memory_bytes",
                         (json_int_t)usage->device_bytes + (json_int_t)usage->pinned_bytes));
    has_new_findings = false;
    exec_result result = exec_launch(&controlled);
    send_event(json_pack("{ss sb}", "event", "launched", "has_new_findings", has_new_findings));
    return result;
}

[[gnu::constructor]] static void install_hooks(void) {
    static const debug_hooks HOOKS = {find_variable_registers, run_launch};
    if (getenv(SIM_ENV_DEBUG_SOCKET)) debugger_hooks = &HOOKS;
    unsetenv("LD_PRELOAD"); /* The program's own child processes are not debugged. */
}
