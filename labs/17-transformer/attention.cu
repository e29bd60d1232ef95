// Fused causal attention, which never stores the matrix of scores. The contract is in lab.h.
#include "lab.h"

#define BLOCK_SIZE 128

__global__ void attention_kernel(const float *queries, const float *keys, const float *values,
                                 float *out, int length) {
    // TODO: load this block's queries.
    // TODO: for each tile of keys and values that one of them attends to:
    //       load it into shared memory, compute and mask the scores, and update each query's
    //       maximum, sum and accumulators.
    // TODO: normalize the accumulators, and store them.
}

void causal_attention(const float *queries, const float *keys, const float *values, float *out,
                      int heads, int length) {
    // TODO: launch the kernel.
}
