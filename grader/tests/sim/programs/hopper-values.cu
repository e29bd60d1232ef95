/* Prints the results of Hopper's instructions, or hashes of them. hopper-values.out is what an H200
 * printed. */
#include "hopper.h"

#include <random>
#include <stdio.h>
#include <string.h>
#include <vector>

typedef std::vector<uint32_t> words;
constexpr int SHARED_WORDS = 8192;
static std::mt19937 generator;

static uint32_t *upload(const words &host) {
    uint32_t *device;
    cudaMalloc(&device, host.size() * 4);
    cudaMemcpy(device, host.data(), host.size() * 4, cudaMemcpyHostToDevice);
    return device;
}

/* Frees `device`. */
static void print_hash(uint32_t *device, size_t count) {
    words host(count);
    cudaError_t error = cudaMemcpy(host.data(), device, count * 4, cudaMemcpyDeviceToHost);
    uint64_t hash = 0;
    for (uint32_t word : host) hash = (hash ^ hash >> 29 ^ word) * 0x9e3779b97f4a7c15;
    printf(": %d %016llx\n", error, (unsigned long long)hash);
    cudaFree(device);
}

enum draw { MODERATE, FINITE, TINY, ANY_BITS, DRAW_COUNT };

/* Words of packed floats, or of random bits if `exponent_bits` is 0. */
static words draw_words(size_t count, draw kind = ANY_BITS, int bits = 32, int exponent_bits = 0) {
    words result(count);
    uint32_t max_exponent = (1 << exponent_bits) - 1;
    for (uint32_t &word : result) {
        word = generator();
        for (int end = bits; exponent_bits && kind != ANY_BITS && end <= 32; end += bits) {
            uint32_t random = generator(), shift = end - 1 - exponent_bits;
            uint32_t exponent = kind == MODERATE ? max_exponent / 2 - 3 + random % 6
                                : kind == FINITE ? random % max_exponent
                                                 : random % 2 * (random / 2 % (max_exponent / 2));
            word = (word & ~(max_exponent << shift)) | exponent << shift;
        }
    }
    return result;
}

constexpr int ACCUMULATORS = 40;
#define BIND_4(i) "+r"(d[i]), "+r"(d[i + 1]), "+r"(d[i + 2]), "+r"(d[i + 3])
#define BIND_20(i) BIND_4(i), BIND_4(i + 4), BIND_4(i + 8), BIND_4(i + 12), BIND_4(i + 16)
#define ALL_40                                                                                     \
    " {%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20,%21,%22,%23,%24," \
    "%25,%26,%27,%28,%29,%30,%31,%32,%33,%34,%35,%36,%37,%38,%39}, "
#define FROM_SHARED "%40, %41, keep"
#define FROM_REGISTERS "{%43, %44, %45, %46}, %41, keep"

/* The name, the instruction, and the bits and exponent bits of the factors and accumulators. */
// clang-format off
#define WGMMA_FORMS(X)                                                                             \
    X(f16, "m64n80k16.f32.f16.f16" ALL_40 FROM_SHARED ", 1, 1, 0, 0", 16, 5, 32, 8)                \
    X(f16_transposed, "m64n80k16.f32.f16.f16" ALL_40 FROM_SHARED ", -1, 1, 1, 1", 16, 5, 32, 8)    \
    X(f16_registers, "m64n80k16.f32.f16.f16" ALL_40 FROM_REGISTERS ", 1, -1, 1", 16, 5, 32, 8)     \
    X(f16_narrow, "m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, " FROM_SHARED ", 1, 1, 1, 0", 16, 5, 32, 8) \
    X(f16_to_f16, "m64n160k16.f16.f16.f16" ALL_40 FROM_SHARED ", 1, 1, 0, 0", 16, 5, 16, 5)        \
    X(bf16, "m64n80k16.f32.bf16.bf16" ALL_40 FROM_SHARED ", -1, -1, 0, 1", 16, 8, 32, 8)           \
    X(tf32, "m64n80k8.f32.tf32.tf32" ALL_40 FROM_SHARED ", 1, 1", 32, 8, 32, 8)                    \
    X(tf32_registers, "m64n80k8.f32.tf32.tf32" ALL_40 FROM_REGISTERS ", -1, 1", 32, 8, 32, 8)      \
    X(e4m3, "m64n80k32.f32.e4m3.e4m3" ALL_40 FROM_SHARED ", 1, 1", 8, 4, 32, 8)                    \
    X(e5m2_registers, "m64n80k32.f32.e5m2.e4m3" ALL_40 FROM_REGISTERS ", 1, -1", 8, 5, 32, 8)      \
    X(e4m3_to_f16, "m64n160k32.f16.e4m3.e4m3" ALL_40 FROM_SHARED ", 1, 1", 8, 4, 16, 5)            \
    X(s8, "m64n80k32.s32.s8.u8" ALL_40 FROM_SHARED, 8, 0, 32, 0)                                   \
    X(s8_saturating, "m64n80k32.satfinite.s32.s8.s8" ALL_40 FROM_REGISTERS, 8, 0, 32, 0)
