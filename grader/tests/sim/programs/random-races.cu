/* Runs random scripts of accesses and barriers, whose races the host finds by comparing every pair.
 * `clean FIRST COUNT` runs that many that have none. `racy SEED` runs one with a single bad step.
 */
#include <random>
#include <stdio.h>
#include <string.h>
#include <vector>

enum { BLOCKS = 2, THREADS = 64, BYTES = 1024, STEPS = 14 };
enum { READ, WRITE, ATOMIC, BARRIER, WARP_SYNC };

struct step {
    int kind, is_shared, bytes, first, count, stride, start, block_stride;

    __host__ __device__ bool has(int thread) const {
        return unsigned(thread - first) < count;
    }
    __host__ __device__ int offset(int block, int thread) const {
        return (start + thread * stride + block * block_stride) * bytes % BYTES;
    }
};

template <typename T> __device__ long long touch(int kind, char *at, long long value) {
    if (kind == READ) return *(T *)at;
    *(T *)at = T(value);
    return 0;
}

__global__ void play(const step *script, int count, char *global, long long *sums) {
    __shared__ __align__(8) char shared[BYTES];
    for (int i = threadIdx.x; i < BYTES; i += THREADS) shared[i] = 0;
    __syncthreads();
    long long sum = 0;
    for (int i = 0; i < count; i++) {
        step now = script[i];
        if (now.kind == BARRIER) __syncthreads();
        if (now.kind == WARP_SYNC) __syncwarp();
        if (now.kind > ATOMIC || !now.has(threadIdx.x)) continue;
        char *at = (now.is_shared ? shared : global) + now.offset(blockIdx.x, threadIdx.x);
        /* No two writes agree in any pair of bytes. */
        long long value = (1 + (i * BLOCKS + blockIdx.x) * THREADS + threadIdx.x) * 0x1000100010001;
        if (now.kind == ATOMIC) atomicAdd((int *)at, 1);
        if (now.kind != ATOMIC)
            sum += now.bytes == 2   ? touch<short>(now.kind, at, value)
                   : now.bytes == 4 ? touch<int>(now.kind, at, value)
                                    : touch<long long>(now.kind, at, value);
    }
    sums[blockIdx.x * THREADS + threadIdx.x] = sum;
}

static bool has_between(const std::vector<step> &script, size_t from, size_t to, int kind) {
    for (size_t i = from; i < to; i++)
        if (script[i].kind == kind) return true;
    return false;
}

static bool race(const std::vector<step> &script, size_t earlier, size_t later) {
    const step &a = script[earlier], &b = script[later];
    if (a.kind > ATOMIC || b.kind > ATOMIC || a.is_shared != b.is_shared ||
        (a.kind == b.kind && a.kind != WRITE))
        return false;
    bool barrier = has_between(script, earlier, later, BARRIER);
    bool warp_sync = has_between(script, earlier, later, WARP_SYNC);
    for (int x = 0; x < BLOCKS * THREADS; x++) {
        for (int y = 0; a.has(x % THREADS) && y < BLOCKS * THREADS; y++) {
            bool apart = x / THREADS == y / THREADS
                             ? barrier || x == y || (warp_sync && x / 32 == y / 32)
                             : a.is_shared;
            if (apart || !b.has(y % THREADS)) continue;
            int gap = b.offset(y / THREADS, y % THREADS) - a.offset(x / THREADS, x % THREADS);
            if (gap < a.bytes && -gap < b.bytes) return true;
        }
    }
    return false;
}

static step random_step(std::mt19937 &random) {
    auto any = [&](std::vector<int> choices) { return choices[random() % choices.size()]; };
    step made = {any({READ, READ, READ, WRITE, WRITE, ATOMIC, BARRIER, WARP_SYNC}),
                 any({0, 1}),
                 any({4, 4, 4, 2, 8}),
                 any({0, 0, 0, 1, 32, 40}),
                 any({64, 64, 32, 16, 1}),
                 any({1, 1, 1, 0, 2}),
                 any({0, 0, 0, 1, 32, 64}),
                 any({64, 64, 128, 0})};
    if (made.kind == ATOMIC) made.bytes = 4;
    return made;
}

static std::vector<step> random_script(unsigned seed, bool is_racy) {
    std::mt19937 random(seed);
    std::vector<step> script;
    size_t bad_step = is_racy ? 1 + random() % (STEPS - 1) : STEPS;
    while (script.size() < STEPS) {
        script.push_back(random_step(random));
        int races = 0;
        for (size_t i = 0; i < script.size(); i++) races += race(script, i, script.size() - 1);
        if (races != (script.size() - 1 == bad_step)) script.pop_back();
    }
    return script;
}

static void run(const std::vector<step> &script) {
    struct everything {
        step script[STEPS];
        long long sums[BLOCKS * THREADS];
    } *device;
    cudaMalloc(&device, sizeof *device);
    cudaMemset(device, 0, sizeof *device);
    cudaMemcpy(device->script, script.data(), sizeof device->script, cudaMemcpyHostToDevice);
    char *global;
    cudaMalloc(&global, BYTES);
    cudaMemset(global, 0, BYTES);
    play<<<BLOCKS, THREADS>>>(device->script, STEPS, global, device->sums);
    cudaFree(global);
    cudaFree(device);
}

int main(int, char **argv) {
    bool is_racy = !strcmp(argv[1], "racy");
    for (int i = 0; i < (is_racy ? 1 : atoi(argv[3])); i++) {
        std::vector<step> script = random_script(atoi(argv[2]) + i, is_racy);
        for (const step &s : is_racy ? script : std::vector<step>())
            printf("kind %d shared %d bytes %d threads %d+%d at %d + %d t + %d b\n", s.kind,
                   s.is_shared, s.bytes, s.first, s.count, s.start, s.stride, s.block_stride);
        run(script);
    }
}
