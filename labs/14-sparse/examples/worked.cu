// The worked kernels of lab 14: row maxima in CSR and ELL, column sums with cuSPARSE, and a
// topological sort with frontiers.
#include <cusparse.h>

#include "../../example.h"

#define ALL_LANES 0xffffffffu
#define ELL_PADDING (-1)
#define BLOCK_SIZE 256

#define CUSPARSE_CHECK(call)                                                                       \
    do {                                                                                           \
        if ((call) != CUSPARSE_STATUS_SUCCESS) exit(EXIT_FAILURE);                                 \
    } while (0)

// The structure of a CSR matrix, or a graph whose edges lead from each row to its columns.
struct csr_pattern {
    const int *row_offsets, *columns;
    int row_count, nonzero_count;
};

// A thread for each row. Scores are not negative, and a row with no columns gets 0.
__global__ void find_max_scalar(csr_pattern a, const int *scores, int *maxima) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= a.row_count) return;
    int largest = 0, end = a.row_offsets[row + 1];
    for (int i = a.row_offsets[row]; i < end; i++) largest = max(largest, scores[a.columns[i]]);
    maxima[row] = largest;
}

// A warp for each row.
__global__ void find_max_vector(csr_pattern a, const int *scores, int *maxima) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (row >= a.row_count) return; // A whole warp returns.
    int largest = 0, end = a.row_offsets[row + 1];
    for (int i = a.row_offsets[row] + lane; i < end; i += 32)
        largest = max(largest, scores[a.columns[i]]);
    for (int offset = 16; offset > 0; offset /= 2)
        largest = max(largest, __shfl_down_sync(ALL_LANES, largest, offset));
    if (lane == 0) maxima[row] = largest;
}

// A thread for each row, with `columns` in ELL format.
__global__ void find_max_ell(const int *columns, int row_count, int width, const int *scores,
                             int *maxima) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= row_count) return;
    int largest = 0;
    for (int slot = 0; slot < width; slot++) {
        int column = columns[slot * row_count + row]; // Consecutive in consecutive lanes.
        if (column == ELL_PADDING) break;
        largest = max(largest, scores[column]);
    }
    maxima[row] = largest;
}

// Returns the row of the nonzero at `index`: the last of `low` to `high` that starts by `index`.
__device__ int find_row(const int *row_offsets, int low, int high, int index) {
    while (low < high) {
        int middle = (low + high + 1) / 2; // Rounds up, so that `low = middle` makes progress.
        if (row_offsets[middle] <= index)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

// A segmented scan. The last lane of each row's segment then updates that row's maximum.
__device__ void reduce_segments(int row, int largest, int *maxima) {
    int lane = threadIdx.x % 32;
    for (int offset = 1; offset < 32; offset *= 2) {
        int lower_value = __shfl_up_sync(ALL_LANES, largest, offset);
        int lower_row = __shfl_up_sync(ALL_LANES, row, offset);
        if (lane >= offset && lower_row == row) largest = max(largest, lower_value);
    }
    int next_row = __shfl_down_sync(ALL_LANES, row, 1);
    if (row >= 0 && (lane == 31 || next_row != row)) atomicMax(&maxima[row], largest);
}

// A thread for each nonzero. The host has zeroed `maxima`.
__global__ void find_max_balanced(csr_pattern a, const int *scores, int *maxima) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int row = -1, score = 0; // A lane past the end still takes part in the shuffles.
    if (i < a.nonzero_count) {
        score = scores[a.columns[i]];
        row = find_row(a.row_offsets, 0, a.row_count - 1, i);
    }
    reduce_segments(row, score, maxima);
}

// Writes tile_count + 1 entries. The last is for an index past the end, so it is the last row.
__global__ void partition_rows(csr_pattern a, int tile_count, int *first_rows) {
    int tile = blockIdx.x * blockDim.x + threadIdx.x;
    if (tile <= tile_count)
        first_rows[tile] = find_row(a.row_offsets, 0, a.row_count - 1, 32 * tile);
}

__global__ void find_max_partitioned(csr_pattern a, const int *first_rows, const int *scores,
                                     int *maxima) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, tile = i / 32;
    int row = -1, score = 0;
    if (i < a.nonzero_count) {
        score = scores[a.columns[i]];
        row = find_row(a.row_offsets, first_rows[tile], first_rows[tile + 1], i);
    }
    reduce_segments(row, score, maxima);
}

