// Times the best SpMV beside cuSPARSE, on the adjacency matrices of power-law graphs.
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>
#include <cusparse.h>

#include "bench.cuh"

enum { EDGES_PER_VERTEX = 16 }; // As in Graph500, before duplicates are removed.

typedef enum {
    RMAT_SCRAMBLED,  // R-MAT with Graph500's probabilities, and its permutation of the vertices.
    RMAT_ORDERED,    // The same without the permutation, so that the hubs have low indices.
    UNIFORM_COLUMNS, // Power-law row lengths with an exponent of 2.5, and uniform columns.
    LOCAL_COLUMNS,   // The same rows, with a log-uniform distance from the diagonal.
} graph_model;

// SplitMix64, as a fraction from 0 up to 1.
__device__ double draw_fraction(uint64_t *state) {
    uint64_t mixed = *state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return ((mixed ^ mixed >> 31) >> 11) * 0x1p-53;
}

// A pseudorandom permutation of 0 to `n - 1`, where `n` is at most 2^scale.
__device__ unsigned scramble_vertex(unsigned vertex, unsigned n, int scale) {
    do {
        for (int round = 0; round < 3; round++) {
            vertex = (vertex * 0x9e3779b1u + 12345) & ((1u << scale) - 1);
            vertex ^= vertex >> scale / 2;
        }
    } while (vertex >= n);
    return vertex;
}

// Descends into one of four quadrants at each scale, with probabilities 0.57, 0.19, 0.19 and 0.05.
__device__ uint2 draw_rmat_edge(uint64_t *state, unsigned n, int scale) {
    uint2 edge;
    do {
        edge = {0, 0};
        for (int bit = 0; bit < scale; bit++) {
            double fraction = draw_fraction(state);
            int quadrant = (fraction >= 0.57) + (fraction >= 0.76) + (fraction >= 0.95);
            edge = {2 * edge.x + quadrant / 2, 2 * edge.y + quadrant % 2};
        }
    } while (edge.x >= n || edge.y >= n);
    return edge;
}

// An edge is its row in the high half of a word, and its column in the low half.
__global__ void draw_edges(graph_model model, int n, uint64_t *edges) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, scale = 32 - __clz(n - 1);
    if (i >= n * EDGES_PER_VERTEX) return;
    uint64_t state = i * 0xd1342543de82ef95;
    uint2 edge;
    if (model == RMAT_SCRAMBLED || model == RMAT_ORDERED) {
        edge = draw_rmat_edge(&state, n, scale);
        if (model == RMAT_SCRAMBLED)
            edge = {scramble_vertex(edge.x, n, scale), scramble_vertex(edge.y, n, scale)};
    } else {
        edge.x = scramble_vertex(pow(draw_fraction(&state), 3) * n, n, scale);
        double fraction = draw_fraction(&state);
        int distance = model == UNIFORM_COLUMNS ? fraction * n : pow(n / 2.0, fraction);
        edge.y = (edge.x + n + (draw_fraction(&state) < 0.5 ? distance : -distance)) % n;
    }
    edges[i] = (uint64_t)edge.x << 32 | edge.y;
}

// Takes sorted edges. The extra thread at `count` ends the remaining rows.
__global__ void convert_to_csr(const uint64_t *edges, int count, int n, int *row_offsets,
                               int *columns) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i > count) return;
    if (i < count) columns[i] = (int)edges[i];
    int first_row = i > 0 ? (edges[i - 1] >> 32) + 1 : 0, last_row = i < count ? edges[i] >> 32 : n;
    for (int row = first_row; row <= last_row; row++) row_offsets[row] = i;
}

// The columns of each row are sorted and distinct.
static csr_matrix generate_matrix(graph_model model, int n) {
    int edge_count = n * EDGES_PER_VERTEX, nonzero_count;
    size_t edge_bytes = edge_count * sizeof(uint64_t), space_bytes = 2 * edge_bytes;
    uint64_t *edges = (uint64_t *)bench_poison(edge_bytes);
    uint64_t *sorted = (uint64_t *)bench_poison(edge_bytes);
    void *space = bench_poison(space_bytes);
    int *row_offsets = (int *)bench_poison((n + 1) * sizeof(int));
    draw_edges<<<edge_count / BENCH_THREADS + 1, BENCH_THREADS>>>(model, n, edges);
    CUDA_CHECK(cub::DeviceRadixSort::SortKeys(space, space_bytes, edges, sorted, edge_count));
    CUDA_CHECK(
        cub::DeviceSelect::Unique(space, space_bytes, sorted, edges, row_offsets + n, edge_count));
    CUDA_CHECK(cudaMemcpy(&nonzero_count, row_offsets + n, sizeof(int), cudaMemcpyDeviceToHost));
    int *columns = (int *)bench_poison(nonzero_count * sizeof(int));
    convert_to_csr<<<nonzero_count / BENCH_THREADS + 1, BENCH_THREADS>>>(edges, nonzero_count, n,
                                                                         row_offsets, columns);
    void *allocations[] = {edges, sorted, space};
    for (void *memory : allocations) CUDA_CHECK(cudaFree(memory));
    return {row_offsets, columns, bench_random_floats(nonzero_count, 1), n, n, nonzero_count};
}

