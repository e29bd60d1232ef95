// Conversion from CSR to ELL, and SpMV in ELL format. The contracts are in lab.h.
#include "lab.h"

#define BLOCK_SIZE 256

__global__ void convert_rows(csr_matrix a, ell_matrix ell) {
    // TODO: copy a row's nonzeros into its slots, and pad the remaining slots.
}

__global__ void multiply_rows(ell_matrix a, const float *x, float *y) {
    // TODO: compute the dot product of a row with x, with coalesced loads.
}

void convert_to_ell(csr_matrix a, ell_matrix ell) {
    // TODO: launch convert_rows.
}

void spmv_ell(ell_matrix a, const float *x, float *y) {
    // TODO: launch multiply_rows.
}
