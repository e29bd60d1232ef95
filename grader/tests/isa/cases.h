/**
 * @file cases.h
 * The differential test of the instruction set. A case is a small kernel around one instruction. It
 * runs on a GPU once, to record its results, and on the simulator in every run of the tests.
 */
#ifndef GPULAB_TESTS_ISA_CASES_H
#define GPULAB_TESTS_ISA_CASES_H

#include "sim/isa/rules.h"

#include <stdio.h>

/** A kernel's two arguments are tables with a column for each thread. */
constexpr int CASE_THREADS = 4096;
constexpr int CASE_BLOCK = 256;
constexpr int CASE_INPUTS = 12;
constexpr int CASE_OUTPUTS = 4;
typedef uint64_t case_row[CASE_THREADS];

/** How the values of an input row are drawn. */
typedef enum {
    DRAW_NOTHING,
    DRAW_CROSSED, /**< Two rows hold every pair of edge values, and then random ones. */
    DRAW_NEARBY,  /**< The edge values and their neighbors, and then random ones. */
    DRAW_SIMILAR, /**< Values of similar magnitude within a warp, so that long sums are meaningful.
                   */
    DRAW_FEW,     /**< Values that lanes of a warp often share. */
    DRAW_GUARD,   /**< Ones, but for random bits in the last warps. */
    DRAW_BITS,
} case_draw;

/** One row of input. Each cell is filled with as many values as it holds. */
typedef struct {
    case_draw draw;
    uint8_t bits;
    float_format format;
} case_input;

typedef struct {
    const char *mnemonic;
    int number, threads, output_count;
    case_input inputs[CASE_INPUTS];
    /** The format of results whose last bits, or whose NaN, PTX leaves open. */
    float_format approximate, any_nan;
    char *kernel; /**< PTX for an entry that is called `case_NUMBER`. */
} test_case;

/** Describes a case, and writes the body of its kernel. */
typedef void case_writer(test_case *self, FILE *ptx);

/** Cases for all the mnemonics of a pattern, as in isa_rule. An empty family ends a table. */
typedef struct {
    const char *pattern;
    case_writer *write;
} case_family;

extern const case_family case_data_movement_families[], case_collective_families[],
    case_tensor_families[];
/** Writes the case of any mnemonic that isa/ decodes. */
case_writer case_write_arithmetic;

/** The directives that start a module. */
extern const char case_module_header[];

/** Visits every case, always in the same order. */
void case_visit_all(void (*visit)(const test_case *self, void *context), void *context);

/** Whether the mnemonic contains `text`. */
bool case_has_text(const test_case *self, const char *text);
/** An input for values of a type that PTX calls `name`. */
case_input case_make_input(case_draw draw, const char *name);
/** The register `number` of a type's width. The text lasts for the next seven calls. */
const char *case_get_register(int bits, int number);
/** Writes a load of input `row` into the register of the same number. */
void case_load(test_case *self, FILE *ptx, int row, case_input input);
/** Writes a store of a register to the next output row. */
void case_store(test_case *self, FILE *ptx, int bits, int number);

/** Fills the input rows that a case uses, always with the same values. */
void case_fill(const test_case *self, case_row inputs[CASE_INPUTS]);

/** Writes the fixture's line for these outputs. */
void case_record(const test_case *self, case_row outputs[CASE_OUTPUTS], FILE *fixture);
/** Whether outputs agree with a line of the fixture. */
bool case_matches_fixture(const test_case *self, case_row outputs[CASE_OUTPUTS], const char *line);

#endif
