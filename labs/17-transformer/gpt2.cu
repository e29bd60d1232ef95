// One decoding step of GPT-2. The contracts are in lab.h. This file is compiled on its own, so copy
// in what you need from the earlier tasks.
#include "lab.h"

#define BLOCK_SIZE 256

void linear(const float *weights, const float *bias, const float *x, float *y, int rows,
            int columns) {
    // TODO: launch a matrix-vector product.
}

void gpt2_step(gpt2_model model, int token, int position, float *keys, float *values, float *hidden,
               gpt2_scratch scratch) {
    // TODO: embed the token into the residual stream.
    for (int layer = 0; layer < model.layers; layer++) {
        // TODO: normalize, and compute the query. Compute the key and the value into the cache.
        // TODO: attend to positions 0 to `position`, project, and add to the residual stream.
        // TODO: normalize, apply the MLP, and add to the residual stream.
    }
    // TODO: normalize into `hidden`.
}
