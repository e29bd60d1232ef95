/* Launches that are long enough to run in parallel. Each prints what it has computed. */
#include "cases.h"

constexpr int BLOCKS = 2048, THREADS = 128, COUNT = BLOCKS * THREADS;
#define LAUNCH <<<BLOCKS, THREADS>>>

template <typename T> static void print_checksum(const T *device, int count) {
    std::vector<unsigned> words(count * sizeof(T) / sizeof(unsigned));
    cudaMemcpy(words.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost);
    unsigned checksum = 0;
    for (unsigned word : words) checksum = checksum * 31 + word;
    printf("%u\n", checksum);
}

__global__ void print_blocks() {
    int value = global_index();
    for (int i = 0; i < 8; i++) value = value * 3 % 1001;
    if (blockIdx.x % 97 == 5 && threadIdx.x % 50 == 0) printf("%d %d\n", global_index(), value);
}

CASE(printf_output) {
    print_blocks LAUNCH();
}

__global__ void accumulate(float *sums, unsigned long long *counts, int *maxima, int *last) {
    int i = global_index();
    atomicAdd(&sums[i % 3], 1.0F / float(i % 1013 + 1));
    atomicAdd(&counts[i % 7], (unsigned long long)i << 20);
    atomicMax(&maxima[i % 5], -i);
    atomicExch(last, i);
}

CASE(atomics) {
    float *sums = zeros<float>(3);
    auto *counts = zeros<unsigned long long>(7);
    int *maxima = ramp(5, -1000), *last = zeros(1);
    accumulate LAUNCH(sums, counts, maxima, last);
    unsigned long long expected = 0;
    for (int i = 0; i < COUNT; i += 7) expected += (unsigned long long)i << 20;
    CHECK(fetch(counts) == expected && fetch(maxima + 3) == -3);
    print_checksum(sums, 3);
    print_checksum(last, 1);
}

/* The last blocks make the attempt start again, after earlier atomics have been applied. */
__global__ void count_then_maximize(int *bins) {
    atomicAdd(&bins[threadIdx.x], 1);
    if (blockIdx.x == BLOCKS - 1) atomicMax(&bins[THREADS], 5);
}

CASE(atomics_rolled_back) {
    int *bins = zeros(THREADS + 1);
    count_then_maximize LAUNCH(bins);
    CHECK(fetch(bins + 9) == BLOCKS && fetch(bins + THREADS) == 5);
}

__global__ void count_then_read(int *counter, int *out) {
    atomicAdd(counter, 1);
    if (global_index() == COUNT - 1) *out = *counter;
}

CASE(read_of_accumulator) {
    count_then_read LAUNCH(zeros(1), zeros(1));
}

__global__ void add_inputs(const int *a, const int *b, int *out) {
    int i = global_index();
    out[i] = 2 * a[i];
    out[COUNT + i] = 3 * b[i];
}

static int *create_partly_written(int written_count) {
    int *device = fresh(COUNT);
    cudaMemset(device, 1, written_count * sizeof(int));
    return device;
}

CASE(one_unwritten_input) {
    add_inputs LAUNCH(ramp(COUNT), create_partly_written(COUNT / 4), zeros(2 * COUNT));
}

/* The first mistake is settled long before the second occurs. */
CASE(two_unwritten_inputs) {
    add_inputs LAUNCH(create_partly_written(COUNT / 4), create_partly_written(COUNT - 300),
                      zeros(2 * COUNT));
}

CASE(two_short_inputs) {
    add_inputs LAUNCH(ramp(COUNT - 10), ramp(COUNT * 3 / 4), zeros(2 * COUNT));
}

__global__ void rotate_twice(int *out, int first_block, int second_block) {
    __shared__ int early[THREADS], late[THREADS];
    int t = threadIdx.x;
    early[t] = late[t] = t;
    __syncthreads();
    int a = early[(t + 1) % THREADS];
    if (blockIdx.x < first_block) __syncthreads();
    early[t] = a;
    int b = late[(t + 40) % THREADS];
    if (blockIdx.x < second_block) __syncthreads();
    late[t] = b;
    __syncthreads();
    out[global_index()] = early[THREADS - 1 - t] * late[THREADS - 1 - t];
}

CASE(one_late_race) {
    rotate_twice LAUNCH(zeros(COUNT), BLOCKS / 2, BLOCKS);
}

CASE(two_races) {
    rotate_twice LAUNCH(zeros(COUNT), 0, BLOCKS - 3);
}

