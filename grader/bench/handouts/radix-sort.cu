// Times lab 13's radix sort. The handout's other rows come from editing the solution's
// KEYS_PER_THREAD, or its match_digit().
#include "handout.cuh"
#include "solutions/13-sorting/radix-sort.cu"

static __global__ void check_order(const unsigned *keys, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x + 1; i < n; i += gridDim.x * blockDim.x)
        if (keys[i - 1] > keys[i]) bench_differs = true;
}

int main(void) {
    handout_begin("2^26 random keys", "by CUDA events");
    const int n = 1 << 26;
    unsigned *in = (unsigned *)bench_random_bytes(n * sizeof *in, 1);
    unsigned *out = (unsigned *)bench_poison(n * sizeof *out);
    unsigned *scratch = (unsigned *)bench_poison(SCRATCH_COUNT(n) * sizeof *scratch);
    handout_report("The solution", BENCH_TIME(radix_sort(in, out, n, scratch)));
    check_order<<<BENCH_BLOCKS, BENCH_THREADS>>>(out, n);
    CUDA_CHECK(cudaDeviceSynchronize());
    bench_require(!bench_differs, "the keys are not sorted");
}
