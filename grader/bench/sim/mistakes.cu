/*
 * Launches with a finding, each beside its fixed form. `mistakes NAME` prints the milliseconds of
 * the fixed launch and of the faulty one. With no argument it lists the names.
 */
#include <chrono>
#include <cstdio>
#include <cstring>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

constexpr int THREADS = 256, TILE = 16, SIDE = 512, ELEMENTS = 1 << 22;

static float *create_buffer(int count, int initialized_count) {
    float *buffer;
    cudaMalloc(&buffer, count * sizeof *buffer);
    cudaMemset(buffer, 0x3c, initialized_count * sizeof *buffer);
    return buffer;
}

__global__ void scale(const float *in, float *out, int count) {
    if (INDEX < count) out[INDEX] = 2 * in[INDEX];
}

__global__ void multiply(const float *a, const float *b, float *c) {
    int row = blockIdx.y * TILE + threadIdx.y, column = INDEX;
    float sum = 0;
    for (int k = 0; k < SIDE; k++) sum += a[row * SIDE + k] * b[k * SIDE + column];
    c[row * SIDE + column] = sum;
}

template <bool WAITS_FOR_STORES, bool WAITS_FOR_LOADS>
__global__ void multiply_tiles(const float *a, const float *b, float *c) {
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, column = INDEX;
    float sum = 0;
    for (int start = 0; start < SIDE; start += TILE) {
        a_tile[y][x] = a[row * SIDE + start + x];
        b_tile[y][x] = b[(start + y) * SIDE + column];
        if (WAITS_FOR_STORES) __syncthreads();
        for (int k = 0; k < TILE; k++) sum += a_tile[y][k] * b_tile[k][x];
        if (WAITS_FOR_LOADS) __syncthreads();
    }
    c[row * SIDE + column] = sum;
}

template <bool HAS_BARRIER> __global__ void sum_tree(const float *in, float *out) {
    __shared__ float sums[THREADS];
    sums[threadIdx.x] = in[INDEX];
    __syncthreads();
    for (unsigned step = THREADS / 2; step; step /= 2) {
        if (threadIdx.x < step) sums[threadIdx.x] += sums[threadIdx.x + step];
        if (HAS_BARRIER) __syncthreads();
    }
    if (!threadIdx.x) out[blockIdx.x] = sums[0];
}

template <bool IS_ATOMIC> __global__ void sum_globally(const float *in, float *out) {
    if (IS_ATOMIC)
        atomicAdd(out, in[INDEX]);
    else
        *out += in[INDEX];
}

__global__ void print_per_block(const float *in, float *out, bool prints) {
    out[INDEX] = 2 * in[INDEX];
    if (prints && !threadIdx.x && blockIdx.x % 4096 == 1) printf("");
}

struct buffers {
    float *full, *quarter_written, *unwritten, *half_length, *out;
};

static const dim3 TILES(SIDE / TILE, SIDE / TILE), TILE_THREADS(TILE, TILE);
#define LINEAR <<<ELEMENTS / THREADS, THREADS>>>
#define TILED <<<TILES, TILE_THREADS>>>

static const struct {
    const char *name;
    void (*launch)(const buffers &data, bool is_faulty);
} MISTAKES[] = {
    {"unwritten_input",
     [](const buffers &data, bool is_faulty) {
         multiply TILED(is_faulty ? data.unwritten : data.full,
                        is_faulty ? data.unwritten : data.full, data.out);
     }},
    {"partial_copy",
     [](const buffers &data, bool is_faulty) {
         scale LINEAR(is_faulty ? data.quarter_written : data.full, data.out, ELEMENTS);
     }},
    {"last_block_overrun",
     [](const buffers &data, bool is_faulty) {
         scale<<<ELEMENTS / THREADS + is_faulty, THREADS>>>(data.full, data.out, ELEMENTS + 7);
     }},
    {"short_buffer",
     [](const buffers &data, bool is_faulty) {
         scale LINEAR(is_faulty ? data.half_length : data.full, data.out, ELEMENTS);
     }},
    {"no_first_barrier",
     [](const buffers &data, bool is_faulty) {
         (is_faulty ? multiply_tiles<false, true>
                    : multiply_tiles<true, true>)TILED(data.full, data.full, data.out);
     }},
    {"no_second_barrier",
     [](const buffers &data, bool is_faulty) {
         (is_faulty ? multiply_tiles<true, false>
                    : multiply_tiles<true, true>)TILED(data.full, data.full, data.out);
     }},
    {"racy_tree",
     [](const buffers &data, bool is_faulty) {
         (is_faulty ? sum_tree<false> : sum_tree<true>)LINEAR(data.full, data.out);
     }},
    {"no_atomic",
     [](const buffers &data, bool is_faulty) {
         (is_faulty ? sum_globally<false> : sum_globally<true>)LINEAR(data.full, data.out);
     }},
    {"printf", [](const buffers &data,
                  bool is_faulty) { print_per_block LINEAR(data.full, data.out, is_faulty); }},
};

int main(int argc, char **argv) {
    for (const auto &mistake : MISTAKES) {
        if (argc < 2) puts(mistake.name);
        if (argc < 2 || strcmp(mistake.name, argv[1]) != 0) continue;
        buffers data = {create_buffer(ELEMENTS, ELEMENTS), create_buffer(ELEMENTS, ELEMENTS / 4),
                        create_buffer(ELEMENTS, 0), create_buffer(ELEMENTS / 2, ELEMENTS / 2),
                        create_buffer(ELEMENTS, ELEMENTS)};
        mistake.launch(data, false); /* Warms up the host's memory. */
        for (bool is_faulty : {false, true}) {
            auto start = std::chrono::steady_clock::now();
            mistake.launch(data, is_faulty);
            cudaDeviceSynchronize();
            std::chrono::duration<double, std::milli> time =
                std::chrono::steady_clock::now() - start;
            printf("%.1f%c", time.count(), is_faulty ? '\n' : ' ');
        }
        cudaDeviceReset();
    }
}
