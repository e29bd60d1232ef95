// Load-balanced SpMV, with the most used elements of x cached in shared memory.
//
// A warp multiplies a tile of consecutive nonzeros, whatever their rows, and sums each row's part
// with a segmented scan in registers. What then limits the speed is the gather from x: each element
// costs a 32-byte sector of L2 bandwidth. In a power-law graph a few columns hold many of the
// nonzeros, but they are scattered, so the L1 cache spends a 128-byte line on each. A direct-mapped
// table of (column, element) pairs holds 16 times as many in the same space. Every call builds the
// table from a sample of the nonzeros, so nothing is kept between calls.
#include "lab.h"

#define SETUP_BLOCK_SIZE 256
#define BLOCK_SIZE 1024 // One block runs on each SM, so all its warps share one table.
#define WARPS (BLOCK_SIZE / WARP_SIZE)
#define LOADS 2           // A lane's 16-byte loads from each of `columns` and `values`.
#define ITEMS (4 * LOADS) // A lane's nonzeros. Load k of lane l starts at 4 * (32 * k + l).
#define TILE_SIZE (WARP_SIZE * ITEMS)
#define MAX_SLOTS 20480     // 160 KiB. The L1 cache needs the rest for the loads in flight.
#define SAMPLE_STRIDE 256   // One nonzero in this many is sampled,
#define SAMPLE_RUN_LENGTH 8 // in runs of one sector.
#define MAX_SAMPLE_HITS 32  // Hits beyond this many no longer raise a column's priority.

// While the table is built, atomicMax treats a slot as one word with the priority in its high half.
union __align__(8) cache_slot {
    unsigned long long priority_and_column;
    struct {
        int column;
        float element;
    } entry;
};

// The parts of `scratch`.
struct workspace {
    cache_slot *slots;
    int *hit_counts; // For each hash of a column, how often the sample has met it.
    int *first_rows; // For each tile, the row of its first nonzero. Then the last row.
    int slot_count, sample_count, tile_count;
};

// Multiplicative hashing, to the range 0 to `count - 1`.
__device__ unsigned hash_column(int column, int count) {
    return __umulhi(column * 0x9e3779b1u, count);
}

// Returns the last row that starts at or before the nonzero `index`.
__device__ int find_row(csr_matrix a, int index) {
    int low = 0, high = a.row_count - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (a.row_offsets[middle] <= index)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

// Gives each slot to the column that the sample meets most often, among those that hash to it.
__global__ void sample_columns(csr_matrix a, workspace work) {
    int sample = blockIdx.x * blockDim.x + threadIdx.x, in_run = sample % SAMPLE_RUN_LENGTH;
    if (sample >= work.sample_count) return;
    int column = a.columns[(sample - in_run) * SAMPLE_STRIDE + in_run];
    unsigned counter = hash_column(column, 4 * work.sample_count);
    unsigned long long hits = atomicAdd(&work.hit_counts[counter], 1) + 1;
    cache_slot *slot = &work.slots[hash_column(column, work.slot_count)];
    if (hits <= MAX_SAMPLE_HITS) atomicMax(&slot->priority_and_column, hits << 32 | column);
}

// Fills in the table's elements, and finds each tile's first row. Only those rows can be shared
// between tiles, so only they are accumulated with atomics and must start from zero.
__global__ void prepare_tiles(csr_matrix a, const float *x, float *y, workspace work) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < work.slot_count) work.slots[i].entry.element = x[work.slots[i].entry.column];
    if (i > work.tile_count) return;
    int row = i == 0 ? 0 : find_row(a, i * TILE_SIZE); // Tile 0 covers leading empty rows.
    work.first_rows[i] = row;
    y[row] = 0;
}

// Loads 4 elements that are used once, with a hint that the caches should evict them first.
template <typename vector, typename element>
__device__ void load_four(const element *array, int index, int count, element *out) {
    if (index + 4 <= count) {
        vector four = __ldcs((const vector *)(array + index));
        out[0] = four.x, out[1] = four.y, out[2] = four.z, out[3] = four.w;
    } else {
#pragma unroll
        for (int j = 0; j < 4; j++) out[j] = index + j < count ? array[index + j] : 0;
    }
}

// Sets bit i of `heads` if a row starts at nonzero i of the tile.
__device__ void mark_row_heads(csr_matrix a, int tile_start, int first_row, int last_row, int lane,
                               unsigned *heads) {
    if (lane < ITEMS) heads[lane] = 0;
    __syncwarp();
    for (int row = first_row + 1 + lane; row <= last_row; row += WARP_SIZE) {
        unsigned head = __ldg(&a.row_offsets[row]) - tile_start;
        if (head < TILE_SIZE) atomicOr(&heads[head / 32], 1u << head % 32);
    }
    __syncwarp();
}

// An inclusive segmented scan of 128 terms, 4 in each lane. Bit j of `flags` restarts the sum at
// terms[j]. It continues from `carry`, and returns the carry for the next 128.
__device__ float scan_segments(float *terms, unsigned flags, float carry, int lane) {
#pragma unroll
    for (int j = 1; j < 4; j++)
        if (!(flags >> j & 1)) terms[j] += terms[j - 1];

    // Lanes with a head, from this one downward. A sum reaches back only to the nearest of them.
    unsigned head_lanes = __ballot_sync(ALL_LANES, flags) << (WARP_SIZE - 1 - lane);
    int distance = min(__clz(head_lanes), lane);
    float sum = terms[3];
#pragma unroll
    for (int offset = 1; offset < WARP_SIZE; offset *= 2) {
        float lower_sum = __shfl_up_sync(ALL_LANES, sum, offset);
        if (offset <= distance) sum += lower_sum;
    }
    if (!head_lanes) sum += carry;

    float prefix = __shfl_up_sync(ALL_LANES, sum, 1);
    if (lane == 0) prefix = carry;
#pragma unroll
    for (int j = 0; j < 4; j++)
        if (!(flags & ((2u << j) - 1))) terms[j] += prefix;
    return __shfl_sync(ALL_LANES, sum, WARP_SIZE - 1);
}

