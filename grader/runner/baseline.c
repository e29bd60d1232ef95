// Times a baseline: the same work as a task's, done by the hardware or by NVIDIA's library.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "runner/device.h"
#include "runner/runner.h"
#include "runner/timer.h"

constexpr int WARM_UPS = 2;
constexpr int ROUNDS = 11;
constexpr int CUDA_REAL_32 = 0;
constexpr int CUDA_REAL_16 = 2;
constexpr int CUBLAS_COMPUTE_32 = 68;
constexpr int CUBLAS_DEFAULT_GEMM = -1;

typedef int gemm_function(void *handle, int transpose_a, int transpose_b, int m, int n, int k,
                          const void *alpha, const void *a, int a_type, int a_stride, const void *b,
                          int b_type, int b_stride, const void *beta, void *c, int c_type,
                          int c_stride, int compute_type, int algorithm);
typedef int launch_function(void *kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                            unsigned block_x, unsigned block_y, unsigned block_z,
                            unsigned shared_bytes, void *stream, void **arguments, void **extra);

// What a baseline's `prepare` leaves for its `run`.
typedef struct {
    void *device[3];
    void *host[2];
    void *streams[2];
    size_t bytes[2];
    double scale; // The work asked for, over the work that one run does.
    int m, n, k, element_type;
    gemm_function *gemm;
    void *cublas;
    launch_function *launch;
    void *kernel;
    unsigned blocks, iterations;
    int (*launch_graph)(void *executable, void *stream);
    void *executable_graph;
} bench;

// Returns device memory that holds numbers near 1 whether read as half or as single precision.
// Zeros would speed up a matrix multiplication, since a GPU draws less power and runs faster on
// them.
static void *allocate_noise(size_t bytes) {
    constexpr int PATTERN_HALVES = 1 << 20;
    static uint16_t pattern[PATTERN_HALVES];
    uint32_t state = 1;
    for (size_t i = 0; i < PATTERN_HALVES; i++) {
        state = state * 1664525 + 1013904223;
        pattern[i] = (uint16_t)((state >> 16 & 0x87ff) | 0x3800);
    }
    char *memory = device_allocate(bytes);
    for (size_t done = 0; done < bytes; done += sizeof pattern) {
        size_t part = bytes - done < sizeof pattern ? bytes - done : sizeof pattern;
        device_require(cuda.Memcpy(memory + done, pattern, part, DEVICE_COPY_IN), "fill memory");
    }
    return memory;
}

// A copy reads and writes each byte, so half as many bytes make the same traffic.
static void prepare_copy(bench *work, const baseline_request *request) {
    work->bytes[0] = (size_t)request->bytes / 2;
    work->device[0] = allocate_noise(work->bytes[0]);
    work->device[1] = device_allocate(work->bytes[0]);
}

static void run_copy(void *context) {
    bench *work = context;
    device_require(cuda.MemcpyAsync(work->device[1], work->device[0], work->bytes[0],
                                    DEVICE_COPY_WITHIN, nullptr),
                   "copy within the device");
}

static void prepare_transfer(bench *work, const baseline_request *request) {
    work->bytes[0] = (size_t)request->bytes_in;
    work->bytes[1] = (size_t)request->bytes_out;
    for (int way = 0; way < 2; way++) {
        work->device[way] = device_allocate(work->bytes[way] + 1);
        device_require(cuda.MallocHost(&work->host[way], work->bytes[way] + 1), "pin host memory");
        device_require(cuda.StreamCreate(&work->streams[way]), "create a stream");
    }
}

static void run_transfer(void *context) {
    bench *work = context;
    device_require(cuda.MemcpyAsync(work->device[0], work->host[0], work->bytes[0], DEVICE_COPY_IN,
                                    work->streams[0]),
                   "copy to the device");
    device_require(cuda.MemcpyAsync(work->host[1], work->device[1], work->bytes[1], DEVICE_COPY_OUT,
                                    work->streams[1]),
                   "copy from the device");
}

