/* Copies to the host of bytes that nothing wrote: missing results, and padding. */
#include "cases.h"

__global__ void fill(int *values, int stride) {
    values[global_index() * stride] = 1;
}

template <typename T> static void copy_to_host(const T *values, size_t count) {
    std::vector<T> host(count);
    CHECK(cudaMemcpy(host.data(), values, count * sizeof(T), cudaMemcpyDefault) == cudaSuccess);
}

/* A warning leaves the exit status 0, so each mistake exits as its failed comparison would. */
static int results[1000];

MISTAKE(grid_rounded_down, "uninitialised-copy") {
    int *values = fresh(1000);
    fill<<<1000 / 256, 256>>>(values, 1);
    cudaMemcpy(results, values, sizeof results, cudaMemcpyDeviceToHost); // here
    exit(1);
}

MISTAKE(last_element_missed, "uninitialised-copy") {
    int *values = fresh(1000);
    fill<<<1, 999>>>(values, 1);
    cudaMemcpyAsync(pinned(1000), values, sizeof results, cudaMemcpyDeviceToHost); // here
    exit(1);
}

MISTAKE(every_second_element_missed, "uninitialised-copy") {
    int *values = fresh(1000);
    fill<<<1, 500>>>(values, 2);
    cudaMemcpy(results, values, sizeof results, cudaMemcpyDeviceToHost); // here
    exit(1);
}

MISTAKE(scalar_never_written, "uninitialised-copy") {
    cudaMemcpy(results, fresh(1), sizeof(int), cudaMemcpyDeviceToHost); // here
    exit(1);
}

MISTAKE(pitched_row_missed, "uninitialised-copy") {
    int *values;
    size_t pitch;
    cudaMallocPitch(&values, &pitch, 40, 3);
    cudaMemset2D(values, pitch, 0, 40, 2);
    cudaMemcpy2D(results, 40, values, pitch, 40, 3, cudaMemcpyDeviceToHost); // here
    exit(1);
}

struct mixed_members {
    char tag;
    double weight;
    int count;
};
struct alignas(16) aligned_point {
    float x, y, z;
};
__global__ void fill_members(mixed_members *records, aligned_point *points) {
    int index = global_index();
    records[index].tag = 'a';
    records[index].weight = index;
    records[index].count = index;
    points[index].x = points[index].y = points[index].z = index;
}
CASE(struct_padding) {
    for (int count : {1, 100}) {
        mixed_members *records = fresh<mixed_members>(count);
        aligned_point *points = fresh<aligned_point>(count);
        fill_members<<<1, count>>>(records, points);
        copy_to_host(records, count);
        copy_to_host(points, count);
    }
}

CASE(pitched_rows_copied_whole) {
    int *values;
    size_t pitch;
    cudaMallocPitch(&values, &pitch, 10 * sizeof(int), 3);
    for (int row = 0; row < 3; row++) fill<<<1, 10>>>(values + row * pitch / sizeof(int), 1);
    copy_to_host(values, 3 * pitch / sizeof(int));
}

CASE(rows_padded_by_the_program) {
    int *values = fresh(3 * 32);
    cudaMemcpy2D(values, 32 * sizeof(int), results, 40, 40, 3, cudaMemcpyHostToDevice);
    copy_to_host(values, 3 * 32);
}

CASE(written_part_copied) {
    int *values = fresh(1000);
    fill<<<1, 100>>>(values + 500, 1);
    copy_to_host(values + 500, 100);
    cudaMemcpy(fresh(1000), values, sizeof results, cudaMemcpyDeviceToDevice);
}
