// The kinds of number that buffers hold.
#include "harness/scalar.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "harness/parallel.h"
#include "harness/random.h"

const scalar_traits SCALAR_TRAITS[] = {
    [SCALAR_U8] = {1, false, 0, 255, 0xa5},
    [SCALAR_I32] = {4, false, -1000, 1000, 0xa5a5a5a5},
    [SCALAR_U32] = {4, false, 0, 1000, 0xa5a5a5a5},
    [SCALAR_I64] = {8, false, -1000, 1000, 0xa5a5a5a5a5a5a5a5},
    [SCALAR_U64] = {8, false, 0, 1000, 0xa5a5a5a5a5a5a5a5},
    [SCALAR_F16] = {2, true, -1, 1, 0x7ea5},
    [SCALAR_F32] = {4, true, -1, 1, 0x7fe5a5a5},
    [SCALAR_F64] = {8, true, -1, 1, 0x7ffda5a5a5a5a5a5},
    [SCALAR_I8] = {1, false, -128, 127, 0xa5},
};

typedef union {
    uint16_t bits;
    _Float16 value;
} half_bits;

uint16_t half_from_float(float value) {
    return (half_bits){.value = (_Float16)(isnan(value) ? NAN : value)}.bits;
}

float half_to_float(uint16_t half) {
    return (half_bits){.bits = half}.value;
}

double scalar_get(scalar_kind kind, const void *array, size_t index) {
    switch (kind) {
    case SCALAR_I8: return ((const int8_t *)array)[index];
    case SCALAR_I32: return ((const int32_t *)array)[index];
    case SCALAR_I64: return (double)((const int64_t *)array)[index];
    case SCALAR_F16: return half_to_float(((const uint16_t *)array)[index]);
    case SCALAR_F32: return ((const float *)array)[index];
    case SCALAR_F64: return ((const double *)array)[index];
    default: return (double)scalar_get_bits(kind, array, index);
    }
}

void scalar_set(scalar_kind kind, void *array, size_t index, double value) {
    switch (kind) {
    case SCALAR_F16: ((uint16_t *)array)[index] = half_from_float((float)value); break;
    case SCALAR_F32: ((float *)array)[index] = (float)value; break;
    case SCALAR_F64: ((double *)array)[index] = value; break;
    default:
        scalar_set_bits(kind, array, index, value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value);
    }
}

uint64_t scalar_get_bits(scalar_kind kind, const void *array, size_t index) {
    switch (SCALAR_TRAITS[kind].size) {
    case 1: return ((const uint8_t *)array)[index];
    case 2: return ((const uint16_t *)array)[index];
    case 4: return ((const uint32_t *)array)[index];
    default: return ((const uint64_t *)array)[index];
    }
}

void scalar_set_bits(scalar_kind kind, void *array, size_t index, uint64_t bits) {
    switch (SCALAR_TRAITS[kind].size) {
    case 1: ((uint8_t *)array)[index] = (uint8_t)bits; break;
    case 2: ((uint16_t *)array)[index] = (uint16_t)bits; break;
    case 4: ((uint32_t *)array)[index] = (uint32_t)bits; break;
    default: ((uint64_t *)array)[index] = bits; break;
    }
}

bool scalar_is_poison(scalar_kind kind, const void *array, size_t index) {
    return scalar_get_bits(kind, array, index) == SCALAR_TRAITS[kind].poison;
}

char *scalar_format(scalar_kind kind, const void *array, size_t index) {
    uint64_t bits = scalar_get_bits(kind, array, index);
    if (kind == SCALAR_I64) return g_strdup_printf("%" PRId64, (int64_t)bits);
    if (kind == SCALAR_U64) return g_strdup_printf("%" PRIu64, bits);
    int digits = kind == SCALAR_F32 || kind == SCALAR_F16 ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    return g_strdup_printf("%.*g", digits, scalar_get(kind, array, index));
}

typedef struct {
    scalar_kind kind;
    void *array;
    uint64_t key;
    double low, span;
} fill_job;

static void poison_range(size_t first, size_t end, void *context) {
    constexpr size_t PATTERN_SCALARS = 512;
    const fill_job job = *(fill_job *)context;
    uint64_t pattern[PATTERN_SCALARS];
    size_t size = SCALAR_TRAITS[job.kind].size;
    for (size_t i = 0; i < PATTERN_SCALARS; i++)
        scalar_set_bits(job.kind, pattern, i, SCALAR_TRAITS[job.kind].poison);
    for (size_t i = first; i < end; i += PATTERN_SCALARS)
        memcpy((char *)job.array + i * size, pattern, MIN(PATTERN_SCALARS, end - i) * size);
}

void scalar_fill_poison(scalar_kind kind, void *array, size_t count) {
    parallel_for(count, poison_range, &(fill_job){.kind = kind, .array = array});
}

// Sets each element to `value`, an expression of its random `offset` from `job.low`.
#define FILL_RANDOM(type, value)                                                                   \
    for (size_t i = first; i < end; i++) {                                                         \
        double offset = random_fraction(random_at(job.key, i)) * job.span;                         \
        ((type *)job.array)[i] = (type)(value);                                                    \
    }

static void random_range(size_t first, size_t end, void *context) {
    const fill_job job = *(fill_job *)context;
    int64_t low = SCALAR_TRAITS[job.kind].is_float ? 0 : (int64_t)job.low;
    switch (job.kind) {
    case SCALAR_F16: FILL_RANDOM(uint16_t, half_from_float((float)(job.low + offset))) break;
    case SCALAR_F32: FILL_RANDOM(float, job.low + offset) break;
    case SCALAR_F64: FILL_RANDOM(double, job.low + offset) break;
    case SCALAR_I8:
    case SCALAR_U8: FILL_RANDOM(uint8_t, low + (int64_t)offset) break;
    case SCALAR_I32:
    case SCALAR_U32: FILL_RANDOM(uint32_t, low + (int64_t)offset) break;
    case SCALAR_I64:
    case SCALAR_U64: FILL_RANDOM(uint64_t, (uint64_t)low + (uint64_t)offset) break;
    }
}

void scalar_fill_random(scalar_kind kind, void *array, size_t count, double low, double high) {
    const scalar_traits *traits = &SCALAR_TRAITS[kind];
    fill_job job = {kind, array, random_next(), low, high - low + (traits->is_float ? 0 : 1)};
    parallel_for(count, random_range, &job);
}
