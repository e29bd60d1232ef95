#include "lab.h"

void add_one(const int *x, int *y, int n) {
    // TODO: launch a kernel.
}
