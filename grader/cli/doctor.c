/* gpulab doctor: tries each thing that grading needs, and says how to fix what fails. */
#include "base/files.h"
#include "base/paths.h"
#include "base/terminal.h"
#include "base/version.h"
#include "cli/cli.h"
#include "process/pool.h"
#include "process/process.h"
#include "toolchain/cache.h"
#include "toolchain/compile.h"
#include "toolchain/toolchain.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum { GOOD, NOTE, FAULT } health;

static const char TRIAL[] =
    "#include <stdio.h>\n"
    "__global__ void answer(int *out) { *out = 42; }\n"
    "int main() {\n"
    "    cudaDeviceProp card;\n"
    "    int *device = NULL, host = 0, watchdog = 0;\n"
    "    cudaMalloc(&device, sizeof host);\n"
    "    answer<<<1, 1>>>(device);\n"
    "    cudaError_t error = cudaGetLastError();\n"
    "    if (!error) error = cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost);\n"
    "    if (!error) error = cudaGetDeviceProperties(&card, 0);\n"
    "    if (error || host != 42) return puts(cudaGetErrorString(error)), 1;\n"
    "    cudaDeviceGetAttribute(&watchdog, cudaDevAttrKernelExecTimeout, 0);\n"
    "    cudaFree(device);\n"
    "    printf(\"compute capability %d.%d, %d multiprocessors, %zu MiB of memory\\n\"\n"
    "           \"a block: %d threads and %zu KiB of shared memory%s\",\n"
    "           card.major, card.minor, card.multiProcessorCount, card.totalGlobalMem >> 20,\n"
    "           card.maxThreadsPerBlock, card.sharedMemPerBlock >> 10,\n"
    "           watchdog ? \"\\na display's watchdog stops long kernels\" : \"\");\n"
    "}\n";

/* The first row whose sign is in a problem gives its fix. */
static const struct {
    const char *sign, *fix;
} FIXES[] = {
    {"unsupported GNU version", "Run `make` again, which finds a g++ that nvcc accepts."},
    {"is full", "Free some space, or set TMPDIR to a directory on another disk."},
    {"failed to map segment", "The cache is on a noexec disk. Set GPULAB_CACHE to another."},
    {"(Permission denied)", "The cache is on a noexec disk. Set GPULAB_CACHE to another."},
    {"CUDA_VISIBLE_DEVICES", "Unset CUDA_VISIBLE_DEVICES, or name a GPU that nvidia-smi lists."},
    {"no driver", "Install NVIDIA's driver: on Ubuntu, `sudo ubuntu-drivers install`; for WSL2, "
                  "on Windows alone.\nStart a container with `--gpus all`."},
    {"(error 803)", "The driver was updated while it was loaded. Restart the machine."},
    {"(error 100)", "In a container use `--gpus all`; under Slurm, `--gres=gpu:1`."},
    {"did not start", "See what nvidia-smi says, and that you may write to /dev/nvidia*. After "
                      "a suspend or\nan update, restart the machine."},
    {"did not answer", "The driver is stuck. Restart the machine."},
    {"out of memory", "Another program has filled the GPU. nvidia-smi names it."},
    {"busy or unavailable", "Another program has the GPU to itself. nvidia-smi names it."},
    {"unsupported toolchain", "Update the driver, or set NVCC to an older toolkit's."},
    {"libcudart", "Install the toolkit's runtime (cuda-cudart-dev), and run `make` again."},
};

static bool any_fault;

static void print_indented(terminal_style style, const char *first, const char *text) {
    g_autofree char *indented = text_replace(text, "\n", "\n                   ");
    terminal_print(stdout, style, "%s%s\n", first, g_strstrip(indented));
}

/* Takes `text`. */
static void show(health state, const char *topic, char *text) {
    static const char *const WORDS[] = {"ok", "note", "FAULT"};
    static const terminal_style STYLES[] = {TERMINAL_GREEN, TERMINAL_YELLOW, TERMINAL_RED};
    terminal_print(stdout, STYLES[state], "%-6s", WORDS[state]);
    terminal_print(stdout, TERMINAL_BOLD, "%-13s", topic);
    print_indented(TERMINAL_PLAIN, "", text);
    for (size_t i = 0; state != GOOD && i < sizeof FIXES / sizeof *FIXES; i++) {
        if (!strstr(text, FIXES[i].sign)) continue;
        print_indented(TERMINAL_CYAN, "                   ", FIXES[i].fix);
        break;
    }
    fflush(stdout);
    any_fault |= state == FAULT;
    free(text);
}

