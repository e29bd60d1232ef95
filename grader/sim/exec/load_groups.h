/**
 * @file load_groups.h
 * An unrolled loop loads from shared memory at one base register and many displacements. Such
 * loads of one segment, with no store among them, form a *group*. Its first load, the *leader*,
 * checks, counts and logs all of them at once, and the *followers* then only move their data.
 */
#ifndef GPULAB_SIM_EXEC_LOAD_GROUPS_H
#define GPULAB_SIM_EXEC_LOAD_GROUPS_H

#include "sim/exec/handlers.h"

/** Forms the groups of a function, after segments_divide(), and binds their loads' handlers. */
void load_groups_form(function *code, const vector_handlers *handlers);

#endif
