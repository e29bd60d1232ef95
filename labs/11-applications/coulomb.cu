// The electric potential of a molecule, on a plane. The contract is in lab.h.
#include "lab.h"

__global__ void potential_kernel(const atom *atoms, int atom_count, float *map, int width,
                                 int height, float spacing, float z) {
    // TODO: first get it right, with one point for each thread.

    // TODO: then give each thread several points of one row, and compute their common terms only
    // once. Keep the stores coalesced.
}

void coulomb_map(const atom *atoms, int atom_count, float *map, int width, int height,
                 float spacing, float z) {
    // TODO: launch enough threads to cover the map.
}
