/* gpulab run: compiles and runs any CUDA program, and reports its mistakes. */
#include "base/files.h"
#include "base/memory.h"
#include "base/terminal.h"
#include "cli/cli.h"
#include "cli/nvcc_options.h"
#include "cli/report_files.h"
#include "cli/selection.h"
#include "grade/program.h"
#include "report/terminal/estimate_report.h"
#include "report/terminal/finding_report.h"
#include "report/terminal/profile_report.h"
#include "sim/sim.h"
#include "toolchain/toolchain.h"

enum { BACKEND_AUTO, BACKEND_SIM, BACKEND_GPU };
constexpr int DEFAULT_OUTPUT_MIB = 64;

static const cli_option OPTIONS[] = {
    {"--backend", "auto|sim|gpu", "where to run; with a GPU, auto checks on the simulator first"},
    {"--task", "LAB/TASK", "also compile your file of this task"},
    {"--from", "DIR", "take that file from another tree, such as `solutions`"},
    {"--profile", nullptr, "show the simulator's counters beside the source"},
    {"--estimate", "GPU", "estimate times on h100, h200, a100, t4, or the GPU of a profile file"},
    {"--json", "FILE", "also write the findings and counters as JSON"},
    {"--html", "FILE", "also write a page with pictures of what the kernels did"},
    {"-o|--output-file", "FILE", "also save the program, or with -c the object file"},
    {"-c|--compile", nullptr, "compile each source to an object file, and run nothing"},
    {"--budget", "N", "warp instructions that a block may spend before it counts as hung"},
    {"--memory", "MIB", "the memory of each simulated device"},
    {"--devices", "N", "the GPUs that the program needs, which the simulator provides (default 1)"},
    {"--max-output", "MIB", "stop a program that prints more (default 64)"},
    {"--time-limit", "SECONDS",
     "stop a program that runs longer (default: none; 20 for auto's check)"},
    {0},
};

static int get_device_count(const cli_arguments *parsed) {
    uint64_t count = cli_number(parsed, "--devices", 1);
    if (count < 1 || count > SIM_MAX_DEVICES)
        cli_usage_error(parsed, "--devices takes from 1 to %d", SIM_MAX_DEVICES);
    return (int)count;
}

static void choose_backend(const cli_arguments *parsed, program_request *request) {
    int backend = cli_choice(parsed, "--backend", TEXTS("auto", "sim", "gpu"));
    request->on_simulator = backend != BACKEND_GPU;
    if (backend == BACKEND_GPU && cli_flag(parsed, "--profile"))
        cli_usage_error(parsed, "--profile counts on the simulator, so cannot use --backend gpu");
    if (backend == BACKEND_GPU && cli_flag(parsed, "--estimate"))
        cli_usage_error(parsed, "--estimate samples on the simulator, so cannot use --backend gpu");
    if (backend == BACKEND_SIM) return;
    const toolchain_gpu *gpu = toolchain_find_gpu();
    if (!gpu->usable && backend == BACKEND_GPU)
        cli_exit(STATUS_MACHINE, "%s",
                 gpu->problem ? gpu->problem : "this machine has no NVIDIA GPU");
    if (gpu->problem) status_note("using the simulator, because %s", gpu->problem);
    if (gpu->usable && gpu->device_count < request->device_count) {
        g_autofree char *reason =
            g_strdup_printf("--devices asks for %d GPUs with peer access, and this machine has %d",
                            request->device_count, gpu->device_count);
        if (backend == BACKEND_GPU) cli_exit(STATUS_MACHINE, "%s", reason);
        status_note("using the simulator, because %s", reason);
        return;
    }
    request->on_gpu = gpu->usable;
    request->build.capability = gpu->capability;
}

/* Appends the file that --task names to `sources`, and its lab's directory to `includes`.
 * Returns the task's lab_task::architecture, or 0. */
static int add_task(const cli_arguments *parsed, text_list *sources, text_list *includes) {
    if (!cli_flag(parsed, "--task")) {
        if (cli_flag(parsed, "--from")) cli_usage_error(parsed, "--from needs --task");
        return 0;
    }
    catalogue_selection selection = selection_find_tasks(cli_values(parsed, "--task"));
    if (selection.count != 1) cli_usage_error(parsed, "--task takes one task, as LAB/TASK");
    g_autofree char *tree = selection_find_tree(parsed);
    char *source = selection_find_source(selection.tasks[0], tree);
    text_list_adopt(sources, source);
    text_list_add(includes, selection.tasks[0]->lab->directory);
    int architecture = selection.tasks[0]->architecture;
    g_free((void *)selection.tasks);
    if (!files_is_file(source)) cli_exit(STATUS_USAGE, "%s does not exist", source);
    return architecture;
}

static size_t mebibytes(const cli_arguments *parsed, const char *option, uint64_t fallback) {
    uint64_t count = cli_number(parsed, option, fallback);
    if (cli_flag(parsed, option) && (count == 0 || count > MIB))
        cli_usage_error(parsed, "%s takes from 1 to %zu MiB", option, MIB);
    return count * MIB;
}

