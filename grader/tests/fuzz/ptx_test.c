/* No PTX may crash the simulator. This mutates real PTX, then parses, decodes and runs it.
   FUZZ_ROUNDS and FUZZ_SEED in the environment ask for a longer or another run. */
#include "base/files.h"
#include "sim/exec/exec.h"
#include "tests/support/testing.h"

#include <ctype.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr int DEFAULT_ROUNDS = 3000;
constexpr int BUFFER_BYTES = 8192;
constexpr int MAX_ARGUMENTS = 64;
constexpr int TIMEOUT_SECONDS = 60;
constexpr int MAX_PTX_BYTES = 1 << 20;
/* The exit statuses of a mutant's process, distinct from any that a crash gives. */
enum { RAN = 60, STOPPED, REFUSED };

static const char *const numbers[] = {"0",
                                      "1",
                                      "-1",
                                      "3",
                                      "31",
                                      "32",
                                      "33",
                                      "255",
                                      "1025",
                                      "65536",
                                      "2147483647",
                                      "-2147483648",
                                      "4294967295",
                                      "4294967296",
                                      "0x7fffffffffffffff",
                                      "0x8000000000000000",
                                      "99999999999999999999",
                                      "0f7FC00000",
                                      "0d",
                                      "1e999"};
static const char *const words[] = {
    ".v2",  ".v4",   ".v8",    ".b8",     ".u16",        ".s32",    ".b64",   ".b128",
    ".f16", ".f64",  ".pred",  ".param",  ".local",      ".shared", ".const", ".global",
    ".reg", ".func", ".entry", ".extern", ".align",      "{",       "}",      "(",
    ")",    "[",     "]",      "<",       ">",           ",",       ";",      ":",
    "|",    "!",     "@",      "-",       "+",           "=",       "_",      "\"",
    "/*",   "ret;",  "exit;",  "trap;",   "bar.sync 0;", "%tid.x"};

static uint64_t random_state;

static size_t draw_below(size_t limit) {
    random_state = random_state * 6364136223846793005 + 1442695040888963407;
    return (random_state >> 33) * limit >> 31;
}

typedef struct {
    const char *start;
    int length;
} span;

static bool is_word_character(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || letter == '$';
}

/* A random word that starts with one of the `initials`, or an empty one. */
static span pick_word(const char *text, const char *initials) {
    const char *cursor = text + draw_below(strlen(text) + 1);
    while ((cursor = strpbrk(cursor, initials)) && isalnum((unsigned char)*cursor) &&
           cursor > text && is_word_character(cursor[-1]))
        cursor++;
    if (!cursor) return (span){text, 0};
    int length = 1;
    while (is_word_character(cursor[length])) length++;
    return (span){cursor, length};
}

static span pick_line(const char *text) {
    span end = pick_word(text, "\n");
    return (span){end.start, end.length ? (int)strcspn(end.start + 1, "\n") + 1 : 0};
}

static span make_span(const char *text) {
    return (span){text, (int)strlen(text)};
}

/* Most mutations preserve the grammar, or few mutants would reach execution. */
static char *mutate_ptx(const char *text) {
    static const char *const classes[] = {"%", "%", "%", ".", "$", "abcdlmrsw_"};
    const char *initials = classes[draw_below(COUNT_OF(classes))];
    char byte = (char)(1 + draw_below(255));
    span old = pick_word(text, initials), new = pick_word(text, initials);
    switch (draw_below(16)) {
    case 0:
        old = pick_word(text, ".,;{}[]()%"), new = make_span(words[draw_below(COUNT_OF(words))]);
        break;
    case 1: old.length = 0, new = make_span(words[draw_below(COUNT_OF(words))]); break;
    case 2: old = pick_word(text, ".,;{}[]()%"), new.length = 0; break;
    case 3:
        old = draw_below(8) ? (span){text + draw_below(strlen(text) + 1), 0} : make_span(old.start),
        new = (span){&byte, 1};
        break;
    case 4:
        old = pick_word(text, "."), new = make_span(words[draw_below(COUNT_OF(words) / 3)]);
        break;
    case 5: old = pick_line(text), new.length = 0; break;
    case 6: old = pick_line(text), old.length = 0, new = pick_line(text); break;
    case 7:
        old = pick_word(text, "%"), new = make_span(numbers[draw_below(COUNT_OF(numbers))]);
        break;
    case 8:
    case 9:
    case 10:
        old = pick_word(text, "0123456789"),
        new = make_span(numbers[draw_below(COUNT_OF(numbers))]);
        break;
    default: break;
    }
    return sim_format("%.*s%.*s%s", (int)(old.start - text), text, new.length, new.start,
                      old.start + old.length);
}

