/* Edge-case and random operands. Any change here requires a new recording. */
#include "sim/util/util.h"
#include "tests/isa/cases.h"

constexpr int EDGE_COUNT = 54;
constexpr int EDGE_PAIR_COUNT = EDGE_COUNT * EDGE_COUNT;

/* A counter-based generator: each value depends only on its position. */
static uint64_t hash_seed(uint64_t seed) {
    seed = (seed + 1) * 0x9e3779b97f4a7c15;
    seed = (seed ^ seed >> 30) * 0xbf58476d1ce4e5b9;
    seed = (seed ^ seed >> 27) * 0x94d049bb133111eb;
    return seed ^ seed >> 31;
}

/* Odd indexes give the complement, so -1 and the lowest number are among these. */
static uint64_t get_edge_integer(int bits, unsigned index) {
    uint64_t top = 1ULL << (bits - 1);
    const uint64_t values[EDGE_COUNT / 2] = {
        0,      1,      2,        3,         7,          8,   15,      16,      24,
        31,     32,     33,       63,        64,         65,  127,     255,     256,
        0x7fff, 0xffff, 0x800000, 0x1000001, 0xffffffff, top, top + 1, top / 2, 0x7f80017f};
    return index % 2 ? ~values[index / 2] : values[index / 2];
}

/* The edges of the format, ties, and the limits of the other types. Odd indexes are negative. */
static uint64_t get_edge_float(float_format format, unsigned index) {
    static const double plain[] = {0.5,   1.5,    2.5,    3,      127.5,  255.5,   32767.5,
                                   65520, 0x1p31, 0x1p32, 0x1p63, 0x1p64, 0x1p-25, 0x1p-126};
    uint64_t infinity = float_get_infinity(format), one = float_encode_nearest(format, 1);
    uint64_t normal = 1ULL << float_get_layout(format).fraction;
    uint64_t signalling = infinity + normal / 8 + 5, quiet = infinity + normal / 2 + 3;
    const uint64_t edges[EDGE_COUNT / 2 - COUNT_OF(plain)] = {
        0,   1,       normal - 1,   normal,   normal + 1, one - 2, one - 1,
        one, one + 1, infinity - 1, infinity, signalling, quiet};
    unsigned which = index / 2;
    uint64_t bits = which < COUNT_OF(edges)
                        ? edges[which]
                        : float_encode_nearest(format, plain[which - COUNT_OF(edges)]);
    return bits | (index % 2 ? float_get_sign_bit(format) : 0);
}

static uint64_t get_edge_value(case_input input, unsigned index) {
    return input.format ? get_edge_float(input.format, index % EDGE_COUNT)
                        : get_edge_integer(input.bits, index % EDGE_COUNT);
}

/* A value near two to the `exponent`, often with few enough digits to make a tie. */
static uint64_t draw_float_near(float_format format, int exponent, uint64_t seed) {
    uint64_t digits = hash_seed(seed) | 1ULL << 63;
    if (seed & 2) digits &= ~make_low_mask(63 - (seed >> 8) % 26);
    return float_pack(format, ROUND_TO_ZERO, seed & 1, digits, exponent - 63);
}

static uint64_t draw_random_value(case_input input, uint64_t seed) {
    static const int spreads[] = {2, 4, 12, 28, 70, 152};
    unsigned kind = (seed >> 16) % 8, pick = (unsigned)(seed >> 32);
    if (kind == 7) return get_edge_value(input, pick);
    if (kind == 6) return hash_seed(seed);
    if (input.format)
        return draw_float_near(input.format, (int)(pick % (2 * spreads[kind])) - spreads[kind],
                               seed);
    if (kind < 2) return kind ? hash_seed(seed) : pick % 70;
    return (hash_seed(seed) >> (64 - input.bits + pick % input.bits)) ^
           (kind == 2 ? UINT64_MAX : 0);
}

/* Each warp has its own range: narrow, wide, tiny or huge, with or without edge values. */
static uint64_t draw_similar_value(case_input input, int warp, bool accumulates, uint64_t seed) {
    static const struct {
        int centre, spread;
        unsigned edge_period, edge_kinds;
    } ranges[] = {{0, 2, 0, 0},           {0, 7, 0, 0},   {-12, 2, 0, 0}, {-7, 4, 2, 2},
                  {-66, 2, 0, 0},         {-76, 3, 0, 0}, {6, 2, 0, 0},   {62, 2, 0, 0},
                  {0, 2, 64, EDGE_COUNT}, {0, 7, 2, 8},   {0, 2, 1, 2}};
    unsigned pick = (unsigned)(seed >> 32), which = warp % COUNT_OF(ranges);
    if (!input.format) return warp % 2 ? hash_seed(seed) : draw_random_value(input, seed);
    if (ranges[which].edge_period && pick % ranges[which].edge_period == 0)
        return get_edge_value(input, pick / 64 % ranges[which].edge_kinds);
    int offset = (int)(pick / 64 % (2 * ranges[which].spread)) - ranges[which].spread;
    return draw_float_near(input.format, ranges[which].centre * (1 + accumulates) + offset, seed);
}

static uint64_t draw_value(case_input input, int row, int thread, int slot) {
    uint64_t seed = hash_seed((uint64_t)thread << 16 | row << 8 | slot);
    int warp = thread / ISA_LANES;
    switch (input.draw) {
    case DRAW_SIMILAR: return draw_similar_value(input, warp, row >= 8, seed);
    case DRAW_BITS: return seed;
    case DRAW_GUARD: return thread < CASE_THREADS - 2 * CASE_BLOCK / 3 || seed & 1;
    case DRAW_FEW: return hash_seed(warp * 64 + slot + seed % (1 + (warp >> row) % 3));
    default: break;
    }
    if (slot || thread >= EDGE_PAIR_COUNT) return draw_random_value(input, seed);
    if (input.draw == DRAW_NEARBY && thread >= EDGE_PAIR_COUNT / 4)
        return draw_random_value(input, seed);
    if (input.draw == DRAW_NEARBY) return get_edge_value(input, thread) + thread / EDGE_COUNT - 6;
    return get_edge_value(input, row == 0   ? thread
                                 : row == 1 ? thread / EDGE_COUNT
                                            : (int)(seed >> 40));
}

static void fill_row(case_input input, int row, case_row cells) {
    int slots = input.bits == 1 ? 1 : 64 / input.bits;
    for (int thread = 0; thread < CASE_THREADS; thread++) {
        cells[thread] = 0;
        for (int slot = 0; slot < slots && slot * input.bits < 64; slot++)
            cells[thread] |= (draw_value(input, row, thread, slot) & make_low_mask(input.bits))
                             << (slot * input.bits);
    }
}

/* Consecutive cases usually need the same rows, so the last of each is cached. */
void case_fill(const test_case *self, case_row inputs[CASE_INPUTS]) {
    static case_input cached[CASE_INPUTS];
    static case_row rows[CASE_INPUTS];
    for (int row = 0; row < CASE_INPUTS; row++) {
        case_input input = self->inputs[row];
        if (!input.draw) continue;
        if (input.draw != cached[row].draw || input.bits != cached[row].bits ||
            input.format != cached[row].format)
            fill_row(input, row, rows[row]);
        cached[row] = input;
        memcpy(inputs[row], rows[row], sizeof(case_row));
    }
}
