// Online reductions, rows in registers, and quantization.
#include <float.h>
#include <math.h>

#include "example.h"

#define ALL 0xffffffffU
#define N 128

// [merge]
struct state {
    float scale, sum; // sum of (x / scale)^2
};

__device__ state merge(state a, state b) {
    float scale = fmaxf(a.scale, b.scale);
    float ra = a.scale / scale, rb = b.scale / scale;
    return {scale, a.sum * ra * ra + b.sum * rb * rb};
}
// [end]

__global__ void compute_norm(const float *x, float *norm) {
    // [online]
    state s = {FLT_MIN, 0};
    for (int j = threadIdx.x; j < N; j += 32)
        s = merge(s, {fabsf(x[j]), 1});
    for (int bit = 16; bit > 0; bit /= 2)
        s = merge(s, {__shfl_xor_sync(ALL, s.scale, bit),
                      __shfl_xor_sync(ALL, s.sum, bit)});
    // [end]
    if (threadIdx.x == 0) *norm = s.scale * sqrtf(s.sum);
}

__device__ float reduce_max(float value) {
    for (int bit = 16; bit > 0; bit /= 2)
        value = fmaxf(value, __shfl_xor_sync(ALL, value, bit));
    return value;
}

__global__ void quantize(const float *x, signed char *q) {
    int lane = threadIdx.x;
    // [registers]
    float row[4], largest = FLT_MIN;
#pragma unroll
    for (int k = 0; k < 4; k++) {
        row[k] = x[32 * k + lane];
        largest = fmaxf(largest, fabsf(row[k]));
    }
    float scale = reduce_max(largest) / 127;
#pragma unroll
    for (int k = 0; k < 4; k++)
        q[32 * k + lane] = rintf(row[k] / scale);
    // [end]
}

__global__ void sum_bytes(const signed char *q, float *total) {
    float sum = 0;
    // [unpack]
    int4 v = ((const int4 *)q)[threadIdx.x];
    int words[4] = {v.x, v.y, v.z, v.w};
#pragma unroll
    for (int k = 0; k < 16; k++)
        sum += (signed char)(words[k / 4] >> 8 * (k % 4));
    // [end]
    atomicAdd(total, sum);
}

int main(void) {
    float *x = counting<float>(N), *result = counting<float>(2);
    signed char *q = counting<signed char>(N);
    for (int j = 0; j < N; j++) x[j] *= -2;
    compute_norm<<<1, 32>>>(x, &result[1]);
    quantize<<<1, 32>>>(x, q);
    sum_bytes<<<1, N / 16>>>(q, &result[0]);
    wait_for_gpu();
    assert(result[0] == -N * (N - 1) / 2);
    double squares = 4.0 * (N - 1) * N * (2 * N - 1) / 6;
    assert(fabs(result[1] - sqrt(squares)) < 0.01);
    CUDA_CHECK(cudaFree(x));
    CUDA_CHECK(cudaFree(result));
    CUDA_CHECK(cudaFree(q));
}
