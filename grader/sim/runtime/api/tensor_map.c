/* cuTensorMapEncodeTiled, with the driver's validation. Its error codes equal the runtime's. */
#include "sim/runtime/api/tensor_map.h"

#include "sim/machine/tensor_map.h"
#include "sim/runtime/call.h"
#include "sim/runtime/diagnostic.h"

#include <stdarg.h>
#include <stdio.h>

constexpr uint64_t GLOBAL_ALIGNMENT = 16;
constexpr uint32_t MAX_BOX_EXTENT = 256;
constexpr uint32_t MAX_STEP = 8;
constexpr unsigned MAX_SWIZZLE = 3;
constexpr unsigned MAX_L2_PROMOTION = 3;
constexpr unsigned MAX_INTERLEAVE = 2;
constexpr unsigned FIRST_TF32_TYPE = 11;

/* By CUtensorMapDataType. */
static const element_type ELEMENT_TYPES[] = {
    {.bytes = 1},
    {.bytes = 2},
    {.bytes = 4},
    {.bytes = 4, .is_signed = true},
    {.bytes = 8},
    {.bytes = 8, .is_signed = true},
    {.bytes = 2, .format = FLOAT_F16},
    {.bytes = 4, .format = FLOAT_F32},
    {.bytes = 8, .format = FLOAT_F64},
    {.bytes = 2, .format = FLOAT_BF16},
    {.bytes = 4, .format = FLOAT_F32},
    {.bytes = 4, .format = FLOAT_F32},
    {.bytes = 4, .format = FLOAT_F32},
};

typedef struct {
    void *destination;
    unsigned type, rank;
    uint64_t address;
    const uint64_t *extents, *strides;
    const uint32_t *box, *steps;
    unsigned interleave, swizzle, l2_promotion, fill;
} encoding_request;

/* The driver returns only a code, so a warning names the argument. */
[[gnu::format(printf, 1, 2)]] static cudaError_t reject_argument(const char *format, ...) {
    char reason[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    diagnostic_report_warning(
        "launch-config", call_get_site(), sim_format("cuTensorMapEncodeTiled fails: %s", reason),
        "It returns CUDA_ERROR_INVALID_VALUE and encodes no map. Dimension 0 "
        "is the contiguous one, and the strides, in bytes, start at dimension 1.");
    return cudaErrorInvalidValue;
}

static cudaError_t validate_dimension(const encoding_request *request, unsigned i) {
    if (!request->extents[i] || request->extents[i] > 1ULL << 32)
        return reject_argument("globalDim[%u] is not from 1 to 2^32", i);
    if (i && (request->strides[i - 1] % GLOBAL_ALIGNMENT || request->strides[i - 1] >= 1ULL << 40))
        return reject_argument("globalStrides[%u] is %llu, and not a multiple of 16 below 2^40",
                               i - 1, (unsigned long long)request->strides[i - 1]);
    if (!request->box[i] || request->box[i] > MAX_BOX_EXTENT)
        return reject_argument("boxDim[%u] is %u, and not from 1 to 256", i, request->box[i]);
    if (!request->steps[i] || request->steps[i] > MAX_STEP)
        return reject_argument("elementStrides[%u] is %u, and not from 1 to 8", i,
                               request->steps[i]);
    return cudaSuccess;
}

static cudaError_t validate_box(const encoding_request *request) {
    element_type element = ELEMENT_TYPES[request->type];
    uint32_t row_bytes = request->box[0] * element.bytes;
    if (row_bytes % GLOBAL_ALIGNMENT)
        return reject_argument("a row of the box has %u bytes, and not a multiple of 16",
                               row_bytes);
    if (request->swizzle && row_bytes > GLOBAL_ALIGNMENT << request->swizzle)
        return reject_argument("a row of the box has %u bytes, and the swizzle allows %u",
                               row_bytes, 16U << request->swizzle);
    uint64_t box_bytes = element.bytes;
    for (unsigned i = 0; i < request->rank; i++) box_bytes *= request->box[i] / request->steps[i];
    if (box_bytes > HOPPER_MULTIPROCESSOR_SHARED_BYTES)
        return reject_argument("the box is larger than shared memory");
    if (request->fill && !element.format)
        return reject_argument("only floating-point types can be filled with NaN");
    return cudaSuccess;
}

static cudaError_t validate_request(const encoding_request *request) {
    if (!request->destination || (uintptr_t)request->destination % TENSOR_MAP_ALIGNMENT)
        return reject_argument("tensorMap is null, or not aligned to 64 bytes");
    if (request->type >= COUNT_OF(ELEMENT_TYPES) || request->swizzle > MAX_SWIZZLE ||
        request->interleave > MAX_INTERLEAVE || request->l2_promotion > MAX_L2_PROMOTION ||
        request->fill > 1)
        return reject_argument("an enumerator is not one that compute capability 9.0 has");
    if (!request->rank || request->rank > TENSOR_MAX_DIMENSIONS)
        return reject_argument("tensorRank is %u, and not from 1 to 5", request->rank);
    if (!request->extents || !request->strides || !request->box || !request->steps)
        return reject_argument("an array is null, which even globalStrides of rank 1 may not be");
    if (request->address % GLOBAL_ALIGNMENT)
        return reject_argument("globalAddress is not a multiple of 16");
    if (request->interleave && request->rank < 3)
        return reject_argument("an interleaved layout needs 3 or more dimensions");
    if (request->interleave) shutdown_exit_unsupported("tensor maps with an interleaved layout");
    for (unsigned i = 0; i < request->rank; i++)
        if (validate_dimension(request, i) != cudaSuccess) return cudaErrorInvalidValue;
    return validate_box(request);
}

static void write_map(const encoding_request *request) {
    tensor_map *map = memset(request->destination, 0, TENSOR_MAP_BYTES);
    map->address = request->address;
    map->dimension_count = (uint8_t)request->rank;
    map->swizzle_span = (uint8_t)(GLOBAL_ALIGNMENT << request->swizzle);
    map->fills_with_nan = request->fill;
    map->rounds_to_tf32 = request->type >= FIRST_TF32_TYPE;
    map->element = ELEMENT_TYPES[request->type];
    for (unsigned i = 0; i < request->rank; i++) {
        map->strides[i] = i ? request->strides[i - 1] : map->element.bytes;
        map->last_indexes[i] = (uint32_t)(request->extents[i] - 1);
        map->box[i] = (uint16_t)request->box[i];
        map->steps[i] = (uint8_t)request->steps[i];
    }
    map->checksum = tensor_map_compute_checksum(map);
}

cudaError_t cuTensorMapEncodeTiled(void *map, unsigned type, unsigned rank, void *address,
                                   const uint64_t *extents, const uint64_t *strides,
                                   const uint32_t *box, const uint32_t *steps, unsigned interleave,
                                   unsigned swizzle, unsigned l2_promotion, unsigned fill) {
    encoding_request request = {map,        type,    rank,         (uintptr_t)address,
                                extents,    strides, box,          steps,
                                interleave, swizzle, l2_promotion, fill};
    call_begin();
    cudaError_t error = validate_request(&request);
    call_end(cudaSuccess); /* A driver call does not set the runtime's last error. */
    if (error == cudaSuccess) write_map(&request);
    return error;
}
