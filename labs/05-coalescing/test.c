// The tests of lab 05.
//
// Technique is judged on cases whose rows are whole sectors, so that a sound answer wastes none.
#include "harness.h"
#include "lab.h"

// Gives the technique rules the minimum number of sectors that these four-byte numbers fill.
static void set_min_sectors(double read, double written) {
    constexpr int ELEMENTS_PER_SECTOR = 8;
    quantity("sectors_to_read", read / ELEMENTS_PER_SECTOR);
    quantity("sectors_to_write", written / ELEMENTS_PER_SECTOR);
}

static void check_blend(int n) {
    begin_case("n = %d", n);
    allow_any_values();
    set_min_sectors(2 * n, n);
    float weight = random_float(0.1F, 0.4F);
    buffer *from = INPUT("from", F32, n);
    buffer *to = INPUT("to", F32, n);
    buffer *out = OUTPUT("out", F32, n);
    blend_reference(from->data, to->data, expected(out), n, weight);
    CALL(blend, from, to, out, n, weight);
    // Each side rounds up to four times, and no term is larger than 2.
    expect_close(out, .absolute = 4 * FLT_EPSILON);
}

EXAMPLES("mend-stride") {
    check_blend(4);
}

TEST("mend-stride", "ragged") {
    check_blend(1000);
    check_blend(1);
    check_blend(33);
    check_blend(20011);
    check_blend(PAST_A_FIXED_GRID);
}

TEST("mend-stride", "large") {
    check_blend(1 << 18);
}

static particle_arrays expected_arrays(buffer *x, buffer *y, buffer *z, float *vx, float *vy,
                                       float *vz) {
    return (particle_arrays){expected(x), expected(y), expected(z), vx, vy, vz};
}

static void check_split(int n) {
    begin_case("split_particles, n = %d", n);
    allow_any_values();
    buffer *particles = INPUT("particles", STRUCT_OF(F32, 6), n);
    buffer *x = OUTPUT("x", F32, n);
    buffer *y = OUTPUT("y", F32, n);
    buffer *z = OUTPUT("z", F32, n);
    buffer *vx = OUTPUT("vx", F32, n);
    buffer *vy = OUTPUT("vy", F32, n);
    buffer *vz = OUTPUT("vz", F32, n);
    particle_arrays expected_result =
        expected_arrays(x, y, z, expected(vx), expected(vy), expected(vz));
    split_particles_reference(particles->data, expected_result, n);
    CALL(split_particles, particles, BY_VALUE(x, y, z, vx, vy, vz), n);
    buffer *fields[] = {x, y, z, vx, vy, vz};
    for (int i = 0; i < 6; i++) expect_equal(fields[i]);
}

static void check_move(int n) {
    begin_case("move_particles, n = %d", n);
    allow_any_values();
    set_min_sectors(6 * n, 3 * n);
    float dt = random_float(0.1F, 0.9F);
    buffer *x = INOUT("x", F32, n);
    buffer *y = INOUT("y", F32, n);
    buffer *z = INOUT("z", F32, n);
    buffer *vx = INPUT("vx", F32, n);
    buffer *vy = INPUT("vy", F32, n);
    buffer *vz = INPUT("vz", F32, n);
    move_particles_reference(expected_arrays(x, y, z, vx->data, vy->data, vz->data), n, dt);
    CALL(move_particles, BY_VALUE(x, y, z, vx, vy, vz), n, dt);
    // A GPU rounds x + dt * vx once, and the CPU twice. No term is larger than 2.
    buffer *positions[] = {x, y, z};
    for (int i = 0; i < 3; i++) expect_close(positions[i], .absolute = 2 * FLT_EPSILON);
}

EXAMPLES("particles") {
    check_split(2);
    check_move(2);
}

TEST("particles", "split") {
    check_split(5);
    check_split(1);
    check_split(1000);
    check_split(4099);
    check_split(PAST_A_FIXED_GRID);
}

TEST("particles", "move") {
    check_move(5);
    check_move(1);
    check_move(1000);
    check_move(4099);
    check_move(PAST_A_FIXED_GRID);
}

