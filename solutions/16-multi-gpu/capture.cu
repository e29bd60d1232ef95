// Advance a small ring of cells by many steps, with a graph of several steps that is replayed.
#include "lab.h"

#define BLOCK_SIZE 256
#define STEPS_PER_GRAPH 50 // Even, so that each replay starts and ends in `cells`.

__global__ void step_kernel(const unsigned *in, unsigned *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned left = in[i > 0 ? i - 1 : n - 1], right = in[i + 1 < n ? i + 1 : 0];
    out[i] = hash_value(left + 2 * in[i] + 3 * right);
}

// The values start in `cells`, and end there if `step_count` is even.
static void enqueue_steps(unsigned *cells, unsigned *scratch, int n, int step_count,
                          cudaStream_t stream) {
    int block_count = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    unsigned *buffers[2] = {cells, scratch};
    for (int step = 0; step < step_count; step++)
        step_kernel<<<block_count, BLOCK_SIZE, 0, stream>>>(buffers[step % 2],
                                                            buffers[1 - step % 2], n);
    CUDA_CHECK(cudaGetLastError());
}

void advance_ring(unsigned *cells, unsigned *scratch, int n, int step_count) {
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    CUDA_CHECK(cudaStreamCreate(&stream));
    CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    enqueue_steps(cells, scratch, n, STEPS_PER_GRAPH, stream);
    CUDA_CHECK(cudaStreamEndCapture(stream, &graph));
    CUDA_CHECK(cudaGraphInstantiate(&executable, graph, 0));

    for (int i = 0; i < step_count / STEPS_PER_GRAPH; i++)
        CUDA_CHECK(cudaGraphLaunch(executable, stream));
    int remainder = step_count % STEPS_PER_GRAPH;
    enqueue_steps(cells, scratch, n, remainder, stream);
    if (remainder % 2)
        CUDA_CHECK(
            cudaMemcpyAsync(cells, scratch, n * sizeof *cells, cudaMemcpyDeviceToDevice, stream));

    CUDA_CHECK(cudaStreamSynchronize(stream));
    CUDA_CHECK(cudaGraphExecDestroy(executable));
    CUDA_CHECK(cudaGraphDestroy(graph));
    CUDA_CHECK(cudaStreamDestroy(stream));
}
