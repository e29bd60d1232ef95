// The program as a pipeline. Bands of the photograph are filtered while later ones arrive, and one
// kernel denoises, sharpens and counts from shared memory. No pixel can leave before the last has
// been counted, so the two copies cannot overlap: the limit is half the baseline.
#include "lab.h"

#define BLOCK_SIZE LEVELS
#define TILE 62                   // A block's outputs, along each side.
#define SMOOTH (TILE + 2)         // Sharpening needs one more all round,
#define RAW (SMOOTH + 2 * RADIUS) // and denoising RADIUS more again.
#define HALO ((RAW - TILE) / 2)
#define BANDS 6

__device__ unsigned d_counts[LEVELS];

// denoise_pixel without its tests for the image's edge.
__device__ pixel denoise_inside(const pixel (*raw)[RAW], int x, int y) {
    int centre = raw[y][x], sum = 0, weights = 0;
    for (int dy = -RADIUS; dy <= RADIUS; dy++)
        for (int dx = -RADIUS; dx <= RADIUS; dx++) {
            int value = raw[y + dy][x + dx];
            int weight = max(EDGE_CONTRAST - abs(value - centre), 0);
            sum += weight * value;
            weights += weight;
        }
    return (unsigned)(sum + weights / 2) / (unsigned)weights;
}

__global__ void filter_kernel(const pixel *photo, pixel *sharp, int width, int height,
                              int band_top) {
    __shared__ pixel raw[RAW][RAW], smooth[SMOOTH][SMOOTH];
    __shared__ unsigned bins[LEVELS];
    int left = blockIdx.x * TILE, top = band_top + blockIdx.y * TILE;

    bins[threadIdx.x] = 0;
    for (int i = threadIdx.x; i < RAW * RAW; i += BLOCK_SIZE)
        raw[i / RAW][i % RAW] =
            pixel_at(photo, width, height, left - HALO + i % RAW, top - HALO + i / RAW);
    __syncthreads();

    // A position outside the image takes the smoothed value of the nearest one inside.
    for (int i = threadIdx.x; i < SMOOTH * SMOOTH; i += BLOCK_SIZE) {
        int x = clamp_below(left - 1 + i % SMOOTH, width);
        int y = clamp_below(top - 1 + i / SMOOTH, height);
        smooth[i / SMOOTH][i % SMOOTH] = denoise_inside(raw, x - left + HALO, y - top + HALO);
    }
    __syncthreads();

    for (int i = threadIdx.x; i < TILE * SMOOTH; i += BLOCK_SIZE) {
        int x = i % SMOOTH, y = i / SMOOTH;
        if (x >= TILE || left + x >= width || top + y >= height) continue;
        pixel level = sharpen_pixel(&smooth[0][0], SMOOTH, SMOOTH, x + 1, y + 1);
        sharp[(top + y) * width + left + x] = level;
        atomicAdd(&bins[level], 1);
    }
    __syncthreads();
    if (bins[threadIdx.x]) atomicAdd(&d_counts[threadIdx.x], bins[threadIdx.x]);
}

// Each block builds the curve for itself with a scan, which saves a trip to the host.
__global__ void apply_kernel(pixel *image, int pixels) {
    __shared__ unsigned sums[LEVELS];
    unsigned prefix_sum = d_counts[threadIdx.x];
    for (int distance = 1; distance < LEVELS; distance *= 2) {
        sums[threadIdx.x] = prefix_sum;
        __syncthreads();
        if (threadIdx.x >= distance) prefix_sum += sums[threadIdx.x - distance];
        __syncthreads();
    }
    unsigned *curve = sums;
    curve[threadIdx.x] = prefix_sum * (LEVELS - 1) / pixels;
    __syncthreads();

    // `image` is the start of an allocation, so it is aligned for uchar4.
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    for (int i = thread; i < pixels / 4; i += gridDim.x * blockDim.x) {
        uchar4 four = ((uchar4 *)image)[i];
        ((uchar4 *)image)[i] =
            make_uchar4(curve[four.x], curve[four.y], curve[four.z], curve[four.w]);
    }
    if (thread < pixels % 4) image[pixels - 1 - thread] = curve[image[pixels - 1 - thread]];
}

void develop_fast(const pixel *photo, pixel *developed, int width, int height, pixel *scratch) {
    cudaStream_t copying, working;
    cudaEvent_t arrived;
    CUDA_CHECK(cudaStreamCreate(&copying));
    CUDA_CHECK(cudaStreamCreate(&working));
    CUDA_CHECK(cudaEventCreateWithFlags(&arrived, cudaEventDisableTiming));
    int pixels = width * height;
    pixel *d_sharp = scratch, *d_photo = scratch + pixels;
    void *counts;
    CUDA_CHECK(cudaGetSymbolAddress(&counts, d_counts));
    CUDA_CHECK(cudaMemsetAsync(counts, 0, sizeof d_counts, working));

    int band_rows = ((height - 1) / (BANDS * TILE) + 1) * TILE;
    for (int top = 0, sent = 0; top < height; top += band_rows) {
        int bottom = min(top + band_rows, height);
        int needed = min(bottom + HALO, height) * width;
        CUDA_CHECK(cudaMemcpyAsync(d_photo + sent, photo + sent, needed - sent,
                                   cudaMemcpyHostToDevice, copying));
        sent = needed;
        CUDA_CHECK(cudaEventRecord(arrived, copying));
        CUDA_CHECK(cudaStreamWaitEvent(working, arrived));
        dim3 grid((width - 1) / TILE + 1, (bottom - top - 1) / TILE + 1);
        filter_kernel<<<grid, BLOCK_SIZE, 0, working>>>(d_photo, d_sharp, width, height, top);
    }
    apply_kernel<<<pixels / (64 * BLOCK_SIZE) + 1, BLOCK_SIZE, 0, working>>>(d_sharp, pixels);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpyAsync(developed, d_sharp, pixels, cudaMemcpyDeviceToHost, working));
    CUDA_CHECK(cudaStreamSynchronize(working));
    CUDA_CHECK(cudaEventDestroy(arrived));
    CUDA_CHECK(cudaStreamDestroy(copying));
    CUDA_CHECK(cudaStreamDestroy(working));
}