// clang-format on

#define DEFINE_WGMMA(name, instruction, ...)                                                       \
    __global__ void multiply_##name(const uint32_t *factors, uint32_t *results, uint64_t a,        \
                                    uint64_t b, int keeps_accumulators) {                          \
        __shared__ alignas(1024) uint32_t tiles[SHARED_WORDS];                                     \
        _Pragma("unroll 1") for (int i = threadIdx.x; i < SHARED_WORDS; i += 128) tiles[i] =       \
            factors[i];                                                                            \
        FENCE_PROXY();                                                                             \
        __syncthreads();                                                                           \
        uint32_t d[ACCUMULATORS];                                                                  \
        uint4 fragment = ((const uint4 *)factors)[threadIdx.x];                                    \
        for (int i = 0; i < ACCUMULATORS; i++) d[i] = results[i * 128 + threadIdx.x];              \
        asm volatile("{ .reg .pred keep; setp.ne.b32 keep, %42, 0; wgmma.fence.sync.aligned;"      \
                     "wgmma.mma_async.sync.aligned." instruction ";"                               \
                     "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0; }"         \
                     : BIND_20(0), BIND_20(20)                                                     \
                     : "l"(a + encode_address(tiles)), "l"(b + encode_address(tiles)),             \
                       "r"(keeps_accumulators), "r"(fragment.x), "r"(fragment.y), "r"(fragment.z), \
                       "r"(fragment.w)                                                             \
                     : "memory");                                                                  \
        for (int i = 0; i < ACCUMULATORS; i++) results[i * 128 + threadIdx.x] = d[i];              \
    }
WGMMA_FORMS(DEFINE_WGMMA)

static uint64_t make_descriptor(uint64_t start, uint64_t swizzle, uint64_t base_offset) {
    return start / 16 | (2048 / 16) << 16 | (1024ULL / 16) << 32 | base_offset << 49 |
           swizzle << 62;
}

static void print_wgmma(const char *name, decltype(multiply_f16) *kernel, int bits,
                        int exponent_bits, int result_bits, int result_exponent_bits) {
    /* Each draw, then each swizzle, then a step along k, a base offset and no accumulation. */
    for (int i = 0; i < 10; i++) {
        draw kind = i < DRAW_COUNT ? draw(i) : MODERATE;
        int swizzle = i < 4 ? 0 : i < 7 ? i - 3 : 1, start = i == 7 ? 96 : i == 8 ? 384 : 0;
        uint32_t *factors = upload(draw_words(SHARED_WORDS, kind, bits, exponent_bits));
        uint32_t *results =
            upload(draw_words(ACCUMULATORS * 128, kind, result_bits, result_exponent_bits));
        kernel<<<1, 128>>>(factors, results, make_descriptor(start, swizzle, start / 128),
                           make_descriptor(4096 + start, swizzle, start / 128), i != 9);
        printf("wgmma %s %d", name, i);
        print_hash(results, ACCUMULATORS * 128);
        cudaFree(factors);
    }
}

struct coordinates {
    int values[5];
};
enum tensor_action { LOAD, STORE, REDUCE };

