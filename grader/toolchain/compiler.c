/* The compilers' command lines, and running them. */
#include "toolchain/compiler.h"
#include "base/files.h"
#include "base/memory.h"
#include "base/paths.h"
#include "process/process.h"
#include "sim/model.h"
#include "toolchain/cache.h"
#include "toolchain/compile_resources.h"
#include "toolchain/nvcc_steps.h"
#include "toolchain/toolchain.h"
#include "toolchain/warnings.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

constexpr int COMPILE_SECONDS = 600;
constexpr int CONFINED_SECONDS = 120;
constexpr size_t MIN_FREE_SPACE = 48 * MIB;

/* nvcc splits a value at commas, and then puts it between double quotes for a shell. */
static char *escape_for_nvcc(const char *flag) {
    g_autoptr(GString) result = g_string_new(nullptr);
    for (; *flag; flag++) {
        const char *guard = *flag == '\\'         ? "\\\\\\"
                            : *flag == ','        ? "\\"
                            : strchr("$`", *flag) ? "\\\\"
                                                  : "";
        g_string_append_printf(result, "%s%c", guard, *flag);
    }
    return text_take(result);
}

static bool is_macro_flag(const char *flag) {
    return g_str_has_prefix(flag, "-D") || g_str_has_prefix(flag, "-U");
}

/* Machine code for the simulated device is always made, because its register counts and errors must
 * not depend on the GPU present. A newer GPU's code comes from the same PTX, so the costly passes
 * run once. */
static void add_architectures(text_list *command, int capability) {
    text_list_add(command, "-gencode=arch=compute_80,code=[compute_80,sm_80]");
    if (capability && capability != DEVICE_ARCHITECTURE)
        text_list_adopt(
            command,
            g_strdup_printf("-gencode=arch=compute_%d,code=sm_%d",
                            capability < DEVICE_ARCHITECTURE ? capability : DEVICE_ARCHITECTURE,
                            capability));
}

int compile_select_architecture(const compile_request *request) {
    int newest = 0;
    for (const int *number = request->architectures; number && *number; number++)
        if (*number > DEVICE_ARCHITECTURE &&
            (!request->capability || *number <= request->capability))
            newest = MAX(newest, *number);
    return newest;
}

bool compile_targets_hopper(const compile_request *request) {
    bool has_hopper = false, has_older_code_for_gpu = false;
    for (const int *number = request->architectures; number && *number; number++) {
        has_hopper |= *number == HOPPER_ARCHITECTURE;
        has_older_code_for_gpu |=
            *number <= request->capability && request->capability < HOPPER_ARCHITECTURE;
    }
    return has_hopper && !has_older_code_for_gpu;
}

/* From DWARF 5, the addr2line of binutils 2.40 can name the wrong file. */
static void add_nvcc(text_list *command, const compile_request *request, bool lean) {
    const toolchain *tools = toolchain_find();
    text_list_add_all(command, TEXTS(tools->nvcc, "-ccbin", tools->cxx, "-Xfatbin=-compress=false",
                                     "-Xcompiler=-fPIC,-gdwarf-4,-g1,-fno-optimize-sibling-calls",
                                     "-Wno-deprecated-gpu-targets", "--resource-usage"));
    int architecture =
        request->product == COMPILE_GPU_PROGRAM ? compile_select_architecture(request) : 0;
    bool is_for_other_gpu = request->product == COMPILE_GPU_PROGRAM && request->capability &&
                            request->capability != HOPPER_ARCHITECTURE;
    /* -arch=sm_90a would also compile for plain sm_90, which rejects wgmma. */
    if (compile_targets_hopper(request) && !is_for_other_gpu)
        text_list_add(command, "-gencode=arch=compute_90a,code=[compute_90a,sm_90a]");
    else if (architecture)
        text_list_adopt(command, g_strdup_printf("-arch=sm_%d", architecture));
    else
        add_architectures(command, request->capability);
    text_list_adopt(command, g_strdup_printf("-isystem=\"%s\"", tools->header_overrides));
    /* Every CUDA source includes <cmath>, and nearly half of nvcc's time goes on the Bessel
     * functions and their like that C++17 put there. Defining their include guard skips them. */
    if (lean) text_list_add(command, "-D_GLIBCXX_BITS_SPECFUN_H");
    /* Otherwise <cooperative_groups.h> includes <cuda/atomic>, which triples the time. */
    if (lean) text_list_add(command, "-D_CG_LIMIT_INCLUDED_DEPENDENCIES");
    for (const char *const *flag = request->flags; flag && *flag; flag++)
        text_list_adopt(command, is_macro_flag(*flag) ? escape_for_nvcc(*flag) : g_strdup(*flag));
    if (!text_list_has(command, "-G")) text_list_add(command, "-lineinfo");
}

