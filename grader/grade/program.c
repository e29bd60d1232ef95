/* Runs a whole program on the simulator, the GPU or both, and sums up how it went. */
#include "grade/program.h"
#include "base/files.h"
#include "base/json.h"
#include "base/scratch.h"
#include "base/status.h"
#include "base/terminal.h"
#include "estimate/estimator.h"
#include "grade/extras.h"
#include "grade/program_monitor.h"
#include "process/process.h"
#include "result/findings.h"
#include "result/profile.h"
#include "result/symbolizer.h"
#include "result/trace_view.h"
#include "sim/model.h"
#include "sim/progress.h"
#include "sim/sim.h"
#include "toolchain/toolchain.h"
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static source_filter get_source_filter(void) {
    const toolchain *tools = toolchain_find();
    return (source_filter){.toolkit_include = tools->include, .toolkit_root = tools->root};
}

/* A program sized for a GPU can take hours on the simulator. */
constexpr int CHECK_SECONDS = 20;
#define CHECK_LABEL "checking on the simulator (--backend gpu skips this) "

/* Takes ownership of `text`. */
static void set_text(char **member, char *text) {
    free(*member);
    *member = text;
}

static void show_compiler_messages(program_result *result, const char *messages) {
    if (result->compiler_messages || !*messages) return;
    g_autofree char *here = files_absolute("."), *prefix = g_strdup_printf("%s/", here);
    char *relative_messages =
        text_equal(here, "/") ? g_strdup(messages) : text_replace(messages, prefix, "");
    terminal_print(stderr, TERMINAL_PLAIN, "%s", relative_messages);
    result->compiler_messages = relative_messages;
}

/* Whether code that does not compile for the simulated device does for a requested architecture. */
static bool needs_newer_architecture(const compile_request *request) {
    compile_request for_gpu = *request;
    for_gpu.product = COMPILE_GPU_PROGRAM;
    int architecture = compile_select_architecture(&for_gpu);
    if (!architecture || compile_targets_hopper(request)) return false;
    compile_result built = extras_build_program(for_gpu);
    bool is_built = built.status == COMPILE_OK;
    compile_result_free(&built);
    return is_built;
}

static void save_product(const compile_result *built, const char *path, program_result *result) {
    if (built->status == COMPILE_OK && path && !files_copy(built->path, path))
        set_text(&result->blockers.problem,
                 g_strdup_printf("cannot write %s: %s", path, strerror(errno)));
}

static compile_result build_program(const program_request *request, compile_product product,
                                    program_result *result) {
    compile_request compilation = request->build;
    compilation.product = product;
    terminal_progress("compiling %s", compilation.sources[0]);
    compile_result built = extras_build_program(compilation);
    if (built.status == COMPILE_ERROR && product == COMPILE_SIM_PROGRAM &&
        needs_newer_architecture(&compilation)) {
        built.status = COMPILE_UNSUPPORTED;
        *built.messages = '\0';
        text_list_adopt(&result->blockers.unsupported,
                        g_strdup_printf("code that compiles only for sm_%d",
                                        compile_select_architecture(&compilation)));
    }
    terminal_progress_clear();
    save_product(&built, request->output_path, result);
    if (built.status == COMPILE_TROUBLE || built.status == COMPILE_TOO_COSTLY)
        set_text(&result->blockers.problem, g_strstrip(g_strdup(built.messages)));
    else
        show_compiler_messages(result, built.messages);
    if (built.status == COMPILE_ERROR) result->status = PROGRAM_COMPILE_ERROR;
    return built;
}

