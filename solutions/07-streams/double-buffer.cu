// A pipeline for arrays that do not fit the device: double buffering, with two slots.
#include "lab.h"

#define BLOCK_SIZE 256
#define SLOTS 2

// Makes n outputs from n + 1 inputs.
__global__ void pairs_kernel(const unsigned *in, unsigned *out, int n, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = scramble(in[i] + in[i + 1], rounds);
}

// A slot's buffers are used only in its own stream, so a chunk cannot overtake the one before it.
typedef struct {
    unsigned *in, *out;
    cudaStream_t stream;
} slot;

static void queue_chunk(slot buffers, const unsigned *in, unsigned *out, int count, int rounds) {
    size_t out_bytes = count * sizeof(unsigned);
    size_t in_bytes = out_bytes + sizeof(unsigned);
    int blocks = (count + BLOCK_SIZE - 1) / BLOCK_SIZE;
    CUDA_CHECK(cudaMemcpyAsync(buffers.in, in, in_bytes, cudaMemcpyHostToDevice, buffers.stream));
    pairs_kernel<<<blocks, BLOCK_SIZE, 0, buffers.stream>>>(buffers.in, buffers.out, count, rounds);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(
        cudaMemcpyAsync(out, buffers.out, out_bytes, cudaMemcpyDeviceToHost, buffers.stream));
}

void scramble_pairs(const unsigned *in, unsigned *out, int n, int rounds, size_t budget) {
    // A slot holds chunk + 1 inputs and chunk outputs.
    size_t max_chunk = (budget / sizeof(unsigned) / SLOTS - 1) / 2;
    int chunk = max_chunk < (size_t)n ? (int)max_chunk : n;
    slot slots[SLOTS];
    for (int s = 0; s < SLOTS; s++) {
        CUDA_CHECK(cudaMalloc(&slots[s].in, (chunk + 1) * sizeof(unsigned)));
        CUDA_CHECK(cudaMalloc(&slots[s].out, chunk * sizeof(unsigned)));
        CUDA_CHECK(cudaStreamCreate(&slots[s].stream));
    }

    for (int first = 0; first < n; first += chunk) {
        int count = min(chunk, n - first);
        queue_chunk(slots[first / chunk % SLOTS], in + first, out + first, count, rounds);
    }

    for (int s = 0; s < SLOTS; s++) {
        CUDA_CHECK(cudaStreamSynchronize(slots[s].stream));
        CUDA_CHECK(cudaStreamDestroy(slots[s].stream));
        CUDA_CHECK(cudaFree(slots[s].in));
        CUDA_CHECK(cudaFree(slots[s].out));
    }
}
