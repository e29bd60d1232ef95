// The CSR arrays of A are the CSC arrays of its transpose, so this transposes that matrix back.
#include <cusparse.h>

#include "lab.h"

void spmv_cusparse(csr_matrix a, const float *x, float *y) {
    cusparseHandle_t handle;
    cusparseSpMatDescr_t transpose;
    cusparseDnVecDescr_t input, output;
    cusparseCreate(&handle);
    cusparseCreateCsc(&transpose, a.column_count, a.row_count, a.nonzero_count,
                      (void *)a.row_offsets, (void *)a.columns, (void *)a.values,
                      CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
    cusparseCreateDnVec(&input, a.column_count, (void *)x, CUDA_R_32F);
    cusparseCreateDnVec(&output, a.row_count, y, CUDA_R_32F);

    float one = 1;
    size_t workspace_bytes;
    void *workspace;
    cudaMemset(y, 0, a.row_count * sizeof(float));
    cusparseSpMV_bufferSize(handle, CUSPARSE_OPERATION_TRANSPOSE, &one, transpose, input, &one,
                            output, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, &workspace_bytes);
    cudaMallocAsync(&workspace, workspace_bytes, 0);
    CUSPARSE_CHECK(cusparseSpMV(handle, CUSPARSE_OPERATION_TRANSPOSE, &one, transpose, input, &one,
                                output, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, workspace));
    cudaFreeAsync(workspace, 0);
    cusparseDestroySpMat(transpose);
    cusparseDestroyDnVec(input);
    cusparseDestroyDnVec(output);
    cusparseDestroy(handle);
}
