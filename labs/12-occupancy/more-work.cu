// Convert integers to Gray code, with a small grid that the tests choose. The contract is in lab.h.
//
// This is correct, but each thread has only 4 bytes in flight.
// TODO: give each thread at least 32 bytes in flight, and keep the accesses coalesced.
#include "lab.h"

__device__ unsigned convert_to_gray(unsigned value) {
    return value ^ (value >> 1);
}

__global__ void encode_gray(const unsigned *in, unsigned *out, int n) {
    int thread_count = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += thread_count)
        out[i] = convert_to_gray(in[i]);
}
