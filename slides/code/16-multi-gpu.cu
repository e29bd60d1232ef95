// Stream capture, and work on each of the machine's devices.
#include "example.h"

__global__ void add(int *values, int addend) {
    values[threadIdx.x] += addend;
}

static void replay_graph(int *values, cudaStream_t stream) {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    // [capture]
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    for (int step = 0; step < 10; step++)
        add<<<1, 32, 0, stream>>>(values, step);
    cudaStreamEndCapture(stream, &graph);

    cudaGraphInstantiate(&executable, graph, 0);
    for (int replay = 0; replay < 3; replay++)
        cudaGraphLaunch(executable, stream);
    // [end]
    wait_for_gpu();
    CUDA_CHECK(cudaGraphExecDestroy(executable));
    CUDA_CHECK(cudaGraphDestroy(graph));
}

static void add_on_devices(int **parts, int device_count) {
    // [devices]
    for (int device = 0; device < device_count; device++) {
        cudaSetDevice(device);
        add<<<1, 32>>>(parts[device], 1);
    }
    for (int device = 0; device < device_count; device++) {
        cudaSetDevice(device);
        cudaDeviceSynchronize();
    }
    // [end]
}

// Copies `source`, of device 0, after the work of `producer`.
static void copy_to_device(int *destination, int device,
                           const int *source, size_t bytes,
                           cudaStream_t producer) {
    cudaEvent_t written;
    cudaStream_t consumer;
    CUDA_CHECK(cudaSetDevice(0));
    CUDA_CHECK(cudaEventCreate(&written));
    CUDA_CHECK(cudaSetDevice(device));
    CUDA_CHECK(cudaStreamCreate(&consumer));
    // [peer]
    cudaEventRecord(written, producer); // On device 0.
    cudaStreamWaitEvent(consumer, written);
    cudaMemcpyPeerAsync(destination, device, source, 0, bytes,
                        consumer);
    // [end]
    wait_for_gpu();
    CUDA_CHECK(cudaStreamDestroy(consumer));
    CUDA_CHECK(cudaEventDestroy(written));
}

int main(void) {
    int device_count, *parts[2];
    CUDA_CHECK(cudaGetDeviceCount(&device_count));
    device_count = min(device_count, 2);
    cudaStream_t stream;
    CUDA_CHECK(cudaStreamCreate(&stream));
    for (int i = 0; i < 2; i++) parts[i] = counting<int>(32);

    replay_graph(parts[0], stream);
    add_on_devices(parts, device_count);
    copy_to_device(parts[1], device_count - 1, parts[0],
                   32 * sizeof(int), stream);
    for (int i = 0; i < 32; i++)
        assert(parts[1][i] == i + 3 * 45 + 1);
    for (int i = 0; i < 2; i++) CUDA_CHECK(cudaFree(parts[i]));
    CUDA_CHECK(cudaStreamDestroy(stream));
}
