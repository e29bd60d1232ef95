// Matrix multiplication on the CPU, and a tiled loop for another
// problem.
#include <math.h>

#include "example.h"

#define TILE 64

void multiply(const float *a, const float *b, float *c, int m,
              int n, int k) {
    // [cpu]
    for (int row = 0; row < m; row++)
        for (int column = 0; column < n; column++) {
            float sum = 0;
            for (int i = 0; i < k; i++)
                sum += a[row * k + i] * b[i * n + column];
            c[row * n + column] = sum;
        }
    // [end]
}

__global__ void nearest(const float *sites, int count, float *out,
                        int n) {
    __shared__ float tile[TILE];
    int t = threadIdx.x, index = blockIdx.x * TILE + t;
    float point = index;
    // [tiled]
    float minimum = INFINITY;
    for (int start = 0; start < count; start += TILE) {
        int j = start + t;
        tile[t] = j < count ? sites[j] : INFINITY; // Neutral.
        __syncthreads(); // The tile is full.
        for (int i = 0; i < TILE; i++)
            minimum = fminf(minimum, fabsf(point - tile[i]));
        __syncthreads(); // The tile may be overwritten.
    }
    if (index < n) out[index] = minimum;
    // [end]
}

__global__ void nearest_buffered(const float *sites, int count,
                                 float first, float *out) {
    int t = threadIdx.x;
    float point = first + t, minimum = INFINITY;
    // [buffered]
    __shared__ float tile[2][TILE];
    float staged = t < count ? sites[t] : INFINITY; // Prologue.
    for (int step = 0; step * TILE < count; step++) {
        float *buffer = tile[step % 2];
        buffer[t] = staged; // The warp waits for its load here.
        __syncthreads();    // The only barrier of the step.

        int j = (step + 1) * TILE + t;
        staged = j < count ? sites[j] : INFINITY; // Prefetch.
        for (int i = 0; i < TILE; i++)
            minimum = fminf(minimum, fabsf(point - buffer[i]));
    }
    // [end]
    out[t] = minimum;
}

__global__ void arrays(float *values, int chosen) {
    // [registers]
    float fast[4], slow[4];
    for (int i = 0; i < 4; i++) fast[i] = slow[i] = values[i];

    values[4] = fast[2];      // A constant index: a register.
    values[5] = slow[chosen]; // Not constant: local memory.
    // [end]
}

int main(void) {
    float *sites = counting<float>(70);
    float *out = counting<float>(100), product[4];
    nearest<<<2, TILE>>>(sites, 70, out, 100);
    nearest_buffered<<<1, TILE>>>(sites, 70, 80, out);
    arrays<<<1, 1>>>(sites, 3);
    wait_for_gpu();
    multiply(sites, sites, product, 2, 2, 2);
    assert(out[TILE - 1] == 80 + TILE - 1 - 69);
    assert(out[99] == 30 && sites[5] == 3 && product[3] == 11);
    CUDA_CHECK(cudaFree(sites));
    CUDA_CHECK(cudaFree(out));
}