/* A run that is only a check keeps quiet, and leaves the user's input for the run that follows. */
static process_result execute_program(const program_request *request, const char *program,
                                      const char *const *environment, bool only_checking,
                                      program_monitor *monitor) {
    g_auto(text_list) command = {};
    text_list_add(&command, program);
    text_list_add_all(&command, request->arguments);
    process_spec spec = {.arguments = text_list_view(&command),
                         .environment = environment,
                         .interactive = !only_checking,
                         .relay = !only_checking,
                         .time_limit = request->time_limit,
                         .output_limit = request->output_limit,
                         .on_tick = monitor ? program_monitor_update : nullptr,
                         .tick_context = monitor};
    if (only_checking && files_is_file("/dev/stdin")) spec.input = "/dev/stdin";
    if (only_checking && !spec.time_limit) spec.time_limit = CHECK_SECONDS;
    process_result ran = process_run(&spec);
    free(ran.output);
    ran.output = nullptr;
    return ran;
}

static void record_ending(program_result *result, const process_result *ran, bool exit_counts) {
    bool ended_itself = ran->end == PROCESS_EXITED || ran->end == PROCESS_SIGNALLED;
    if (ended_itself && exit_counts)
        result->exit_code = ran->end == PROCESS_EXITED ? ran->code : 128 + ran->code;
    g_autofree char *ending = process_describe(ran);
    const char *remedy = ran->end == PROCESS_TIMED_OUT         ? "; --time-limit raises it"
                         : ran->end == PROCESS_TOO_MUCH_OUTPUT ? "; --max-output raises it"
                                                               : "";
    bool killed = ran->end == PROCESS_SIGNALLED && ran->code == SIGKILL;
    char **member = *remedy                   ? &result->blockers.limit
                    : ended_itself && !killed ? &result->ending
                                              : &result->blockers.problem;
    if (!process_succeeded(ran) && (exit_counts || !ended_itself))
        set_text(member, g_strdup_printf("the program %s%s", ending, remedy));
}

static const char *get_crash_advice(int signal) {
    switch (signal) {
    case SIGSEGV:
    case SIGBUS:
        return "Host code used memory that it does not have. Look for a null or unset pointer, an "
               "index past an array's end, or a local array too large for the stack.";
    case SIGFPE: return "Host code divided an integer by zero.";
    case SIGABRT:
        return "It aborted: an assert failed, an exception was not caught, or the C library found "
               "its heap damaged by an earlier write past an array's end.";
    case SIGILL:
    case SIGTRAP: return "Look for a function that should return a value and does not.";
    default: return "";
    }
}

/* A crash is not among the simulator's kinds of finding, but it is displayed in the same way. */
static void record_crash(program_result *result, const json_t *report, int signal) {
    result->crash = finding_new((finding){.kind = g_strdup("crash"),
                                          .severity = SEVERITY_ERROR,
                                          .message = g_strdup(result->ending ? result->ending : ""),
                                          .advice = g_strdup(get_crash_advice(signal))});
    symbolizer *resolver = symbolizer_new(get_source_filter());
    const json_t *frames = json_object_get(json_object_get(report, "crash"), "frames");
    symbolizer_expect(resolver, frames);
    json_auto_t *line = symbolizer_find(resolver, frames);
    if (line)
        source_location_list_append(&result->crash->locations, source_location_from_json(line));
    symbolizer_free(resolver);
}

static void record_report(program_result *result, const json_t *report) {
    result->findings = findings_from_report(report, get_source_filter());
    result->lines = profile_lines(report, get_source_filter());
    result->trace = trace_view_create(report, get_source_filter());
    json_array_extend(result->launches, json_object_get(report, "launches"));
    result->timeline = json_incref(json_object_get(report, "timeline"));
    result->memory = json_incref(json_object_get(report, "memory"));
    result->has_event_times_read = json_is_boolean(json_object_get(report, "event_times_read"));
    result->event_times_read = json_true_at(report, "event_times_read");
    g_autoptr(program_blockers) reported = program_blockers_from_json(report);
    text_list_add_all(&result->blockers.unsupported, text_list_view(&reported->unsupported));
    result->blockers.unsupported_call =
        findings_locate_unsupported_call(report, get_source_filter());
    result->blockers.limit = g_steal_pointer(&reported->limit);
    if (*json_text_at(report, "shortage"))
        set_text(&result->blockers.problem,
                 g_strdup_printf("the machine ran short: %s", json_text_at(report, "shortage")));
}