static void add_c_compiler(text_list *command, const compile_request *request) {
    const toolchain *tools = toolchain_find();
    g_autofree char *recorded = paths_setting("c-flags");
    g_auto(text_list) recorded_flags = text_split(recorded ? recorded : "", " ");
    text_list_add_all(command, request->c_compiler ? TEXTS(request->c_compiler) : tools->c_command);
    text_list_add_all(command, text_list_view(&recorded_flags));
    text_list_add_all(command, TEXTS("-O2", "-gdwarf-4", "-g1", "-fPIC",
                                     "-fno-optimize-sibling-calls", "-idirafter", tools->include));
    for (const char *const *flag = request->flags; flag && *flag; flag++)
        if (is_macro_flag(*flag)) text_list_add(command, *flag);
    text_list_add_all(command, request->c_flags);
}

text_list compiler_command(const compile_request *request, const char *source, bool lean) {
    text_list command = {};
    bool plain_c = g_str_has_suffix(source, ".c") && !request->is_all_cuda;
    if (plain_c)
        add_c_compiler(&command, request);
    else
        add_nvcc(&command, request, lean);
    for (const char *const *directory = request->includes; directory && *directory; directory++) {
        g_autofree char *path = files_absolute(*directory);
        const char *quote = plain_c ? "" : "\""; /* Or nvcc would split it at commas. */
        text_list_adopt(&command, g_strdup_printf("-I%s%s%s", quote, path, quote));
    }
    bool host_cxx = g_str_has_suffix(source, ".cpp") || g_str_has_suffix(source, ".cc") ||
                    g_str_has_suffix(source, ".cxx");
    if (!plain_c && (!host_cxx || request->is_all_cuda))
        text_list_add_all(&command, TEXTS("-x", "cu"));
    text_list_add_all(&command, TEXTS("-MMD", "-MF", "headers.d", "-o", "object.o", "-c", source));
    return command;
}

text_list compiler_build_device_link_command(const compile_request *request,
                                             const char *const *objects) {
    text_list command = {};
    compile_request target = {.product = request->product,
                              .architectures = request->architectures,
                              .capability = request->capability};
    add_nvcc(&command, &target, false);
    text_list_add_all(&command,
                      TEXTS("-L", toolchain_find()->libraries, "-dlink", "-o", "object.o"));
    text_list_add_all(&command, objects);
    return command;
}

/* Whether a line of a compiler's output blames the machine, and does not just quote the source. */
static bool blames_machine(const char *line) {
    static const char *const SIGNS[] = {
        "No space left",
        "Disk quota",
        "Input/output error",
        "Killed",
        "Terminated",
        "due to signal",
        "with signal",
        "out of memory",
        "Out of memory",
        "memory exhausted",
        "Cannot allocate",
        "temporarily unavailable",
        "Too many open",
        "cannot execute",
        "internal compiler error",
        "nvcc fatal",
        ": not found",
        "Segmentation fault",
        "Cannot fork",
        "size limit exceeded",
        "Stale file handle",
        nullptr,
    };
    const char *const *quoting =
        TEXTS("#error", "#warning", "#pragma", "static assertion", "): error", "): warning");
    return line[0] != ' ' && !text_has_any(line, quoting) && text_has_any(line, SIGNS);
}

static bool blames_source(const char *output) {
    g_autofree char *diagnostics =
        compile_resources_strip_usage(output); /* A kernel may have any name. */
    bool blamed =
        text_has_any(diagnostics, TEXTS("error", ": Error: ", "ptxas fatal", "nvlink fatal"));
    g_auto(text_list) lines = text_split(diagnostics, "\n");
    for (size_t i = 0; i < lines.count && blamed; i++) blamed = !blames_machine(lines.items[i]);
    return blamed;
}

/* nvcc's passes do not all check their writes, so trust nothing that they make on a full disk. */
static bool is_nearly_full(const char *directory) {
    struct statvfs disk;
    if (statvfs(directory, &disk) != 0) return false;
    return (disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < MIN_FREE_SPACE) ||
           (disk.f_files > 0 && disk.f_favail < 64);
}

static compile_status classify_result(const process_result *result) {
    switch (result->end) {
    case PROCESS_EXITED:
        if (result->code == 0) return COMPILE_OK;
        return blames_source(result->output) ? COMPILE_ERROR : COMPILE_TROUBLE;
    case PROCESS_TOO_MUCH_OUTPUT:
    case PROCESS_TIMED_OUT:
    case PROCESS_TOO_MUCH_MEMORY: return COMPILE_TOO_COSTLY;
    default: return COMPILE_TROUBLE;
    }
}

/* A compiler's prefix may be someone's home, so only the directories that compilers use are named.
 */
