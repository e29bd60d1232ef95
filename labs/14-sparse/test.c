// The tests of lab 14.
#include "harness.h"
#include "lab.h"

// The limits in lab.h.
enum { MAX_ROWS = 20011, MAX_COLUMNS = 300007, MAX_NONZEROS = 200003 };
enum { MAX_VERTICES = 70001, MAX_LEVEL = 300 };

// ---- Matrices ----

typedef enum {
    ROWS_EQUAL,     // Each row has `length` nonzeros.
    ROWS_RAGGED,    // From 0 to `length` nonzeros.
    ROWS_BANDED,    // From `length / 2` to `length` nonzeros, in consecutive columns.
    ROWS_GAPS,      // Rows 100, 1100 and so on have `length` nonzeros, and the others are empty.
    ROWS_ONE_LONG,  // The middle row has `length` nonzeros, and the others 0, 1 or 2.
    ROWS_POWER_LAW, // The k-th longest row has `length / k^0.8`. Columns are skewed too.
} row_distribution;

typedef struct {
    row_distribution distribution;
    int row_count, column_count, length;
} matrix_shape;

static const matrix_shape TIMED_MATRIX = {ROWS_POWER_LAW, 1 << 20, 1 << 20, 230000};
enum { MAX_TIMED_NONZEROS = 17000000 }; // An upper bound on the nonzeros of TIMED_MATRIX.

// A matrix, its operands, and the expected result.
typedef struct {
    csr_matrix a; // In host memory.
    buffer *row_offsets, *columns, *values, *x, *y;
} spmv_case;

#define CSR_ARGUMENT(test)                                                                         \
    BY_VALUE((test).row_offsets, (test).columns, (test).values, (test).a.row_count,                \
             (test).a.column_count, (test).a.nonzero_count)

// A permutation of 0 to `count - 1`, since the multiplier is a prime above every count.
static int permute_index(int index, int count) {
    return (int)((index + 1LL) * 15485863 % count);
}

static int get_row_length(matrix_shape shape, int row) {
    switch (shape.distribution) {
    case ROWS_RAGGED: return shape.length - row * 37 % (shape.length + 1);
    case ROWS_BANDED: return shape.length - row * 37 % (shape.length / 2 + 1);
    case ROWS_GAPS: return row % 1000 == 100 ? shape.length : 0;
    case ROWS_ONE_LONG: return row == shape.row_count / 2 ? shape.length : row % 3;
    case ROWS_POWER_LAW:
        return (int)(shape.length / pow(permute_index(row, shape.row_count) + 1, 0.8));
    default: return shape.length;
    }
}

static int draw_column(matrix_shape shape) {
    if (shape.distribution != ROWS_POWER_LAW) return random_int(0, shape.column_count - 1);
    double fraction = random_int(0, (1 << 30) - 1) * 0x1p-30;
    int rank = (int)(fraction * fraction * fraction * shape.column_count);
    return permute_index(rank, shape.column_count);
}

// Gives each row distinct columns, which are unsorted unless the matrix is banded.
static void fill_columns(matrix_shape shape, const int *row_offsets, int *columns) {
    int *marks = case_memory(shape.column_count, sizeof(int)); // 1 + the column's latest row.
    for (int row = 0; row < shape.row_count; row++)
        for (int i = row_offsets[row]; i < row_offsets[row + 1]; i++) {
            bool is_banded = shape.distribution == ROWS_BANDED;
            int column = is_banded ? row + i - row_offsets[row] : draw_column(shape);
            while (marks[column] == row + 1) column = (column + 1) % shape.column_count;
            marks[column] = row + 1;
            columns[i] = column;
        }
}

// Drawing the timed matrix's columns costs more than all the rest of a round, so only the first
// round does it. Each round rotates them by a random offset, which keeps a row's columns distinct.
static void fill_timed_columns(const int *row_offsets, int *columns) {
    static int base_columns[MAX_TIMED_NONZEROS];
    static bool has_base_columns;
    int column_count = TIMED_MATRIX.column_count, rotation = random_int(0, column_count - 1);
    int nonzero_count = row_offsets[TIMED_MATRIX.row_count];
    if (!has_base_columns) fill_columns(TIMED_MATRIX, row_offsets, base_columns);
    has_base_columns = true;
    for (int i = 0; i < nonzero_count; i++)
        columns[i] = (base_columns[i] + rotation) % column_count;
}