// A lane for each row fetches the scanned sum at the row's last nonzero, so stores are coalesced.
__device__ void store_rows(csr_matrix a, int tile_start, int first_row, int last_row, int lane,
                           const float *sums, float *y) {
    for (int batch = first_row; batch <= last_row; batch += WARP_SIZE) {
        int row = min(batch + lane, last_row);
        int begin = max(__ldg(&a.row_offsets[row]) - tile_start, 0);
        int end = min(__ldg(&a.row_offsets[row + 1]) - tile_start, TILE_SIZE);
        unsigned last = end - 1;
        int item = begin < end ? (int)(last / (4 * WARP_SIZE) * 4 + last % 4) : -1;
        float sum = 0;
#pragma unroll
        for (int k = 0; k < ITEMS; k++) {
            float candidate = __shfl_sync(ALL_LANES, sums[k], last / 4 % WARP_SIZE);
            if (k == item) sum = candidate;
        }
        if (batch + lane > last_row) break;
        if (row == first_row || row == last_row)
            atomicAdd(&y[row], sum);
        else
            y[row] = sum;
    }
}

__global__ void __launch_bounds__(BLOCK_SIZE, 1)
    multiply_tiles(csr_matrix a, const float *__restrict__ x, float *y, workspace work) {
    extern __shared__ cache_slot cache[];
    __shared__ unsigned heads[WARPS][ITEMS];
    for (int i = threadIdx.x; i < work.slot_count; i += BLOCK_SIZE) cache[i] = work.slots[i];
    __syncthreads();

    int lane = threadIdx.x % WARP_SIZE, warp = threadIdx.x / WARP_SIZE;
    for (int tile = blockIdx.x * WARPS + warp; tile < work.tile_count; tile += gridDim.x * WARPS) {
        int tile_start = tile * TILE_SIZE;
        int first_row = work.first_rows[tile], last_row = work.first_rows[tile + 1];
        int columns[ITEMS];
        float terms[ITEMS], elements[ITEMS];
#pragma unroll
        for (int k = 0; k < LOADS; k++) {
            int index = tile_start + 4 * (k * WARP_SIZE + lane);
            load_four<int4>(a.columns, index, a.nonzero_count, &columns[4 * k]);
            load_four<float4>(a.values, index, a.nonzero_count, &terms[4 * k]);
        }
#pragma unroll
        for (int k = 0; k < ITEMS; k++) {
            cache_slot slot = cache[hash_column(columns[k], work.slot_count)];
            elements[k] = slot.entry.element;
            if (slot.entry.column != columns[k]) elements[k] = __ldg(&x[columns[k]]);
        }

        // The gathers are in flight meanwhile.
        mark_row_heads(a, tile_start, first_row, last_row, lane, heads[warp]);
#pragma unroll
        for (int k = 0; k < ITEMS; k++) terms[k] *= elements[k];
        float carry = 0;
#pragma unroll
        for (int k = 0; k < LOADS; k++) {
            unsigned flags = heads[warp][4 * k + lane / 8] >> lane % 8 * 4 & 0xf;
            carry = scan_segments(&terms[4 * k], flags, carry, lane);
        }
        store_rows(a, tile_start, first_row, last_row, lane, terms, y);
        __syncwarp(); // The next tile overwrites `heads`.
    }
}

static int get_attribute(cudaDeviceAttr attribute) {
    int device, value;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&value, attribute, device));
    return value;
}

void spmv_skewed(csr_matrix a, const float *x, float *y, int *scratch) {
    int max_cache_bytes = get_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) * 3 / 4;
    workspace work;
    work.slot_count = min(min(MAX_SLOTS, a.column_count), max_cache_bytes / 8);
    work.sample_count = (a.nonzero_count + SAMPLE_STRIDE - 1) / SAMPLE_STRIDE;
    work.tile_count = (a.nonzero_count + TILE_SIZE - 1) / TILE_SIZE;
    work.slots = (cache_slot *)scratch;
    work.hit_counts = (int *)(work.slots + work.slot_count);
    work.first_rows = work.hit_counts + 4 * work.sample_count;

    // A slot that no sample claims holds column 0, which is as valid as any other.
    CUDA_CHECK(cudaMemsetAsync(scratch, 0, (work.first_rows - scratch) * sizeof(int)));
    sample_columns<<<work.sample_count / SETUP_BLOCK_SIZE + 1, SETUP_BLOCK_SIZE>>>(a, work);
    int setup_block_count = max(work.slot_count, work.tile_count) / SETUP_BLOCK_SIZE + 1;
    prepare_tiles<<<setup_block_count, SETUP_BLOCK_SIZE>>>(a, x, y, work);

    int cache_bytes = work.slot_count * sizeof(cache_slot);
    int block_count =
        min(get_attribute(cudaDevAttrMultiProcessorCount), work.tile_count / WARPS + 1);
    CUDA_CHECK(cudaFuncSetAttribute(multiply_tiles, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    cache_bytes));
    multiply_tiles<<<block_count, BLOCK_SIZE, cache_bytes>>>(a, x, y, work);
    CUDA_CHECK(cudaGetLastError());
}
