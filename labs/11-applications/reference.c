// Lab 11 on the CPU: the answers that the tests expect, and the baseline times.
//
// A compiler may not reorder a floating-point sum, so it cannot vectorise a loop over the terms of
// one. The innermost loops here run over a strip of separate sums, which it can.
#include <math.h>

#include "lab.h"

void nbody_reference(const body *bodies, vector3 *velocities, body *moved, int n, float dt,
                     int first) {
    int count = n - first < STRIP ? n - first : STRIP;
    float x[STRIP], y[STRIP], z[STRIP];
    float ax[STRIP] = {}, ay[STRIP] = {}, az[STRIP] = {};
    for (int k = 0; k < count; k++) {
        x[k] = bodies[first + k].x;
        y[k] = bodies[first + k].y;
        z[k] = bodies[first + k].z;
    }
    for (int j = 0; j < n; j++) {
        body other = bodies[j];
        for (int k = 0; k < count; k++) {
            float dx = other.x - x[k], dy = other.y - y[k], dz = other.z - z[k];
            float squared = dx * dx + dy * dy + dz * dz + SOFTENING_SQUARED;
            float pull = other.mass / (squared * sqrtf(squared));
            ax[k] += pull * dx;
            ay[k] += pull * dy;
            az[k] += pull * dz;
        }
    }
    for (int k = 0; k < count; k++) {
        vector3 *v = &velocities[first + k];
        *v = (vector3){v->x + dt * ax[k], v->y + dt * ay[k], v->z + dt * az[k]};
        moved[first + k] =
            (body){x[k] + dt * v->x, y[k] + dt * v->y, z[k] + dt * v->z, bodies[first + k].mass};
    }
}

void coulomb_reference(const atom *atoms, int atom_count, float *map, int width, float spacing,
                       float z, int row, int first) {
    int count = width - first < STRIP ? width - first : STRIP;
    float x[STRIP];
    float potential[STRIP] = {};
    for (int k = 0; k < count; k++) x[k] = (first + k) * spacing;
    for (int j = 0; j < atom_count; j++) {
        atom source = atoms[j];
        float dy = row * spacing - source.y, dz = z - source.z;
        float to_row_squared = dy * dy + dz * dz;
        for (int k = 0; k < count; k++) {
            float dx = x[k] - source.x;
            potential[k] += source.charge / sqrtf(dx * dx + to_row_squared);
        }
    }
    for (int k = 0; k < count; k++) map[row * width + first + k] = potential[k];
}

void finish_reference(const pixel *smooth, pixel *developed, int width, int height) {
    unsigned counts[LEVELS];
    pixel curve[LEVELS];
    sharpen(smooth, developed, width, height);
    count_levels(developed, width * height, counts);
    build_curve(counts, width * height, curve);
    apply_curve(developed, width * height, curve);
}

void develop_reference(const pixel *photo, pixel *developed, int width, int height, pixel *smooth) {
    denoise(photo, smooth, width, height);
    finish_reference(smooth, developed, width, height);
}
