// Advance a grid of cells, with half of its rows on each device and a halo exchange in each step.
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

// Makes each stream wait for all that the other holds so far. The host does not wait.
static void join_streams(const subdomain *parts) {
    for (int device = 0; device < DEVICE_COUNT; device++)
        CUDA_CHECK(cudaEventRecord(parts[device].event, parts[device].stream));
    for (int device = 0; device < DEVICE_COUNT; device++)
        CUDA_CHECK(cudaStreamWaitEvent(parts[device].stream, parts[1 - device].event));
}

// Each device copies its neighbour's boundary row into its own halo, in its own stream.
static void exchange_halos(const subdomain *parts, int parity, int width) {
    unsigned *upper = parts[0].buffers[parity], *lower = parts[1].buffers[parity];
    unsigned *upper_last_row = upper + parts[0].row_count * width;
    size_t row_bytes = width * sizeof(unsigned);
    CUDA_CHECK(cudaMemcpyPeerAsync(upper_last_row + width, 0, lower + width, 1, row_bytes,
                                   parts[0].stream));
    CUDA_CHECK(cudaMemcpyPeerAsync(lower, 1, upper_last_row, 0, row_bytes, parts[1].stream));
}

static void launch_step(const subdomain *parts, int device, int parity, int width) {
    subdomain part = parts[device];
    int block_count = (part.row_count * width + BLOCK_SIZE - 1) / BLOCK_SIZE;
    CUDA_CHECK(cudaSetDevice(device));
    step_kernel<<<block_count, BLOCK_SIZE, 0, part.stream>>>(
        part.buffers[parity], part.buffers[1 - parity], width, part.row_count);
    CUDA_CHECK(cudaGetLastError());
}

void advance_grid(unsigned *cells, int width, int height, int step_count) {
    subdomain parts[DEVICE_COUNT];
    for (int device = 0; device < DEVICE_COUNT; device++)
        parts[device] = create_subdomain(device, width, height);

    size_t row_bytes = width * sizeof *cells;
    for (int device = 0; device < DEVICE_COUNT; device++) {
        subdomain part = parts[device];
        CUDA_CHECK(cudaMemcpyPeerAsync(part.buffers[0] + width, device,
                                       cells + part.first_row * width, 0,
                                       part.row_count * row_bytes, part.stream));
    }
    for (int step = 0; step < step_count; step++) {
        // The neighbour has then written the row that is copied now, and has finished copying the
        // row that this step's kernel overwrites.
        join_streams(parts);
        exchange_halos(parts, step % 2, width);
        for (int device = 0; device < DEVICE_COUNT; device++)
            launch_step(parts, device, step % 2, width);
    }
    for (int device = 0; device < DEVICE_COUNT; device++) {
        subdomain part = parts[device];
        CUDA_CHECK(cudaMemcpyPeerAsync(cells + part.first_row * width, 0,
                                       part.buffers[step_count % 2] + width, device,
                                       part.row_count * row_bytes, part.stream));
    }

    for (int device = 0; device < DEVICE_COUNT; device++)
        CUDA_CHECK(cudaStreamSynchronize(parts[device].stream));
    for (int device = 0; device < DEVICE_COUNT; device++) destroy_subdomain(parts[device]);
    CUDA_CHECK(cudaSetDevice(0));
}
