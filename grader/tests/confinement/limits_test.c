/* The limits of a confined process, and hiding a file within a directory that it may read. */
#include "base/files.h"
#include "base/memory.h"
#include "base/scratch.h"
#include "process/process.h"
#include "tests/support/testing.h"
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void enable(void) {
    const char *problem = nullptr;
    constexpr int CREATE_RULESET = 444;
    constexpr int GET_VERSION = 1;
    if (syscall(CREATE_RULESET, nullptr, 0, GET_VERSION) < 1)
        testing_skip("needs a kernel with Landlock");
    ck_assert_msg(sandbox_enable(&problem), "%s", problem);
}

static void expect_end(const char *script, sandbox_policy policy, process_end end, int code) {
    policy.scratch = scratch_directory();
    process_result result = process_run(&(process_spec){.arguments = TEXTS("bash", "-c", script),
                                                        .directory = policy.scratch,
                                                        .memory_limit = 200 * MIB,
                                                        .time_limit = 200,
                                                        .sandbox = &policy});
    ck_assert_msg(result.end == end && result.code == code, "`%s` %s: %s", script,
                  process_describe(&result), result.output);
    files_remove(policy.scratch);
    free((char *)policy.scratch);
    free(result.output);
}

START_TEST(scratch_can_be_written_within_limits) {
    enable();
    sandbox_policy runner = {};
    expect_end("echo kept >file && read word <file && [ $word = kept ]", runner, PROCESS_EXITED, 0);
    expect_end("exec truncate -s 1G file", runner, PROCESS_SIGNALLED, SIGXFSZ);
    expect_end("for ((i = 0; i < 300; i++)); do : >$i; done; exec sleep 1000", runner,
               PROCESS_TOO_MUCH_MEMORY, 0);
    expect_end("exec tail /dev/zero", runner, PROCESS_TOO_MUCH_MEMORY, 0);
}

START_TEST(a_hidden_directory_is_cut_out_of_a_readable_one) {
    ck_assert(files_write_text("tools/header.h", "") && files_write_text("tools/class/seed", "1"));
    sandbox_hide("tools/class");
    enable();
    g_autofree char *tools = files_absolute("tools");
    g_autofree char *script =
        g_strdup_printf("cd '%s' && cat header.h && ! cat class/seed && ! ls class", tools);
    expect_end(script, (sandbox_policy){.readable = TEXTS(tools), .starts_programs = true},
               PROCESS_EXITED, 0);
}

START_TEST(other_processes_are_out_of_reach) {
    enable();
    expect_end("kill -0 $$ && ! kill -0 $PPID", (sandbox_policy){}, PROCESS_EXITED, 0);
    expect_end("read -d '' word </proc/$$/cmdline && ! read -d '' word </proc/$PPID/cmdline",
               (sandbox_policy){}, PROCESS_EXITED, 0);
}

START_TEST(signals_that_gpulabs_parent_ignores_change_nothing) {
    signal(SIGCHLD, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    enable();
    expect_end("exec truncate -s 1G file", (sandbox_policy){}, PROCESS_SIGNALLED, SIGXFSZ);
}

TEST_SUITE(scratch_can_be_written_within_limits, a_hidden_directory_is_cut_out_of_a_readable_one,
           other_processes_are_out_of_reach, signals_that_gpulabs_parent_ignores_change_nothing)
