// Lab 05 on the CPU: the answers that the tests expect.
#include "lab.h"

void blend_reference(const float *from, const float *to, float *out, int n, float weight) {
    for (int i = 0; i < n; i++) out[i] = from[i] + weight * (to[i] - from[i]);
}

void split_particles_reference(const particle *particles, particle_arrays arrays, int n) {
    for (int i = 0; i < n; i++) {
        arrays.x[i] = particles[i].x;
        arrays.y[i] = particles[i].y;
        arrays.z[i] = particles[i].z;
        arrays.vx[i] = particles[i].vx;
        arrays.vy[i] = particles[i].vy;
        arrays.vz[i] = particles[i].vz;
    }
}

void move_particles_reference(particle_arrays arrays, int n, float dt) {
    for (int i = 0; i < n; i++) {
        arrays.x[i] += dt * arrays.vx[i];
        arrays.y[i] += dt * arrays.vy[i];
        arrays.z[i] += dt * arrays.vz[i];
    }
}

void column_sums_reference(const int *matrix, int *sums, int rows, int columns) {
    for (int c = 0; c < columns; c++) sums[c] = 0;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < columns; c++) sums[c] += matrix[r * columns + c];
}

void row_sums_reference(const int *matrix, int *sums, int rows, int columns) {
    for (int r = 0; r < rows; r++) {
        sums[r] = 0;
        for (int c = 0; c < columns; c++) sums[r] += matrix[r * columns + c];
    }
}

// A CPU needs tiles too: within a band of a few rows, each cache line that it fetches is used up.
void transpose_reference(const float *in, float *out, int rows, int columns) {
    constexpr int BAND = 16;
    for (int top = 0; top < rows; top += BAND)
        for (int c = 0; c < columns; c++)
            for (int r = top; r < top + BAND && r < rows; r++)
                out[c * rows + r] = in[r * columns + c];
}
