// An inclusive scan of a whole array, with a warp for each segment. The contract is in lab.h.
#include "lab.h"

#define BLOCK_SIZE 256
#define SEGMENT 512 // The elements that one warp handles.

// Returns the sum of `value` over this lane and all lower ones.
__device__ int warp_scan(int value, int lane) {
    // TODO: scan with shuffles.
    return value;
}

__global__ void totals_kernel(const int *in, int *totals, int n) {
    // TODO: sum this warp's segment.
}

__global__ void scan_kernel(const int *in, int *out, int n, const int *scanned_totals) {
    // TODO: scan this warp's segment, starting from the sum of the segments before it.
}

void scan(const int *in, int *out, int n, int *scratch) {
    // TODO: find each segment's total.
    // TODO: scan the totals. There may be very many.
    // TODO: scan the segments.
}