static void prepare_gemm(bench *work, const baseline_request *request) {
    size_t element_bytes = text_equal(request->kind, "hgemm") ? sizeof(uint16_t) : sizeof(float);
    size_t m = (size_t)request->m, n = (size_t)request->n, k = (size_t)request->k;
    work->m = (int)m;
    work->n = (int)n;
    work->k = (int)k;
    work->element_type = element_bytes == sizeof(float) ? CUDA_REAL_32 : CUDA_REAL_16;
    work->device[0] = allocate_noise(m * k * element_bytes);
    work->device[1] = allocate_noise(k * n * element_bytes);
    work->device[2] = device_allocate(m * n * sizeof(float));
    work->gemm = (gemm_function *)runner_find_symbol(request->cublas_path, "cublasGemmEx");
    work->cublas = device_get_cublas(request->cublas_path);
}

// cuBLAS is column-major, so a row-major A B is its B A.
static void run_gemm(void *context) {
    bench *work = context;
    const float one = 1;
    const float zero = 0;
    int status =
        work->gemm(work->cublas, 0, 0, work->n, work->m, work->k, &one, work->device[1],
                   work->element_type, work->n, work->device[0], work->element_type, work->k, &zero,
                   work->device[2], CUDA_REAL_32, work->n, CUBLAS_COMPUTE_32, CUBLAS_DEFAULT_GEMM);
    if (status) runner_fault(FAULT_MACHINE, "cuBLAS failed with status %d", status);
}

// Four independent chains hide the latency of a multiply-add, and 256 of them hide the loop.
#define TIMES_4(text) text text text text
#define FMA_STEP                                                                                   \
    "fma.rn.f32 a,a,p,q; fma.rn.f32 b,b,p,q;"                                                      \
    "fma.rn.f32 c,c,p,q; fma.rn.f32 d,d,p,q;\n"
constexpr int FMA_FLOPS_PER_ITERATION = 2 * 256;
constexpr int FMA_BLOCK = 256;
constexpr int FMA_BLOCKS_PER_MULTIPROCESSOR = 8;

// PTX, so that gpulab itself builds without nvcc.
static const char FMA_KERNEL[] =
    ".version 6.3\n.target sm_75\n.address_size 64\n"
    ".visible .entry multiply_add(.param .u64 result, .param .u32 iterations) {\n"
    ".reg .f32 a, b, c, d, p, q; .reg .u32 left, lane; .reg .u64 address; .reg .pred more;\n"
    "ld.param.u32 left, [iterations]; ld.param.u64 address, [result];\n"
    "mov.u32 lane, %tid.x; cvt.rn.f32.u32 a, lane;\n"
    "add.f32 b, a, 1.0; add.f32 c, a, 2.0; add.f32 d, a, 3.0;\n"
    "mov.f32 p, 0.999; mov.f32 q, 0.001;\n"
    "again:\n" TIMES_4(TIMES_4(TIMES_4(FMA_STEP))) //
    "sub.u32 left, left, 1; setp.ne.u32 more, left, 0; @more bra again;\n"
    "add.f32 a, a, b; add.f32 c, c, d; add.f32 a, a, c; st.f32 [address], a; ret;\n}\n";

static const char DRIVER[] = "libcuda.so.1";

// Sets `kernel` and `launch`.
static void load_kernel(bench *work, const char *ptx, const char *kernel_name) {
    int (*load)(void **, const void *) =
        (int (*)(void **, const void *))runner_find_symbol(DRIVER, "cuModuleLoadData");
    int (*find)(void **, void *, const char *) =
        (int (*)(void **, void *, const char *))runner_find_symbol(DRIVER, "cuModuleGetFunction");
    work->launch = (launch_function *)runner_find_symbol(DRIVER, "cuLaunchKernel");
    void *module = nullptr;
    if (load(&module, ptx) || find(&work->kernel, module, kernel_name))
        runner_fault(FAULT_MACHINE, "the driver could not load the baseline's kernel %s",
                     kernel_name);
}

