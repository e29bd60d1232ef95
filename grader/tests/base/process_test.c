/* Child processes, their limits, and the pool of jobs. */
#include "base/clock.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/scratch.h"
#include "process/pool.h"
#include "process/process.h"
#include "tests/support/testing.h"
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void expect_end(const char *script, process_spec spec, process_end end, int code) {
    spec.arguments = TEXTS("sh", "-c", script);
    process_result result = process_run(&spec);
    ck_assert_msg(result.end == end && result.code == code, "`%s` %s", script,
                  process_describe(&result));
    free(result.output);
}

START_TEST(each_ending_is_told_apart) {
    expect_end("exit $CODE", (process_spec){.environment = TEXTS("CODE=7")}, PROCESS_EXITED, 7);
    expect_end("kill -SEGV $$", (process_spec){}, PROCESS_SIGNALLED, SIGSEGV);
    expect_end("sleep 100", (process_spec){.time_limit = 0.05}, PROCESS_TIMED_OUT, 0);
    expect_end("yes", (process_spec){.output_limit = KIB}, PROCESS_TOO_MUCH_OUTPUT, 0);
    expect_end("(head -c 100M /dev/zero; sleep 100) | tail",
               (process_spec){.memory_limit = 32 * MIB}, PROCESS_TOO_MUCH_MEMORY, 0);
    expect_end("true", (process_spec){.directory = "missing"}, PROCESS_NOT_STARTED, ENOENT);
}

START_TEST(a_child_answers_on_its_channel) {
    process *child = process_start(&(process_spec){
        .arguments = TEXTS("sh", "-c", "read word <&3; echo heard; echo $word$word >&3; sleep 100"),
        .channel = true});
    char answer[6] = "";
    ck_assert(process_send(child, "ab\n", 3) && process_receive(child, answer, 5));
    ck_assert_str_eq(answer, "abab\n");
    g_autofree char *output = process_take_output(child);
    ck_assert_str_eq(output, "heard\n");
    process_renew(child, 0.05);
    ck_assert(!process_receive(child, answer, 1));
    process_result result = process_finish(child);
    ck_assert_int_eq(result.end, PROCESS_TIMED_OUT);
    free(result.output);
}

static pid_t recorded_process(void) {
    while (!files_is_file("id")) clock_sleep(0.01);
    g_autofree char *text = files_read("id", KIB, nullptr);
    pid_t id = (pid_t)strtol(text, nullptr, 10);
    return id;
}

#define START_DAEMON "setsid sleep 1000 & echo $! >new; mv new id; "

START_TEST(a_daemon_ends_with_the_child) {
    expect_end(START_DAEMON, (process_spec){}, PROCESS_EXITED, 0);
    ck_assert_int_eq(kill(recorded_process(), 0), -1);
}

START_TEST(a_daemon_ends_when_gpulab_is_killed) {
    pid_t gpulab = fork();
    if (gpulab == 0) expect_end(START_DAEMON "wait", (process_spec){}, PROCESS_EXITED, 0);
    pid_t daemon = recorded_process();
    ck_assert_int_eq(kill(daemon, 0), 0);
    kill(gpulab, SIGKILL);
    waitpid(gpulab, nullptr, 0);
    for (int i = 0; i < 3000 && kill(daemon, 0) == 0; i++) clock_sleep(0.01);
    ck_assert_int_eq(kill(daemon, 0), -1);
}

static char *square(size_t index, void *) {
    if (index == 3) raise(SIGKILL);
    return g_strdup_printf("%0100000zu", index * index);
}

static bool note_square(size_t index, const char *answer, void *context) {
    ((long *)context)[index] = answer ? strtol(answer, nullptr, 10) : -1;
    return true;
}

START_TEST(a_pool_returns_every_answer_and_survives_a_death) {
    long answers[6] = {}, expected[6] = {0, 1, 4, -1, 16, 25};
    pool_run(&(pool_jobs){
        .count = 6, .workers = 3, .work = square, .done = note_square, .context = answers});
    ck_assert_mem_eq(answers, expected, sizeof expected);
}

TEST_SUITE(each_ending_is_told_apart, a_child_answers_on_its_channel, a_daemon_ends_with_the_child,
           a_daemon_ends_when_gpulab_is_killed, a_pool_returns_every_answer_and_survives_a_death)
