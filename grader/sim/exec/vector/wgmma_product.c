/*
 * The arithmetic of a wgmma, which is that of isa/mma.c, on one register of all 32 lanes at a time.
 * Products of its element types are exact in f32, so only extreme exponents need that file's
 * doubles.
 */
#include "sim/exec/hopper/wgmma.h"
#include "sim/isa/fragment.h"
#include "sim/machine/vector/simd.h"

/* Sums whose largest exponent is in this range neither overflow nor lose bits in f32. */
constexpr int MIN_FAST_EXPONENT = -70;
constexpr int MAX_FAST_EXPONENT = 100;
/* With 8-bit floats, both the alignment and the result keep this many bits. */
constexpr int FP8_PRECISION_BITS = 13;

/* For each k, the element of one factor that each lane multiplies. */
typedef struct {
    alignas(ROW_ALIGNMENT) float values[WGMMA_DEPTH_BYTES][LANES];
    int16_t exponents[WGMMA_DEPTH_BYTES][LANES];
} lane_factor;

/* The decoded elements of a factor, by k and then line. */
typedef struct {
    alignas(ROW_ALIGNMENT) float values[WGMMA_DEPTH_BYTES][WGMMA_MAX_COLUMNS];
    int16_t exponents[WGMMA_DEPTH_BYTES][WGMMA_MAX_COLUMNS];
} decoded_factor;

INLINE uint32_t get_float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

INLINE float decode_small_float(uint32_t bits, int exponent_bits, int fraction_bits,
                                bool is_nonfinite) {
    int bias = (1 << (exponent_bits - 1)) - 1, sign_shift = exponent_bits + fraction_bits;
    uint32_t magnitude = bits & ((1U << sign_shift) - 1);
    uint32_t normal = (magnitude << (23 - fraction_bits)) + ((uint32_t)(127 - bias) << 23);
    float subnormal =
        (float)(int)magnitude * f32_from_bits((uint32_t)(128 - bias - fraction_bits) << 23);
    uint32_t result = magnitude >> fraction_bits ? normal : get_float_bits(subnormal);
    return f32_from_bits(result | (is_nonfinite ? 0x7f800000 : 0) | bits >> sign_shift << 31);
}

INLINE float decode_f16(uint32_t bits) {
    return decode_small_float(bits, 5, 10, (bits & 0x7c00) == 0x7c00);
}

INLINE float decode_element(wgmma_type type, uint32_t bits) {
    switch (type) {
    case WGMMA_F16: return decode_f16(bits);
    case WGMMA_BF16: return f32_from_bits(bits << 16);
    case WGMMA_TF32: return f32_from_bits(bits & 0xffffe000);
    case WGMMA_E4M3: return decode_small_float(bits, 4, 3, (bits & 0x7f) == 0x7f);
    case WGMMA_E5M2: return decode_f16(bits << 8);
    case WGMMA_S8: return (float)(int8_t)bits;
    default: return (float)(int)bits;
    }
}

INLINE int get_exponent(float value, int min_exponent) {
    uint32_t magnitude = get_float_bits(value) & INT32_MAX;
    int exponent = MAX((int)(magnitude >> 23) - 127, min_exponent);
    return !magnitude        ? FRAGMENT_ZERO_EXPONENT
           : exponent == 128 ? FRAGMENT_NONFINITE_EXPONENT
                             : exponent;
}

INLINE void decode_lines(wgmma_type type, const wgmma_product *product, int index,
                         decoded_factor *result) {
    int min_exponent = type == WGMMA_E4M3                        ? -6
                       : type == WGMMA_F16 || type == WGMMA_E5M2 ? -14
                                                                 : -126;
    uint32_t line_count = index ? product->form->column_count : WGMMA_ROWS;
    uint32_t sign = (uint32_t)product->form->factors[index].is_negated << 31;
    for (uint32_t k = 0; k < product->form->depth; k++) {
        const uint32_t *elements = product->factors[index].elements[k];
#pragma omp simd
        for (uint32_t line = 0; line < line_count; line++) {
            float value = decode_element(type, elements[line]);
            result->values[k][line] = f32_from_bits(get_float_bits(value) ^ sign);
            result->exponents[k][line] = (int16_t)get_exponent(value, min_exponent);
        }
    }
}

static void decode_factor(const wgmma_product *product, int index, decoded_factor *result) {
    wgmma_type type = product->form->factors[index].type;
    if (type == WGMMA_F16)
        decode_lines(WGMMA_F16, product, index, result);
    else if (type == WGMMA_BF16)
        decode_lines(WGMMA_BF16, product, index, result);
    else
        decode_lines(type, product, index, result);
}

