// Times the best radix sort beside CUB.
#include <cub/device/device_radix_sort.cuh>

#include "bench.cuh"

static __global__ void mask_keys(unsigned *keys, int n, unsigned mask) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        keys[i] &= mask;
}

// Only the bits of `key_mask` vary between keys. Both sorts process all 32 bits regardless.
static void compare_sorts(int n, unsigned key_mask, const char *distribution) {
    unsigned *in = (unsigned *)bench_random_bytes(n * sizeof *in, 1);
    unsigned *out = (unsigned *)bench_poison(n * sizeof *out);
    unsigned *expected = (unsigned *)bench_poison(n * sizeof *expected);
    unsigned *scratch = (unsigned *)bench_poison(SCRATCH_COUNT(n) * sizeof *scratch);
    mask_keys<<<BENCH_BLOCKS, BENCH_THREADS>>>(in, n, key_mask);
    size_t storage_bytes = 0;
    CUDA_CHECK(cub::DeviceRadixSort::SortKeys(NULL, storage_bytes, in, expected, n));
    void *storage = bench_poison(storage_bytes);

    bench_time best = BENCH_TIME(radix_sort(in, out, n, scratch));
    bench_time library = BENCH_TIME(
        CUDA_CHECK(cub::DeviceRadixSort::SortKeys(storage, storage_bytes, in, expected, n)));
    bench_expect_close(out, expected, n, 0);
    char name[32];
    snprintf(name, sizeof name, "%d, %s", n, distribution);
    bench_report(name, 1e-9 * n, "Gkeys/s", best, library);
    void *allocations[] = {in, out, expected, scratch, storage};
    for (void *memory : allocations) CUDA_CHECK(cudaFree(memory));
}

int main(void) {
    bench_begin("Radix sort", "CUB");
    compare_sorts(1 << 26, UINT32_MAX, "uniform");
    compare_sorts(50000017, UINT32_MAX, "uniform");
    compare_sorts(3000017, UINT32_MAX, "uniform");
    compare_sorts(50000017, 0, "all equal");
}