static void try_kernel(const char *topic, compile_product product, int capability) {
    terminal_progress("trying a kernel");
    bool confined = sandbox_is_enabled();
    health failed = confined ? NOTE : FAULT; /* Only `gpulab class` needs confinement. */
    g_autofree char *source = compile_stage("doctor.cu", TRIAL, sizeof TRIAL - 1);
    compile_result built = {.status = COMPILE_TROUBLE};
    if (source)
        built = compile_build(&(compile_request){
            .product = product, .sources = TEXTS(source), .capability = capability});
    if (built.status == COMPILE_OK) {
        const toolchain *tools = toolchain_find();
        sandbox_policy policy = {.readable = TEXTS(tools->libraries, tools->simulator),
                                 .gpu = product == COMPILE_GPU_PROGRAM};
        process_result ran = process_run(
            &(process_spec){.arguments = TEXTS(built.path), .time_limit = 120, .sandbox = &policy});
        g_autofree char *ending = process_describe(&ran);
        if (process_succeeded(&ran))
            show(GOOD, topic, g_strdup_printf("ran a kernel\n%s", confined ? "" : ran.output));
        else
            show(failed, topic, g_strdup_printf("a test program %s\n%.1000s", ending, ran.output));
        free(ran.output);
    } else {
        show(failed, topic,
             g_strdup_printf("a test program was not built:\n%.1000s",
                             source ? built.messages : ""));
    }
    compile_result_free(&built);
}

static bool check_cache(void) {
    bool usable = cache_open() && access(paths_cache(), W_OK) == 0;
    show(usable ? GOOD : FAULT, "cache",
         usable ? g_strdup(paths_cache())
                : g_strdup_printf(
                      "cannot write to %s: %s\nSet GPULAB_CACHE to a directory of your own.",
                      paths_cache(), strerror(errno)));
    return usable;
}

static bool check_toolkit(void) {
    const toolchain *tools = toolchain_find();
    if (tools->problem) {
        show(FAULT, "toolkit", g_strdup(tools->problem));
        return false;
    }
    show(GOOD, "toolkit",
         g_strdup_printf("CUDA %s: %s, with %s", tools->version, tools->nvcc, tools->cxx));
    process_result ran = process_run(&(process_spec){.arguments = TEXTS("addr2line", "--version")});
    if (!process_succeeded(&ran))
        show(NOTE, "addr2line", g_strdup("missing, so host lines go unnamed. Install binutils."));
    free(ran.output);
    return true;
}

static void check_gpu(bool can_compile) {
    const toolchain_gpu *gpu = toolchain_find_gpu();
    if (gpu->driver_release)
        show(GOOD, "driver",
             g_strdup_printf("runs CUDA up to %d.%d", gpu->driver_release / 1000,
                             gpu->driver_release % 1000 / 10));
    if (!gpu->usable) {
        show(NOTE, "GPU",
             g_strdup_printf("%s\nThe simulator grades everything but speed.",
                             gpu->problem ? gpu->problem : "this machine has none"));
        return;
    }
    show(GOOD, "GPU", g_strdup(gpu->name));
    if (can_compile) try_kernel("GPU limits", COMPILE_GPU_PROGRAM, gpu->capability);
    char *cublas = toolchain_library("cublas");
    show(cublas ? GOOD : NOTE, "cuBLAS",
         cublas ? cublas
                : g_strdup("missing, so the speed of matrix products is ungraded.\nInstall "
                           "libcublas-dev from where the toolkit came."));
}

static void check_confinement(void) {
    const char *problem = nullptr;
    if (sandbox_is_possible(&problem))
        show(GOOD, "confinement", g_strdup(sandbox_describe()));
    else
        show(NOTE, "confinement", g_strdup_printf("%s\nOnly `gpulab class` needs it.", problem));
    /* Without Landlock, turning confinement on would change file modes. */
    if (any_fault || !strstr(sandbox_describe(), "Landlock") || !sandbox_enable(&problem)) return;
    try_kernel("sim confined", COMPILE_SIM_PROGRAM, 0);
    if (toolchain_find_gpu()->usable)
        try_kernel("GPU confined", COMPILE_GPU_PROGRAM, toolchain_find_gpu()->capability);
}

static int doctor(const cli_arguments *) {
    show(GOOD, "gpulab",
         g_strdup_printf(GPULAB_VERSION " in %s; CPUs to use: %d", paths_build(), pool_cpus()));
    if (paths_is_installed() && text_equal(paths_root(), paths_checkout()))
        show(NOTE, "labs", g_strdup("this is not a workspace. `gpulab init DIR` makes one."));
    else
        show(GOOD, "labs", paths_in_root("labs"));
    bool can_compile = check_cache();
    can_compile = check_toolkit() && can_compile;
    if (can_compile) try_kernel("simulator", COMPILE_SIM_PROGRAM, 0);
    check_gpu(can_compile);
    check_confinement();
    return any_fault ? STATUS_MACHINE : STATUS_OK;
}

const cli_command command_doctor = {
    .name = "doctor",
    .summary = "check the toolkit, the GPU and confinement",
    .description = "It compiles and runs a kernel on each back end, and says how to fix what\n"
                   "fails. It exits with 3 only for a fault that would stop grading.\n",
    .examples = "gpulab doctor\n",
    .run = doctor,
};
