/*
 * Compiles one source through the cache.
 *
 * Which headers a source reads is known only after compiling it. So a record, found by the source
 * and the command, lists them, and holds as long as their hash is the same.
 */
#include "base/files.h"
#include "base/memory.h"
#include "base/scratch.h"
#include "process/sandbox/sandbox.h"
#include "toolchain/cache.h"
#include "toolchain/compiler.h"
#include "toolchain/includes.h"
#include "toolchain/toolchain.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

/* A record, as a GVariant: the object's key, the headers, the messages, whether the source
 * compiled, and whether it did so only for the simulator. */
#define RECORD_FORMAT "(^ay^aay^aybb)"
#define RECORD_TYPE G_VARIANT_TYPE("(ayaayaybb)")

static bool is_for_simulator_only(const compile_request *request) {
    return !request->capability &&
           (request->product == COMPILE_SHARED || request->product == COMPILE_SIM_PROGRAM);
}

static hash_digest compute_record_key(const compile_request *request, const char *source) {
    GChecksum *state = hash_begin();
    hash_add_text(state, toolchain_find()->fingerprint);
    /* What was compiled unconfined may hold files that a confined compiler cannot read. */
    hash_add_text(state, sandbox_is_enabled() && !request->trusted ? "confined" : "free");
    hash_add_text(state, is_for_simulator_only(request) ? "ptx" : "machine code");
    g_auto(text_list) command = compiler_command(request, source, true);
    for (size_t i = 0; i < command.count; i++) hash_add_text(state, command.items[i]);
    hash_add_file(state, source);
    return hash_end(state);
}

static hash_digest compute_object_key(const hash_digest *record, const char *const *headers) {
    GChecksum *state = hash_begin();
    hash_add_text(state, record->hex);
    for (; *headers; headers++) hash_add_file(state, *headers);
    return hash_end(state);
}

static void attempt_compilation(const compile_request *request, const char *source,
                                const char *scratch, bool lean, compile_result *result) {
    g_auto(text_list) command = compiler_command(request, source, lean);
    g_auto(text_list) inputs = includes_readable(request, source);
    g_autofree char *stale = g_build_filename(scratch, "headers.d", nullptr);
    files_remove(stale);
    free(result->messages);
    compiler_run run = {&command, &inputs, scratch, request->trusted};
    result->status =
        lean ? compiler_invoke_concurrently(&run, is_for_simulator_only(request), &result->messages)
             : compiler_invoke(&run, &result->messages);
}

/* Tries the quickest way first. An error counts only if plain nvcc gives it too. */
static compile_result run_compiler(const compile_request *request, const char *source,
                                   const char *scratch) {
    compile_result result = {};
    attempt_compilation(request, source, scratch, true, &result);
    if (result.status == COMPILE_OK || g_str_has_suffix(source, ".c")) return result;
    if (result.status != COMPILE_TOO_COSTLY)
        attempt_compilation(request, source, scratch, false, &result);
    bool is_old_gpu = request->capability && request->capability < 80 &&
                      (request->product == COMPILE_GPU_PROGRAM || !compile_targets_hopper(request));
    /* For a card that is newer than the toolkit, the driver compiles the PTX. */
    bool is_new_gpu =
        request->capability && strstr(result.messages, "Unsupported gpu architecture");
    if (is_new_gpu || (is_old_gpu && result.status == COMPILE_ERROR)) {
        compile_request portable = *request;
        portable.capability = 0;
        attempt_compilation(&portable, source, scratch, false, &result);
        result.simulator_only = is_old_gpu && result.status == COMPILE_OK;
    }
    return result;
}

/* Includes the course's header, if there is one. Returns its path, or nullptr. */
static char *stage_probe_source(const compile_request *request, const char *name) {
    g_autoptr(GString) text = g_string_new(nullptr);
    g_string_append(text, "#include <math.h>\n#include <stdio.h>\nint probe;\n");
    for (const char *const *header = request->library_headers; header && *header; header++)
        g_string_append_printf(text, "#include <%s>\n", *header);
    if (request->course_header)
        g_string_append_printf(text, "#include \"%s\"\n", request->course_header);
    return compile_stage(name, text->str, text->len);
}

static compile_result compile_with_cache(const compile_request *request, const char *source,
                                         bool may_use_cache);

/* If a sound source fails too, the toolkit or the lab is broken, and not the student's source. */
static void check_toolkit(const compile_request *request, const char *source,
                          compile_result *result) {
    const char *name = g_str_has_suffix(source, ".c") ? "toolkit-check.c" : "toolkit-check.cu";
    if (text_equal(files_name(source), name)) {
        result->status = COMPILE_TROUBLE;
        return;
    }
    /* Without a course, the flags are the user's own, and may be the mistake. */
    const compile_request plain = {};
    g_autofree char *path = stage_probe_source(request, name);
    compile_result check = {.status = COMPILE_TROUBLE};
    /* An error that cites no line of the source may come of a fault that began a moment ago. */
    bool cites_source = strstr(result->messages, source);
    if (path)
        check = compile_with_cache(request->course_header ? request : &plain, path, cites_source);
    if (check.status != COMPILE_OK) {
        free(result->messages);
        result->status = COMPILE_TROUBLE;
        result->messages =
            g_strdup_printf("this machine cannot compile even an empty %s:\n%s",
                            request->course_header ? "answer to this lab" : "program",
                            path ? check.messages : "the cache cannot be written\n");
    }
    compile_result_free(&check);
}