// Sums each column of a COO matrix, as sums = transpose(A) * ones.
static void sum_columns(int row_count, int column_count, int nonzero_count, const int *rows,
                        const int *columns, const float *values, const float *ones, float *sums) {
    cusparseHandle_t handle;
    cusparseConstSpMatDescr_t matrix;
    cusparseConstDnVecDescr_t input;
    cusparseDnVecDescr_t output;
    CUSPARSE_CHECK(cusparseCreate(&handle));
    CUSPARSE_CHECK(cusparseCreateConstCoo(&matrix, row_count, column_count, nonzero_count, rows,
                                          columns, values, CUSPARSE_INDEX_32I,
                                          CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    CUSPARSE_CHECK(cusparseCreateConstDnVec(&input, row_count, ones, CUDA_R_32F));
    CUSPARSE_CHECK(cusparseCreateDnVec(&output, column_count, sums, CUDA_R_32F));

    const float alpha = 1, beta = 0;
    const cusparseOperation_t operation = CUSPARSE_OPERATION_TRANSPOSE;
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

// A thread for each job of the graph. Those of this stage release the jobs that depend on them.
__global__ void release_by_scan(csr_pattern graph, int stage, int *pending, volatile int *stages) {
    int job = blockIdx.x * blockDim.x + threadIdx.x;
    if (job >= graph.row_count || stages[job] != stage) return;
    for (int i = graph.row_offsets[job]; i < graph.row_offsets[job + 1]; i++)
        if (atomicSub(&pending[graph.columns[i]], 1) == 1) stages[graph.columns[i]] = stage + 1;
}

// A thread for each job of the frontier. pending[j] counts the unfinished prerequisites of job j.
__global__ void release_frontier(csr_pattern graph, const int *frontier, int frontier_size,
                                 int *pending, int *next_frontier, int *next_size) {
    int entry = blockIdx.x * blockDim.x + threadIdx.x;
    if (entry >= frontier_size) return;
    int job = frontier[entry], end = graph.row_offsets[job + 1];
    for (int i = graph.row_offsets[job]; i < end; i++) {
        int dependent = graph.columns[i];
        if (atomicSub(&pending[dependent], 1) == 1)             // True in exactly one thread,
            next_frontier[atomicAdd(next_size, 1)] = dependent; // which reserves an index.
    }
}

// `frontier` starts with the jobs that have no prerequisites. Returns the number of stages.
static int count_stages(csr_pattern graph, int *pending, int *frontier, int frontier_size,
                        int *next_frontier, int *next_size) {
    int stage_count = 0;
    for (; frontier_size > 0; stage_count++) {
        CUDA_CHECK(cudaMemset(next_size, 0, sizeof(int)));
        release_frontier<<<(frontier_size + BLOCK_SIZE - 1) / BLOCK_SIZE, BLOCK_SIZE>>>(
            graph, frontier, frontier_size, pending, next_frontier, next_size);
        CUDA_CHECK(cudaMemcpy(&frontier_size, next_size, sizeof(int), cudaMemcpyDefault));
        int *finished = frontier;
        frontier = next_frontier;
        next_frontier = finished;
    }
    return stage_count;
}

static int count_blocks(int thread_count) {
    return (thread_count + BLOCK_SIZE - 1) / BLOCK_SIZE;
}

// Gives row r the columns r, r + 1 and so on, and computes its maximum on the host.
static void fill_band(csr_pattern a, const int *scores, int *columns, int *expected) {
    for (int row = 0; row < a.row_count; row++) {
        expected[row] = 0;
        for (int i = a.row_offsets[row]; i < a.row_offsets[row + 1]; i++) {
            columns[i] = row + i - a.row_offsets[row];
            expected[row] = max(expected[row], scores[columns[i]]);
        }
    }
}

static void check_regular_rows(void) {
    const int row_count = 1024, width = 64, slot_count = row_count * width;
    managed_array<int> offsets(row_count + 1), columns(slot_count), ell_columns(slot_count);
    managed_array<int> scores(row_count + width, 100000), maxima(row_count);
    int expected[row_count];
    for (int row = 0; row < row_count; row++) offsets[row + 1] = offsets[row] + width - row % 9;
    csr_pattern a = {offsets, columns, row_count, offsets[row_count]};
    fill_band(a, scores, columns, expected);
    for (int index = 0; index < slot_count; index++) {
        int row = index % row_count, i = offsets[row] + index / row_count;
        ell_columns[index] = i < offsets[row + 1] ? columns[i] : ELL_PADDING;
    }
    find_max_scalar<<<count_blocks(row_count), BLOCK_SIZE>>>(a, scores, maxima);
    check_and_clear(maxima, expected, row_count);
    find_max_vector<<<count_blocks(32 * row_count), BLOCK_SIZE>>>(a, scores, maxima);
    check_and_clear(maxima, expected, row_count);
    find_max_ell<<<count_blocks(row_count), BLOCK_SIZE>>>(ell_columns, row_count, width, scores,
                                                          maxima);
    check_and_clear(maxima, expected, row_count);
}

static void check_skewed_rows(void) {
    const int row_count = 2048, long_length = 30000;
    managed_array<int> offsets(row_count + 1), scores(row_count + long_length, 100000);
    for (int row = 0; row < row_count; row++)
        offsets[row + 1] = offsets[row] + (row == 700 ? long_length : row % 5);
    int nonzero_count = offsets[row_count], tile_count = (nonzero_count + 31) / 32;
    managed_array<int> columns(nonzero_count), first_rows(tile_count + 1), maxima(row_count);
    int expected[row_count];
    csr_pattern a = {offsets, columns, row_count, nonzero_count};
    fill_band(a, scores, columns, expected);
    find_max_vector<<<count_blocks(32 * row_count), BLOCK_SIZE>>>(a, scores, maxima);
    check_and_clear(maxima, expected, row_count);
    find_max_balanced<<<count_blocks(nonzero_count), BLOCK_SIZE>>>(a, scores, maxima);
    check_and_clear(maxima, expected, row_count);
    partition_rows<<<count_blocks(tile_count + 1), BLOCK_SIZE>>>(a, tile_count, first_rows);
    find_max_partitioned<<<count_blocks(nonzero_count), BLOCK_SIZE>>>(a, first_rows, scores,
                                                                      maxima);
    check_and_clear(maxima, expected, row_count);
}

// Stages of 64 jobs, where each job is a prerequisite of two in the next stage.
static void check_stages(void) {
    const int stage_size = 64, stage_count = 50, job_count = stage_size * stage_count;
    const int edge_count = 2 * (job_count - stage_size);
    managed_array<int> offsets(job_count + 1), columns(edge_count), pending(job_count);
    managed_array<int> stages(job_count), frontier(job_count), next_frontier(job_count), size(1);
    for (int job = 0; job < job_count; job++) {
        offsets[job + 1] = min(2 * (job + 1), edge_count);
        stages[job] = job < stage_size ? 0 : -1;
        frontier[job] = job;
    }
    for (int i = 0; i < edge_count; i++) {
        int job = i / 2;
        columns[i] = (job / stage_size + 1) * stage_size + (job + i % 2) % stage_size;
        pending[columns[i]]++;
    }
    csr_pattern graph = {offsets, columns, job_count, edge_count};
    release_by_scan<<<count_blocks(job_count), BLOCK_SIZE>>>(graph, 0, pending, stages);
    synchronize_device();
    for (int job = stage_size; job < job_count; job++) {
        assert(stages[job] == (job < 2 * stage_size ? 1 : -1));
        pending[job] = 2;
    }
    assert(count_stages(graph, pending, frontier, stage_size, next_frontier, size) == stage_count);
}

static void check_column_sums(void) {
    const int row_count = 6, column_count = 10, nonzero_count = 18;
    managed_array<int> rows(nonzero_count), columns(nonzero_count);
    managed_array<float> values(nonzero_count, 100), ones(row_count), sums(column_count);
    float expected[column_count] = {};
    for (int i = 0; i < nonzero_count; i++) {
        rows[i] = i / 3;
        columns[i] = i / 3 + i % 3 * 2;
        ones[rows[i]] = 1;
        expected[columns[i]] += values[i];
    }
    sum_columns(row_count, column_count, nonzero_count, rows, columns, values, ones, sums);
    check_and_clear(sums, expected, column_count);
}

int main(void) {
    check_regular_rows();
    check_skewed_rows();
    check_stages();
    check_column_sums();
    puts("All results are correct.");
}