#define TENSOR_COPY(rank, list)                                                                    \
    case rank * 3 + LOAD:                                                                          \
        PTX("cp.async.bulk.tensor." #rank "d.shared::cluster.global.mbarrier::complete_tx::bytes " \
            "[%0], [%1, " list "], [%2]",                                                          \
            TENSOR_OPERANDS);                                                                      \
        break;                                                                                     \
    case rank * 3 + STORE:                                                                         \
        PTX("cp.async.bulk.tensor." #rank "d.global.shared::cta.bulk_group [%1, " list "], [%0]",  \
            TENSOR_OPERANDS);                                                                      \
        break;                                                                                     \
    case rank * 3 + REDUCE:                                                                        \
        PTX("cp.reduce.async.bulk.tensor." #rank "d.global.shared::cta.add.bulk_group [%1, " list  \
            "], [%0]",                                                                             \
            TENSOR_OPERANDS);                                                                      \
        break;
#define TENSOR_OPERANDS                                                                            \
    SHARED(tile + offset / 4), "l"(&map), SHARED(&barrier), "r"(at.values[0]), "r"(at.values[1]),  \
        "r"(at.values[2]), "r"(at.values[3]), "r"(at.values[4])

constexpr int TILE_WORDS = 2048;

__global__ void copy_tensor(const __grid_constant__ CUtensorMap map, int selector, coordinates at,
                            int offset, int bytes, uint32_t *contents) {
    __shared__ alignas(1024) uint32_t tile[TILE_WORDS];
    __shared__ uint64_t barrier;
    for (int i = threadIdx.x; i < TILE_WORDS; i += 32) tile[i] = contents[i];
    if (threadIdx.x == 0) BARRIER_INIT(&barrier, 1);
    FENCE_PROXY();
    __syncthreads();
    if (threadIdx.x == 0) {
        PTX("prefetch.tensormap [%0]", "l"(&map));
        BARRIER_EXPECT(&barrier, selector % 3 == LOAD ? bytes : 0);
        switch (selector) {
            TENSOR_COPY(1, "{%3}")
            TENSOR_COPY(2, "{%3, %4}")
            TENSOR_COPY(3, "{%3, %4, %5}")
            TENSOR_COPY(4, "{%3, %4, %5, %6}")
            TENSOR_COPY(5, "{%3, %4, %5, %6, %7}")
        }
        BULK_COMMIT();
        PTX("cp.async.bulk.wait_group 0");
    }
    BARRIER_WAIT(&barrier, 0);
    __syncthreads();
    for (int i = threadIdx.x; i < TILE_WORDS; i += 32) contents[i] = tile[i];
}

