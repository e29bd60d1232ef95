// SpMV through cuSPARSE. The contract is in lab.h.
#include <cusparse.h>

#include "lab.h"

void spmv_cusparse(csr_matrix a, const float *x, float *y) {
    // TODO: create a handle, and descriptors of the matrix and of both vectors.
    // TODO: allocate the workspace that cuSPARSE requests, and multiply.
    // TODO: free the workspace, the descriptors and the handle.
}
