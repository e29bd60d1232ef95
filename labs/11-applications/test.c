// The tests of lab 11.
#include "harness.h"
#include "lab.h"
#include "scene.h"

static int count_strips(int count) {
    return (count + STRIP - 1) / STRIP;
}

// The error of a sum, as a fraction of the sum of its terms' magnitudes. Each term is rounded a few
// times, and the additions' errors grow as a random walk does.
static float sum_error(int terms) {
    return (32 + 2 * sqrtf(terms)) * FLT_EPSILON;
}

// At least the sum of the magnitudes of one body's accelerations.
static float total_pull(const body *bodies, int n, body on) {
    float total = 0;
    for (int j = 0; j < n; j++) {
        float dx = bodies[j].x - on.x, dy = bodies[j].y - on.y, dz = bodies[j].z - on.z;
        float squared = dx * dx + dy * dy + dz * dz;
        if (squared > 0) total += bodies[j].mass / (squared + SOFTENING_SQUARED);
    }
    return total;
}

static void check_nbody(int n) {
    begin_case("n = %d", n);
    float dt = random_float(0.25F, 0.75F);
    buffer *bodies = INPUT("bodies", STRUCT_OF(F32, 4), n);
    buffer *velocities = INOUT("velocities", STRUCT_OF(F32, 3), n);
    buffer *moved = OUTPUT("moved", STRUCT_OF(F32, 4), n);
    body *all = bodies->data;
    for (int i = 0; i < n; i++) all[i].mass = random_float(0.5F, 1.5F) / n;

    FOR_SAMPLED(strip, count_strips(n)) {
        int first = strip * STRIP;
        REFERENCE(nbody_reference(all, expected(velocities), expected(moved), n, dt, first));
        for (int i = first; i < n && i < first + STRIP; i++) {
            float error = sum_error(n) * total_pull(all, n, all[i]) + 4 * FLT_EPSILON;
            for (int axis = 0; axis < 3; axis++)
                allowed_error(velocities)[3 * i + axis] = allowed_error(moved)[4 * i + axis] =
                    error;
        }
    }
    CALL(nbody_step, bodies, velocities, moved, n, dt);
    expect_close(velocities, .relative = FLT_EPSILON);
    expect_close(moved, .relative = FLT_EPSILON);
    quantity("pairs", (double)n * n);
}

EXAMPLES("nbody") {
    check_nbody(3);
}

TEST("nbody", "few") {
    check_nbody(2);
    check_nbody(1);
    check_nbody(32);
}

TEST("nbody", "ragged") {
    check_nbody(257);
    check_nbody(1031);
}

TEST("nbody", "whole-tiles") {
    check_nbody(4352); // More bodies than fit in shared memory at once.
}

TEST("nbody", "speed") {
    constexpr int FLOPS_PER_PAIR = 20;
    int n = 1 << 17;
    TIMED(.flops = (double)FLOPS_PER_PAIR * n * n) check_nbody(n);
}

// Scatters the atoms over the map's area, on both sides of its plane and at least 1 from it.
static void scatter_atoms(atom *atoms, int count, float x_extent, float y_extent, float z) {
    for (atom *one = atoms; one < atoms + count; one++) {
        one->x = random_float(-1, x_extent + 1);
        one->y = random_float(-1, y_extent + 1);
        one->z = z + copysignf(random_float(1, 4), one->z);
        one->charge = copysignf(random_float(0.2F, 1), one->charge);
    }
}

static void check_coulomb(int atom_count, int width, int height) {
    begin_case("atom_count = %d, width = %d, height = %d", atom_count, width, height);
    float extent = random_float(20, 30);
    float spacing = extent / fmaxf(fmaxf(width, height), 32);
    float z = random_float(1, 2);
    buffer *atoms = INPUT("atoms", STRUCT_OF(F32, 4), atom_count);
    buffer *map = OUTPUT("map", F32, width, height, .picture = true);
    scatter_atoms(atoms->data, atom_count, width * spacing, height * spacing, z);

    // With every charge made small and positive, the potential is the error to allow. Rounding a
    // coordinate moves a point too, by no more than `extent` roundings of the minimum distance.
    float error = sum_error(atom_count) + 2 * extent * FLT_EPSILON;
    atom *errors = case_memory(atom_count, sizeof(atom));
    for (int j = 0; j < atom_count; j++) {
        errors[j] = ((atom *)atoms->data)[j];
        errors[j].charge = error * fabsf(errors[j].charge);
    }
    FOR_SAMPLED(strip, count_strips(width) * height) {
        int row = strip / count_strips(width);
        int first = strip % count_strips(width) * STRIP;
        REFERENCE(coulomb_reference(atoms->data, atom_count, expected(map), width, spacing, z, row,
                                    first));
        coulomb_reference(errors, atom_count, allowed_error(map), width, spacing, z, row, first);
    }
    CALL(coulomb_map, atoms, atom_count, map, width, height, spacing, z);
    expect_close(map, .relative = FLT_EPSILON);
    quantity("pairs", (double)atom_count * width * height);
}

EXAMPLES("coulomb") {
    check_coulomb(2, 3, 2);
    check_coulomb(2, 2, 3);
}

TEST("coulomb", "small") {
    check_coulomb(1, 8, 4);
    check_coulomb(2, 1, 1);
    check_coulomb(MAX_ATOMS, 5, 2);
}

TEST("coulomb", "ragged") {
    check_coulomb(37, 131, 77);
    check_coulomb(301, 3, 35);
    check_coulomb(5, 1031, 3);
    check_coulomb(1, 2, 4096);
}

TEST("coulomb", "wide") {
    check_coulomb(32, 4096, 32);
}

