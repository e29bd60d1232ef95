// The tests of lab 09.
#include "harness.h"
#include "lab.h"

// Counts are NaN on a GPU, where the simulator has already passed the same case.
static void expect_only_cublas(double flops) {
    expect(!(counted("threads") > 0), "the task is to call cuBLAS, but a kernel of yours ran");
    expect(!(counted("fp32_flops") < flops), "the answer is right, but cuBLAS did not compute it");
}

static void expect_regions(int min_count) {
    expect(!(counted("launches") < min_count),
           "the answer is right, but the host computed it: the GPU ran %g loops, and needs to run "
           "at least %d",
           counted("launches"), min_count);
}

typedef enum { WITH_CUBLAS, WITH_OPENACC, WITH_OPENMP } saxpy_api;

static void check_saxpy(saxpy_api api, int n) {
    begin_case("n = %d", n);
    allow_any_values();
    float a = random_float(1.5F, 3);
    buffer *x = INPUT("x", F32, n);
    buffer *y = INOUT("y", F32, n);
    REFERENCE(saxpy_reference(n, a, x->data, expected(y)));
    switch (api) {
    case WITH_CUBLAS: CALL(saxpy_cublas, A_CUBLAS_HANDLE, n, a, x, y); break;
    case WITH_OPENACC: CALL(saxpy_openacc, n, a, x, y); break;
    case WITH_OPENMP: CALL(saxpy_openmp, n, a, x, y); break;
    }
    // A GPU rounds a * x + y once, and the CPU twice. No term is larger than 4.
    expect_close(y, .absolute = 4 * FLT_EPSILON);
    if (api == WITH_CUBLAS)
        expect_only_cublas(2.0 * n);
    else
        expect_regions(1);
    expect(!(counted("d2h_bytes") >= 1024), "the arrays must stay on the device");
}

static void check_small_saxpys(saxpy_api api) {
    check_saxpy(api, 1000);
    check_saxpy(api, 1);
    check_saxpy(api, 37);
}

static void time_saxpy(saxpy_api api) {
    int n = 1 << 26;
    TIMED(.bytes = 3.0 * sizeof(float) * n) check_saxpy(api, n);
}

EXAMPLES("saxpy-cublas") {
    check_saxpy(WITH_CUBLAS, 4);
}

TEST("saxpy-cublas", "small") {
    check_small_saxpys(WITH_CUBLAS);
}

TEST("saxpy-cublas", "large") {
    check_saxpy(WITH_CUBLAS, PAST_A_FIXED_GRID);
}

TEST("saxpy-cublas", "speed") {
    time_saxpy(WITH_CUBLAS);
}

EXAMPLES("saxpy-openacc") {
    check_saxpy(WITH_OPENACC, 4);
}

TEST("saxpy-openacc", "small") {
    check_small_saxpys(WITH_OPENACC);
}

TEST("saxpy-openacc", "large") {
    check_saxpy(WITH_OPENACC, PAST_A_FIXED_GRID);
}

TEST("saxpy-openacc", "speed") {
    time_saxpy(WITH_OPENACC);
}

EXAMPLES("saxpy-openmp") {
    check_saxpy(WITH_OPENMP, 4);
}

TEST("saxpy-openmp", "small") {
    check_small_saxpys(WITH_OPENMP);
}

TEST("saxpy-openmp", "large") {
    check_saxpy(WITH_OPENMP, PAST_A_FIXED_GRID);
}

TEST("saxpy-openmp", "speed") {
    time_saxpy(WITH_OPENMP);
}

static void check_gemm(int m, int n, int k) {
    begin_case("m = %d, n = %d, k = %d", m, n, k);
    allow_any_values();
    buffer *a = INPUT("a", F32, k, m);
    buffer *b = INPUT("b", F32, n, k);
    buffer *c = OUTPUT("c", F32, n, m);
    const float *a_rows = a->data;
    float *c_rows = expected(c);
    FOR_SAMPLED(row, m) {
        REFERENCE(gemm_row_reference(a_rows + row * k, b->data, c_rows + row * n, n, k));
    }
    CALL(gemm, A_CUBLAS_HANDLE, a, b, c, m, n, k);
    // k roundings, of sums near sqrt(k) / 3, add up at random to about k / 10 epsilons. The limit
    // is forty times that. TF32 and half precision are out by about 800 sqrt(k) epsilons.
    expect_close(c, .absolute = 4.0 * k * FLT_EPSILON);
    expect_only_cublas(2.0 * m * n * k);
}