/* Every width, in each shape of addresses that has a fast path, through a padded shared array. */
template <typename T> __global__ void move_elements(const T *in, T *out, int stride, int shift) {
    __shared__ T tile[THREADS * 3 + 1];
    int t = threadIdx.x, first = blockIdx.x * THREADS;
    tile[t * stride % (THREADS * 3 + 1)] = in[first + (t >> shift)];
    __syncthreads();
    if (t % 32 < 32 - shift) out[first + (t ^ shift * 8) % THREADS] = tile[(t >> shift) * stride];
}

template <typename T> static void move_in_each_shape() {
    constexpr int block_count = 4, word_count = block_count * THREADS * sizeof(T) / sizeof(int);
    for (int stride = 1; stride <= 3; stride++) {
        for (int shift : {0, 1, 2, 5}) {
            int *out = zeros(word_count);
            move_elements<<<block_count, THREADS>>>((T *)ramp(word_count, 0x1010581), (T *)out,
                                                    stride, shift);
            print_checksum(out, word_count);
        }
    }
}

CASE(access_shapes) {
    move_in_each_shape<signed char>();
    move_in_each_shape<short>();
    move_in_each_shape<int>();
    move_in_each_shape<long long>();
    move_in_each_shape<int4>();
}

enum window_fault { NO_FAULT, OVERRUN, UNDERRUN, UNWRITTEN_END, EARLY_OVERWRITE };

/* The loads of the unrolled loop form a group. A fault affects only later loads of that group, and
 * only in the last block, when its first load has long been cached. */
template <typename T> __global__ void sum_windows(T *out, int shift, window_fault fault) {
    constexpr int WINDOW = 8, LENGTH = THREADS + WINDOW - 1;
    __shared__ T tile[LENGTH];
    int t = threadIdx.x;
    if (blockIdx.x + 1 < gridDim.x) fault = NO_FAULT;
    for (int i = t; i < LENGTH - (fault == UNWRITTEN_END); i += THREADS) tile[i] = i * i;
    __syncthreads();
    const T *middle = tile + (t >> shift) + WINDOW / 2 + (fault == OVERRUN) - (fault == UNDERRUN);
    T sum = 0;
#pragma unroll
    for (int k = 0; k < WINDOW; k++) sum = sum * 3 + middle[(k ^ WINDOW / 2) - WINDOW / 2];
    if (fault == EARLY_OVERWRITE && t == THREADS / 2) tile[0] = 1;
    out[global_index()] = sum;
}

template <typename T> static void run_windows(int shift, window_fault fault) {
    constexpr int block_count = 4;
    T *out = zeros<T>(block_count * THREADS);
    sum_windows<<<block_count, THREADS>>>(out, shift, fault);
    print_checksum(out, block_count * THREADS);
}

CASE(load_groups) {
    for (int shift : {0, 2, 5}) {
        run_windows<int>(shift, NO_FAULT);
        run_windows<long long>(shift, NO_FAULT);
    }
}

CASE(group_overrun) {
    run_windows<int>(0, OVERRUN);
}

CASE(group_underrun) {
    run_windows<int>(0, UNDERRUN);
}

CASE(group_unwritten_end) {
    run_windows<int>(0, UNWRITTEN_END);
}

CASE(group_early_overwrite) {
    run_windows<int>(0, EARLY_OVERWRITE);
}

/* Each warp ranks its keys with counters of its own, in which lanes collide. */
__global__ void rank_keys(int *out, int omitted_sync) {
    __shared__ int counters[THREADS / 32][16];
    int lane = threadIdx.x % 32, *own = counters[threadIdx.x / 32], rank = 0;
    if (lane < 16) own[lane] = 0;
    __syncthreads();
    for (int round = 0; round < 8; round++) {
        int digit = (lane * lane + round * lane) % 16, earlier_count = own[digit];
        unsigned peers = __match_any_sync(~0U, digit);
        __syncwarp();
        if (!(peers >> lane >> 1)) own[digit] = earlier_count + __popc(peers);
        if (round != omitted_sync) __syncwarp();
        rank += earlier_count + __popc(__ballot_sync(~0U, digit < 8));
    }
    out[global_index()] = rank;
}

static void run_ranks(int omitted_sync) {
    int *out = zeros(2 * THREADS);
    rank_keys<<<2, THREADS>>>(out, omitted_sync);
    print_checksum(out, 2 * THREADS);
}

CASE(warp_counters) {
    run_ranks(-1);
}

CASE(warp_counters_without_a_late_sync) {
    run_ranks(5);
}