static void prepare_fma(bench *work, const baseline_request *request) {
    work->device[0] = device_allocate(sizeof(float));
    load_kernel(work, FMA_KERNEL, "multiply_add");

    int multiprocessors = 0;
    device_require(cuda.DeviceGetAttribute(&multiprocessors, DEVICE_MULTIPROCESSORS, 0),
                   "count the multiprocessors");
    work->blocks = (unsigned)multiprocessors * FMA_BLOCKS_PER_MULTIPROCESSOR;
    double iterations =
        request->flops / ((double)work->blocks * FMA_BLOCK * FMA_FLOPS_PER_ITERATION);
    work->iterations = (unsigned)iterations + 1;
    work->scale = iterations / work->iterations;
}

static void run_fma(void *context) {
    bench *work = context;
    void *arguments[] = {(void *)&work->device[0], &work->iterations};
    if (work->launch(work->kernel, work->blocks, 1, 1, FMA_BLOCK, 1, 1, 0, nullptr, arguments,
                     nullptr))
        runner_fault(FAULT_MACHINE, "could not launch the multiply-add baseline");
}

// With this many nodes, a graph takes longer to run than to launch, so the host's speed is hidden.
constexpr int GRAPH_NODE_COUNT = 100;
constexpr int CAPTURE_MODE_GLOBAL = 0;

static const char EMPTY_KERNEL[] =
    ".version 6.3\n.target sm_75\n.address_size 64\n.visible .entry do_nothing() { ret; }\n";

static void prepare_graph(bench *work, const baseline_request *request) {
    int (*begin_capture)(void *, int) =
        (int (*)(void *, int))runner_find_symbol(DRIVER, "cuStreamBeginCapture_v2");
    int (*end_capture)(void *, void **) =
        (int (*)(void *, void **))runner_find_symbol(DRIVER, "cuStreamEndCapture");
    int (*instantiate)(void **, void *, uint64_t) =
        (int (*)(void **, void *, uint64_t))runner_find_symbol(DRIVER,
                                                               "cuGraphInstantiateWithFlags");
    work->launch_graph = (int (*)(void *, void *))runner_find_symbol(DRIVER, "cuGraphLaunch");
    void *stream = device_get_stream(), *graph = nullptr;
    load_kernel(work, EMPTY_KERNEL, "do_nothing");
    int error = begin_capture(stream, CAPTURE_MODE_GLOBAL);
    for (int i = 0; !error && i < GRAPH_NODE_COUNT; i++)
        error = work->launch(work->kernel, 1, 1, 1, 1, 1, 1, 0, stream, nullptr, nullptr);
    if (error || end_capture(stream, &graph) || instantiate(&work->executable_graph, graph, 0))
        runner_fault(FAULT_MACHINE, "the driver could not build the graph baseline");
    double iterations = request->launches / GRAPH_NODE_COUNT;
    work->iterations = (unsigned)iterations + 1;
    work->scale = iterations / work->iterations;
}

static void run_graph(void *context) {
    bench *work = context;
    for (unsigned i = 0; i < work->iterations; i++)
        if (work->launch_graph(work->executable_graph, device_get_stream()))
            runner_fault(FAULT_MACHINE, "could not launch the graph baseline");
}

static const struct {
    const char *kind;
    void (*prepare)(bench *work, const baseline_request *request);
    void (*run)(void *work);
} BASELINES[] = {
    {"copy", prepare_copy, run_copy},  {"transfer", prepare_transfer, run_transfer},
    {"sgemm", prepare_gemm, run_gemm}, {"hgemm", prepare_gemm, run_gemm},
    {"fma", prepare_fma, run_fma},     {"graph", prepare_graph, run_graph},
};

void runner_time_baseline(const baseline_request *request, timing_round_list *rounds) {
    size_t index = 0;
    while (!text_equal(request->kind, BASELINES[index].kind))
        if (++index == G_N_ELEMENTS(BASELINES))
            runner_fault(FAULT_MACHINE, "there is no baseline called %s", request->kind);
    bench work = {.scale = 1}; // Its memory goes with the process, which serves one baseline.
    BASELINES[index].prepare(&work, request);
    for (int i = -WARM_UPS; i < ROUNDS; i++) {
        timing_round round = {};
        device_require(timer_measure(BASELINES[index].run, &work, &round), "run the baseline");
        round.seconds *= work.scale;
        if (i >= 0) timing_round_list_append(rounds, timing_round_new(round));
    }
}
