/**
 * @file random.h
 * Seeded random numbers. Any one of a sequence can be had directly, so threads can share the work.
 */
#ifndef GPULAB_HARNESS_RANDOM_H
#define GPULAB_HARNESS_RANDOM_H

#include <stdint.h>

/** The generator's position in the numbers of one case. */
typedef struct {
    uint64_t seed;              /**< Of the grading. */
    const char *task, *group;   /**< Their names, which must outlive the case. */
    unsigned case_number;       /**< Within the group. */
    uint64_t draw_count;        /**< Calls of random_next(). */
    uint64_t scalar_key;        /**< Names the sequence of random_int() and random_float(). */
    uint64_t scalar_draw_count; /**< Calls of those two. */
} random_state;

/** Returns the generator's position. */
[[nodiscard]] random_state random_get_state(void);

/** Moves the generator to a saved position, so that the same numbers follow. */
void random_set_state(const random_state *saved);

/** Starts the numbers of one case, which so do not depend on the cases that ran before it. */
void random_restart(uint64_t seed, const char *task, const char *group, unsigned case_number);

/** Returns the case's next 64 random bits. No output reveals the seed or any other output. */
uint64_t random_next(void);

/** Returns number `index` of the quick sequence that `key` names (SplitMix64). */
static inline uint64_t random_at(uint64_t key, uint64_t index) {
    uint64_t bits = key + index * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/** Turns random bits into a number from 0 up to 1. */
static inline double random_fraction(uint64_t bits) {
    return (double)(int64_t)(bits >> 11) * 0x1p-53;
}

#endif
