// The worked examples of lab 16: graphs, and two devices. Run it with `gpulab run --devices 2`.
#include "../../example.h"

#define LENGTH 256 // The elements of each array, and the threads of each launch.

__global__ void multiply_values(int *values, int factor) {
    values[threadIdx.x] *= factor;
}

__global__ void add_values(int *values, const int *addends) {
    values[threadIdx.x] += addends[threadIdx.x];
}

__global__ void reduce_modulo(int *values, int modulus) {
    values[threadIdx.x] %= modulus;
}

// One iteration is three short kernels, which update `values` in place.
static void enqueue_iteration(int *values, const int *addends, cudaStream_t stream) {
    multiply_values<<<1, LENGTH, 0, stream>>>(values, 3);
    add_values<<<1, LENGTH, 0, stream>>>(values, addends);
    reduce_modulo<<<1, LENGTH, 0, stream>>>(values, 1009);
}

static void iterate_with_graph(int *values, const int *addends, int iteration_count) {
    cudaStream_t stream;
    CUDA_CHECK(cudaStreamCreate(&stream));

    cudaGraph_t graph;
    CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    enqueue_iteration(values, addends, stream); // Recorded, and not run.
    CUDA_CHECK(cudaStreamEndCapture(stream, &graph));

    cudaGraphExec_t executable;
    CUDA_CHECK(cudaGraphInstantiate(&executable, graph, 0));
    for (int i = 0; i < iteration_count; i++) CUDA_CHECK(cudaGraphLaunch(executable, stream));

    CUDA_CHECK(cudaStreamSynchronize(stream));
    CUDA_CHECK(cudaGraphExecDestroy(executable));
    CUDA_CHECK(cudaGraphDestroy(graph));
    CUDA_CHECK(cudaStreamDestroy(stream));
}

// Builds a graph for: backup = a; a *= factor; b *= factor; a += b.
static cudaGraph_t build_update_graph(int *a, int *b, int *backup, int factor) {
    void *scale_a_arguments[] = {&a, &factor}, *scale_b_arguments[] = {&b, &factor};
    void *add_arguments[] = {&a, &b};
    cudaKernelNodeParams launch = {(void *)multiply_values, dim3(1), dim3(LENGTH)};
    cudaGraph_t graph;
    cudaGraphNode_t save, scales[2], add;
    CUDA_CHECK(cudaGraphCreate(&graph, 0));
    CUDA_CHECK(cudaGraphAddMemcpyNode1D(&save, graph, NULL, 0, backup, a, LENGTH * sizeof *a,
                                        cudaMemcpyDefault));

    launch.kernelParams = scale_a_arguments; // Overwrites what `save` reads.
    CUDA_CHECK(cudaGraphAddKernelNode(&scales[0], graph, &save, 1, &launch));
    launch.kernelParams = scale_b_arguments; // Conflicts with neither, so it has no dependency.
    CUDA_CHECK(cudaGraphAddKernelNode(&scales[1], graph, NULL, 0, &launch));

    launch.func = (void *)add_values;
    launch.kernelParams = add_arguments; // Reads what both of them write.
    CUDA_CHECK(cudaGraphAddKernelNode(&add, graph, scales, 2, &launch));
    return graph;
}

// Counts the values, from `first` on, for which 7 divides value * value + 3.
__global__ void count_multiples(int first, int *count) {
    int value = first + threadIdx.x;
    if ((value * value + 3) % 7 == 0) atomicAdd(count, 1);
}

// Each device searches its own range. `host_counts` is pinned, and has an element for each device.
static int count_on_two_devices(int *host_counts) {
    int *counts[2], total = 0;
    for (int device = 0; device < 2; device++) { // This loop only enqueues work.
        CUDA_CHECK(cudaSetDevice(device));
        CUDA_CHECK(cudaMalloc(&counts[device], sizeof(int)));
        CUDA_CHECK(cudaMemsetAsync(counts[device], 0, sizeof(int)));
        count_multiples<<<1, LENGTH>>>(device * LENGTH, counts[device]);
        CUDA_CHECK(cudaMemcpyAsync(&host_counts[device], counts[device], sizeof(int),
                                   cudaMemcpyDeviceToHost));
    }
    for (int device = 0; device < 2; device++) { // This one waits, for each device in turn.
        CUDA_CHECK(cudaSetDevice(device));
        CUDA_CHECK(cudaDeviceSynchronize());
        CUDA_CHECK(cudaFree(counts[device]));
        total += host_counts[device];
    }
    return total;
}

// One device's half of the array. Element 0 of each buffer is the halo.
typedef struct {
    int *buffers[2];
    cudaStream_t stream;
    cudaEvent_t event;
} segment;

// Adds to each element its left neighbour.
__global__ void add_left_neighbour(const int *in, int *out) {
    int i = 1 + threadIdx.x;
    out[i] = in[i] + in[i - 1];
}

