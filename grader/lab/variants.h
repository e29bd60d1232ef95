/**
 * @file variants.h
 * The answers that prove a task: its skeleton, its solution, other right answers and mutants.
 */
#ifndef GPULAB_VARIANTS_H
#define GPULAB_VARIANTS_H

#include "lab/lab.h"

/** What an answer is, which says how it must be graded. */
typedef enum {
    VARIANT_SKELETON,    /**< Earns nothing. */
    VARIANT_MUTANT,      /**< Gets its verdict. */
    VARIANT_ALTERNATIVE, /**< Earns all but speed, with no finding. */
    VARIANT_SOLUTION,    /**< Earns all, with no finding. */
    VARIANT_BEST,        /**< Is right and earns the speed points, by any technique. */
} variant_kind;

/** One answer. */
typedef struct {
    const lab_task *task; /**< To what. */
    variant_kind kind;    /**< What it is. */
    char *name;           /**< Such as "solution" or "mutant: grid rounded down". */
    char *source;         /**< Its file. */
    char *verdict;        /**< For a mutant. */
    bool timed;           /**< For a mutant, whether it is a step of the task's speed ladder. */
} variant;

/** Variants that the list owns. Start from `{}`. */
typedef struct {
    variant *items; /**< In the order of variant_kind, for each task. */
    size_t count;   /**< How many. */
} variants;

/** Adds a task's variants, or sets `error` if its solutions or mutants.yml are faulty. */
bool variants_add(variants *list, const lab_task *task, GError **error);

/** Drops the variants for which `is_kept` is false, or all of them if it is nullptr. */
void variants_keep(variants *list, bool (*is_kept)(const variant *item));

/** Frees the variants. */
void variants_free(variants *list);

#endif
