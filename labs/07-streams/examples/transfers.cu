// Measures copies between host and device, and what pinning costs. It needs a real GPU.
#include <string.h>
#include <time.h>

#include "../../common.h"

#define BYTES (256 << 20)

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

// Prints how long the host was blocked, and the time until the device had finished.
static void report(const char *label, double start) {
    double returned = milliseconds();
    CUDA_CHECK(cudaDeviceSynchronize());
    printf("%-28s returns after %7.3f ms, done after %7.3f ms\n", label, returned - start,
           milliseconds() - start);
}

#define TIME(label, ...)                                                                           \
    do {                                                                                           \
        double start = milliseconds();                                                             \
        __VA_ARGS__;                                                                               \
        report(label, start);                                                                      \
    } while (0)

static void copy(void *to, const void *from, cudaStream_t stream) {
    CUDA_CHECK(cudaMemcpyAsync(to, from, BYTES, cudaMemcpyDefault, stream));
}

int main(void) {
    char *pageable = (char *)malloc(BYTES), *pinned_in, *pinned_out, *d_in, *d_out;
    if (!pageable) return EXIT_FAILURE;
    memset(pageable, 1, BYTES);
    cudaStream_t one, other;
    CUDA_CHECK(cudaStreamCreate(&one));
    CUDA_CHECK(cudaStreamCreate(&other));
    CUDA_CHECK(cudaMalloc(&d_in, BYTES));
    CUDA_CHECK(cudaMalloc(&d_out, BYTES));
    CUDA_CHECK(cudaMallocHost(&pinned_in, BYTES));
    TIME("cudaMallocHost", CUDA_CHECK(cudaMallocHost(&pinned_out, BYTES)));

    for (int round = 1; round <= 2; round++) {
        puts(round == 1 ? "\nWarming up:" : "\nWarm:");
        TIME("memcpy, pageable to pinned", memcpy(pinned_in, pageable, BYTES));
        TIME("pageable to device", copy(d_out, pageable, one));
        TIME("pinned to device", copy(d_in, pinned_in, one));
        TIME("device to pinned", copy(pinned_out, d_out, one));
        TIME("both, in one stream", copy(d_in, pinned_in, one), copy(pinned_out, d_out, one));
        TIME("both, in two streams", copy(d_in, pinned_in, one), copy(pinned_out, d_out, other));
    }

    CUDA_CHECK(cudaStreamDestroy(one));
    CUDA_CHECK(cudaStreamDestroy(other));
    CUDA_CHECK(cudaFree(d_in));
    CUDA_CHECK(cudaFree(d_out));
    CUDA_CHECK(cudaFreeHost(pinned_in));
    CUDA_CHECK(cudaFreeHost(pinned_out));
    free(pageable);
}
