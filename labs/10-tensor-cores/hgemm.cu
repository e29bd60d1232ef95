// C = A B, from halves to floats, on the tensor cores. The contract is in lab.h.
#include <cuda_pipeline.h>
#include <mma.h>

#include "lab.h"

using namespace nvcuda;

__global__ void hgemm_kernel(const half *a, const half *b, float *c, int m, int n, int k) {
    // TODO: find this warp's tile of C, and zero its accumulators.
    // TODO: loop over k, with an MMA for each pair of tiles of A and B.
    // TODO: store the tiles that lie within C.
}

void hgemm(const half *a, const half *b, float *c, int m, int n, int k) {
    // TODO: launch enough warps to cover C.
}