// Only cusparseSpMV is timed: not the descriptors, the workspace or the preprocessing.
static bench_time time_cusparse(cusparseHandle_t handle, cusparseSpMVAlg_t algorithm, csr_matrix a,
                                float *x, float *y) {
    cusparseSpMatDescr_t matrix;
    cusparseDnVecDescr_t input, output;
    BENCH_CHECK(cusparseCreateCsr(&matrix, a.row_count, a.column_count, a.nonzero_count,
                                  (void *)a.row_offsets, (void *)a.columns, (void *)a.values,
                                  CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                                  CUDA_R_32F));
    BENCH_CHECK(cusparseCreateDnVec(&input, a.column_count, x, CUDA_R_32F));
    BENCH_CHECK(cusparseCreateDnVec(&output, a.row_count, y, CUDA_R_32F));
    const float alpha = 1, beta = 0;
    auto call = [&](auto function, auto last_argument) {
        BENCH_CHECK(function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &alpha, matrix, input, &beta,
                             output, CUDA_R_32F, algorithm, last_argument));
    };
    size_t space_bytes;
    call(cusparseSpMV_bufferSize, &space_bytes);
    void *space = bench_poison(space_bytes + 1);
#if CUSPARSE_VERSION >= 12300
    call(cusparseSpMV_preprocess, space);
#endif
    bench_time time = BENCH_TIME(call(cusparseSpMV, space));
    CUDA_CHECK(cudaFree(space));
    BENCH_CHECK(cusparseDestroySpMat(matrix));
    BENCH_CHECK(cusparseDestroyDnVec(input));
    BENCH_CHECK(cusparseDestroyDnVec(output));
    return time;
}

static void compare_spmv(cusparseHandle_t handle, graph_model model, const char *label, int n) {
    csr_matrix a = generate_matrix(model, n);
    float *x = bench_random_floats(n, 2);
    float *y = (float *)bench_poison(n * sizeof(float));
    float *expected = (float *)bench_poison(n * sizeof(float));
    int *scratch = (int *)bench_poison(SPMV_SCRATCH_COUNT(n, a.nonzero_count) * sizeof(int));

    bench_time best = BENCH_TIME(spmv_skewed(a, x, y, scratch));
    bench_time first = time_cusparse(handle, CUSPARSE_SPMV_CSR_ALG1, a, x, expected);
    bench_time second = time_cusparse(handle, CUSPARSE_SPMV_CSR_ALG2, a, x, expected);
    bench_time library = first.seconds < second.seconds ? first : second;
    bench_expect_close(y, expected, n, 0.01); // The longest rows' sums are a few hundred.
    char name[32];
    snprintf(name, sizeof name, "%s, %d", label, n);
    bench_report(name, 2e-9 * a.nonzero_count, "GFLOP/s", best, library);
    const void *allocations[] = {a.row_offsets, a.columns, a.values, x, y, expected, scratch};
    for (const void *memory : allocations) CUDA_CHECK(cudaFree((void *)memory));
}

int main(void) {
    bench_begin("Skewed SpMV", "cuSPARSE");
    cusparseHandle_t handle;
    BENCH_CHECK(cusparseCreate(&handle));
    const int sizes[] = {1 << 22, 3000017};
    for (int n : sizes) {
        compare_spmv(handle, RMAT_SCRAMBLED, "R-MAT", n);
        compare_spmv(handle, RMAT_ORDERED, "R-MAT ordered", n);
        compare_spmv(handle, UNIFORM_COLUMNS, "uniform columns", n);
        compare_spmv(handle, LOCAL_COLUMNS, "local columns", n);
    }
    BENCH_CHECK(cusparseDestroy(handle));
}