/* Lane `l` takes line `first_line + l / 4` of A, and line `first_line + l % 4 * 2` of B. */
INLINE void distribute_lines(bool is_b, const decoded_factor *source, uint32_t depth,
                             uint32_t first_line, lane_factor *result) {
    typedef float float_lines [[gnu::vector_size(8 * sizeof(float))]];
    typedef int16_t exponent_lines [[gnu::vector_size(8 * sizeof(int16_t))]];
    int parity = (int)(first_line % 2);
    for (uint32_t k = 0; k < depth; k++) {
        float_lines values;
        exponent_lines exponents;
        memcpy(&values, &source->values[k][first_line - parity], sizeof values);
        memcpy(&exponents, &source->exponents[k][first_line - parity], sizeof exponents);
#define PICK(lines, a, b, c, d, e, f, g, h)                                                        \
    __builtin_shufflevector(lines, lines, a, b, c, d, e, f, g, h)
#define PICK_B(lines)                                                                              \
    (parity ? PICK(lines, 1, 3, 5, 7, 1, 3, 5, 7) : PICK(lines, 0, 2, 4, 6, 0, 2, 4, 6))
#define PICK_A(lines, i) PICK(lines, i, i, i, i, (i) + 1, (i) + 1, (i) + 1, (i) + 1)
#define STORE_EIGHT_LANES(i)                                                                       \
    ((float_lines *)result->values[k])[i] = is_b ? PICK_B(values) : PICK_A(values, 2 * (i));       \
    ((exponent_lines *)result->exponents[k])[i] =                                                  \
        is_b ? PICK_B(exponents) : PICK_A(exponents, 2 * (i));
        STORE_EIGHT_LANES(0) STORE_EIGHT_LANES(1) STORE_EIGHT_LANES(2) STORE_EIGHT_LANES(3)
    }
}

static double sum_lane_exactly(const wgmma_form *form, const lane_factor *a, const lane_factor *b,
                               uint32_t lane, float addend) {
    double values[2][WGMMA_DEPTH_BYTES];
    int16_t exponents[2][WGMMA_DEPTH_BYTES];
    for (uint32_t k = 0; k < form->depth; k++) {
        values[0][k] = a->values[k][lane];
        values[1][k] = b->values[k][lane];
        exponents[0][k] = a->exponents[k][lane];
        exponents[1][k] = b->exponents[k][lane];
    }
    return fragment_sum_products((fragment_lines){values[0], values[1], exponents[0], exponents[1]},
                                 (int)form->depth, form->accumulator_format, addend);
}

/* Computes each lane's aligned sum. Returns the lanes whose exponents are too extreme for that. */
INLINE uint32_t sum_products(int depth, const lane_factor *a, const lane_factor *b,
                             const float *addends, int min_exponent, double *sums) {
    int precision = depth == WGMMA_DEPTH_BYTES ? FP8_PRECISION_BITS : FRAGMENT_PRECISION_BITS;
    alignas(ROW_ALIGNMENT) int16_t max_exponents[LANES];
    lane_row is_extreme;
    FOR_ALL_LANES(lane) {
        int16_t max_exponent = 2 * FRAGMENT_ZERO_EXPONENT;
#pragma GCC unroll 32
        for (int k = 0; k < depth; k++) {
            int16_t exponent = (int16_t)(a->exponents[k][lane] + b->exponents[k][lane]);
            max_exponent = exponent > max_exponent ? exponent : max_exponent;
        }
        max_exponents[lane] = max_exponent;
    }
    alignas(ROW_ALIGNMENT) float scales[LANES], units[LANES];
    lane_row totals[2]; /* Sixteen products and the addend can overflow one 32-bit sum. */
    FOR_ALL_LANES(lane) {
        int exponent = get_exponent(addends[lane], min_exponent);
        exponent = MAX(exponent, max_exponents[lane]);
        exponent = exponent < FRAGMENT_ZERO_EXPONENT / 2 ? 0 : exponent;
        bool is_fast = (unsigned)(exponent - MIN_FAST_EXPONENT) <=
                       (unsigned)(MAX_FAST_EXPONENT - MIN_FAST_EXPONENT);
        is_extreme[lane] = bool_to_mask(!is_fast);
        scales[lane] = f32_from_bits(is_fast ? (uint32_t)(127 + precision - exponent) << 23 : 0);
        units[lane] = f32_from_bits(is_fast ? (uint32_t)(127 - precision + exponent) << 23 : 0);
    }
    FOR_ALL_LANES(lane) {
        float scale = scales[lane];
        uint32_t even = (uint32_t)(int32_t)(addends[lane] * scale), odd = 0;
#pragma GCC unroll 16
        for (int k = 0; k < depth; k += 2) {
            even += (uint32_t)(int32_t)(a->values[k][lane] * b->values[k][lane] * scale);
            odd += (uint32_t)(int32_t)(a->values[k + 1][lane] * b->values[k + 1][lane] * scale);
        }
        totals[0][lane] = even;
        totals[1][lane] = odd;
    }
    FOR_ALL_LANES(lane)
    sums[lane] = ((double)(int32_t)totals[0][lane] + (int32_t)totals[1][lane]) * units[lane];
    return get_lane_mask(is_extreme);
}