static spmv_case begin_matrix_case(matrix_shape shape, const char *function) {
    static const char *const DESCRIPTIONS[] = {
        [ROWS_EQUAL] = "rows of length",
        [ROWS_RAGGED] = "rows of length up to",
        [ROWS_BANDED] = "a band of width up to",
        [ROWS_GAPS] = "mostly empty rows, and others of length",
        [ROWS_ONE_LONG] = "short rows, and one of length",
        [ROWS_POWER_LAW] = "power-law rows of length up to",
    };
    begin_case("%s on a matrix of %d by %d with %s %d", function, shape.row_count,
               shape.column_count, DESCRIPTIONS[shape.distribution], shape.length);
    allow_any_values();
    spmv_case test = {.row_offsets = INPUT("row_offsets", I32, shape.row_count + 1)};
    int *row_offsets = test.row_offsets->data;
    row_offsets[0] = 0;
    for (int row = 0; row < shape.row_count; row++)
        row_offsets[row + 1] = row_offsets[row] + get_row_length(shape, row);
    int nonzero_count = row_offsets[shape.row_count];

    test.columns = INPUT("columns", I32, nonzero_count);
    if (shape.row_count == TIMED_MATRIX.row_count)
        fill_timed_columns(row_offsets, test.columns->data);
    else
        fill_columns(shape, row_offsets, test.columns->data);
    test.values = INPUT("values", F32, nonzero_count);
    test.a = (csr_matrix){row_offsets,     test.columns->data, test.values->data,
                          shape.row_count, shape.column_count, nonzero_count};
    quantity("nonzeros", nonzero_count);
    return test;
}

static void add_vectors(spmv_case *test) {
    csr_matrix a = test->a;
    test->x = INPUT("x", F32, a.column_count);
    test->y = OUTPUT("y", F32, a.row_count);
    const float *x = test->x->data;
    REFERENCE(spmv_reference(a, x, expected(test->y)));

    // With S as the sum of the magnitudes of a row's n terms, the error is at most n * S *
    // FLT_EPSILON / 2, which gives this bound for n = 8. In a longer row the signs are random, so
    // n roundings of partial sums of about S / sqrt(n) add up to about S * FLT_EPSILON / 2.
    float *allowed = allowed_error(test->y);
    for (int row = 0; row < a.row_count; row++)
        for (int i = a.row_offsets[row]; i < a.row_offsets[row + 1]; i++)
            allowed[row] += 4 * FLT_EPSILON * fabsf(a.values[i] * x[a.columns[i]]);
}

static spmv_case begin_spmv_case(matrix_shape shape, const char *function) {
    spmv_case test = begin_matrix_case(shape, function);
    add_vectors(&test);
    return test;
}

typedef void matrix_check(matrix_shape shape);

static void check_example_matrices(matrix_check *check) {
    check((matrix_shape){ROWS_EQUAL, 2, 3, 2});
    check((matrix_shape){ROWS_RAGGED, 4, 4, 3});
    check((matrix_shape){ROWS_ONE_LONG, 3, 40, 33});
}

static void check_small_matrices(matrix_check *check) {
    check((matrix_shape){ROWS_EQUAL, 8, 8, 3});
    check((matrix_shape){ROWS_EQUAL, 1, 1, 1});
    check((matrix_shape){ROWS_EQUAL, 67, 5, 4});
    check((matrix_shape){ROWS_EQUAL, 33, 500, 32}); // Rows end where warps and blocks do.
}

// The ELL arrays that are mostly padding stay below 64 KiB. From that size on, a kernel that skips
// nearly all of a buffer is taken to have left the work to the host.
static void check_irregular_matrices(matrix_check *check) {
    check((matrix_shape){ROWS_RAGGED, 50, 70, 6});
    check((matrix_shape){ROWS_RAGGED, 301, 200, 70});
    check((matrix_shape){ROWS_GAPS, 2500, 300, 6});
    check((matrix_shape){ROWS_ONE_LONG, 13, 3000, 1100});
    check((matrix_shape){ROWS_RAGGED, MAX_ROWS, 1000, 2});
}

static const matrix_shape BANDED = {ROWS_BANDED, 4099, 4200, 64};
static const matrix_shape ONE_HUGE_ROW = {ROWS_ONE_LONG, 67, MAX_COLUMNS, MAX_NONZEROS - 66};

static void check_csr(matrix_shape shape) {
    spmv_case test = begin_spmv_case(shape, "spmv_csr");
    CALL(spmv_csr, CSR_ARGUMENT(test), test.x, test.y);
    expect_close(test.y, .absolute = FLT_MIN);
}

EXAMPLES("csr") {
    check_example_matrices(check_csr);
}

TEST("csr", "small") {
    check_small_matrices(check_csr);
}

TEST("csr", "irregular") {
    check_irregular_matrices(check_csr);
    check_csr(ONE_HUGE_ROW);
}

TEST("csr", "banded") {
    check_csr(BANDED);
}

