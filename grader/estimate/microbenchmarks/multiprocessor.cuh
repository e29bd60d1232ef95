// Latencies and throughputs within one multiprocessor, and the rate at which blocks start.
#include "measure.cuh"

#include <mma.h>

constexpr int UNROLL = 32, CHAINS = 4, SCHEDULERS = 4;

// Each operation is one machine instruction whose result feeds the next. `zero` is 0 at run time.
#define OPERATION(name, type, ...)                                                                 \
    struct name {                                                                                  \
        using value = type;                                                                        \
        static __device__ type apply(type x, type zero) {                                          \
            __VA_ARGS__;                                                                           \
            return x;                                                                              \
        }                                                                                          \
    }
__constant__ int constant_words[1024];
__shared__ int shared_words[1024];
OPERATION(Fp32, float, x = fmaf(x, x, zero));
OPERATION(Fp64, double, x = fma(x, x, zero));
OPERATION(Fp16, int, asm volatile("fma.rn.f16x2 %0, %0, %0, %1;" : "+r"(x) : "r"(zero)));
OPERATION(Alu, int, x = __funnelshift_l(x, x, zero));
OPERATION(Multiply, int, x = x * x + zero);
OPERATION(Sfu, float, asm volatile("ex2.approx.ftz.f32 %0, %0;" : "+f"(x)));
OPERATION(Shuffle, int, x = __shfl_sync(~0U, x, x));
OPERATION(SharedLoad, int, x = *(volatile int *)((char *)shared_words + x));
OPERATION(ConstantLoad, int, x = *(int *)((char *)constant_words + x));
OPERATION(SharedAtomic, int, x = atomicAdd(&shared_words[threadIdx.x], x));
OPERATION(SharedAtomicConflict, int, x = atomicAdd(&shared_words[threadIdx.x / 16], x));
OPERATION(Barrier, int, __syncthreads());

template <class Operation, int COUNT>
__global__ void repeat_operation(typename Operation::value zero, int iterations, char *memory) {
    using T = typename Operation::value;
    shared_words[threadIdx.x] = 0;
    T values[COUNT], sum = 0;
    for (int i = 0; i < COUNT; i++) values[i] = zero * (threadIdx.x + i);
    long long start = start_block_timer();
#pragma unroll 1
    for (int iteration = 0; iteration < iterations; iteration++)
#pragma unroll
        for (int i = 0; i < UNROLL * COUNT; i++)
            values[i % COUNT] = Operation::apply(values[i % COUNT], zero);
    for (int i = 0; i < COUNT; i++) sum += values[i];
    *(T *)memory = sum;
    stop_block_timer(start);
}

template <class Operation> double measure_latency(int thread_count = 32) {
    constexpr int ITERATIONS = 256;
    return measure_cycles([=] {
               repeat_operation<Operation, 1><<<1, thread_count>>>(0, ITERATIONS, buffer);
           }) /
           (ITERATIONS * UNROLL);
}

// Returns the cycles between two warp instructions of a multiprocessor.
template <class Operation> double measure_interval() {
    constexpr int ITERATIONS = 64;
    return measure_cycles(
               [] { repeat_operation<Operation, CHAINS><<<1, 1024>>>(0, ITERATIONS, buffer); }) /
           (ITERATIONS * UNROLL * CHAINS * 32);
}

// The loop's own instructions issue in the shadow of the multiply-adds, so only the branch is
// added.
template <int LENGTH> __global__ void repeat_branch(float x, int iterations, float *result) {
    long long start = clock64();
#pragma unroll 1
    for (int iteration = 0; iteration < iterations; iteration++)
#pragma unroll
        for (int i = 0; i < LENGTH; i++) x = fmaf(x, x, x);
    *result = x;
    elapsed_cycles = clock64() - start;
}

static double measure_branch_latency() {
    constexpr int ITERATIONS = 4096;
    double short_loop =
        measure_cycles([] { repeat_branch<8><<<1, 32>>>(0, ITERATIONS, (float *)buffer); });
    double long_loop =
        measure_cycles([] { repeat_branch<16><<<1, 32>>>(0, ITERATIONS, (float *)buffer); });
    double multiply_add = (long_loop - short_loop) / 8;
    return (short_loop - 7 * multiply_add) / ITERATIONS - 1;
}

