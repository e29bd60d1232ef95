// Lab 06 on the CPU: the answers that the tests expect.
#include "lab.h"

// The innermost loop runs along rows of b and c, so its accesses are sequential.
void matmul_reference(const float *a, const float *b, float *c, int m, int n, int k) {
    for (int row = 0; row < m; row++) {
        for (int column = 0; column < n; column++) c[row * n + column] = 0;
        for (int i = 0; i < k; i++)
            for (int column = 0; column < n; column++)
                c[row * n + column] += a[row * k + i] * b[i * n + column];
    }
}

void dot_products_reference(const float *a, const float *b, float *c, int m, int n, int k) {
    for (int row = 0; row < m; row++) {
        for (int column = 0; column < n; column++) {
            float sum = 0;
            for (int i = 0; i < k; i++) sum += a[row * k + i] * b[column * k + i];
            c[row * n + column] = sum;
        }
    }
}