TEST("coulomb", "speed") {
    constexpr int FLOPS_PER_PAIR = 10;
    constexpr int SIDE = 2048;
    TIMED(.flops = (double)FLOPS_PER_PAIR * MAX_ATOMS * SIDE * SIDE)
    check_coulomb(MAX_ATOMS, SIDE, SIDE);
}

// Pure noise has the extreme levels and contrasts that the scene lacks.
typedef enum { PURE_NOISE, SCENE } subject;

// The scene is slow to compute, and each round of a timed case shows the same one.
static void add_scene(pixel *photo, int width, int height) {
    static pixel *scene;
    static int scene_width, scene_height;
    if (width != scene_width || height != scene_height) {
        free(scene);
        scene = calloc(width, height);
        ck_assert_ptr_nonnull(scene);
        scene_expose(scene, scene_width = width, scene_height = height);
    }
    const pixel *source = scene;
    for (int i = 0; i < width * height; i++) photo[i] += source[i];
}

// Inlined, GCC would merge two calls' loops into one that it cannot vectorise.
__attribute__((noinline)) static void add_neighbours(int *restrict sums, short *restrict weights,
                                                     const pixel *centres, const pixel *values) {
    for (int k = 0; k < STRIP; k++) {
        short difference = centres[k] - values[k], opposite = -difference;
        short contrast = difference > opposite ? difference : opposite;
        short weight = EDGE_CONTRAST - (contrast < EDGE_CONTRAST ? contrast : EDGE_CONTRAST);
        sums[k] += (short)(weight * values[k]);
        weights[k] += weight;
    }
}

// As denoise(), for the STRIP pixels from `at`, none of which is near an edge.
static void denoise_strip(const pixel *photo, pixel *smooth, int width, int at) {
    int sums[STRIP] = {};
    short weights[STRIP] = {};
    for (int dy = -RADIUS; dy <= RADIUS; dy++)
        for (int dx = -RADIUS; dx <= RADIUS; dx++)
            add_neighbours(sums, weights, photo + at, photo + at + dy * width + dx);
    // Numbers this small divide as floats without rounding up to the next whole number.
    pixel *results = smooth + at;
    for (int k = 0; k < STRIP; k++) {
        int rounded_sum = sums[k] + weights[k] / 2;
        results[k] = (pixel)((float)rounded_sum / weights[k]);
    }
}

// Every pixel of the result depends on all the others, so no sample can check it. This gives all of
// it sooner than the program does, which matters in each round of a timed case.
static void develop_vectorized(const pixel *photo, pixel *developed, int width, int height) {
    pixel *smooth = case_memory(width, height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width;) {
            bool inside =
                y >= RADIUS && y + RADIUS < height && x >= RADIUS && x + STRIP + RADIUS <= width;
            if (inside)
                denoise_strip(photo, smooth, width, y * width + x);
            else
                smooth[y * width + x] = denoise_pixel(photo, width, height, x, y);
            x += inside ? STRIP : 1;
        }
    finish_reference(smooth, developed, width, height);
}

// Times the program itself on bands of the photograph.
static void time_reference(const pixel *photo, int width, int height) {
    constexpr int ROWS = 8;
    pixel *developed = case_memory(width, ROWS), *smooth = case_memory(width, ROWS);
    FOR_SAMPLED(band, height / ROWS) {
        REFERENCE(develop_reference(photo + band * ROWS * width, developed, width, ROWS, smooth));
    }
}

static void check_develop(memory_space space, subject source, int width, int height) {
    begin_case("width = %d, height = %d", width, height);
    buffer *photo = INPUT("photo", U8, width, height, .space = space, .picture = true,
                          .high = source == SCENE ? NOISE_LEVELS : LEVELS - 1);
    buffer *developed = OUTPUT("developed", U8, width, height, .space = space, .picture = true);
    if (source == SCENE) add_scene(photo->data, width, height);
    develop_vectorized(photo->data, expected(developed), width, height);
    time_reference(photo->data, width, height);
    if (space == IN_MANAGED) {
        CALL(develop_managed, photo, developed, width, height);
    } else {
        buffer *scratch = SCRATCH("scratch", U8, 3 * photo->count);
        CALL(develop_fast, photo, developed, width, height, scratch);
    }
    expect_equal(developed);
    quantity("pixels", photo->count);
}

static void check_awkward_sizes(memory_space space) {
    check_develop(space, PURE_NOISE, 69, 35);
    check_develop(space, PURE_NOISE, 1, 1);
    check_develop(space, PURE_NOISE, 3, 70);
    check_develop(space, SCENE, 131, 2);
    // No block is as long as these rows and columns.
    check_develop(space, PURE_NOISE, 4096, 2);
    check_develop(space, PURE_NOISE, 2, 4096);
}

EXAMPLES("managed") {
    check_develop(IN_MANAGED, PURE_NOISE, 4, 3);
    check_develop(IN_MANAGED, PURE_NOISE, 8, 6);
}

TEST("managed", "ragged") {
    check_awkward_sizes(IN_MANAGED);
}

TEST("managed", "photo") {
    check_develop(IN_MANAGED, SCENE, 256, 192);
}

EXAMPLES("capstone") {
    check_develop(IN_PINNED, PURE_NOISE, 4, 3);
    check_develop(IN_PINNED, PURE_NOISE, 8, 6);
}

TEST("capstone", "ragged") {
    check_awkward_sizes(IN_PINNED);
}

TEST("capstone", "photo") {
    check_develop(IN_PINNED, SCENE, 256, 192);
}

TEST("capstone", "speed") {
    constexpr int WIDTH = 4096;
    constexpr int HEIGHT = 3072;
    TIMED(.bytes_in = WIDTH * HEIGHT, .bytes_out = WIDTH * HEIGHT)
    check_develop(IN_PINNED, SCENE, WIDTH, HEIGHT);
}