static void check_conversion(matrix_shape shape, int width) {
    spmv_case test = begin_matrix_case(shape, "convert_to_ell");
    buffer *columns = OUTPUT("ell.columns", I32, shape.row_count, width);
    buffer *values = OUTPUT("ell.values", F32, shape.row_count, width);
    convert_to_ell_reference(
        test.a, (ell_matrix){expected(columns), expected(values), shape.row_count, width});
    CALL(convert_to_ell, CSR_ARGUMENT(test), BY_VALUE(columns, values, shape.row_count, width));
    expect_equal(columns);
    expect_equal(values);
}

static void check_tight_conversion(matrix_shape shape) {
    check_conversion(shape, shape.length);
}

static void check_ell(matrix_shape shape) {
    spmv_case test = begin_spmv_case(shape, "spmv_ell");
    int width = shape.length;
    buffer *columns = INPUT("a.columns", I32, shape.row_count, width);
    buffer *values = INPUT("a.values", F32, shape.row_count, width);
    convert_to_ell_reference(test.a,
                             (ell_matrix){columns->data, values->data, shape.row_count, width});
    quantity("slots", (double)shape.row_count * width);
    CALL(spmv_ell, BY_VALUE(columns, values, shape.row_count, width), test.x, test.y);
    expect_close(test.y, .absolute = FLT_MIN);
}

EXAMPLES("ell") {
    check_example_matrices(check_tight_conversion);
    check_example_matrices(check_ell);
}

TEST("ell", "convert") {
    check_small_matrices(check_tight_conversion);
    check_conversion((matrix_shape){ROWS_RAGGED, 20, 30, 5}, 8); // Wider than any row.
    check_irregular_matrices(check_tight_conversion);
}

TEST("ell", "multiply") {
    check_small_matrices(check_ell);
    check_irregular_matrices(check_ell);
}

TEST("ell", "banded") {
    check_ell((matrix_shape){ROWS_BANDED, 8195, 8300, 24});
}

static void check_skewed(matrix_shape shape) {
    spmv_case test = begin_spmv_case(shape, "spmv_skewed");
    buffer *scratch =
        SCRATCH("scratch", I32, SPMV_SCRATCH_COUNT(shape.row_count, test.a.nonzero_count));
    CALL(spmv_skewed, CSR_ARGUMENT(test), test.x, test.y, scratch);
    expect_close(test.y, .absolute = FLT_MIN);
}

EXAMPLES("skewed") {
    check_example_matrices(check_skewed);
}

TEST("skewed", "small") {
    check_small_matrices(check_skewed);
}

TEST("skewed", "irregular") {
    check_irregular_matrices(check_skewed);
    check_skewed((matrix_shape){ROWS_EQUAL, 4, 2000, 1024});
    check_skewed((matrix_shape){ROWS_GAPS, 4500, 300, 128});
    check_skewed((matrix_shape){ROWS_POWER_LAW, 5003, 6007, 1200});
}

TEST("skewed", "huge-row") {
    check_skewed(ONE_HUGE_ROW);
}

TEST("skewed", "speed") {
    skip_estimate("a few long rows decide the time, and a sample of the blocks misses them");
    matrix_shape shape = TIMED_MATRIX;
    double word_count = 3.0 * shape.row_count; // row_offsets, x and y.
    for (int row = 0; row < shape.row_count; row++) word_count += 2.0 * get_row_length(shape, row);
    TIMED(.bytes = word_count * sizeof(float)) check_skewed(shape);
}

static void check_cusparse(matrix_shape shape) {
    spmv_case test = begin_spmv_case(shape, "spmv_cusparse");
    CALL(spmv_cusparse, CSR_ARGUMENT(test), test.x, test.y);
    expect_close(test.y, .absolute = FLT_MIN);
    // Counts are NaN on a GPU, where the simulator has already passed the same case.
    expect(!(counted("threads") > 0), "the task is to call cuSPARSE, but a kernel of yours ran");
    expect(!(counted("fp32_flops") + counted("fp64_flops") < 2.0 * test.a.nonzero_count),
           "y is correct, but cuSPARSE did not compute it");
}

EXAMPLES("cusparse") {
    check_example_matrices(check_cusparse);
}

TEST("cusparse", "square") {
    check_cusparse((matrix_shape){ROWS_EQUAL, 8, 8, 3});
    check_cusparse((matrix_shape){ROWS_POWER_LAW, 5003, 5003, 1200});
}

TEST("cusparse", "rectangular") {
    check_small_matrices(check_cusparse);
    check_irregular_matrices(check_cusparse);
    check_cusparse(ONE_HUGE_ROW);
}

// ---- Graphs ----

