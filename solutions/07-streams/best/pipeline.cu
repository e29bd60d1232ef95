// Copy, compute, copy, with a stream for each engine.
//
// With chunks assigned round-robin to streams, an upload waits for an earlier chunk's download,
// which it does not need. Here each engine waits only for its own input, so the uploads never
// pause.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void scramble_kernel(unsigned *values, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) values[i] = scramble(values[i], rounds);
}

// Nothing overlaps the first upload or the last download, so the chunks are small at both ends.
static int chunk_at(int first, int n, int chunk) {
    enum { MIN_CHUNK = 1 << 18, PAGE = 1024 };
    int ramp = max((int)MIN_CHUNK, min(first / 2, (n - first) / 3));
    int count = min(ramp, chunk);
    if (count > PAGE) count -= count % PAGE; // Each copy then starts on a page boundary.
    return min(count, n - first);
}

// A wait refers to the record before it, so one event serves every dependency.
static void add_dependency(cudaStream_t from, cudaStream_t to, cudaEvent_t event) {
    CUDA_CHECK(cudaEventRecord(event, from));
    CUDA_CHECK(cudaStreamWaitEvent(to, event));
}

void scramble_pipelined(const unsigned *in, unsigned *out, unsigned *work, int n, int chunk,
                        int rounds) {
    cudaStream_t upload, compute, download;
    cudaEvent_t event;
    CUDA_CHECK(cudaStreamCreate(&upload));
    CUDA_CHECK(cudaStreamCreate(&compute));
    CUDA_CHECK(cudaStreamCreate(&download));
    CUDA_CHECK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));

    for (int first = 0, count; first < n; first += count) {
        count = chunk_at(first, n, chunk);
        size_t bytes = count * sizeof(unsigned);
        int blocks = (count + BLOCK_SIZE - 1) / BLOCK_SIZE;
        unsigned *values = work + first;
        CUDA_CHECK(cudaMemcpyAsync(values, in + first, bytes, cudaMemcpyHostToDevice, upload));
        add_dependency(upload, compute, event);
        scramble_kernel<<<blocks, BLOCK_SIZE, 0, compute>>>(values, count, rounds);
        CUDA_CHECK(cudaGetLastError());
        add_dependency(compute, download, event);
        CUDA_CHECK(cudaMemcpyAsync(out + first, values, bytes, cudaMemcpyDeviceToHost, download));
    }

    CUDA_CHECK(cudaStreamSynchronize(download));
    CUDA_CHECK(cudaEventDestroy(event));
    CUDA_CHECK(cudaStreamDestroy(upload));
    CUDA_CHECK(cudaStreamDestroy(compute));
    CUDA_CHECK(cudaStreamDestroy(download));
}
