// Draws planet.bmp: a photograph, and beside it what your program makes of it.
// usage: gpulab run draw/planet.cu capstone.cu
#include "../lab.h"
#include "../scene.h"
#include "bitmap.h"

constexpr int WIDTH = 320, HEIGHT = 240, PIXELS = WIDTH * HEIGHT;

static uint32_t picture[HEIGHT][2][WIDTH];

int main(void) {
    pixel *images, *scratch;
    CUDA_CHECK(cudaMallocHost(&images, 2 * PIXELS));
    CUDA_CHECK(cudaMalloc(&scratch, 3 * PIXELS));
    for (int i = 0; i < PIXELS; i++) images[i] = rand() % NOISE_LEVELS;
    scene_expose(images, WIDTH, HEIGHT);

    develop_fast(images, images + PIXELS, WIDTH, HEIGHT, scratch);

    for (int i = 0; i < 2 * PIXELS; i++) {
        float grey = images[i] / (float)(LEVELS - 1);
        picture[i % PIXELS / WIDTH][i / PIXELS][i % WIDTH] = colour(grey, grey, grey);
    }
    write_bitmap("planet.bmp", picture[0][0], 2 * WIDTH, HEIGHT);
    CUDA_CHECK(cudaFreeHost(images));
    CUDA_CHECK(cudaFree(scratch));
}
