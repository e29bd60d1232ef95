#include "lab.h"

void scale(const int *x, int *y, int n) {
    // TODO: launch a kernel.
}
