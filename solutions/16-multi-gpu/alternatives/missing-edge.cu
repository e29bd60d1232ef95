// The same graph, captured from three streams that events fork and join.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void hash_neighbours(const unsigned *values, unsigned *hashes, int n, int offset) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) hashes[i] = hash_value(values[(i + n + offset) % n]);
}

__global__ void sum_values(const unsigned *values, unsigned *checksum, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(checksum, values[i]);
}

__global__ void subtract_hashes(const unsigned *left, const unsigned *right, unsigned *values,
                                int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) values[i] = left[i] - right[i];
}

void update_with_checksum(unsigned *values, unsigned *scratch, unsigned *checksum, int n) {
    int block_count = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    cudaStream_t streams[3];
    cudaEvent_t event;
    for (int i = 0; i < 3; i++) CUDA_CHECK(cudaStreamCreate(&streams[i]));
    CUDA_CHECK(cudaEventCreate(&event));

    CUDA_CHECK(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal));
    CUDA_CHECK(cudaMemsetAsync(checksum, 0, sizeof *checksum, streams[0]));
    CUDA_CHECK(cudaEventRecord(event, streams[0]));
    for (int i = 1; i < 3; i++) CUDA_CHECK(cudaStreamWaitEvent(streams[i], event));
    sum_values<<<block_count, BLOCK_SIZE, 0, streams[0]>>>(values, checksum, n);
    hash_neighbours<<<block_count, BLOCK_SIZE, 0, streams[1]>>>(values, scratch, n, -1);
    hash_neighbours<<<block_count, BLOCK_SIZE, 0, streams[2]>>>(values, scratch + n, n, 1);
    for (int i = 1; i < 3; i++) {
        CUDA_CHECK(cudaEventRecord(event, streams[i]));
        CUDA_CHECK(cudaStreamWaitEvent(streams[0], event));
    }
    subtract_hashes<<<block_count, BLOCK_SIZE, 0, streams[0]>>>(scratch, scratch + n, values, n);
    cudaGraph_t graph;
    CUDA_CHECK(cudaStreamEndCapture(streams[0], &graph));
    CUDA_CHECK(cudaEventDestroy(event));
    for (int i = 0; i < 3; i++) CUDA_CHECK(cudaStreamDestroy(streams[i]));

    cudaGraphExec_t executable;
    CUDA_CHECK(cudaGraphInstantiate(&executable, graph, 0));
    CUDA_CHECK(cudaGraphLaunch(executable, 0));
    CUDA_CHECK(cudaDeviceSynchronize());
    CUDA_CHECK(cudaGraphExecDestroy(executable));
    CUDA_CHECK(cudaGraphDestroy(graph));
}
