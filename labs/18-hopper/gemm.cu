// A warp-specialized GEMM, from halves to floats. The contract is in lab.h.
#include "hopper.cuh"
#include "lab.h"

// TODO: declare a ring of stages, each with a tile of A, a tile of B and two barriers.

__global__ void gemm_kernel(const __grid_constant__ CUtensorMap a_map,
                            const __grid_constant__ CUtensorMap b_map, float *c, int m, int n,
                            int k) {
    // TODO: initialize the barriers.
    // TODO: in the producer thread, loop over k and fill the stages with tensor copies.
    // TODO: in each consumer warpgroup, loop over k, multiply each stage and release it.
    // TODO: in the consumers, store the accumulators that lie inside C.
}

void gemm(const half *a, const half *b, float *c, int m, int n, int k) {
    // TODO: create tensor maps of A and B with the 128-byte swizzle.
    // TODO: launch a block for each tile of C, with enough dynamic shared memory for the ring.
}
