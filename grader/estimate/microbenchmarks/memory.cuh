// Latencies and throughputs of L1, L2 and DRAM, and of atomics in L2.
#include "measure.cuh"

constexpr int LINE_BYTES = 128, SECTOR_BYTES = 32, BLOCK_THREADS = 256;

// The largest power of two that stays in L2 even if each partition keeps a copy.
static unsigned get_l2_resident_bytes() {
    unsigned bytes = 1;
    while (bytes * 2 <= unsigned(properties.l2CacheSize) / 4) bytes *= 2;
    return bytes;
}

static int count_resident_blocks() {
    return multiprocessors * resident_warps * 32 / BLOCK_THREADS;
}

// Each load's address depends on the last one's value, which is 0. Groups of `group_lanes` lanes
// read consecutive words at a random line below `mask`.
template <bool USES_L1>
__global__ void chase_lines(const char *memory, unsigned mask, int group_lanes, unsigned seed,
                            int steps) {
    unsigned state = mix_bits(THREAD_INDEX / group_lanes + seed), value = 0;
    memory += threadIdx.x % group_lanes * sizeof(int);
    long long start = clock64();
#pragma unroll 8
    for (int step = 0; step < steps; step++) {
        state = state * 1664525 + 1013904223;
        auto *address =
            (const unsigned *)(memory + ((state >> 2 & mask & -LINE_BYTES) + (size_t)value));
        value = USES_L1 ? __ldca(address) : __ldcg(address);
    }
    if (THREAD_INDEX == value) elapsed_cycles = clock64() - start;
}

// Returns the cycles of a load by one warp whose lanes form groups of `group_lanes`.
template <bool USES_L1> double measure_load_latency(unsigned bytes, int group_lanes) {
    constexpr int STEPS = 4096;
    unsigned seed = 0;
    return measure_cycles([&] {
               if (bytes < BUFFER_BYTES) cudaMemset(buffer, 0, bytes);
               if (bytes == BUFFER_BYTES) seed += 1 << 20;
               chase_lines<USES_L1><<<1, 32>>>(buffer, bytes - 1, group_lanes, seed, STEPS);
               chase_lines<USES_L1><<<1, 32>>>(buffer, bytes - 1, group_lanes, seed * 3, STEPS);
           }) /
           STEPS;
}

__global__ void chase_pointer(void **pointer, int steps) {
    *pointer = pointer;
    void **start_pointer = pointer;
    long long start = clock64();
#pragma unroll 32
    for (int step = 0; step < steps; step++)
        pointer = (void **)__ldca((unsigned long long *)pointer);
    *start_pointer = pointer == start_pointer ? nullptr : pointer;
    elapsed_cycles = clock64() - start;
}

// Each warp reads words that lie `stride` words apart, all of which hit in L1.
__global__ void read_strided(const int *memory, int stride, int iterations) {
    memory += threadIdx.x % 32 * stride;
    int value = 0;
    long long start = start_block_timer();
    for (int iteration = 0; iteration < iterations; iteration++, memory += value)
#pragma unroll
        for (int i = 0; i < 16; i++) value |= __ldca(memory + i * 32);
    if (value) elapsed_cycles = value; // Never true, but it keeps the loads.
    stop_block_timer(start);
}

static double measure_l1_interval(int stride) {
    constexpr int ITERATIONS = 256;
    return measure_cycles([=] { read_strided<<<1, 1024>>>((int *)buffer, stride, ITERATIONS); }) /
           (ITERATIONS * 16 * 32);
}

// One warp reads `line_count` lines in order, and times a second pass.
__global__ void read_twice(const int *memory, int line_count) {
    int value = 0;
    for (int pass = 0; pass < 2; pass++) {
        long long start = clock64();
        for (int line = 0; line < line_count; line++)
            value = __ldca(memory + line * 32 + threadIdx.x + value);
        elapsed_cycles = clock64() - start + value;
    }
}