static const int ELEMENT_BYTES[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
static const int EXPONENT_BITS[] = {0, 0, 0, 0, 0, 0, 5, 8, 0, 8, 8, 8, 8};

struct tensor {
    CUtensorMap map;
    int type = CU_TENSOR_MAP_DATA_TYPE_FLOAT32, rank = 2, swizzle = 0, fill = 0, interleave = 0;
    cuuint64_t extents[5] = {64, 8, 1, 1, 1}, strides[4] = {256, 2048, 2048, 2048};
    cuuint32_t box[5] = {16, 4, 1, 1, 1}, steps[5] = {1, 1, 1, 1, 1};

    CUresult encode(void *address) {
        return cuTensorMapEncodeTiled(&map, CUtensorMapDataType(type), rank, address, extents,
                                      strides, box, steps, CUtensorMapInterleave(interleave),
                                      CUtensorMapSwizzle(swizzle), CU_TENSOR_MAP_L2_PROMOTION_NONE,
                                      CUtensorMapFloatOOBfill(fill));
    }
};

static void print_tensor_copy(int index) {
    generator.seed(index);
    auto pick = [](int count) { return int(generator() % count); };
    tensor self;
    tensor_action action = tensor_action(index % 4 % 3);
    static const int REDUCED_TYPES[] = {2, 3, 4, 6, 7, 9};
    self.type = action == REDUCE ? REDUCED_TYPES[pick(6)] : pick(13);
    self.rank = 1 + pick(5);
    self.swizzle = pick(4);
    self.fill = self.type >= CU_TENSOR_MAP_DATA_TYPE_FLOAT16 && pick(2);
    int element = ELEMENT_BYTES[self.type], piece = 16 / element;
    int pieces = self.swizzle ? 1 << self.swizzle : 1 + pick(5);
    if (self.swizzle && index % 5 == 0) pieces = 1 + pick(pieces);
    self.box[0] = pieces * piece;
    self.extents[0] = (1 + pick(10)) * piece + (index % 3 ? 0 : pick(piece));
    if (index >= 240) self.steps[0] = 2; /* A GPU ignores it. */
    coordinates at = {{(pick(4) - (action == LOAD)) * piece}};
    size_t size = (self.extents[0] / piece + 2) * 16, bytes = pieces * 16;
    for (int i = 1; i < self.rank; i++) {
        self.strides[i - 1] = size;
        self.extents[i] = 2 + pick(i == 1 ? 8 : 2);
        self.box[i] = 1 + pick(i == 1 ? 7 : 2);
        self.steps[i] = index % 7 ? 1 : 1 + pick(3);
        at.values[i] = pick(2) - (action == LOAD && !pick(4));
        size *= self.extents[i];
        bytes *= (self.box[i] + self.steps[i] - 1) / self.steps[i];
    }
    int offset = pick(3) * 128, bits = element == 2 ? 16 : 32;
    draw kind = action == REDUCE ? FINITE : ANY_BITS;
    uint32_t *global = upload(draw_words(size / 4, kind, bits, EXPONENT_BITS[self.type]));
    uint32_t *contents = upload(draw_words(TILE_WORDS, kind, bits, EXPONENT_BITS[self.type]));
    printf("tensor %d: action %d, type %d, rank %d, swizzle %d, row %d of %d at %d, code %d", index,
           action, self.type, self.rank, self.swizzle, self.box[0], int(self.extents[0]),
           at.values[0], self.encode(global));
    copy_tensor<<<1, 32>>>(self.map, self.rank * 3 + action, at, offset, bytes, contents);
    print_hash(action == LOAD ? contents : global, action == LOAD ? TILE_WORDS : size / 4);
    cudaFree(action == LOAD ? global : contents);
}

#define PRINT_ENCODING(...)                                                                        \
    {                                                                                              \
        tensor t;                                                                                  \
        char *address = (char *)global;                                                            \
        __VA_ARGS__;                                                                               \
        printf("%s: %d\n", #__VA_ARGS__, t.encode(address));                                       \
    }

static void print_encodings() {
    uint32_t *global = upload(words(1024));
    PRINT_ENCODING(address += 16)
    PRINT_ENCODING(address += 8)
    PRINT_ENCODING(address = nullptr)
    PRINT_ENCODING(t.type = 13)
    PRINT_ENCODING(t.rank = 0)
    PRINT_ENCODING(t.rank = 6)
    PRINT_ENCODING(t.extents[1] = 0)
    PRINT_ENCODING(t.extents[1] = 1ULL << 32)
    PRINT_ENCODING(t.extents[1] = (1ULL << 32) + 1)
    PRINT_ENCODING(t.strides[0] = 260)
    PRINT_ENCODING(t.strides[0] = 16)
    PRINT_ENCODING(t.strides[0] = 0)
    PRINT_ENCODING(t.strides[0] = 1ULL << 40)
    PRINT_ENCODING(t.box[0] = 6)
    PRINT_ENCODING(t.box[1] = 0)
    PRINT_ENCODING(t.box[1] = 256)
    PRINT_ENCODING(t.box[1] = 257)
    PRINT_ENCODING(t.box[0] = 256, t.box[1] = 228)
    PRINT_ENCODING(t.box[0] = 256, t.box[1] = 229)
    PRINT_ENCODING(t.box[0] = 256, t.box[1] = 256, t.steps[1] = 2)
    PRINT_ENCODING(t.steps[0] = 0)
    PRINT_ENCODING(t.steps[1] = 9)
    PRINT_ENCODING(t.swizzle = 1)
    PRINT_ENCODING(t.swizzle = 2)
    PRINT_ENCODING(t.swizzle = 4)
    PRINT_ENCODING(t.interleave = 1)
    PRINT_ENCODING(t.fill = 1, t.type = 2)
    PRINT_ENCODING(t.fill = 2)
    tensor line;
    printf("no strides: %d\n",
           cuTensorMapEncodeTiled(&line.map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 1, global,
                                  line.extents, nullptr, line.box, line.steps, {}, {}, {}, {}));
    printf("last error: %d\n", cudaGetLastError());
    cudaFree(global);
}

#define BULK_REDUCE(operation)                                                                     \
    PTX("cp.reduce.async.bulk.global.shared::cta.bulk_group." operation " [%0], [%1], 256",        \
        "l"(next += 64), SHARED(source));
#define TO_NEIGHBOR(instruction, values, index, ...)                                               \
    PTX(instruction " [%0], " values ", [%1]", "r"(map_to_rank(inbox + (index), rank ^ 1)),        \
        "r"(map_to_rank(&barrier, rank ^ 1)), __VA_ARGS__)

/* Each block has 1024 words of `data`. */
__global__ void __cluster_dims__(2) exchange(uint32_t *data) {
    __shared__ alignas(16) uint32_t source[64], inbox[384];
    __shared__ uint64_t barrier;
    uint32_t rank = CLUSTER.block_rank(), t = threadIdx.x, *own = data + blockIdx.x * 1024;
    for (int i = t; i < 384; i += 32) inbox[i] = own[i];
    for (int i = t; i < 64; i += 32) source[i] = own[384 + i];
    if (t == 0) BARRIER_INIT(&barrier, 1);
    FENCE_PROXY();
    CLUSTER.sync();
    TO_NEIGHBOR("st.async.shared::cluster.mbarrier::complete_tx::bytes.v2.b32", "{%2, %3}", 2 * t,
                "r"(t), "r"(rank));
    TO_NEIGHBOR("red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.u32",
                "%2", 64 + t % 4, "r"(source[t]));
    uint32_t is_leader;
    asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.u32 %0, 1, 0, p; }"
                 : "=r"(is_leader));
    if (is_leader) {
        BARRIER_EXPECT(&barrier, 32 * 12 + 3 * 256);
        TO_NEIGHBOR("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes",
                    "[%2], 256", 128, SHARED(source));
        TO_NEIGHBOR("cp.reduce.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes."
                    "min.s32",
                    "[%2], 256", 192, SHARED(source));
        BULK_MULTICAST(inbox + 256 + 32 * rank, own + 384, 128, &barrier, 3);
        uint32_t *next = own + 384;
        BULK_REDUCE("add.u64")
        BULK_REDUCE("max.s32")
        BULK_REDUCE("inc.u32")
        BULK_REDUCE("xor.b32")
        BULK_REDUCE("add.f32")
        BULK_REDUCE("add.f64")
        BULK_REDUCE("add.noftz.f16")
        BULK_REDUCE("min.f16")
        BULK_REDUCE("max.bf16")
        BULK_COMMIT();
        BULK_WAIT(0);
    }
    BARRIER_WAIT(&barrier, 0);
    uint32_t *remote = CLUSTER.map_shared_rank(inbox + 320, rank ^ 1);
    remote[t] += t * is_leader + __isShared(remote) + 2 * __isClusterShared(remote) +
                 4 * __cluster_query_shared_rank(remote);
    atomicAdd(remote + 32 + t % 3, t);
    CLUSTER.sync();
    for (int i = t; i < 384; i += 32) own[i] = inbox[i];
}

