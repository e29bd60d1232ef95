// Subtract the minimum of an array from every element. The contract is in lab.h.
#include <limits.h>

#include "lab.h"

#define BLOCK_SIZE 256

// TODO: write the kernels.

void subtract_least(int *values, int n, int *least) {
    // TODO: find the minimum, using many blocks.
    // TODO: once it is known for certain, subtract it from every element.
}