// Returns the most bytes that L1 holds, which is where a second pass becomes twice as slow.
static int measure_l1_bytes() {
    constexpr int STEP_LINES = 32, MAX_LINES = 8192;
    auto measure_pass = [](int line_count) {
        return measure_cycles([=] { read_twice<<<1, 32>>>((int *)buffer, line_count); }) /
               line_count;
    };
    double hit_cycles = measure_pass(STEP_LINES);
    int line_count = STEP_LINES;
    while (line_count < MAX_LINES && measure_pass(line_count + STEP_LINES) < 2 * hit_cycles)
        line_count += STEP_LINES;
    return line_count * LINE_BYTES;
}

static double measure_l1_latency() {
    constexpr int STEPS = 4096;
    return measure_cycles([] { chase_pointer<<<1, 1>>>((void **)buffer, STEPS); }) / STEPS;
}

// Returns the latency of a load that bypasses L1, without the cycles that compute its address.
static double measure_miss_latency(unsigned bytes, int group_lanes) {
    static double address_cycles =
        measure_load_latency<true>(LINE_BYTES, 32) - measure_l1_latency();
    return measure_load_latency<false>(bytes, group_lanes) - address_cycles;
}

enum Access { READ, WRITE, ATOMIC };

// Groups of `group_lanes` lanes access consecutive elements at a random multiple of `alignment`.
template <Access ACCESS>
__global__ void access_randomly(char *memory, unsigned mask, unsigned alignment, int group_lanes,
                                int steps) {
    unsigned state = mix_bits(THREAD_INDEX / group_lanes + 1), sum = 0;
    memory += threadIdx.x % group_lanes * sizeof(int);
    mask &= -alignment;
    long long start = start_block_timer();
#pragma unroll 8
    for (int step = 0; step < steps; step++) {
        state = state * 1664525 + 1013904223;
        int *address = (int *)(memory + (__funnelshift_l(state, state, 20) & mask));
        if (ACCESS == READ) sum += __ldcg(address);
        if (ACCESS == WRITE) __stcg(address, 0);
        if (ACCESS == ATOMIC) atomicAdd((float *)address, 0.0f);
    }
    if (sum) *memory = 0;
    stop_block_timer(start);
}

// Returns the groups of lanes that the whole GPU serves in a second, within `bytes` of memory.
template <Access ACCESS>
double measure_group_rate(unsigned bytes, unsigned alignment, int group_lanes, int steps = 128) {
    int blocks = count_resident_blocks();
    return double(blocks) * BLOCK_THREADS / group_lanes * steps / measure_seconds([=] {
               access_randomly<ACCESS>
                   <<<blocks, BLOCK_THREADS>>>(buffer, bytes - 1, alignment, group_lanes, steps);
           });
}

// Returns the cycles that one multiprocessor alone takes for each group of lanes.
template <Access ACCESS>
double measure_group_interval(unsigned bytes, unsigned alignment, int group_lanes) {
    constexpr int STEPS = 1024;
    cudaMemset(buffer, 0, bytes);
    return measure_cycles([=] {
               access_randomly<ACCESS>
                   <<<1, 1024>>>(buffer, bytes - 1, alignment, group_lanes, STEPS);
           }) /
           (1024 / group_lanes * STEPS);
}

__global__ void read_stream(int4 *memory) {
    int4 first = memory[THREAD_INDEX], second = memory[THREAD_COUNT + THREAD_INDEX];
    if (first.x | first.y | first.z | first.w | second.x | second.y | second.z | second.w)
        *memory = {};
}
__global__ void write_stream(int4 *memory) {
    memory[THREAD_INDEX] = {};
}
__global__ void copy_stream(int4 *memory) {
    memory[THREAD_COUNT + THREAD_INDEX] = memory[THREAD_INDEX];
}

// Each warp has one line in flight, so the rate shows the latency at that load.
template <bool COPIES> __global__ void chase_stream(int *memory, int steps) {
    int value = 0;
    for (int step = 0; step < steps; step++) {
        value = __ldcg(memory + (step * THREAD_COUNT + THREAD_INDEX + value));
        if (COPIES)
            memory[unsigned(BUFFER_BYTES / 2 / sizeof(int)) + step * THREAD_COUNT + THREAD_INDEX] =
                value;
    }
    if (value) elapsed_cycles = value;
}

