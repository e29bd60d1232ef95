#include "harness/reference_process.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "harness/buffer.h"
#include "harness/state.h"

// In processor time. It leaves the time model enough of the two seconds that an estimate may take.
static const struct itimerval TIMEOUT = {.it_value = {.tv_sec = 1, .tv_usec = 300000}};

static pid_t child = -1; // 0 in the child itself.
static int pipe_ends[2];

// A write of the same value also ends the sharing of a page with the parent.
void reference_process_populate(void *storage, size_t bytes) {
    volatile char *data = storage;
    for (size_t offset = 0; !child && offset < bytes; offset += (size_t)getpagesize())
        data[offset] = data[offset];
}

static void populate_buffers(void) {
    const buffer_record *record;
    for (size_t i = 0; (record = buffer_get(i)); i++) {
        size_t bytes = record->row_bytes * record->rows;
        if (record->expected) reference_process_populate(record->expected, bytes);
        const volatile char *data = record->view.data;
        for (size_t offset = 0; record->is_periodic && offset < bytes;
             offset += (size_t)getpagesize())
            (void)data[offset];
    }
}

static void start_child(void) {
    if (pipe2(pipe_ends, O_CLOEXEC) != 0) return;
    child = fork();
    close(pipe_ends[child ? 1 : 0]);
    if (child) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGPROF, SIG_DFL);
    setitimer(ITIMER_PROF, &TIMEOUT, nullptr);
    populate_buffers();
}

bool reference_process_should_run(void) {
    static bool has_started;
    if (!state.request->sample_path) return true;
    if (!has_started && !state.request->skips_reference) start_child();
    has_started = true;
    return !child;
}

void reference_process_exit(double seconds) {
    if (!child) _exit(!files_write_all(pipe_ends[1], &seconds, sizeof seconds));
}

double reference_process_wait(void) {
    double seconds = 0;
    if (child < 0) return 0;
    if (read(pipe_ends[0], &seconds, sizeof seconds) != sizeof seconds) seconds = 0;
    return seconds;
}

void reference_process_stop(void) {
    reference_process_exit(0);
    if (child < 0) return;
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    close(pipe_ends[0]);
    child = -1;
}
