// The softmax of each row of a matrix. The contract is in lab.h.
#include <float.h>

#include "lab.h"

#define BLOCK_SIZE 256

// Summarizes some elements of a row: `sum` is the sum of exp(element - maximum).
struct softmax_state {
    float maximum, sum;
};

__device__ softmax_state merge_states(softmax_state a, softmax_state b) {
    // TODO: return the state of the elements of both `a` and `b`.
    return a;
}

__global__ void softmax_kernel(const float *in, float *out, int columns) {
    // TODO: compute the state of this thread's elements, in one pass.
    // TODO: merge the states of all the threads of the row.
    // TODO: write the results.
}

void softmax(const float *in, float *out, int rows, int columns) {
    // TODO: launch the kernel.
}
