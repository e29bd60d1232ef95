#include "device.h"

#include <assert.h>

#define MAX_ALLOCATIONS 64

static float *allocations[MAX_ALLOCATIONS];
static int allocation_count;

float *device_allocate(size_t count) {
    float *array;
    CUDA_CHECK(cudaMalloc(&array, count * sizeof *array));
    assert(allocation_count < MAX_ALLOCATIONS);
    allocations[allocation_count++] = array;
    return array;
}

float *device_upload(const float *values, size_t count) {
    float *array = device_allocate(count);
    CUDA_CHECK(cudaMemcpy(array, values, count * sizeof *array, cudaMemcpyHostToDevice));
    return array;
}

void device_download(float *destination, const float *source, size_t count) {
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());
    CUDA_CHECK(cudaMemcpy(destination, source, count * sizeof *source, cudaMemcpyDeviceToHost));
}

void device_free_all(void) {
    while (allocation_count > 0) CUDA_CHECK(cudaFree(allocations[--allocation_count]));
}
