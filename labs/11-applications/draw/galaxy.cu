// Draws galaxy.bmp: the trails of two discs of stars as they pass each other.
// usage: gpulab run draw/galaxy.cu nbody.cu
#include "../lab.h"
#include "bitmap.h"

constexpr int STARS = 512, STEPS = 120, SIDE = 480;

static uint32_t picture[SIDE * SIDE];
static float glow[2][SIDE * SIDE]; // From each galaxy.

// The first body is a heavy core, and the others circle it, spaced by the golden angle.
static void make_galaxy(body *bodies, vector3 *velocities, int count, float side) {
    for (int i = 0; i < count; i++) {
        float radius = i ? 0.2F + 0.6F * i / count : 0, angle = 2.39996F * i;
        float speed = radius / powf(radius * radius + SOFTENING_SQUARED, 0.75F);
        bodies[i] = {side * 1.2F + radius * cosf(angle), side * -0.9F + radius * sinf(angle), 0,
                     i ? 0.02F / count : 1};
        velocities[i] = {side * -0.05F - speed * sinf(angle), side * 0.52F + speed * cosf(angle),
                         0};
    }
}

static void expose(const body *bodies, float brightness) {
    for (int i = 0; i < STARS; i++) {
        float x = SIDE * (0.5F + bodies[i].x / 6), y = SIDE * (0.5F + bodies[i].y / 6);
        if (x >= 0 && x < SIDE && y >= 0 && y < SIDE)
            glow[i / (STARS / 2)][(int)y * SIDE + (int)x] += brightness;
    }
}

int main(void) {
    body *now, *next;
    vector3 *velocities;
    CUDA_CHECK(cudaMallocManaged(&now, STARS * sizeof(body)));
    CUDA_CHECK(cudaMallocManaged(&next, STARS * sizeof(body)));
    CUDA_CHECK(cudaMallocManaged(&velocities, STARS * sizeof(vector3)));
    make_galaxy(now, velocities, STARS / 2, 1);
    make_galaxy(now + STARS / 2, velocities + STARS / 2, STARS / 2, -1);

    for (int step = 1; step <= STEPS; step++) {
        nbody_step(now, velocities, next, STARS, 0.04F);
        CUDA_CHECK(cudaDeviceSynchronize());
        body *before = now;
        now = next;
        next = before;
        expose(now, powf((float)step / STEPS, 6));
    }

    for (int i = 0; i < SIDE * SIDE; i++)
        picture[i] = colour(glow[0][i] + 0.4F * glow[1][i], 0.7F * (glow[0][i] + glow[1][i]),
                            0.3F * glow[0][i] + glow[1][i] + 0.1F);
    write_bitmap("galaxy.bmp", picture, SIDE, SIDE);
    CUDA_CHECK(cudaFree(now));
    CUDA_CHECK(cudaFree(next));
    CUDA_CHECK(cudaFree(velocities));
}