typedef enum {
    GRAPH_LAYERS, // Layers of `size` vertices. Up to MAX_LEVEL, each leads to all of the next.
    GRAPH_RANDOM, // From 0 to `size` edges from each vertex, to any vertices.
    GRAPH_STAR,   // Vertex 0 has an edge to each of the next `size`, and they have one to it.
    GRAPH_CYCLES, // Disconnected cycles of `size` vertices. Any remaining vertices have no edges.
} graph_kind;

typedef struct {
    graph_kind kind;
    int vertex_count, size;
} graph_shape;

static int get_degree(graph_shape shape, int vertex) {
    switch (shape.kind) {
    case GRAPH_LAYERS:
        if (vertex / shape.size >= MAX_LEVEL) return 0;
        return vertex + shape.size < shape.vertex_count ? shape.size : 0;
    case GRAPH_RANDOM: return shape.size - vertex % (shape.size + 1);
    case GRAPH_STAR: return vertex == 0 ? shape.size : vertex <= shape.size;
    default: return vertex < shape.vertex_count / shape.size * shape.size;
    }
}

static int choose_neighbor(graph_shape shape, int vertex, int edge) {
    int group_start = vertex - vertex % shape.size;
    switch (shape.kind) {
    case GRAPH_LAYERS: return group_start + shape.size + edge;
    case GRAPH_RANDOM: return random_int(0, shape.vertex_count - 1);
    case GRAPH_STAR: return vertex == 0 ? 1 + edge : 0;
    default: return group_start + (vertex + 1) % shape.size;
    }
}

// Searches from vertex 0 of the shape, after numbering the vertices in a scrambled order.
static void check_levels(graph_shape shape) {
    static const char *const DESCRIPTIONS[] = {
        [GRAPH_LAYERS] = "fully connected layers of size",
        [GRAPH_RANDOM] = "random edges and degrees up to",
        [GRAPH_STAR] = "a star of degree",
        [GRAPH_CYCLES] = "disconnected cycles of length",
    };
    int count = shape.vertex_count;
    begin_case("%d vertices, with %s %d", count, DESCRIPTIONS[shape.kind], shape.size);
    int *labels = case_memory(count, sizeof(int)), rotation = random_int(0, count - 1);
    buffer *edge_offsets = INPUT("edge_offsets", I32, count + 1);
    int *offsets = edge_offsets->data;
    offsets[0] = 0;
    for (int vertex = 0; vertex < count; vertex++) {
        labels[vertex] = (permute_index(vertex, count) + rotation) % count;
        offsets[labels[vertex] + 1] = get_degree(shape, vertex);
    }
    for (int label = 0; label < count; label++) offsets[label + 1] += offsets[label];

    buffer *neighbors = INPUT("neighbors", I32, offsets[count]);
    int *targets = neighbors->data;
    for (int vertex = 0; vertex < count; vertex++)
        for (int edge = 0; edge < get_degree(shape, vertex); edge++)
            targets[offsets[labels[vertex]] + edge] = labels[choose_neighbor(shape, vertex, edge)];

    buffer *levels = OUTPUT("levels", I32, count);
    buffer *scratch = SCRATCH("scratch", I32, BFS_SCRATCH_COUNT(count));
    csr_graph graph = {offsets, targets, count, offsets[count]};
    find_levels_reference(graph, labels[0], expected(levels), case_memory(count, sizeof(int)));
    quantity("vertices", count);
    CALL(find_levels, BY_VALUE(edge_offsets, neighbors, count, graph.edge_count), labels[0], levels,
         scratch);
    expect_equal(levels);
}

EXAMPLES("bfs") {
    check_levels((graph_shape){GRAPH_CYCLES, 4, 3});
    check_levels((graph_shape){GRAPH_LAYERS, 6, 2});
    check_levels((graph_shape){GRAPH_STAR, 36, 34});
}

TEST("bfs", "small") {
    check_levels((graph_shape){GRAPH_CYCLES, 5, 5});
    check_levels((graph_shape){GRAPH_CYCLES, 1, 1});
    check_levels((graph_shape){GRAPH_CYCLES, 23, 7});
    check_levels((graph_shape){GRAPH_LAYERS, 2, 1});
    check_levels((graph_shape){GRAPH_STAR, 3000, 2500});
}

// A vertex that is appended once for each parent soon overflows the frontier.
TEST("bfs", "many-parents") {
    check_levels((graph_shape){GRAPH_LAYERS, 12, 3});
    check_levels((graph_shape){GRAPH_LAYERS, 400, 40});
    check_levels((graph_shape){GRAPH_RANDOM, 500, 9});
}

TEST("bfs", "wide") {
    check_levels((graph_shape){GRAPH_RANDOM, 25000, 15});
}

// Most vertices are isolated, so inspecting all of them in each level dominates the work.
TEST("bfs", "deep") {
    check_levels((graph_shape){GRAPH_LAYERS, MAX_VERTICES, 5});
}