static bool is_modified_after(const char *path, struct timespec start) {
    struct stat status;
    if (stat(path, &status) != 0) return false;
    struct timespec now, saved = status.st_ctim;
    clock_gettime(CLOCK_REALTIME, &now);
    return saved.tv_sec <= now.tv_sec &&
           (saved.tv_sec > start.tv_sec ||
            (saved.tv_sec == start.tv_sec && saved.tv_nsec > start.tv_nsec));
}

/* Whether an editor saved one of the files while the compiler was reading them. */
static bool have_inputs_changed(const char *source, const char *const *headers,
                                struct timespec start) {
    bool changed = is_modified_after(source, start);
    for (; *headers && !changed; headers++) changed = is_modified_after(*headers, start);
    return changed;
}

static void save_record(const char *path, const compile_result *result) {
    cache_save_value(path, g_variant_new(RECORD_FORMAT, result->key.hex,
                                         text_list_view(&result->headers), result->messages,
                                         result->status == COMPILE_OK, result->simulator_only));
}

static compile_result compile_uncached(const compile_request *request, const char *source,
                                       const hash_digest *record, const char *record_path,
                                       struct timespec start) {
    g_autofree char *scratch = scratch_directory();
    if (!scratch)
        return (compile_result){.status = COMPILE_TROUBLE, .messages = scratch_describe_failure()};
    g_autofree char *rule_path = g_build_filename(scratch, "headers.d", nullptr);
    compile_result result = run_compiler(request, source, scratch);
    if (result.status == COMPILE_ERROR) check_toolkit(request, source, &result);
    g_autofree char *rule =
        files_read(rule_path, 16 * MIB, nullptr); /* There is none if a header is missing. */
    result.headers = includes_list(request, source, rule ? rule : "");
    const char *const *headers = text_list_view(&result.headers);
    result.key = compute_object_key(record, headers);
    bool repeatable = rule && !have_inputs_changed(source, headers, start);
    if (result.status == COMPILE_OK) {
        char *object = g_build_filename(scratch, "object.o", nullptr);
        if (!repeatable) hash_file(object, &result.key);
        free(object);
        result.path = cache_path(&result.key, ".o");
        result.status = compiler_keep(scratch, "object.o", result.path, &result.messages);
    }
    /* A header that is missing today may be there tomorrow, under a name that no rule lists. */
    bool is_permanent_error =
        result.status == COMPILE_ERROR && !strstr(result.messages, "fatal error");
    result.unsettled = !repeatable || (result.status != COMPILE_OK && !is_permanent_error);
    if (!result.unsettled) save_record(record_path, &result);
    files_remove(scratch);
    return result;
}

static bool load_cached_result(const hash_digest *record, const char *record_path,
                               compile_result *result) {
    g_autoptr(GVariant) saved = cache_load_value(record_path, RECORD_TYPE);
    if (!saved) return false;
    g_autofree char *saved_key = nullptr, *messages = nullptr;
    g_auto(GStrv) headers = nullptr;
    gboolean is_compiled, is_simulator_only;
    g_variant_get(saved, RECORD_FORMAT, &saved_key, &headers, &messages, &is_compiled,
                  &is_simulator_only);
    hash_digest key = compute_object_key(record, (const char *const *)headers);
    g_autofree char *path = is_compiled ? cache_path(&key, ".o") : nullptr;
    if (!text_equal(saved_key, key.hex) || (path && !cache_has(path))) return false;
    *result = (compile_result){.status = is_compiled ? COMPILE_OK : COMPILE_ERROR,
                               .path = g_steal_pointer(&path),
                               .messages = g_steal_pointer(&messages),
                               .key = key,
                               .simulator_only = is_simulator_only,
                               .cached = true};
    text_list_add_all(&result->headers, (const char *const *)headers);
    return true;
}

static compile_result compile_with_cache(const compile_request *request, const char *source,
                                         bool may_use_cache) {
    struct timespec start;
    clock_gettime(CLOCK_REALTIME, &start);
    hash_digest record = compute_record_key(request, source);
    g_autofree char *record_path = cache_path(&record, ".record");
    compile_result result;
    if (!may_use_cache || !load_cached_result(&record, record_path, &result))
        result = compile_uncached(request, source, &record, record_path, start);
    return result;
}

compile_result compile_object(const compile_request *request, const char *source) {
    return compile_with_cache(request, source, true);
}