__global__ void repeat_tensor_multiply(float zero, int iterations, float *result) {
    namespace wmma = nvcuda::wmma;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[CHAINS];
    wmma::fill_fragment(a, zero);
    wmma::fill_fragment(b, zero);
    for (int i = 0; i < CHAINS; i++) wmma::fill_fragment(sums[i], zero + i);
    long long start = start_block_timer();
    for (int iteration = 0; iteration < iterations; iteration++)
        for (auto &sum : sums) wmma::mma_sync(sum, a, b, sum);
    for (auto &sum : sums) wmma::store_matrix_sync(result, sum, 16, wmma::mem_row_major);
    stop_block_timer(start);
}

static void measure_pipelines() {
    print_value("fp32_interval", SCHEDULERS * measure_interval<Fp32>());
    print_value("fp64_interval", SCHEDULERS * measure_interval<Fp64>());
    print_value("fp16_interval", SCHEDULERS * measure_interval<Fp16>());
    print_value("alu_interval", SCHEDULERS * measure_interval<Alu>());
    print_value("multiply_interval", SCHEDULERS * measure_interval<Multiply>());
    print_value("sfu_interval", SCHEDULERS * measure_interval<Sfu>());
    constexpr int ITERATIONS = 2048, WARPS = 16;
    print_value("tensor_flops_per_cycle",
                2.0 * 16 * 16 * 16 * CHAINS * ITERATIONS * WARPS / measure_cycles([] {
                    repeat_tensor_multiply<<<1, 32 * WARPS>>>(0, ITERATIONS, (float *)buffer);
                }));
    print_value("shuffle_interval", measure_interval<Shuffle>());
    print_value("constant_interval", measure_interval<ConstantLoad>());
    print_value("shared_atomic_interval", measure_interval<SharedAtomicConflict>() / 16);
    print_value("fp64_latency", measure_latency<Fp64>());
    print_value("sfu_latency", measure_latency<Sfu>());
    print_value("shuffle_latency", measure_latency<Shuffle>());
    print_value("shared_latency", measure_latency<SharedLoad>());
    print_value("constant_latency", measure_latency<ConstantLoad>());
    print_value("branch_latency", measure_branch_latency());
    double two_warps = measure_latency<Barrier>(64);
    double per_warp = (measure_latency<Barrier>(1024) - two_warps) / 30;
    print_value("barrier_latency", two_warps - 2 * per_warp);
    print_value("barrier_interval", per_warp);
}

__global__ void exit_at_once() {}

// Returns the cycles of a multiprocessor for each block that `launch` starts.
template <class Launch> double measure_block_interval(Launch launch) {
    constexpr int BLOCKS_PER_MULTIPROCESSOR = 1024;
    return measure_seconds([=] { launch(BLOCKS_PER_MULTIPROCESSOR * multiprocessors); }) *
           clock_hertz / BLOCKS_PER_MULTIPROCESSOR;
}

// Returns the cycles from the end of a block to the start of the next, with one resident at a time.
static double measure_block_latency(int thread_count) {
    int shared_bytes = int(properties.sharedMemPerBlockOptin);
    cudaFuncSetAttribute(exit_at_once, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
    return measure_block_interval(
        [=](int count) { exit_at_once<<<count, thread_count, shared_bytes>>>(); });
}

static void measure_block_launches() {
    print_value("block_interval",
                measure_block_interval([](int count) { exit_at_once<<<count, 32>>>(); }));
    double one_warp = measure_block_latency(32),
           per_warp = (measure_block_latency(1024) - one_warp) / 31;
    print_value("block_latency", one_warp - per_warp);
    print_value("warp_launch_interval", per_warp);
    constexpr int LAUNCHES = 64;
    print_value("launch_seconds", measure_seconds([] {
                                      for (int i = 0; i <= LAUNCHES; i++) exit_at_once<<<1, 32>>>();
                                  }) / LAUNCHES);
}
