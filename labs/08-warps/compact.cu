// Stream compaction of the positive values, with a warp for each segment. The contract is in lab.h.
#include "lab.h"

#define BLOCK_SIZE 256
#define SEGMENT 512 // The elements that one warp handles.

// TODO: write the kernels. You may copy code from your scan.cu.

void keep_positive(const int *in, int *out, int n, int *kept, int *scratch) {
    // TODO: count what each segment keeps.
    // TODO: scan the counts, for each segment's output offset and the total.
    // TODO: write each kept value to its output index.
}