static bool is_blocked(const program_result *result) {
    return result->blockers.unsupported.count || result->blockers.limit || result->blockers.problem;
}

static bool has_errors(const program_result *result) {
    return findings_count_errors(&result->findings) > 0;
}

static char *get_sample_path(const char *scratch) {
    return g_build_filename(scratch, "samples", nullptr);
}

static program_estimate *estimate_program(const program_request *request, const char *scratch,
                                          const json_t *report) {
    g_autofree char *sample_path = get_sample_path(scratch);
    return estimator_run(&(estimator_request){.gpu = request->estimated_gpu,
                                              .sample_path = sample_path,
                                              .nvcc_flags = request->build.flags,
                                              .filter = get_source_filter()},
                         report);
}

static json_t *execute_on_simulator(const program_request *request, const char *program,
                                    const char *scratch, process_result *ran) {
    g_autofree char *report_path = g_build_filename(scratch, "report.json", nullptr);
    g_auto(text_list) environment = {};
    text_list_adopt(&environment, g_strdup_printf(SIM_ENV_REPORT "=%s", report_path));
    if (request->instruction_budget)
        text_list_adopt(&environment,
                        g_strdup_printf(SIM_ENV_BUDGET "=%" PRIu64, request->instruction_budget));
    if (request->device_memory)
        text_list_adopt(&environment,
                        g_strdup_printf(SIM_ENV_MEMORY "=%zu", request->device_memory));
    text_list_adopt(&environment, g_strdup_printf(SIM_ENV_DEVICES "=%d", request->device_count));
    g_autofree char *sample_path = get_sample_path(scratch);
    if (request->estimated_gpu) {
        text_list_adopt(&environment, g_strdup_printf(SIM_ENV_SAMPLES "=%s", sample_path));
        text_list_adopt(&environment, g_strdup_printf(SIM_ENV_MULTIPROCESSORS "=%.0f",
                                                      request->estimated_gpu->multiprocessors));
    }
    if (request->trace) text_list_add(&environment, SIM_ENV_TRACE "=1");
    g_autofree char *progress_path = g_build_filename(scratch, "progress", nullptr);
    program_monitor *monitor = program_monitor_new((program_monitor_spec){
        report_path, progress_path, request->on_gpu ? CHECK_LABEL : "", get_source_filter(),
        request->print_finding, request->printed_findings});
    if (monitor)
        text_list_adopt(&environment, g_strdup_printf(SIM_ENV_PROGRESS "=%s", progress_path));
    if (request->on_gpu) terminal_progress(CHECK_LABEL);
    *ran =
        execute_program(request, program, text_list_view(&environment), request->on_gpu, monitor);
    program_monitor_free(monitor);
    terminal_progress_clear();
    json_t *report = json_load_file(report_path, 0, nullptr);
    return report;
}

static void run_on_simulator(const program_request *request, const char *program,
                             program_result *result) {
    g_autofree char *scratch = scratch_directory();
    if (!scratch) {
        set_text(&result->blockers.problem, scratch_describe_failure());
        return;
    }
    process_result ran;
    json_t *report = execute_on_simulator(request, program, scratch, &ran);
    bool is_complete = report && !json_true_at(report, "checkpoint");
    if (json_is_object(report)) record_report(result, report);
    if (is_complete && request->estimated_gpu)
        result->estimate = estimate_program(request, scratch, report);
    record_ending(result, &ran, !request->on_gpu);
    bool explained = has_errors(result) || is_blocked(result);
    if (ran.end == PROCESS_SIGNALLED && !explained && !request->on_gpu)
        record_crash(result, report, ran.code);
    else if (!is_complete && !explained)
        set_text(&result->blockers.problem,
                 g_strdup("the program ended without the simulator's report"));
    result->is_checked = is_complete && !is_blocked(result);
    json_decref(report);
}