EXAMPLES("gemm") {
    check_gemm(2, 2, 2);
    check_gemm(2, 3, 4);
}

TEST("gemm", "square") {
    check_gemm(4, 4, 4);
    check_gemm(1, 1, 1);
    check_gemm(64, 64, 64);
}

TEST("gemm", "oblong") {
    check_gemm(2, 3, 5);
    check_gemm(33, 1, 17);
    check_gemm(1, 40, 7);
    check_gemm(150, 131, 70);
}

TEST("gemm", "speed") {
    int n = 4096;
    TIMED(.m = n, .n = n, .k = n) check_gemm(n, n, n);
}

static void check_jacobi(int width, int height, int sweeps) {
    begin_case("width = %d, height = %d, sweeps = %d", width, height, sweeps);
    buffer *plate = INOUT("plate", F32, width, height, .space = IN_PAGEABLE, .low = 0, .high = 100);
    quantity("plate_bytes", (double)sizeof(float) * width * height);
    float expected_result = jacobi_reference(expected(plate), width, height, sweeps);
    float change = CALL_FOR(float, jacobi, plate, width, height, sweeps);
    // A sweep rounds three sums of up to 400, and averaging never makes an error grow.
    double allowed = 200.0 * sweeps * FLT_EPSILON;
    expect_close(plate, .absolute = allowed);
    expect_value("the last sweep's largest change", change, expected_result, 2 * allowed);
    expect_regions(sweeps);
}

EXAMPLES("jacobi") {
    check_jacobi(4, 3, 1);
    check_jacobi(4, 4, 2);
    check_jacobi(4, 4, 3);
}

TEST("jacobi", "one-sweep") {
    check_jacobi(6, 5, 1);
    check_jacobi(3, 3, 1);
    check_jacobi(35, 70, 1);
}

TEST("jacobi", "few-sweeps") {
    check_jacobi(9, 6, 2);
    check_jacobi(40, 3, 3);
    check_jacobi(33, 47, 6);
}

TEST("jacobi", "many-sweeps") {
    check_jacobi(201, 130, 41);
}

static void check_option(int paths, int steps) {
    begin_case("paths = %d, steps = %d", paths, steps);
    // The strike is low enough that few paths pay nothing.
    asian_option option = {random_float(90, 110), random_float(50, 70), random_float(0.03F, 0.08F),
                           random_float(0.15F, 0.3F), random_float(1.2F, 2)};
    unsigned long long seed =
        (unsigned long long)random_int(1, 1 << 30) << 32 | random_int(1, 1 << 30);
    buffer *payoffs = OUTPUT("payoffs", F32, paths);
    quantity("paths", paths);
    quantity("draws", (double)paths * steps);
    float expected_result = price_option_reference(option, seed, paths, steps, expected(payoffs));
    float price =
        CALL_FOR(float, price_option,
                 BY_VALUE(option.spot, option.strike, option.rate, option.volatility, option.years),
                 seed, paths, steps, payoffs);
    // cuRAND's quick sine is good to 1e-6, and each step adds such an error to a price near 100.
    expect_close(payoffs, .absolute = 0.01, .relative = 1e-4);
    // That also covers a plain sum of floats in any order.
    expect_value("the price", price, expected_result, 0.01 + 1e-4 * expected_result);
    expect(!(counted("fp32_flops") + counted("fp64_flops") < (double)paths * steps),
           "the answer is right, but no kernel followed the paths");
}

EXAMPLES("monte-carlo") {
    check_option(4, 1);
    check_option(4, 2);
}

TEST("monte-carlo", "one-step") {
    check_option(100, 1);
    check_option(1, 1);
}

TEST("monte-carlo", "many-paths") {
    check_option(17001, 3);
}

TEST("monte-carlo", "many-steps") {
    // So many steps that a few doubles before the loop, even a call of pow, count for little.
    check_option(261, 500);
}
