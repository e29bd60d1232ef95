// A stream for each engine, one allocation, and events that say when a buffer is full or free.
#include "lab.h"

// Makes n outputs from n + 1 inputs.
__global__ void pairs_kernel(const unsigned *in, unsigned *out, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = scramble(in[i] + in[i + 1], rounds);
}

enum { UPLOAD, COMPUTE, DOWNLOAD, STAGES };

void scramble_pairs(const unsigned *in, unsigned *out, int n, int rounds, size_t budget) {
    int capacity = (int)min(budget / 16, (size_t)n + 1), chunk = capacity - 1;
    unsigned *memory;
    cudaStream_t streams[STAGES];
    cudaEvent_t done[2][STAGES];
    CUDA_CHECK(cudaMalloc(&memory, 4 * capacity * sizeof *memory));
    for (int s = 0; s < STAGES; s++) cudaStreamCreate(&streams[s]);
    for (int e = 0; e < 2 * STAGES; e++) cudaEventCreate(&done[e % 2][e / 2]);

    for (int first = 0, stage = 0; first < n; first += chunk, stage ^= 1) {
        int count = min(chunk, n - first);
        unsigned *d_in = memory + 2 * stage * capacity, *d_out = d_in + capacity;
        for (int s = 0; s < STAGES; s++) {
            // A stage waits for its input, and for the last user of its output.
            if (s > UPLOAD) cudaStreamWaitEvent(streams[s], done[stage][s - 1]);
            if (s < DOWNLOAD) cudaStreamWaitEvent(streams[s], done[stage][s + 1]);
            if (s == UPLOAD)
                cudaMemcpyAsync(d_in, in + first, 4 * (count + 1), cudaMemcpyDefault, streams[s]);
            if (s == COMPUTE)
                pairs_kernel<<<count / 128 + 1, 128, 0, streams[s]>>>(d_in, d_out, count, rounds);
            if (s == DOWNLOAD)
                cudaMemcpyAsync(out + first, d_out, 4 * count, cudaMemcpyDefault, streams[s]);
            cudaEventRecord(done[stage][s], streams[s]);
        }
    }

    CUDA_CHECK(cudaStreamSynchronize(streams[DOWNLOAD]));
    for (int s = 0; s < STAGES; s++) cudaStreamDestroy(streams[s]);
    for (int e = 0; e < 2 * STAGES; e++) cudaEventDestroy(done[e % 2][e / 2]);
    CUDA_CHECK(cudaFree(memory));
}
