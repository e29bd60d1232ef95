/* A kernel that keeps VALUE_COUNT values live in each thread. Each including file has its own. */
#pragma once

template <int COUNT> __device__ __forceinline__ void mix_values(int *values, int step_count) {
    int state[COUNT], checksum = 0;
#pragma unroll
    for (int i = 0; i < COUNT; i++) state[i] = values[i];
#pragma unroll 1
    for (int step = 0; step < step_count; step++)
#pragma unroll
        for (int i = 0; i < COUNT; i++) state[i] = state[i] * 3 ^ state[(i + 1) % COUNT];
#pragma unroll
    for (int i = 0; i < COUNT; i++) checksum += state[i];
    if (checksum) values[0] = checksum;
}

static __global__ void mix_in_file(int *values, int step_count) {
    mix_values<VALUE_COUNT>(values, step_count);
}
