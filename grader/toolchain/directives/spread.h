/**
 * @file spread.h
 * Finds the levels of parallelism at which OpenACC's or OpenMP's loops are shared out.
 */
#ifndef GPULAB_SPREAD_H
#define GPULAB_SPREAD_H

#include "toolchain/directives/gimple.h"

/** The levels, as bits. */
enum { SPREAD_BLOCKS = 1, SPREAD_THREADS = 2, SPREAD_BOTH = 3 };

/** The levels that one of GCC's notes on optimisation gives to an OpenACC loop. */
unsigned spread_of_note(const char *note);

/** The levels that GCC's notes give to an OpenACC directive, or `unnoted` if there is none. */
unsigned spread_of_directive(const gimple_line *directive, const text_list *notes,
                             unsigned unnoted);

/** The levels that no loop nest of an offloaded region is known to lack. */
unsigned spread_of_every_nest(const gimple_line *lines, const text_list *notes);

#endif
