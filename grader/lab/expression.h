/** @file expression.h Technique rules' arithmetic: names, numbers, + - * /, brackets and min. */
#ifndef GPULAB_EXPRESSION_H
#define GPULAB_EXPRESSION_H

#include <jansson.h>

#include "base/text.h"

/** The deepest that parentheses and `min` may be nested. */
constexpr int EXPRESSION_MAX_DEPTH = 200;

/** The outcome of parsing an expression. */
typedef enum {
    EXPRESSION_VALID,     /**< Well formed, whatever its names. */
    EXPRESSION_MALFORMED, /**< It has a syntax error. */
    EXPRESSION_TOO_DEEP,  /**< It exceeds EXPRESSION_MAX_DEPTH. */
} expression_status;

/** Checks the syntax of `text`, and appends each name that it uses to `names`. */
[[nodiscard]] expression_status expression_check(const char *text, text_list *names);

/**
 * Works out a valid expression with the numbers in the object `values`. A name that it lacks
 * counts as 0, and sets `*unknown` to true. Zero divided by anything is 0.
 */
double expression_value(const char *text, const json_t *values, bool *unknown);

#endif