/* `half` selects the 16 bits of `row` that hold an f16 accumulator. */
INLINE void accumulate_floats(int depth, const wgmma_form *form, const lane_factor *a,
                              const lane_factor *b, uint32_t *row, uint32_t half) {
    bool is_f16 = form->accumulator_format == FLOAT_F16;
    alignas(ROW_ALIGNMENT) float addends[LANES];
    alignas(ROW_ALIGNMENT) double sums[LANES];
    memcpy(addends, row, ROW_BYTES);
    for (int lane = 0; is_f16 && lane < LANES; lane++)
        addends[lane] = decode_f16(row[lane] >> half * 16 & UINT16_MAX);
    uint32_t extreme_lanes = sum_products(depth, a, b, addends, is_f16 ? -14 : -126, sums);
    EACH_LANE(lane, extreme_lanes) sums[lane] = sum_lane_exactly(form, a, b, lane, addends[lane]);
    if (is_f16) {
        for (int lane = 0; lane < LANES; lane++)
            ((uint16_t *)row)[2 * lane + half] =
                (uint16_t)fragment_round_sum(FLOAT_F16, sums[lane]);
        return;
    }
    uint64_t kept_bits =
        ~make_low_mask(52 - (depth == WGMMA_DEPTH_BYTES ? FP8_PRECISION_BITS : 23));
    FOR_ALL_LANES(lane)
    row[lane] = get_float_bits((float)f64_from_bits(f64_to_bits(sums[lane]) & kept_bits));
    EACH_LANE(lane, extreme_lanes) {
        row[lane] = (uint32_t)fragment_round_sum(FLOAT_F32, sums[lane]);
        if (!isnan(sums[lane])) row[lane] &= (uint32_t)(kept_bits >> (52 - 23));
    }
}

static void accumulate_integers(const wgmma_form *form, const lane_factor *a, const lane_factor *b,
                                uint32_t *row) {
    float sums[LANES] = {}; /* They stay below 2^24, so they are exact. */
    for (int k = 0; k < WGMMA_DEPTH_BYTES; k++)
        FOR_ALL_LANES(lane) sums[lane] += a->values[k][lane] * b->values[k][lane];
    for (int lane = 0; lane < LANES; lane++) {
        int64_t total = (int64_t)(int32_t)row[lane] + (int32_t)sums[lane];
        row[lane] = (uint32_t)(form->saturates ? MIN(MAX(total, INT32_MIN), INT32_MAX) : total);
    }
}

/* `element` counts a thread's accumulators. */
static void accumulate_element(const wgmma_form *form, const lane_factor *a, const lane_factor *b,
                               wgmma_staging *staging, uint32_t element) {
    uint32_t *row = staging->rows[form->accumulator_format == FLOAT_F16 ? element / 2 : element];
    if (!form->accumulator_format)
        accumulate_integers(form, a, b, row);
    else if (form->depth == 16)
        accumulate_floats(16, form, a, b, row, element % 2);
    else if (form->depth == 8)
        accumulate_floats(8, form, a, b, row, element % 2);
    else
        accumulate_floats(WGMMA_DEPTH_BYTES, form, a, b, row, element % 2);
}

void IN_SET(wgmma_multiply)(const wgmma_product *product) {
    constexpr uint32_t ROW_GROUPS = WGMMA_ROWS / 8;
    const wgmma_form *form = product->form;
    decoded_factor decoded;
    lane_factor a[ROW_GROUPS], b;
    decode_factor(product, 0, &decoded);
    for (uint32_t i = 0; i < ROW_GROUPS; i++)
        distribute_lines(false, &decoded, form->depth, i * 8, &a[i]);
    decode_factor(product, 1, &decoded);
    for (uint32_t tile = 0; tile < form->column_count / 8; tile++) {
        for (uint32_t parity = 0; parity < 2; parity++) {
            distribute_lines(true, &decoded, form->depth, tile * 8 + parity, &b);
            for (uint32_t i = 0; i < ROW_GROUPS; i++)
                accumulate_element(form, &a[i], &b, product->stagings[i / 2],
                                   tile * 4 + i % 2 * 2 + parity);
        }
    }
}