static int simulate_ptx(const char *ptx) {
    /* A mutant may declare any parameters, so each argument is as long as all of them may be. */
    static uint64_t values[2][4096];
    void *arguments[MAX_ARGUMENTS];
    for (int i = 0; i < 2; i++) {
        allocation *buffer = memory_allocate(BUFFER_BYTES, MEMORY_DEVICE, nullptr);
        memset(buffer->data, 0x3c, BUFFER_BYTES);
        memory_set_state(buffer, 0, BUFFER_BYTES, i ? BYTE_UNWRITTEN : BYTE_WRITTEN);
        values[i][0] = buffer->base;
    }
    for (int i = 0; i < MAX_ARGUMENTS; i++) arguments[i] = values[i % 2];
    exec_request request = {
        .kernel = exec_find_kernel(exec_load_module(ptx), "kernel"),
        .grid = {2, 1, 1},
        .block = {64, 1, 1},
        .dynamic_shared_bytes = 1024,
        .arguments = arguments,
        .needs_device_footprints = true,
        .options = {.instruction_budget = 50000, .threads = 1 + (int)draw_below(2)}};
    if (!request.kernel || exec_get_kernel_info(request.kernel)->parameter_count > MAX_ARGUMENTS)
        return REFUSED;
    exec_result result = exec_launch(&request);
    int outcome = result.status == EXEC_DONE      ? RAN
                  : result.status == EXEC_REFUSED ? REFUSED
                                                  : STOPPED;
    exec_result_free(&result);
    return outcome;
}

/* Runs `ptx` in a child process, and saves it to crash.txt if the child crashes. */
static int run_in_child(const char *ptx, long seed) {
    int status = 0;
    pid_t child = fork();
    if (!child) {
        alarm(TIMEOUT_SECONDS);
        _exit(simulate_ptx(ptx));
    }
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    if (WIFEXITED(status) && WEXITSTATUS(status) >= RAN && WEXITSTATUS(status) <= REFUSED)
        return WEXITSTATUS(status);
    ck_assert(files_write_text(FUZZ_CORPUS "/crash.txt", ptx));
    ck_abort_msg("FUZZ_SEED=%ld gave wait status %d: see %s/crash.txt", seed, status, FUZZ_CORPUS);
    return 0;
}

static long get_env_integer(const char *name, long default_value) {
    const char *text = getenv(name);
    return text ? strtol(text, nullptr, 10) : default_value;
}

START_TEST(mutated_ptx_never_crashes) {
    glob_t corpus;
    ck_assert_int_eq(glob(FUZZ_CORPUS "/*.ptx", 0, nullptr, &corpus), 0);
    for (size_t i = 0; i < corpus.gl_pathc; i++) {
        char *ptx = files_read(corpus.gl_pathv[i], MAX_PTX_BYTES, nullptr);
        ck_assert_msg(run_in_child(ptx, -1) == RAN, "%s does not run", corpus.gl_pathv[i]);
        free(ptx);
    }
    long first = get_env_integer("FUZZ_SEED", 0),
         rounds = get_env_integer("FUZZ_ROUNDS", DEFAULT_ROUNDS);
    long counts[REFUSED + 1] = {};
    for (long seed = first; seed < first + rounds; seed++) {
        random_state = (uint64_t)seed * 0x9e3779b97f4a7c15;
        char *ptx =
            files_read(corpus.gl_pathv[draw_below(corpus.gl_pathc)], MAX_PTX_BYTES, nullptr);
        for (size_t changes = 1 + draw_below(4); changes > 0; changes--) {
            char *changed = mutate_ptx(ptx);
            free(ptx);
            ptx = changed;
        }
        counts[run_in_child(ptx, seed)]++;
        free(ptx);
    }
    fprintf(stderr, "%ld mutants ran, %ld were stopped and %ld refused\n", counts[RAN],
            counts[STOPPED], counts[REFUSED]);
    for (int outcome = RAN; outcome <= REFUSED; outcome++)
        ck_assert_int_ge(counts[outcome], rounds / 100);
    globfree(&corpus);
}

void testing_add_tests(TCase *tests) {
    tcase_set_timeout(tests, 0); /* A run may be long, and each mutant has its own timeout. */
    tcase_add_test(tests, mutated_ptx_never_crashes);
}
