// No events: cudaMemcpyPeer follows all earlier work of both devices, and precedes all later work.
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

    size_t row_bytes = width * sizeof *cells;
    for (int device = 0; device < DEVICE_COUNT; device++) {
        subdomain part = parts[device];
        CUDA_CHECK(cudaMemcpyPeer(part.buffers[0] + width, device, cells + part.first_row * width,
                                  0, part.row_count * row_bytes));
        CUDA_CHECK(cudaSetDevice(device));
        CUDA_CHECK(cudaDeviceSynchronize());
    }
    for (int step = 0; step < step_count; step++) {
        unsigned *upper_last_row = parts[0].buffers[step % 2] + parts[0].row_count * width;
        unsigned *lower = parts[1].buffers[step % 2];
        CUDA_CHECK(cudaMemcpyPeer(upper_last_row + width, 0, lower + width, 1, row_bytes));
        CUDA_CHECK(cudaMemcpyPeer(lower, 1, upper_last_row, 0, row_bytes));
        for (int device = 0; device < DEVICE_COUNT; device++) {
            subdomain part = parts[device];
            CUDA_CHECK(cudaSetDevice(device));
            step_kernel<<<part.row_count * width / BLOCK_SIZE + 1, BLOCK_SIZE>>>(
                part.buffers[step % 2], part.buffers[1 - step % 2], width, part.row_count);
        }
    }
    for (int device = 0; device < DEVICE_COUNT; device++) {
        subdomain part = parts[device];
        CUDA_CHECK(cudaSetDevice(device));
        CUDA_CHECK(cudaMemcpyPeer(cells + part.first_row * width, 0,
                                  part.buffers[step_count % 2] + width, device,
                                  part.row_count * row_bytes));
        CUDA_CHECK(cudaDeviceSynchronize());
    }

    for (int device = 0; device < DEVICE_COUNT; device++)
        CUDA_CHECK(cudaStreamSynchronize(parts[device].stream));
    for (int device = 0; device < DEVICE_COUNT; device++) destroy_subdomain(parts[device]);
    CUDA_CHECK(cudaSetDevice(0));
}