__global__ void store_matrices(uint32_t *data) {
    __shared__ alignas(16) uint32_t tile[224];
    uint32_t t = threadIdx.x;
    uint4 v = ((uint4 *)data)[t];
    PTX("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4}",
        SHARED(tile + (t ^ 5) * 4), "r"(v.x), "r"(v.y), "r"(v.z), "r"(v.w));
    PTX("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%0], {%1, %2}",
        SHARED(tile + 128 + t % 16 * 4), "r"(v.x), "r"(v.y));
    PTX("stmatrix.sync.aligned.m8n8.x1.b16 [%0], {%1}", "l"(tile + 192 + t % 8 * 4), "r"(v.w));
    __syncwarp();
    for (int i = t; i < 224; i += 32) data[i] = tile[i];
}

__global__ void read_cluster_registers(uint32_t *data) {
    dim3 values[] = {
        __clusterIdx(),
        __clusterGridDimInClusters(),
        __clusterRelativeBlockIdx(),
        __clusterDim(),
        {__clusterRelativeBlockRank(), __clusterSizeInBlocks(), __clusterDimIsSpecified()}};
    memcpy(data + 15 * (blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z)), values,
           60);
}

/* Offsets within the block's shared memory, which wgmma descriptors and swizzles depend on. */
__global__ void read_addresses(uint32_t *data) {
    __shared__ volatile char first[5];
    __shared__ alignas(128) volatile char second[130];
    __shared__ volatile double third[3];
    extern __shared__ __align__(16) char last[];
    first[threadIdx.x] = second[threadIdx.x] = third[threadIdx.x] = last[threadIdx.x] = 1;
    printf("offsets: %d %d %d %d\n", int(__cvta_generic_to_shared((char *)first) & 0x3ffff),
           int(__cvta_generic_to_shared((char *)second) & 0x3ffff),
           int(__cvta_generic_to_shared((double *)third) & 0x3ffff),
           int(__cvta_generic_to_shared(last) & 0x3ffff));
}

