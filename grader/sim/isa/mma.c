/*
 * The matrix multiplication of the tensor cores. Below f64 it is not IEEE arithmetic: the exact
 * products are aligned to a common exponent, truncated, added exactly, and rounded once.
 */
#include "sim/isa/fragment.h"
#include "sim/isa/rules.h"
#include "sim/util/util.h"

constexpr int LOWEST_EXPONENT = -133; /* of a sum */

/* The elements of a fragment, line after line. */
typedef struct {
    double values[FRAGMENT_MAX_ELEMENTS];
    int16_t exponents[FRAGMENT_MAX_ELEMENTS];
} matrix;

/* The exponent that the format stores, so subnormal numbers have that of the least normal one. */
static inline int get_exponent(float_format format, double value) {
    int stored = (int)(f64_to_bits(value) >> 52 & 2047);
    if (!stored || stored == 2047)
        return stored ? FRAGMENT_NONFINITE_EXPONENT : FRAGMENT_ZERO_EXPONENT;
    return MAX(stored - 1023, format == FLOAT_F16 ? -14 : -126);
}

static inline double make_power_of_two(int exponent) {
    return f64_from_bits((uint64_t)(exponent + 1023) << 52);
}

static inline double decode_element(const fragment *self, uint64_t bits) {
    const uint32_t tf32_bits = 0xffffe000;
    if (!self->format)
        return (double)(int64_t)extend_bits(bits, self->element.bits, self->element.kind == 's');
    if (self->format == FLOAT_F32 && self->element.kind == 'b') bits &= tf32_bits;
    return float_decode(self->format, bits);
}

/* The matrix index of lane 0's element, and another lane's offset from it. */

static int get_element_index(const fragment *self, int element) {
    fragment_position position = fragment_locate(self, 0, element);
    return position.line * self->length + position.offset;
}

static inline int get_lane_offset(const fragment *self, int lane) {
    return lane / 4 * self->length + lane % 4 * self->run;
}

static void gather_matrix(const fragment *self, fragment_registers registers, matrix *destination) {
    int packed = fragment_count_per_register(self);
    for (int element = 0; element < self->distinct_registers * packed; element++) {
        int first = get_element_index(self, element), shift = element % packed * self->element.bits;
        for (int lane = 0; lane < ISA_LANES; lane++) {
            int index = first + get_lane_offset(self, lane);
            destination->values[index] =
                decode_element(self, registers[element / packed][lane] >> shift);
            destination->exponents[index] =
                (int16_t)get_exponent(self->format, destination->values[index]);
        }
    }
}

static void scatter_matrix(const fragment *self, const uint64_t *bits,
                           fragment_registers registers) {
    int packed = fragment_count_per_register(self);
    memset(registers, 0, sizeof(fragment_registers));
    for (int element = 0; element < self->registers * packed; element++) {
        int first = get_element_index(self, element), shift = element % packed * self->element.bits;
        for (int lane = 0; lane < ISA_LANES; lane++)
            registers[element / packed][lane] |= bits[first + get_lane_offset(self, lane)] << shift;
    }
}

static double accumulate_fma(fragment_lines lines, int start, int count, double sum) {
    for (int k = start; k < start + count; k++) sum = fma(lines.a[k], lines.b[k], sum);
    return sum;
}

LANE_INLINE double accumulate_aligned(fragment_lines lines, int start, int count,
                                      float_format format, double addend) {
    int16_t max_exponent = (int16_t)MAX(get_exponent(format, addend), LOWEST_EXPONENT);
    for (int k = 0; k < count; k++) {
        int16_t exponent = (int16_t)(lines.a_exponents[start + k] + lines.b_exponents[start + k]);
        max_exponent = MAX(max_exponent, exponent);
    }
    if (max_exponent >= FRAGMENT_NONFINITE_EXPONENT + FRAGMENT_ZERO_EXPONENT)
        return accumulate_fma(lines, start, count, addend);
    double scale = make_power_of_two(FRAGMENT_PRECISION_BITS - max_exponent);
    int64_t units = (int32_t)(addend * scale);
    for (int k = 0; k < count; k++)
        units += (int32_t)(lines.a[start + k] * lines.b[start + k] * scale);
    return (double)units * make_power_of_two(max_exponent - FRAGMENT_PRECISION_BITS);
}

double fragment_sum_products(fragment_lines lines, int count, float_format format, double addend) {
    return accumulate_aligned(lines, 0, count, format, addend);
}

/* f16 rounds to nearest, and f32 towards zero except on overflow. Neither gives -0. */
uint64_t fragment_round_sum(float_format format, double sum) {
    bool nearest = format == FLOAT_F16 || fabs(sum) >= 0x1p128;
    uint64_t bits = float_encode(format, nearest ? ROUND_EVEN : ROUND_TO_ZERO, sum);
    return bits == float_get_sign_bit(format) ? 0 : bits;
}

static uint64_t compute_dot_product(const fragment_form *form, fragment_lines lines, double sum) {
    const fragment *result = &form->matrices[FRAGMENT_D];
    int length = form->matrices[FRAGMENT_A].length;
    if (result->format == FLOAT_F64) return f64_to_bits(accumulate_fma(lines, 0, length, sum));
    if (!result->format) {
        int64_t total = (int64_t)accumulate_fma(lines, 0, length, sum);
        return (uint32_t)(form->saturates ? saturate_integer(total, result->element) : total);
    }
    float_format format = MAX(result->format, form->matrices[FRAGMENT_C].format);
    uint64_t bits = 0;
    for (int start = 0; start < length; start += form->group) {
        /* With a constant count, compilers use vector instructions. */
        sum = form->group == 16 ? accumulate_aligned(lines, start, 16, format, sum)
                                : accumulate_aligned(lines, start, form->group, format, sum);
        bits = fragment_round_sum(format, sum);
        sum = float_decode(format, bits);
    }
    return format == result->format ? bits : float_encode_nearest(result->format, sum);
}

void fragment_multiply(const fragment_form *form, fragment_registers registers[FRAGMENT_KINDS]) {
    const fragment *result = &form->matrices[FRAGMENT_D];
    matrix inputs[FRAGMENT_D] = {};
    uint64_t bits[FRAGMENT_MAX_ELEMENTS] = {};
    for (int kind = 0; kind < FRAGMENT_D; kind++)
        gather_matrix(&form->matrices[kind], registers[kind], &inputs[kind]);
    const matrix *a = &inputs[result->transposed], *b = &inputs[!result->transposed];
    size_t depth = form->matrices[FRAGMENT_A].length;
    for (size_t line = 0, index = 0; line < result->lines; line++)
        for (size_t offset = 0; offset < result->length; offset++, index++) {
            fragment_lines lines = {a->values + line * depth, b->values + offset * depth,
                                    a->exponents + line * depth, b->exponents + offset * depth};
            bits[index] = compute_dot_product(form, lines, inputs[FRAGMENT_C].values[index]);
        }
    scatter_matrix(result, bits, registers[FRAGMENT_D]);
}
