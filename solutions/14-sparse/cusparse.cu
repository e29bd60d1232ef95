// SpMV through cuSPARSE.
#include <cusparse.h>

#include "lab.h"

void spmv_cusparse(csr_matrix a, const float *x, float *y) {
    cusparseHandle_t handle;
    cusparseConstSpMatDescr_t matrix;
    cusparseConstDnVecDescr_t input;
    cusparseDnVecDescr_t output;
    CUSPARSE_CHECK(cusparseCreate(&handle));
    CUSPARSE_CHECK(cusparseCreateConstCsr(
        &matrix, a.row_count, a.column_count, a.nonzero_count, a.row_offsets, a.columns, a.values,
        CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    CUSPARSE_CHECK(cusparseCreateConstDnVec(&input, a.column_count, x, CUDA_R_32F));
    CUSPARSE_CHECK(cusparseCreateDnVec(&output, a.row_count, y, CUDA_R_32F));

    const float alpha = 1, beta = 0;
    const cusparseOperation_t operation = CUSPARSE_OPERATION_NON_TRANSPOSE;
    size_t workspace_bytes;
    void *workspace;
    CUSPARSE_CHECK(cusparseSpMV_bufferSize(handle, operation, &alpha, matrix, input, &beta, output,
                                           CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT,
                                           &workspace_bytes));
    CUDA_CHECK(cudaMalloc(&workspace, workspace_bytes));
    CUSPARSE_CHECK(cusparseSpMV(handle, operation, &alpha, matrix, input, &beta, output, CUDA_R_32F,
                                CUSPARSE_SPMV_ALG_DEFAULT, workspace));

    CUDA_CHECK(cudaFree(workspace)); // Waits for the multiplication.
    CUSPARSE_CHECK(cusparseDestroyDnVec(output));
    CUSPARSE_CHECK(cusparseDestroyDnVec(input));
    CUSPARSE_CHECK(cusparseDestroySpMat(matrix));
    CUSPARSE_CHECK(cusparseDestroy(handle));
}