static void print_launch(void (*kernel)(uint32_t *), dim3 grid, dim3 cluster) {
    uint32_t *data = upload(words(4096));
    cudaLaunchAttribute attribute = {cudaLaunchAttributeClusterDimension};
    attribute.val.clusterDim = {cluster.x, cluster.y, cluster.z};
    cudaLaunchConfig_t config = {grid, kernel == exchange ? 32 : 1, 0, 0, &attribute, 1};
    int cluster_count = 0, cluster_size = 0;
    int code = cudaOccupancyMaxActiveClusters(&cluster_count, kernel, &config);
    printf("cluster %ux%ux%u: occupancy %d %d", cluster.x, cluster.y, cluster.z, code,
           cluster_count > 0);
    printf(", launch %d", cudaLaunchKernelEx(&config, kernel, data));
    config.numAttrs = 0;
    code = cudaOccupancyMaxPotentialClusterSize(&cluster_size, kernel, &config);
    printf(", potential %d %d", code, cluster_size);
    cudaGetLastError();
    print_hash(data, 4096);
}

static void print_clusters() {
    cudaDeviceProp device;
    cudaGetDeviceProperties(&device, 0);
    printf("device: %d.%d %zu %zu %d\n", device.major, device.minor, device.sharedMemPerBlockOptin,
           device.sharedMemPerMultiprocessor, device.clusterLaunch);
    for (dim3 shape :
         {dim3(0, 0, 0), dim3(1), dim3(3, 2), dim3(2, 2, 2), dim3(5), dim3(3, 2, 2), dim3(2, 0, 1)})
        print_launch(read_cluster_registers, dim3(6, 4, 2), shape);
    cudaFuncSetAttribute(read_cluster_registers, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
    for (dim3 shape : {dim3(2, 4, 2), dim3(6, 4)})
        print_launch(read_cluster_registers, dim3(6, 4, 2), shape);
    print_launch(exchange, 4, 4);
    print_launch(exchange, 3, 2);
    printf("required width: %d\n",
           cudaFuncSetAttribute(exchange, cudaFuncAttributeRequiredClusterWidth, 4));
    printf("%s\n", cudaGetErrorString(cudaErrorInvalidClusterSize));
    cudaGetLastError();
    read_addresses<<<1, 1, 16>>>(nullptr);
    cudaDeviceSynchronize();
    for (draw kind : {MODERATE, TINY, ANY_BITS}) {
        uint32_t *data = upload(draw_words(4096, kind, 32, 8));
        exchange<<<4, 32>>>(data);
        printf("exchange %d", kind);
        print_hash(data, 4096);
    }
    uint32_t *data = upload(draw_words(224));
    store_matrices<<<1, 32>>>(data);
    printf("stmatrix");
    print_hash(data, 224);
}

int main() {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    print_encodings();
    print_clusters();
#define PRINT_WGMMA(name, instruction, ...) print_wgmma(#name, multiply_##name, __VA_ARGS__);
    WGMMA_FORMS(PRINT_WGMMA)
    for (int index = 0; index < 260; index++) print_tensor_copy(index);
}
