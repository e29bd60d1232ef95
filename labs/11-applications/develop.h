/**
 * @file develop.h
 * The five stages of a CPU program that develops a dim, noisy photograph.
 *
 * All of it is integer arithmetic, so a GPU can give exactly the same picture.
 */
#ifndef LAB_11_DEVELOP_H
#define LAB_11_DEVELOP_H

/** Marks a function that both host code and kernels can call. */
#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

/** A grey level, from 0 for black to 255 for white. */
typedef unsigned char pixel;

enum {
    LEVELS = 256,      /**< How many grey levels there are. */
    RADIUS = 2,        /**< The radius of denoise_pixel()'s neighbourhood. */
    EDGE_CONTRAST = 48 /**< A neighbour that differs by this much lies across an edge. */
};

/** Returns the number from 0 to `count` - 1 that is nearest to `value`. */
ANYWHERE static inline int clamp_below(int value, int count) {
    return value < 0 ? 0 : value < count ? value : count - 1;
}

/** Returns a pixel, or the nearest one for a position outside the image. */
ANYWHERE static inline int pixel_at(const pixel *image, int width, int height, int x, int y) {
    return image[clamp_below(y, height) * width + clamp_below(x, width)];
}

/** Averages the pixels around (x, y). Dissimilar ones get less weight, which keeps edges sharp. */
ANYWHERE static inline pixel denoise_pixel(const pixel *image, int width, int height, int x,
                                           int y) {
    int centre = image[y * width + x];
    int sum = 0;
    int weights = 0;
    for (int dy = -RADIUS; dy <= RADIUS; dy++)
        for (int dx = -RADIUS; dx <= RADIUS; dx++) {
            int value = pixel_at(image, width, height, x + dx, y + dy);
            int contrast = value > centre ? value - centre : centre - value;
            int weight = contrast < EDGE_CONTRAST ? EDGE_CONTRAST - contrast : 0;
            sum += weight * value;
            weights += weight;
        }
    return (pixel)((sum + weights / 2) / weights);
}

/** Moves a pixel away from the mean of its four neighbours. */
ANYWHERE static inline pixel sharpen_pixel(const pixel *image, int width, int height, int x,
                                           int y) {
    int around =
        pixel_at(image, width, height, x - 1, y) + pixel_at(image, width, height, x + 1, y) +
        pixel_at(image, width, height, x, y - 1) + pixel_at(image, width, height, x, y + 1);
    return (pixel)clamp_below(2 * image[y * width + x] - around / 4, LEVELS);
}

/** Stage 1: smooths the noise away. */
static inline void denoise(const pixel *photo, pixel *smooth, int width, int height) {
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            smooth[y * width + x] = denoise_pixel(photo, width, height, x, y);
}

/** Stage 2: brings out detail. */
static inline void sharpen(const pixel *smooth, pixel *sharp, int width, int height) {
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            sharp[y * width + x] = sharpen_pixel(smooth, width, height, x, y);
}

/** Stage 3: counts the pixels of each level. */
static inline void count_levels(const pixel *image, int pixels, unsigned counts[LEVELS]) {
    for (int level = 0; level < LEVELS; level++) counts[level] = 0;
    for (int i = 0; i < pixels; i++) counts[image[i]]++;
}

/** Stage 4: gives each level a new one, so that the picture uses all of them about equally. */
ANYWHERE static inline void build_curve(const unsigned counts[LEVELS], int pixels,
                                        pixel curve[LEVELS]) {
    unsigned prefix_sum = 0; // 255 times the maximum pixel count is just under 2 to the 32.
    for (int level = 0; level < LEVELS; level++) {
        prefix_sum += counts[level];
        curve[level] = (pixel)(prefix_sum * (LEVELS - 1) / (unsigned)pixels);
    }
}

/** Stage 5: replaces each pixel by its new level. */
static inline void apply_curve(pixel *image, int pixels, const pixel curve[LEVELS]) {
    for (int i = 0; i < pixels; i++) image[i] = curve[image[i]];
}

#endif
