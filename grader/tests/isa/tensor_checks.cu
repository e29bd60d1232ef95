// Right and wrong uses of the tensor cores. The argument names the kernel to run.
#include <mma.h>
#include <string.h>

using namespace nvcuda::wmma;

typedef fragment<accumulator, 16, 16, 16, float> accumulators;

// Squares a tile in shared memory, of which only the first `rows` and `columns` were written.
__device__ accumulators square(int stride, int rows, int columns) {
    __shared__ __align__(32) half tile[16 * 72];
    for (int i = threadIdx.x; i < rows * columns; i += blockDim.x)
        tile[i / columns * stride + i % columns] = 1.0F;
    __syncthreads();
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, col_major> b;
    accumulators product;
    fill_fragment(product, 0);
    load_matrix_sync(a, tile, stride);
    load_matrix_sync(b, tile, stride);
    mma_sync(product, a, b, product);
    return product;
}

// Rows past the fifth are uninitialized, and so is all of the product but its corner.
__global__ void corner(float *out, int side, int depth) {
    __shared__ __align__(32) float staged[16][16];
    store_matrix_sync(staged[0], square(16, 5, depth), 16, mem_row_major);
    if (threadIdx.x < side * 5) out[threadIdx.x] = staged[threadIdx.x % 5][threadIdx.x / 5];
}

// Each warp stores at `step` times its number, and each lane at `lane_step` times its own.
__global__ void store_tiles(float *out, int stride, int step, int lane_step) {
    float *tile = out + threadIdx.x / 32 * step + threadIdx.x % 32 * lane_step;
    accumulators product = square(stride, 16, 16);
    for (int i = 0; i < product.num_elements; i++) product.x[i] += threadIdx.x;
    store_matrix_sync(tile, product, 16, mem_row_major);
}

int main(int, char **arguments) {
    float *out;
    cudaMalloc(&out, 512 * sizeof *out);
    const char *name = arguments[1];
    if (!strcmp(name, "corner")) corner<<<1, 32>>>(out, 5, 16);
    if (!strcmp(name, "past-the-corner")) corner<<<1, 32>>>(out, 6, 16);
    if (!strcmp(name, "short-rows")) corner<<<1, 32>>>(out, 5, 15);
    if (!strcmp(name, "padded")) store_tiles<<<1, 64>>>(out, 72, 256, 0);
    if (!strcmp(name, "unpadded")) store_tiles<<<1, 64>>>(out, 64, 256, 0);
    if (!strcmp(name, "odd-stride")) store_tiles<<<1, 64>>>(out, 17, 256, 0);
    if (!strcmp(name, "overlap")) store_tiles<<<1, 64>>>(out, 16, 240, 0);
    if (!strcmp(name, "overrun")) store_tiles<<<1, 64>>>(out, 16, 264, 0);
    if (!strcmp(name, "tile-a-lane")) store_tiles<<<1, 32>>>(out, 16, 0, 8);
    if (!strcmp(name, "half-a-warp")) store_tiles<<<1, 16>>>(out, 16, 0, 0);
    cudaDeviceSynchronize();
    cudaFree(out);
}
