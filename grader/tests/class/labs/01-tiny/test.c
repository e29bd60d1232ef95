#include "harness.h"
#include "lab.h"

static void reference(const int *x, int *y, int n, int factor, int term) {
    for (int i = 0; i < n; i++) y[i] = factor * x[i] + term;
}

static void check_scale(int n) {
    begin_case("n = %d", n);
    buffer *x = INPUT("x", I32, n), *y = OUTPUT("y", I32, n);
    REFERENCE(reference(x->data, expected(y), n, 2, 0));
    CALL(scale, x, y, n);
    expect_equal(y);
}

TEST("scale", "whole-blocks") {
    check_scale(1024);
}

TEST("scale", "ragged") {
    check_scale(1000);
}

TEST("scale", "speed") {
    int n = 1 << 25;
    TIMED(.bytes = 2.0 * sizeof(int) * n) check_scale(n);
}

TEST("add-one", "all") {
    int n = 300;
    begin_case("n = %d", n);
    buffer *x = INPUT("x", I32, n), *y = OUTPUT("y", I32, n);
    reference(x->data, expected(y), n, 1, 1);
    CALL(add_one, x, y, n);
    expect_equal(y);
}
