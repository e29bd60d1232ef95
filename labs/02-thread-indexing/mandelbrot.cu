// Draw the Mandelbrot set. The contract is in lab.h.
#include "lab.h"

// TODO: write a kernel that computes one pixel's count in each thread.

void mandelbrot(int *counts, int width, int height, float left, float top, float step, int limit) {
    // TODO: launch it on a grid that covers the picture.
}
