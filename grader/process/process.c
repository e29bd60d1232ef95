/* gpulab's side of a child process: its output, its channel and its time. */
#include "process/process.h"
#include "base/clock.h"
#include "base/descriptors.h"
#include "base/memory.h"
#include "base/terminal.h"
#include "base/text.h"
#include "process/supervisor.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum { OUTPUT, ERRORS, VERDICT, CHANNEL, LINKS };

static const double TICK_SECONDS = 0.1;

struct process {
    pid_t supervisor;
    int links[LINKS];
    bool relay;
    double started, deadline, next_tick;
    void (*on_tick)(void *context);
    void *tick_context;
    size_t output_limit, output_seen;
    GString *output;
    bool request_stop; /* If set, `result` says why. */
    process_result result;
};

static void request_stop(process *child, process_end why, int code) {
    if (child->request_stop) return;
    child->request_stop = true;
    child->result = (process_result){.end = why, .code = code};
    if (child->supervisor > 0) kill(child->supervisor, SIGTERM);
}

/* A program buffers what it writes to a pipe, so give it a terminal when the user has one. */
static bool open_terminal(int ends[2]) {
    ends[0] = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (ends[0] >= 0 && unlockpt(ends[0]) == 0)
        ends[1] = open(ptsname(ends[0]), O_RDWR | O_NOCTTY | O_CLOEXEC);
    struct termios settings;
    if (ends[1] >= 0 && tcgetattr(ends[1], &settings) == 0) {
        cfmakeraw(&settings);
        tcsetattr(ends[1], TCSANOW, &settings);
        return true;
    }
    descriptors_close(&ends[0]);
    descriptors_close(&ends[1]);
    return false;
}

static bool open_links(const process_spec *spec, int ends[LINKS][2]) {
    bool terminal = spec->relay && isatty(STDOUT_FILENO) && open_terminal(ends[OUTPUT]);
    return (terminal || pipe2(ends[OUTPUT], O_CLOEXEC) == 0) &&
           (!spec->relay || pipe2(ends[ERRORS], O_CLOEXEC) == 0) &&
           pipe2(ends[VERDICT], O_CLOEXEC) == 0 &&
           (!spec->channel || !socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends[CHANNEL]));
}

process *process_start(const process_spec *spec) {
    process *child = memory_alloc(1, sizeof *child);
    child->output = g_string_new(nullptr);
    child->relay = spec->relay;
    child->on_tick = spec->on_tick;
    child->tick_context = spec->tick_context;
    child->output_limit = spec->output_limit ? spec->output_limit : MIB;
    child->started = clock_seconds();
    process_renew(child, spec->time_limit);
    if (spec->relay) fflush(nullptr);
    int ends[LINKS][2];
    memset(ends, -1, sizeof ends);
    if (open_links(spec, ends)) {
        supervisor_links links = {.output = ends[OUTPUT][1],
                                  .errors = ends[spec->relay ? ERRORS : OUTPUT][1],
                                  .channel = ends[CHANNEL][1],
                                  .verdict = ends[VERDICT][1]};
        child->supervisor = supervisor_start(spec, &links);
    }
    if (child->supervisor <= 0) request_stop(child, PROCESS_NOT_STARTED, errno);
    for (int link = 0; link < LINKS; link++) {
        descriptors_close(&ends[link][1]);
        child->links[link] = ends[link][0];
        if (link != VERDICT && ends[link][0] >= 0) fcntl(ends[link][0], F_SETFL, O_NONBLOCK);
    }
    return child;
}

void process_renew(process *child, double seconds) {
    child->deadline = seconds > 0 ? clock_seconds() + seconds : 0;
    child->output_seen = 0;
}

/* Reads one block of output, and returns whether there may be more at once. */
static bool read_output(process *child, int link) {
    if (child->links[link] < 0) return false;
    char block[65536];
    ssize_t got = read(child->links[link], block, sizeof block);
    if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR))
        descriptors_close(&child->links[link]);
    if (got <= 0) return false;
    size_t room = child->output_limit - child->output_seen;
    size_t kept = (size_t)got < room ? (size_t)got : room;
    child->output_seen += kept;
    if (child->relay)
        terminal_relay(link == OUTPUT ? STDOUT_FILENO : STDERR_FILENO, block, kept);
    else
        g_string_append_len(child->output, block, kept);
    if (kept < (size_t)got) request_stop(child, PROCESS_TOO_MUCH_OUTPUT, 0);
    return kept == (size_t)got;
}

static void drain_output(process *child) {
    while (read_output(child, OUTPUT)) continue;
    while (read_output(child, ERRORS)) continue;
}

