// Advance a grid of cells, with half of its rows on each device. The contract is in lab.h.
#include "lab.h"

#define BLOCK_SIZE 256

// The rows that one device owns. Each buffer holds a halo row, those rows, and another halo row.
typedef struct {
    int first_row, row_count;
    unsigned *buffers[2]; // Step s reads buffers[s % 2], and writes the other.
    cudaStream_t stream;
    cudaEvent_t event;
} subdomain;

// Computes rows 1 to `row_count` of `out`, from rows 0 to `row_count + 1` of `in`.
__global__ void step_kernel(const unsigned *in, unsigned *out, int width, int row_count) {
    int i = width + blockIdx.x * blockDim.x + threadIdx.x, column = i % width;
    if (i >= (row_count + 1) * width) return;
    unsigned left = column > 0 ? in[i - 1] : 0, right = column + 1 < width ? in[i + 1] : 0;
    out[i] = hash_value(in[i - width] + 2 * in[i + width] + 3 * left + 4 * right + 5 * in[i]);
}

// Makes `device` current, and enqueues the zeroing of both buffers in the subdomain's stream.
static subdomain create_subdomain(int device, int width, int height) {
    subdomain part = {};
    part.first_row = height * device / DEVICE_COUNT;
    part.row_count = height * (device + 1) / DEVICE_COUNT - part.first_row;
    size_t bytes = (part.row_count + 2) * width * sizeof(unsigned);
    CUDA_CHECK(cudaSetDevice(device));
    CUDA_CHECK(cudaDeviceEnablePeerAccess(1 - device, 0));
    CUDA_CHECK(cudaStreamCreate(&part.stream));
    CUDA_CHECK(cudaEventCreateWithFlags(&part.event, cudaEventDisableTiming));
    for (int i = 0; i < 2; i++) {
        CUDA_CHECK(cudaMalloc(&part.buffers[i], bytes));
        CUDA_CHECK(cudaMemsetAsync(part.buffers[i], 0, bytes, part.stream));
    }
    return part;
}

static void destroy_subdomain(subdomain part) {
    for (int i = 0; i < 2; i++) CUDA_CHECK(cudaFree(part.buffers[i]));
    CUDA_CHECK(cudaEventDestroy(part.event));
    CUDA_CHECK(cudaStreamDestroy(part.stream));
}

void advance_grid(unsigned *cells, int width, int height, int step_count) {
    subdomain parts[DEVICE_COUNT];
    for (int device = 0; device < DEVICE_COUNT; device++)
        parts[device] = create_subdomain(device, width, height);

    // TODO: copy each device's rows from `cells` into its first buffer.
    // TODO: in each step, fill each device's halo with a peer copy, and launch step_kernel.
    // TODO: copy each device's rows back to `cells`.

    for (int device = 0; device < DEVICE_COUNT; device++)
        CUDA_CHECK(cudaStreamSynchronize(parts[device].stream));
    for (int device = 0; device < DEVICE_COUNT; device++) destroy_subdomain(parts[device]);
    CUDA_CHECK(cudaSetDevice(0));
}