TEST("particles", "move-large") {
    check_move(1 << 17);
}

// Small cases have small numbers, which a student can add by hand. The others have sums past 2^24,
// which a float cannot hold exactly, but of at most 1280 terms, so any partial sum fits an int.
static buffer *begin_sums(const char *function, int rows, int columns) {
    if (rows * columns < 65536) {
        begin_case("%s, rows = %d, columns = %d", function, rows, columns);
        return INPUT("matrix", I32, columns, rows);
    }
    begin_case("%s, rows = %d, columns = %d, and sums too large for a float to hold exactly",
               function, rows, columns);
    return INPUT("matrix", I32, columns, rows, .low = -100000, .high = 1000000);
}

static void check_column_sums(int rows, int columns) {
    buffer *matrix = begin_sums("column_sums", rows, columns);
    set_min_sectors(rows * columns, columns);
    buffer *sums = OUTPUT("sums", I32, columns);
    column_sums_reference(matrix->data, expected(sums), rows, columns);
    CALL(column_sums, matrix, sums, rows, columns);
    expect_equal(sums);
}

static void check_row_sums(int rows, int columns) {
    buffer *matrix = begin_sums("row_sums", rows, columns);
    set_min_sectors(rows * columns, rows);
    buffer *sums = OUTPUT("sums", I32, rows);
    row_sums_reference(matrix->data, expected(sums), rows, columns);
    CALL(row_sums, matrix, sums, rows, columns);
    expect_equal(sums);
}

// 1031 is more than a block can have threads.
static void check_ragged(void (*check)(int rows, int columns)) {
    check(3, 5);
    check(1, 1);
    check(37, 70);
    check(1, 1031);
    check(1031, 3);
}

EXAMPLES("sums") {
    check_column_sums(2, 3);
    check_column_sums(3, 2);
    check_row_sums(2, 3);
    check_row_sums(3, 2);
    check_row_sums(1, 33);
}

TEST("sums", "columns") {
    check_ragged(check_column_sums);
    check_column_sums(16384, 2);
}

TEST("sums", "columns-large") {
    check_column_sums(48, 16384);
}

TEST("sums", "rows") {
    check_ragged(check_row_sums);
    check_row_sums(2, 16384);
    check_row_sums(16384, 2);
}

TEST("sums", "rows-large") {
    check_row_sums(768, 1280); // Three blocks, even where each sums 256 rows through a tile.
}

static void check_transpose(int rows, int columns) {
    begin_case("rows = %d, columns = %d", rows, columns);
    allow_any_values();
    set_min_sectors(rows * columns, rows * columns);
    buffer *in = INPUT("in", F32, columns, rows);
    buffer *out = OUTPUT("out", F32, rows, columns);
    REFERENCE(transpose_reference(in->data, expected(out), rows, columns));
    CALL(transpose, in, out, rows, columns);
    expect_equal(out);
}

static void check_square_transposes(void) {
    check_transpose(32, 32);
    check_transpose(128, 128);
}

static void check_ragged_transposes(void) {
    check_ragged(check_transpose);
    check_transpose(132, 68);
    check_transpose(128, 37); // A fast path for full tiles must test both sizes.
    check_transpose(37, 128);
    check_transpose(16384, 2);
    check_transpose(2, 16384);
}

EXAMPLES("tiled-transpose", "transpose") {
    check_transpose(2, 2);
    check_transpose(2, 3);
    check_transpose(3, 2);
    check_transpose(1, 33);
    check_transpose(33, 1);
}

TEST("tiled-transpose", "square") {
    check_square_transposes();
}

TEST("tiled-transpose", "ragged") {
    check_ragged_transposes();
}

TEST("tiled-transpose", "large") {
    check_transpose(256, 384);
}

TEST("transpose", "square") {
    check_square_transposes();
}

TEST("transpose", "ragged") {
    check_ragged_transposes();
}

TEST("transpose", "large") {
    check_transpose(256, 384);
}

TEST("transpose", "speed") {
    int n = 8192;
    TIMED(.bytes = 2.0 * sizeof(float) * n * n) check_transpose(n, n);
}