static void advance_segments(const segment *parts, int step_count) {
    for (int step = 0; step < step_count; step++) {
        int source = step % 2;
        // Each stream waits until the other has finished the previous step.
        for (int device = 0; device < 2; device++)
            CUDA_CHECK(cudaEventRecord(parts[device].event, parts[device].stream));
        for (int device = 0; device < 2; device++)
            CUDA_CHECK(cudaStreamWaitEvent(parts[device].stream, parts[1 - device].event));

        // The last element of device 0 becomes the halo of device 1.
        CUDA_CHECK(cudaMemcpyPeerAsync(parts[1].buffers[source], 1,
                                       parts[0].buffers[source] + LENGTH, 0, sizeof(int),
                                       parts[1].stream));
        for (int device = 0; device < 2; device++) {
            segment part = parts[device];
            CUDA_CHECK(cudaSetDevice(device));
            add_left_neighbour<<<1, LENGTH, 0, part.stream>>>(part.buffers[source],
                                                              part.buffers[1 - source]);
        }
    }
}

static void check_iterations(void) {
    const int iteration_count = 5;
    managed_array<int> values(LENGTH, 1000), addends(LENGTH, 1000);
    int expected[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
        expected[i] = values[i];
        for (int k = 0; k < iteration_count; k++)
            expected[i] = (3 * expected[i] + addends[i]) % 1009;
    }
    iterate_with_graph(values, addends, iteration_count);
    check_and_clear(values, expected, LENGTH);
}

static void check_update_graph(void) {
    managed_array<int> a(LENGTH, 1000), b(LENGTH, 1000), backup(LENGTH);
    int expected_a[LENGTH], expected_backup[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
        expected_backup[i] = a[i];
        expected_a[i] = 5 * (a[i] + b[i]);
    }
    cudaGraph_t graph = build_update_graph(a, b, backup, 5);
    cudaGraphExec_t executable;
    CUDA_CHECK(cudaGraphInstantiate(&executable, graph, 0));
    CUDA_CHECK(cudaGraphLaunch(executable, 0));
    check_and_clear(a, expected_a, LENGTH);
    check_and_clear(backup, expected_backup, LENGTH);
    CUDA_CHECK(cudaGraphExecDestroy(executable));
    CUDA_CHECK(cudaGraphDestroy(graph));
}

static void check_count(void) {
    int *host_counts, expected = 0;
    CUDA_CHECK(cudaMallocHost(&host_counts, 2 * sizeof(int)));
    for (int value = 0; value < 2 * LENGTH; value++) expected += (value * value + 3) % 7 == 0;
    int total = count_on_two_devices(host_counts);
    assert(total == expected);
    CUDA_CHECK(cudaFreeHost(host_counts));
}

// Makes `device` current. The first buffer gets the LENGTH `values`, after a halo of 0.
static segment create_segment(int device, const int *values) {
    segment part;
    CUDA_CHECK(cudaSetDevice(device));
    CUDA_CHECK(cudaDeviceEnablePeerAccess(1 - device, 0));
    CUDA_CHECK(cudaStreamCreate(&part.stream));
    CUDA_CHECK(cudaEventCreateWithFlags(&part.event, cudaEventDisableTiming));
    for (int i = 0; i < 2; i++) {
        CUDA_CHECK(cudaMalloc(&part.buffers[i], (1 + LENGTH) * sizeof(int)));
        CUDA_CHECK(cudaMemset(part.buffers[i], 0, sizeof(int)));
    }
    CUDA_CHECK(cudaMemcpy(part.buffers[0] + 1, values, LENGTH * sizeof(int), cudaMemcpyDefault));
    return part;
}

static void check_segments(void) {
    const int step_count = 6;
    int expected[2 * LENGTH], actual[LENGTH];
    for (int i = 0; i < 2 * LENGTH; i++) expected[i] = i * i % 11;
    segment parts[2] = {create_segment(0, expected), create_segment(1, expected + LENGTH)};
    for (int step = 0; step < step_count; step++)
        for (int i = 2 * LENGTH - 1; i > 0; i--) expected[i] += expected[i - 1];

    advance_segments(parts, step_count);
    for (int device = 0; device < 2; device++)
        CUDA_CHECK(cudaStreamSynchronize(parts[device].stream));
    for (int device = 0; device < 2; device++) {
        segment part = parts[device];
        CUDA_CHECK(
            cudaMemcpy(actual, part.buffers[step_count % 2] + 1, sizeof actual, cudaMemcpyDefault));
        for (int i = 0; i < LENGTH; i++) assert(actual[i] == expected[device * LENGTH + i]);
        for (int i = 0; i < 2; i++) CUDA_CHECK(cudaFree(part.buffers[i]));
        CUDA_CHECK(cudaEventDestroy(part.event));
        CUDA_CHECK(cudaStreamDestroy(part.stream));
    }
}

int main(void) {
    check_iterations();
    check_update_graph();
    check_count();
    check_segments();
    puts("All results are correct.");
}
