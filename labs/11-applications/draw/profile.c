// Times each stage of the CPU program, and says what porting it alone could gain.
// usage: gpulab run draw/profile.c
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "../scene.h"

enum { WIDTH = 4096, HEIGHT = 3072, PIXELS = WIDTH * HEIGHT, STAGES = 5, ROUNDS = 3 };

static const char *const NAMES[STAGES] = {"denoise", "sharpen", "count_levels", "build_curve",
                                          "apply_curve"};

// These are not static, so that the compiler cannot drop the work whose result goes unused.
pixel photo[PIXELS], smooth[PIXELS], developed[PIXELS], curve[LEVELS];
unsigned counts[LEVELS];

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static double time_stage(int stage) {
    double start = milliseconds();
    switch (stage) {
    case 0: denoise(photo, smooth, WIDTH, HEIGHT); break;
    case 1: sharpen(smooth, developed, WIDTH, HEIGHT); break;
    case 2: count_levels(developed, PIXELS, counts); break;
    case 3: build_curve(counts, PIXELS, curve); break;
    default: apply_curve(developed, PIXELS, curve); break;
    }
    return milliseconds() - start;
}

int main(void) {
    for (int i = 0; i < PIXELS; i++) photo[i] = rand() % NOISE_LEVELS;
    scene_expose(photo, WIDTH, HEIGHT);

    // The first round pays for touching each page of memory, so keep each stage's minimum time.
    double min_time[STAGES];
    for (int round = 0; round < ROUNDS; round++)
        for (int stage = 0; stage < STAGES; stage++)
            min_time[stage] = fmin(time_stage(stage), round ? min_time[stage] : INFINITY);

    double total = 0;
    for (int stage = 0; stage < STAGES; stage++) total += min_time[stage];
    printf("%-14s %9s %7s   speedup if it took no time\n", "stage", "ms", "share");
    for (int stage = 0; stage < STAGES; stage++)
        printf("%-14s %9.3f %6.1f%%   %.2f\n", NAMES[stage], min_time[stage],
               100 * min_time[stage] / total, total / (total - min_time[stage]));
}
