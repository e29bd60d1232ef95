// Transpose a matrix, nearly as fast as the GPU can copy it. The contract is in lab.h.
#include "lab.h"

// TODO: start from your answer to tiled-transpose, and remove its bank conflicts.
// TODO: for speed, have each thread move several elements.

void transpose(const float *in, float *out, int rows, int columns) {}
