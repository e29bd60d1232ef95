// Add amounts to totals, whatever grid the caller launches. The contract is in lab.h.
#include "lab.h"

__global__ void deposit(int *totals, const int *amounts, int *workers, int n) {
    // TODO: update this thread's elements and their `workers`. It may have many, one or none.
}
