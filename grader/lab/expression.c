// Works out an expression by recursive descent.
#include "lab/expression.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *next;
    const json_t *values;
    text_list *names; // Receives each name, unless it is nullptr.
    int depth;
    bool is_too_deep;
    bool unknown;
    bool malformed;
} parser;

static double parse_sum(parser *input);

static bool accept(parser *input, char symbol) {
    while (isspace((unsigned char)*input->next)) input->next++;
    if (*input->next != symbol) return false;
    if (symbol) input->next++;
    return true;
}

static double parse_name(parser *input) {
    const char *start = input->next;
    while (isalnum((unsigned char)*input->next) || *input->next == '_') input->next++;
    g_autofree char *name = g_strndup(start, (size_t)(input->next - start));
    const json_t *value = json_object_get(input->values, name);
    input->malformed |= !*name;
    input->unknown |= !value;
    if (input->names) text_list_add(input->names, name);
    return json_number_value(value);
}

static double parse_nested_sum(parser *input) {
    if (input->depth == EXPRESSION_MAX_DEPTH) {
        input->is_too_deep = true;
        input->next = "";
        return 0;
    }
    input->depth++;
    double value = parse_sum(input);
    input->depth--;
    return value;
}

static double parse_minimum(parser *input) {
    input->next += strlen("min(");
    double one = parse_nested_sum(input);
    input->malformed |= !accept(input, ',');
    double other = parse_nested_sum(input);
    input->malformed |= !accept(input, ')');
    return fmin(one, other);
}

static double parse_factor(parser *input) {
    if (accept(input, '(')) {
        double value = parse_nested_sum(input);
        input->malformed |= !accept(input, ')');
        return value;
    }
    if (g_str_has_prefix(input->next, "min(")) return parse_minimum(input);
    if (!isdigit((unsigned char)*input->next)) return parse_name(input);
    char *end = nullptr;
    double value = strtod(input->next, &end);
    input->next = end;
    return value;
}

static double parse_product(parser *input) {
    double value = parse_factor(input);
    for (;;) {
        if (accept(input, '*')) {
            value *= parse_factor(input);
        } else if (accept(input, '/')) {
            double divisor = parse_factor(input);
            if (value != 0) value /= divisor;
        } else {
            return value;
        }
    }
}

static double parse_sum(parser *input) {
    double value = parse_product(input);
    for (;;) {
        if (accept(input, '+'))
            value += parse_product(input);
        else if (accept(input, '-'))
            value -= parse_product(input);
        else
            return value;
    }
}

expression_status expression_check(const char *text, text_list *names) {
    parser input = {.next = text, .names = names};
    parse_sum(&input);
    if (input.is_too_deep) return EXPRESSION_TOO_DEEP;
    return !input.malformed && accept(&input, '\0') ? EXPRESSION_VALID : EXPRESSION_MALFORMED;
}

double expression_value(const char *text, const json_t *values, bool *unknown) {
    parser input = {.next = text, .values = values};
    double value = parse_sum(&input);
    *unknown |= input.unknown;
    return value;
}