// Returns the cycles of a load while `warps` of each multiprocessor have a line in flight.
template <bool COPIES = false> double measure_loaded_latency(int warps) {
    int blocks = multiprocessors * warps / 2,
        steps = int(BUFFER_BYTES / 4 / (blocks * 2 * LINE_BYTES));
    return measure_seconds([=] { chase_stream<COPIES><<<blocks, 64>>>((int *)buffer, steps); }) *
           clock_hertz / steps;
}

static void measure_caches() {
    unsigned l2_bytes = get_l2_resident_bytes();
    printf("l1_bytes: %d\n", measure_l1_bytes());
    print_value("l1_latency", measure_l1_latency());
    print_value("l2_latency", measure_miss_latency(l2_bytes, 32));
    print_value("l1_request_interval", measure_l1_interval(1));
    print_value("l1_line_interval", measure_l1_interval(33) / 32);
    print_value("l1_miss_interval", measure_group_interval<READ>(l2_bytes, SECTOR_BYTES, 1));
    print_value("l1_fill_interval", measure_group_interval<READ>(l2_bytes, LINE_BYTES, 32) / 4);
    print_value("l1_store_interval", measure_group_interval<WRITE>(l2_bytes, SECTOR_BYTES, 8));
    print_value("l1_store_line_interval", measure_group_interval<WRITE>(l2_bytes, LINE_BYTES, 32));
    print_value("l2_read_lines_per_second",
                measure_group_rate<READ>(l2_bytes, LINE_BYTES, 32, 1024));
    print_value("l2_read_sectors_per_second", measure_group_rate<READ>(l2_bytes, SECTOR_BYTES, 1));
    print_value("l2_write_lines_per_second",
                measure_group_rate<WRITE>(l2_bytes, LINE_BYTES, 32, 1024));
    print_value("l2_write_sectors_per_second",
                measure_group_rate<WRITE>(l2_bytes, SECTOR_BYTES, 8, 256));
    print_value("l2_write_words_per_second", measure_group_rate<WRITE>(l2_bytes, sizeof(int), 1));
}

static void measure_dram() {
    int blocks = int(BUFFER_BYTES / sizeof(int4) / BLOCK_THREADS);
    auto *memory = (int4 *)buffer;
    print_value("dram_latency", measure_miss_latency(BUFFER_BYTES, 32));
    print_value("dram_scattered_latency", measure_miss_latency(BUFFER_BYTES, 1));
    print_value("dram_loaded_latency", measure_loaded_latency(resident_warps));
    print_value("dram_loaded_copy_latency", measure_loaded_latency<true>(resident_warps));
    print_value("dram_read_bytes_per_second",
                BUFFER_BYTES /
                    measure_seconds([=] { read_stream<<<blocks / 2, BLOCK_THREADS>>>(memory); }));
    print_value("dram_write_bytes_per_second", BUFFER_BYTES / measure_seconds([=] {
                                                   write_stream<<<blocks, BLOCK_THREADS>>>(memory);
                                               }));
    print_value("dram_copy_bytes_per_second",
                BUFFER_BYTES /
                    measure_seconds([=] { copy_stream<<<blocks / 2, BLOCK_THREADS>>>(memory); }));
    print_value("dram_random_reads_per_second",
                measure_group_rate<READ>(BUFFER_BYTES, SECTOR_BYTES, 1));
}

static void measure_atomics() {
    print_value("atomic_address_per_second",
                measure_group_rate<ATOMIC>(sizeof(int), sizeof(int), 1, 2));
    print_value("atomic_line_per_second",
                measure_group_rate<ATOMIC>(LINE_BYTES, LINE_BYTES, 32, 16));
    print_value("atomic_lines_per_second",
                measure_group_rate<ATOMIC>(get_l2_resident_bytes(), LINE_BYTES, 32, 256));
    print_value("atomic_sectors_per_second",
                measure_group_rate<ATOMIC>(get_l2_resident_bytes(), sizeof(int), 1, 32));
}
