// Draws molecule.bmp: the potential beside a model of DNA, with a few positive ions placed where it
// is lowest. Red is negative and blue is positive.
// usage: gpulab run draw/molecule.cu coulomb.cu
#include "../lab.h"
#include "bitmap.h"

constexpr int RUNGS = 20, IONS = 4, WIDTH = 640, HEIGHT = 240;

static const float SPACING = 0.14F; // In angstroms, as all lengths here are.
static const float PLANE = 11;

static uint32_t picture[WIDTH * HEIGHT];

// Two strands of negative phosphate groups wind round a core, which stands in for all that
// neutralises them.
static int make_helix(atom *atoms) {
    int count = 0;
    for (int rung = 0; rung < RUNGS; rung++) {
        float x = 11 + 3.4F * rung, y = HEIGHT * SPACING / 2;
        for (int strand = 0; strand < 2; strand++) {
            float angle = 0.6F * rung + 2.4F * strand;
            atoms[count++] = {x, y + 9 * cosf(angle), 9 * sinf(angle), -1};
        }
        atoms[count++] = {x, y, 0, 1.76F};
    }
    return count;
}

static atom ion_at_lowest(const float *map) {
    int lowest = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        if (map[i] < map[lowest]) lowest = i;
    return {lowest % WIDTH * SPACING, lowest / WIDTH * SPACING, PLANE + 1, 0.5F};
}

int main(void) {
    atom *atoms;
    float *map;
    CUDA_CHECK(cudaMallocManaged(&atoms, MAX_ATOMS * sizeof(atom)));
    CUDA_CHECK(cudaMallocManaged(&map, WIDTH * HEIGHT * sizeof(float)));
    int count = make_helix(atoms);

    for (int placed = 0; placed <= IONS; placed++) {
        if (placed) atoms[count++] = ion_at_lowest(map);
        coulomb_map(atoms, count, map, WIDTH, HEIGHT, SPACING, PLANE);
        CUDA_CHECK(cudaDeviceSynchronize());
    }

    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        float band = roundf(32 * map[i]) / 10; // Steps of colour make contour lines.
        picture[i] = colour(1 - band, 1 - 0.8F * fabsf(band), 1 + band);
    }
    write_bitmap("molecule.bmp", picture, WIDTH, HEIGHT);
    CUDA_CHECK(cudaFree(atoms));
    CUDA_CHECK(cudaFree(map));
}
