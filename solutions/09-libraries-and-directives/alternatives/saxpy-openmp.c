// `loop` leaves it to the compiler to choose how the iterations are distributed.
#include "lab.h"

void saxpy_openmp(int n, float a, const float *x, float *y) {
#pragma omp target is_device_ptr(x, y)
#pragma omp teams loop
    for (int i = 0; i < n; i++) y[i] += a * x[i];
}
