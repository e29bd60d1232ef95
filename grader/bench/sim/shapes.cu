/*
 * Kernels of many shapes, for timing the simulator. `shapes NAME SCALE` runs one of them on
 * 4 MiB of device memory times SCALE. It prints the median milliseconds, the number of runs and the
 * most KiB that the process held. With no arguments it lists the names.
 */
#include "textbook.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda_fp16.h>
#include <sys/resource.h>
#include <vector>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

enum { ELEMENTS = 1 << 19, RUNS = 5 };

KERNEL(in_place) {
    int i = INDEX;
    if (i < n) out[i] += 3 * in[i];
}

KERNEL(stencil) {
    __shared__ float tile[THREADS + 8];
    int i = INDEX, t = threadIdx.x;
    tile[t] = in[i];
    if (t < 8) tile[THREADS + t] = in[(i + THREADS) % n];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k <= 8; k++) sum += tile[t + k];
    out[i] = sum;
}

KERNEL(scan) {
    __shared__ float sums[THREADS];
    int t = threadIdx.x;
    sums[t] = in[INDEX];
    for (int step = 1; step < THREADS; step *= 2) {
        __syncthreads();
        float before = t >= step ? sums[t - step] : 0;
        __syncthreads();
        sums[t] += before;
    }
    out[INDEX] = sums[t];
}

KERNEL(columns) {
    int i = INDEX, rows = n / 512;
    out[i % rows * 512 + i / rows] = in[i];
}

KERNEL(shuffles) {
    float sum = in[INDEX];
    for (int step = 16; step; step /= 2) sum += __shfl_xor_sync(~0U, sum, step);
    out[INDEX] = sum;
}

KERNEL(divergent_loop) {
    unsigned value = in[INDEX] * 64 + 1, steps = 0;
    for (; value > 1; steps++) value = value % 2 ? 3 * value + 1 : value / 2;
    out[INDEX] = steps;
}

KERNEL(global_atomics) {
    atomicAdd((unsigned *)out + (int)(in[INDEX] * 1000), 1);
}

KERNEL(float_atomics) {
    atomicAdd(out, in[INDEX]);
}

KERNEL(shared_atomics) {
    __shared__ unsigned bins[THREADS];
    bins[threadIdx.x] = 0;
    __syncthreads();
    for (int k = 0; k < 4; k++) atomicAdd(&bins[(int)(in[(INDEX + k) % n] * THREADS)], 1);
    __syncthreads();
    out[INDEX] = bins[threadIdx.x];
}

KERNEL(doubles) {
    double x = in[INDEX], sum = 0;
    for (int k = 1; k < 12; k++) sum = sum * x + sqrt(x + k) / k;
    out[INDEX] = sum;
}

KERNEL(halves) {
    __half2 x = __float2half2_rn(in[INDEX]), sum = x;
    for (int k = 0; k < 8; k++) sum = __hfma2(sum, x, x);
    out[INDEX] = __half2float(__hadd(sum.x, sum.y));
}

KERNEL(bytes) {
    const unsigned char *pixel = (const unsigned char *)in + 3 * INDEX;
    ((unsigned char *)out)[INDEX] = (pixel[0] * 77 + pixel[1] * 150 + pixel[2] * 29) >> 8;
}

/* The most that checking can need: every byte is read and written by itself, in no neat run. */
KERNEL(ragged_bytes) {
    for (int i = INDEX + 1; i < 4 * n; i += n) ((unsigned char *)out)[i] ^= ((char *)in)[i];
}

KERNEL(vectors) {
    int i = INDEX % (n / 4);
    float4 four = ((const float4 *)in)[i];
    if (INDEX < n / 4) ((float4 *)out)[i] = make_float4(four.w, four.z, four.y, four.x);
}

KERNEL(library_maths) {
    float x = in[INDEX] + 1;
    out[INDEX] = sinf(x) * expf(x) + logf(x) * powf(x, 1.5f) + rsqrtf(x) + __cosf(x);
}

__device__ __noinline__ int fibonacci(int k) {
    return k < 2 ? k : fibonacci(k - 1) + fibonacci(k - 2);
}

KERNEL(calls) {
    out[INDEX] = fibonacci(in[INDEX] * 6);
}

KERNEL(local_arrays) {
    float kept[8];
    for (int k = 0; k < 8; k++) kept[k] = in[(INDEX + k) % n];
    out[INDEX] = kept[(int)(kept[0] * 8)];
}

KERNEL(one_thread) {
    for (int i = 0; i < n / 4; i++) out[i] = in[i] + (i ? out[i - 1] : 0);
}

static const struct shape {
    const char *name;
    void (*kernel)(const float *, float *, int);
    int threads, launches; /* If `threads` is set, each launch is one block of that many. */
} SHAPES[] = {
#define WHOLE(kernel) {#kernel, kernel, 0, 1}
    WHOLE(add),
    WHOLE(transpose),
    WHOLE(sum),
    WHOLE(product),
    WHOLE(in_place),
    WHOLE(stencil),
    WHOLE(scan),
    WHOLE(columns),
    WHOLE(shuffles),
    WHOLE(divergent_loop),
    WHOLE(global_atomics),
    WHOLE(float_atomics),
    WHOLE(shared_atomics),
    WHOLE(doubles),
    WHOLE(halves),
    WHOLE(bytes),
    WHOLE(ragged_bytes),
    WHOLE(vectors),
    WHOLE(library_maths),
    WHOLE(calls),
    WHOLE(local_arrays),
    {"one_thread", one_thread, 1, 1},
    {"tiny_launches", in_place, THREADS, 2000},
};

static double milliseconds(const shape &chosen, const float *in, float *out, int n) {
    auto start = std::chrono::steady_clock::now();
    int launches = chosen.launches > 1 ? chosen.launches * (n / ELEMENTS) : 1;
    for (int i = 0; i < launches; i++)
        chosen.kernel<<<chosen.threads ? 1 : n / THREADS, chosen.threads ?: THREADS>>>(in, out, n);
    cudaDeviceSynchronize();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
}

static void measure(const shape &chosen, int n) {
    float *in, *out;
    cudaMalloc(&in, n * sizeof *in);
    cudaMalloc(&out, n * sizeof *out);
    std::vector<float> values(ELEMENTS);
    for (float &value : values) value = rand() % 4096 / 4096.0f;
    for (int i = 0; i < n; i += ELEMENTS)
        cudaMemcpy(in + i, values.data(), ELEMENTS * sizeof *in, cudaMemcpyHostToDevice);
    cudaMemset(out, 0, n * sizeof *out);
    double times[RUNS];
    for (double &time : times) time = milliseconds(chosen, in, out, n);
    std::sort(times, times + RUNS);
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%.3f %d %ld\n", times[RUNS / 2], RUNS, usage.ru_maxrss);
    cudaFree(in);
    cudaFree(out);
}

int main(int argc, char **argv) {
    for (const shape &each : SHAPES) {
        if (argc < 3)
            puts(each.name);
        else if (!strcmp(each.name, argv[1]))
            measure(each, ELEMENTS * atoi(argv[2]));
    }
    return cudaGetLastError() != cudaSuccess;
}