/* Calls `on_tick` if it is due. Returns `timeout_seconds`, or less if the next call is sooner. */
static double run_tick(process *child, double timeout_seconds) {
    if (!child->on_tick) return timeout_seconds;
    if (clock_seconds() >= child->next_tick) {
        child->on_tick(child->tick_context);
        child->next_tick = clock_seconds() + TICK_SECONDS;
    }
    return MIN(timeout_seconds, TICK_SECONDS);
}

/* Collects output until the channel has one of `events` (true) or the child is over (false). */
static bool wait_for_channel(process *child, short events) {
    while (!child->request_stop) {
        struct pollfd links[LINKS];
        for (int link = 0; link < LINKS; link++)
            links[link] = (struct pollfd){.fd = child->links[link], .events = POLLIN};
        links[CHANNEL].events = events;
        double left = child->deadline > 0 ? child->deadline - clock_seconds() : 3600;
        double timeout = run_tick(child, left);
        if (poll(links, LINKS, timeout > 0 ? (int)(timeout * 1000) + 1 : 0) < 0) continue;
        if (links[OUTPUT].revents) read_output(child, OUTPUT);
        if (links[ERRORS].revents) read_output(child, ERRORS);
        if (links[CHANNEL].revents) return !child->request_stop;
        if (links[VERDICT].revents) return false;
        if (left <= 0) request_stop(child, PROCESS_TIMED_OUT, 0);
    }
    return false;
}

static bool transfer_bytes(process *child, char *bytes, size_t length, short direction) {
    while (length > 0) {
        if (!wait_for_channel(child, direction)) return false;
        ssize_t moved = direction == POLLIN
                            ? recv(child->links[CHANNEL], bytes, length, 0)
                            : send(child->links[CHANNEL], bytes, length, MSG_NOSIGNAL);
        if (moved < 0 && (errno == EAGAIN || errno == EINTR)) continue;
        if (moved <= 0) return false;
        bytes += moved;
        length -= (size_t)moved;
    }
    return true;
}

bool process_send(process *child, const void *bytes, size_t length) {
    return transfer_bytes(child, (char *)bytes, length, POLLOUT);
}

bool process_receive(process *child, void *bytes, size_t length) {
    return transfer_bytes(child, bytes, length, POLLIN);
}

char *process_take_output(process *child) {
    drain_output(child);
    return text_take(child->output);
}

/* Waits for the supervisor, which has ended or has been told to. */
static process_result create_result(process *child) {
    process_result result = {.end = PROCESS_SIGNALLED, .code = SIGKILL};
    if (child->supervisor > 0) {
        while (read(child->links[VERDICT], &result, sizeof result) < 0 && errno == EINTR) continue;
        while (waitpid(child->supervisor, nullptr, 0) < 0 && errno == EINTR) continue;
        child->supervisor = 0;
    }
    drain_output(child);
    /* While descendants are killed one by one, the last may still flood the output. */
    if (child->request_stop && result.end != PROCESS_TOO_MUCH_MEMORY) {
        result.end = child->result.end;
        result.code = child->result.code;
    }
    result.seconds = clock_seconds() - child->started;
    result.output_size = child->output->len;
    result.output = g_string_free(child->output, false);
    for (int link = 0; link < LINKS; link++) descriptors_close(&child->links[link]);
    free(child);
    return result;
}

process_result process_finish(process *child) {
    descriptors_close(&child->links[CHANNEL]);
    wait_for_channel(child, 0);
    return create_result(child);
}

process_result process_stop(process *child) {
    if (child->supervisor > 0) kill(child->supervisor, SIGTERM);
    return create_result(child);
}

process_result process_run(const process_spec *spec) {
    return process_finish(process_start(spec));
}

bool process_succeeded(const process_result *result) {
    return result->end == PROCESS_EXITED && result->code == 0;
}

char *process_describe(const process_result *result) {
    switch (result->end) {
    case PROCESS_EXITED: return g_strdup_printf("exited with status %d", result->code);
    case PROCESS_SIGNALLED:
        return g_strdup_printf("%s (%s)", result->code == SIGKILL ? "was killed" : "crashed",
                               strsignal(result->code));
    case PROCESS_TIMED_OUT: return g_strdup("ran past its time limit");
    case PROCESS_TOO_MUCH_OUTPUT: return g_strdup("printed more than its limit of output");
    case PROCESS_TOO_MUCH_MEMORY: return g_strdup("used more than its limit of memory");
    case PROCESS_STOPPED: return g_strdup("was stopped");
    default: return g_strdup_printf("could not be started (%s)", strerror(result->code));
    }
}
