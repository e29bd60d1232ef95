/**
 * @file 14-sparse/lab.h
 * Lab 14: sparse matrix-vector multiplication (SpMV) and breadth-first search.
 *
 * Every pointer, in a struct too, leads to device memory from cudaMalloc. An output or a scratch
 * array may hold anything at first. Each function may return before its kernels have finished.
 */
#ifndef LAB_14_H
#define LAB_14_H

#include "../common.h"

#define WARP_SIZE 32          /**< The threads of a warp. */
#define ALL_LANES 0xffffffffu /**< The mask that names every lane of a warp. */
#define ELL_PADDING (-1)      /**< The column index of an unused slot of an ELL matrix. */
#define UNREACHED (-1)        /**< The level of a vertex to which no path leads. */

/** The number of ints in the scratch array of spmv_skewed(). */
#define SPMV_SCRATCH_COUNT(row_count, nonzero_count) (2 * (row_count) + (nonzero_count) / 4 + 65536)

/** The number of ints in the scratch array of find_levels(). */
#define BFS_SCRATCH_COUNT(vertex_count) (3 * (vertex_count) + 1024)

/** As CUDA_CHECK, for a call of cuSPARSE. */
#define CUSPARSE_CHECK(call)                                                                       \
    do {                                                                                           \
        cusparseStatus_t check_status = (call);                                                    \
        if (check_status != CUSPARSE_STATUS_SUCCESS) {                                             \
            fprintf(stderr, "line %d: %s: %s\n", __LINE__, #call,                                  \
                    cusparseGetErrorString(check_status));                                         \
            exit(EXIT_FAILURE);                                                                    \
        }                                                                                          \
    } while (0)

/**
 * A matrix in compressed sparse row (CSR) format, with indices from 0.
 *
 * The nonzeros of row `r` have the indices `row_offsets[r]` to `row_offsets[r + 1] - 1`. Any row
 * may be empty, and one row may hold every nonzero. The columns of a row are distinct, and may be
 * in any order.
 */
typedef struct {
    const int *row_offsets; /**< `row_count + 1` indices, from 0 up to `nonzero_count`. */
    const int *columns;     /**< The column of each nonzero. */
    const float *values;    /**< The value of each nonzero. */
    int row_count;          /**< From 1 to 20,011. */
    int column_count;       /**< From 1 to 300,007. */
    int nonzero_count;      /**< From 1 to 200,003. */
} csr_matrix;

/**
 * A matrix in ELL format: every row is padded to `width` slots, which are stored in column-major
 * order. Slot `k` of row `r` has the index `k * row_count + r`.
 *
 * A row's nonzeros fill its first slots, in the order that they have in CSR. Each remaining slot
 * has the column ELL_PADDING and the value 0.
 */
typedef struct {
    int *columns;  /**< `row_count * width` columns. */
    float *values; /**< `row_count * width` values. */
    int row_count; /**< From 1 to 20,011. */
    int width;     /**< From 1 to 1,100, and at least the length of the longest row. */
} ell_matrix;

/**
 * A directed graph, as the CSR structure of its adjacency matrix. The edges that leave vertex `v`
 * lead to `neighbors[edge_offsets[v]]` up to `neighbors[edge_offsets[v + 1] - 1]`, in any order. A
 * vertex may have no edges, an edge to itself, or several edges to one neighbor.
 */
typedef struct {
    const int *edge_offsets; /**< `vertex_count + 1` indices, from 0 up to `edge_count`. */
    const int *neighbors;    /**< The vertex to which each edge leads. */
    int vertex_count;        /**< From 1 to 70,001. */
    int edge_count;          /**< From 1 to 200,003. */
} csr_graph;

/**
 * Task `csr`. Computes `y = A x`. A row's terms are added in any order. An empty row gives 0.
 *
 * @param      a The matrix.
 * @param[in]  x `a.column_count` numbers.
 * @param[out] y Room for `a.row_count` numbers.
 */
LAB_FUNCTION void spmv_csr(csr_matrix a, const float *x, float *y);

/**
 * Task `ell`. Converts a matrix from CSR to ELL.
 *
 * @param a   The matrix.
 * @param ell Its sizes are set and its arrays are allocated. Write every slot of both arrays.
 */
LAB_FUNCTION void convert_to_ell(csr_matrix a, ell_matrix ell);

/** Task `ell`. As spmv_csr(), for a matrix in ELL format, which it must not change. */
LAB_FUNCTION void spmv_ell(ell_matrix a, const float *x, float *y);

/**
 * Task `skewed`. As spmv_csr(), for rows of very different lengths.
 *
 * The timed matrix exceeds the limits in csr_matrix: it has 1,048,576 rows and columns, and about
 * 16.8 million nonzeros. Its row lengths follow a power law, from 3 to 230,000.
 *
 * @param      a       The matrix.
 * @param[in]  x       `a.column_count` numbers.
 * @param[out] y       Room for `a.row_count` numbers.
 * @param      scratch Room for SPMV_SCRATCH_COUNT(a.row_count, a.nonzero_count) ints, for any use.
 */
LAB_FUNCTION void spmv_skewed(csr_matrix a, const float *x, float *y, int *scratch);

/**
 * Task `cusparse`. As spmv_csr(), with `cusparseSpMV` and no kernel of your own. It must free all
 * that it allocates.
 */
LAB_FUNCTION void spmv_cusparse(csr_matrix a, const float *x, float *y);

/**
 * Task `bfs`. Sets `levels[v]` to the number of edges on a shortest path from `source` to `v`, or
 * to UNREACHED if there is no path. The level of `source` is 0, and no level exceeds 300.
 *
 * @param      graph   The graph.
 * @param      source  From 0 to `graph.vertex_count - 1`.
 * @param[out] levels  Room for `graph.vertex_count` ints.
 * @param      scratch Room for BFS_SCRATCH_COUNT(graph.vertex_count) ints, for any use.
 */
LAB_FUNCTION void find_levels(csr_graph graph, int source, int *levels, int *scratch);

/** The CPU's version of every SpMV. */
void spmv_reference(csr_matrix a, const float *x, float *y);
/** The CPU's version of convert_to_ell(). */
void convert_to_ell_reference(csr_matrix a, ell_matrix ell);
/** The CPU's version of find_levels(). */
void find_levels_reference(csr_graph graph, int source, int *levels, int *scratch);

#endif