static void add_installation_paths(text_list *readable, const char *compiler) {
    if (!strchr(compiler, '/')) return;
    g_autofree char *program = files_absolute(compiler), *programs = files_parent(program);
    g_autofree char *prefix = files_parent(programs);
    text_list_add(readable, program);
    for (const char *const *name =
             TEXTS("bin", "lib", "lib64", "libexec", "include", "nvvm", "targets",
                   "x86_64-conda-linux-gnu", "aarch64-conda-linux-gnu");
         *name; name++)
        text_list_adopt(readable, g_build_filename(prefix, *name, nullptr));
}

/* `arguments` do the work of `run->command`, with up to `job_count` compilers at once. */
static process_result run_confined(const compiler_run *run, const char *const *arguments,
                                   size_t job_count) {
    const toolchain *tools = toolchain_find();
    g_auto(text_list) readable = {};
    text_list_add_all(&readable, text_list_view(run->inputs));
    text_list_add_all(&readable, TEXTS(tools->include, tools->libraries, tools->header_overrides));
    for (const char *const *compiler = TEXTS(tools->nvcc, tools->real_nvcc, tools->cxx,
                                             tools->real_cxx, run->command->items[0]);
         *compiler; compiler++)
        add_installation_paths(&readable, *compiler);
    sandbox_policy policy = {
        .readable = text_list_view(&readable), .scratch = run->scratch, .starts_programs = true};
    bool confined = sandbox_is_enabled() && !run->trusted;
    /* A confined ccache could not make its directories, and results are cached here anyway. nvcc
     * hands TMPDIR to a shell, so it must hold nothing that a shell expands. */
    const char *const *environment = TEXTS("LC_ALL=C", "CCACHE_DISABLE=1", "TMPDIR=.");
    process_result result =
        process_run(&(process_spec){.arguments = arguments,
                                    .environment = environment,
                                    .directory = run->scratch,
                                    .time_limit = confined ? CONFINED_SECONDS : COMPILE_SECONDS,
                                    .memory_limit = job_count * (confined ? 2 * GIB : 8 * GIB),
                                    .output_limit = 4 * MIB,
                                    .sandbox = run->trusted ? nullptr : &policy});
    return result;
}

/* Frees the result's output. */
static compile_status finish_run(const compiler_run *run, process_result result, char **messages) {
    compile_status status = classify_result(&result);
    if (is_nearly_full(run->scratch)) {
        status = COMPILE_TROUBLE;
        *messages = g_strdup_printf(
            "the disk that holds %s is full; free some space, or set TMPDIR\n", run->scratch);
    } else if (status == COMPILE_OK || status == COMPILE_ERROR) {
        *messages = warnings_once(result.output);
    } else {
        g_autofree char *ending = process_describe(&result);
        g_autofree char *diagnostics = compile_resources_strip_usage(result.output);
        *messages = g_strdup_printf("%.4000s%s %s\n", diagnostics,
                                    files_name(run->command->items[0]), ending);
    }
    free(result.output);
    return status;
}

compile_status compiler_invoke(const compiler_run *run, char **messages) {
    return finish_run(run, run_confined(run, text_list_view(run->command), 1), messages);
}

static char *build_concurrent_script(const compiler_run *run, bool omits_machine_code) {
    g_auto(text_list) command = {};
    text_list_add_all(&command, text_list_view(run->command));
    text_list_add(&command, "--dryrun");
    process_result dry_run = run_confined(run, text_list_view(&command), 1);
    g_autofree char *steps = dry_run.output, *command_line = text_list_join(&command, "\n");
    hash_digest module_key = hash_bytes(command_line, strlen(command_line));
    return classify_result(&dry_run) == COMPILE_OK
               ? nvcc_steps_build_script(steps, &module_key, omits_machine_code)
               : nullptr;
}

compile_status compiler_invoke_concurrently(const compiler_run *run, bool omits_machine_code,
                                            char **messages) {
    bool is_nvcc = text_equal(run->command->items[0], toolchain_find()->nvcc);
    g_autofree char *script = is_nvcc ? build_concurrent_script(run, omits_machine_code) : nullptr;
    if (!script) return compiler_invoke(run, messages);
    return finish_run(run, run_confined(run, TEXTS("/bin/sh", "-c", script), 2), messages);
}

compile_status compiler_keep(const char *scratch, const char *name, const char *path,
                             char **messages) {
    g_autofree char *product = g_build_filename(scratch, name, nullptr);
    chmod(product, 0700); /* A confined linker cannot make its product executable. */
    bool kept = cache_open() && files_copy(product, path);
    if (!kept) {
        char *problem = g_strdup_printf("cannot write to %s: %s\n", paths_cache(), strerror(errno));
        free(*messages);
        *messages = problem;
    }
    return kept ? COMPILE_OK : COMPILE_TROUBLE;
}