static void print_blockers(const program_blockers *blockers) {
    for (size_t i = 0; i < blockers->unsupported.count; i++)
        status_note("the simulator does not support %s", blockers->unsupported.items[i]);
    const source_location *call = blockers->unsupported_call;
    if (call)
        status_note("it is needed at %s:%d: %s", call->file, (int)call->line,
                    call->source + strspn(call->source, " \t"));
    if (blockers->unsupported.count)
        status_note("that is a gap in gpulab, not a fault in your program");
    if (blockers->limit && *blockers->limit) status_note("%s", blockers->limit);
    if (blockers->problem && *blockers->problem) status_note("%s", blockers->problem);
}

static void print_finding(const finding *found) {
    finding_report_print(stderr, found);
}

static void print_result(const program_result *result, const finding_list *printed_findings,
                         bool profile) {
    if (profile && result->lines) profile_report_print(stderr, result->launches, result->lines);
    if (result->estimate) estimate_report_print(stderr, result->estimate);
    for (size_t i = 0; i < result->findings.count; i++)
        if (!findings_contain(printed_findings, result->findings.items[i]))
            print_finding(result->findings.items[i]);
    if (result->crash) finding_report_print(stderr, result->crash);
    if (result->event_times_read)
        status_note(
            "this program read event times on the simulator; they say nothing of a GPU's speed");
    if (result->unchecked) {
        status_note("the program ran on the GPU, but the simulator could not check all of it:");
        print_blockers(result->unchecked);
    }
    print_blockers(&result->blockers);
    size_t error_count = findings_count_errors(&result->findings);
    if (error_count)
        status_note("%zu error%s found", error_count, error_count == 1 ? "" : "s");
    else if (result->status == PROGRAM_FAILED && !result->crash)
        status_note("%s", result->ending);
}

static int run(const cli_arguments *parsed) {
    g_auto(nvcc_options) options = nvcc_options_parse(parsed);
    g_auto(text_list) sources = {}, includes = {};
    text_list_add_all(&sources, options.request.sources);
    text_list_add_all(&includes, options.request.includes);
    const int task_architectures[] = {add_task(parsed, &sources, &includes), 0};
    if (!*options.architectures) options.request.architectures = task_architectures;
    options.request.sources = text_list_view(&sources);
    options.request.includes = text_list_view(&includes);
    if (text_equal(cli_report_path(parsed, "--json"), "-"))
        cli_usage_error(parsed, "--json needs a file, since standard output is the program's");
    const char *page = cli_report_path(parsed, "--html");
    GError *error = nullptr;
    const char *gpu_name = cli_value(parsed, "--estimate", nullptr);
    g_autoptr(device_profile) estimated_gpu =
        gpu_name ? device_profile_load(gpu_name, &error) : nullptr;
    cli_exit_on_error(error);
    g_auto(finding_list) printed_findings = {};
    program_request request = {.build = options.request,
                               .print_finding = print_finding,
                               .printed_findings = &printed_findings,
                               .estimated_gpu = estimated_gpu,
                               .output_path = cli_report_path(parsed, "-o"),
                               .is_compile_only = cli_flag(parsed, "-c") || cli_flag(parsed, "-dc"),
                               .arguments = text_list_view(&parsed->rest),
                               .trace = page != nullptr,
                               .instruction_budget = cli_number(parsed, "--budget", 0),
                               .device_memory = mebibytes(parsed, "--memory", 0),
                               .device_count = get_device_count(parsed),
                               .output_limit =
                                   mebibytes(parsed, "--max-output", DEFAULT_OUTPUT_MIB),
                               .time_limit = (double)cli_number(parsed, "--time-limit", 0)};
    if (request.is_compile_only && request.output_path && sources.count > 1)
        cli_usage_error(parsed, "with -c, -o takes one source, not %zu", sources.count);
    choose_backend(parsed, &request);
    g_autoptr(program_result) result = program_run(&request);
    print_result(result, &printed_findings, cli_flag(parsed, "--profile"));
    report_files_save_json(cli_value(parsed, "--json", nullptr), &program_result_schema, result);
    if (page &&
        !report_files_save_html(page, &program_result_schema, result, request.build.sources))
        cli_exit_on_write_error(page);
    return result->status == PROGRAM_OK            ? STATUS_OK
           : result->status == PROGRAM_UNSUPPORTED ? STATUS_MACHINE
                                                   : STATUS_WRONG;
}

const cli_command command_run = {
    .name = "run",
    .summary = "compile and run any CUDA program, and find its mistakes",
    .operands = "FILE... [-- ARGUMENTS]",
    .description = "The program's output goes to standard output, and gpulab's to standard error.\n"
                   "nvcc's usual options, such as -gencode, -Xcompiler and --use_fast_math, work "
                   "as they are.\n",
    .options = OPTIONS,
    .shared_options = NVCC_OPTION_TABLES,
    .examples = "gpulab run saxpy.cu --html report.html\n"
                "gpulab run --profile -DTILE=32 transpose.cu -- 1024\n"
                "gpulab run --estimate h100 matmul.cu\n"
                "gpulab run --backend sim --json report.json -Iinclude main.cpp kernels.cu\n",
    .run = run,
};