static void run_on_gpu(const program_request *request, program_result *result) {
    /* What blocked the simulator does not block the GPU. */
    if (is_blocked(result)) {
        result->unchecked = program_blockers_new(result->blockers);
        result->blockers = (program_blockers){};
    }
    result->has_event_times_read = result->event_times_read = false;
    compile_result built = build_program(request, COMPILE_GPU_PROGRAM, result);
    if (built.simulator_only) {
        set_text(&result->blockers.problem,
                 g_strdup("this program needs a newer GPU; try --backend sim"));
    } else if (built.status == COMPILE_OK) {
        process_result ran = execute_program(request, built.path, nullptr, false, nullptr);
        record_ending(result, &ran, true);
        if (ran.end == PROCESS_SIGNALLED && !has_errors(result) && !is_blocked(result))
            record_crash(result, nullptr, ran.code);
    }
    compile_result_free(&built);
}

static program_status get_status(const program_result *result) {
    if (has_errors(result)) return PROGRAM_FAILED;
    if (is_blocked(result)) return PROGRAM_UNSUPPORTED;
    return result->ending ? PROGRAM_FAILED : PROGRAM_OK;
}

/* As nvcc does, names each object after its source unless `output_path` is set. */
static void compile_sources(const program_request *request, program_result *result) {
    for (const char *const *source = request->build.sources; *source && !result->status; source++) {
        const char *name = files_name(*source), *suffix = strrchr(name, '.');
        g_autofree char *object_name =
            g_strdup_printf("%.*s.o", (int)(suffix ? (size_t)(suffix - name) : strlen(name)), name);
        program_request one_source = *request;
        one_source.build.sources = TEXTS(*source);
        one_source.output_path = request->output_path ? request->output_path : object_name;
        g_clear_pointer(&result->compiler_messages, free);
        compile_result built = build_program(&one_source, COMPILE_OBJECT, result);
        compile_result_free(&built);
    }
}

/* Code for sm_90a runs on other GPUs only if it compiles for them. */
static bool needs_hopper_gpu(compile_request request) {
    if (!compile_targets_hopper(&request) || request.capability == HOPPER_ARCHITECTURE)
        return false;
    request.product = COMPILE_GPU_PROGRAM;
    compile_result built = extras_build_program(request);
    bool is_rejected = built.status == COMPILE_ERROR || built.simulator_only;
    compile_result_free(&built);
    return is_rejected;
}

program_result *program_run(const program_request *request) {
    program_result *result = program_result_new(
        (program_result){.format = 1, .exit_code = -1, .launches = json_array()});
    program_request plan = *request;
    const char *missing = extras_find_missing_library(plan.build.libraries);
    if (plan.on_simulator && plan.on_gpu && missing) {
        status_note("using the simulator, because the CUDA toolkit has no %s library", missing);
        plan.on_gpu = false;
    }
    if (plan.on_simulator && plan.on_gpu && !plan.is_compile_only && needs_hopper_gpu(plan.build)) {
        status_note("using the simulator, because the program does not compile for this GPU");
        plan.on_gpu = false;
    }
    if (plan.is_compile_only) {
        compile_sources(&plan, result);
    } else if (plan.on_simulator) {
        compile_result built = build_program(&plan, COMPILE_SIM_PROGRAM, result);
        if (built.simulator_only) plan.on_gpu = false;
        if (built.status == COMPILE_OK) run_on_simulator(&plan, built.path, result);
        compile_result_free(&built);
    }
    result->backend = g_strdup(plan.on_gpu ? "gpu" : "sim");
    if (plan.on_gpu && !plan.is_compile_only && result->status != PROGRAM_COMPILE_ERROR &&
        !findings_have_kind(&result->findings, "hang"))
        run_on_gpu(&plan, result);
    if (result->status != PROGRAM_COMPILE_ERROR) result->status = get_status(result);
    return result;
}
