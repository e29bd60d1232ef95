// SpMV in CSR format, with a warp for each row. The contract is in lab.h.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void multiply_rows(csr_matrix a, const float *x, float *y) {
    // TODO: compute the dot product of this warp's row with x, with coalesced loads.
}

void spmv_csr(csr_matrix a, const float *x, float *y) {
    // TODO: launch the kernel.
}
