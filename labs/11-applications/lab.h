/**
 * @file 11-applications/lab.h
 * Lab 11: gravity, electrostatics, and porting a whole program.
 *
 * Where a task has several sizes, the simulator tests the maximum of each, but not of all at once.
 */
#ifndef LAB_11_H
#define LAB_11_H

#include "../common.h"
#include "develop.h"

/** Added to each squared distance, so that the force between coincident bodies is finite. */
#define SOFTENING_SQUARED 0.01F

/** The maximum number of atoms in a molecule. */
#define MAX_ATOMS 4000

/** A point mass. Its alignment lets one instruction load all 16 bytes. */
typedef struct __attribute__((aligned(16))) {
    float x, y, z;
    float mass; /**< Positive. */
} body;

/** A velocity or an acceleration. */
typedef struct {
    float x, y, z;
} vector3;

/** A point charge, aligned as a ::body is. */
typedef struct __attribute__((aligned(16))) {
    float x, y, z;
    float charge;
} atom;

/**
 * Task `nbody`. Advances `n` bodies by one time step, under each other's gravity.
 *
 * With `d` as the vector from body i to body j, the acceleration of body i is the sum over all j of
 * `mass[j] * d / pow(d.d + SOFTENING_SQUARED, 1.5)`. Its velocity gains `dt` times that. Its
 * position then gains `dt` times the new velocity. The call may return before its kernel ends.
 *
 * @param[in]     bodies     `n` bodies in device memory.
 * @param[in,out] velocities One for each body, in device memory.
 * @param[out]    moved      `n` bodies in device memory: the new positions, with the
 * masses.
 * @param         n          From 1 to 131,072. The simulator tests up to 4,352.
 * @param         dt         The time step.
 */
LAB_FUNCTION void nbody_step(const body *bodies, vector3 *velocities, body *moved, int n, float dt);

/**
 * Task `coulomb`. Maps a molecule's electric potential on a plane.
 *
 * `map[row * width + column]` is the sum over all atoms of `charge / distance`, at the point
 * (`column * spacing`, `row * spacing`, `z`). No atom lies in the plane. The call may return
 * before its kernel ends.
 *
 * @param[in]  atoms      `atom_count` atoms in device memory.
 * @param      atom_count From 1 to #MAX_ATOMS.
 * @param[out] map        `width * height` numbers in device memory.
 * @param      width      From 1 to 4096.
 * @param      height     From 1 to 4096.
 * @param      spacing    The distance between neighbouring points.
 * @param      z          Where the plane lies.
 */
LAB_FUNCTION void coulomb_map(const atom *atoms, int atom_count, float *map, int width, int height,
                              float spacing, float z);

/**
 * Task `managed`. Gives exactly the result of develop_reference(), with the stage that takes
 * longest run on the GPU, and no explicit copy of an image. It frees what it allocates.
 *
 * @param[in]  photo     `width * height` pixels in managed memory, row by row.
 * @param[out] developed As many pixels in managed memory. The host reads them on return.
 * @param      width     From 1 to 4096.
 * @param      height    From 1 to 4096.
 */
LAB_FUNCTION void develop_managed(const pixel *photo, pixel *developed, int width, int height);

/**
 * Task `capstone`. Gives exactly the result of develop_reference(), as fast as you can. The whole
 * call is timed, copies included.
 *
 * @param[in]  photo     `width * height` pixels in pinned host memory, row by row.
 * @param[out] developed As many pixels in pinned host memory. The host reads them on return.
 * @param      width     From 1 to 4096.
 * @param      height    From 1 to 4096.
 * @param      scratch   `3 * width * height` pixels in device memory, from cudaMalloc.
 */
LAB_FUNCTION void develop_fast(const pixel *photo, pixel *developed, int width, int height,
                               pixel *scratch);

/** The references work on this many neighbouring outputs at once, with vector instructions. */
#define STRIP 64

/** The CPU reference for nbody_step(), for the #STRIP bodies from `first` on, or the last few. */
void nbody_reference(const body *bodies, vector3 *velocities, body *moved, int n, float dt,
                     int first);
/** The CPU reference for coulomb_map(), for up to #STRIP points of a row from `first` on. */
void coulomb_reference(const atom *atoms, int atom_count, float *map, int width, float spacing,
                       float z, int row, int first);
/** The program to port. `smooth` is a buffer for one more image. */
void develop_reference(const pixel *photo, pixel *developed, int width, int height, pixel *smooth);
/** The stages of develop_reference() after the first. */
void finish_reference(const pixel *smooth, pixel *developed, int width, int height);

#endif
