/**
 * @file race_rules.h
 * The slow path of race.c: decides whether one lane's access to one cell races.
 */
#ifndef GPULAB_SIM_CHECKS_RACE_RULES_H
#define GPULAB_SIM_CHECKS_RACE_RULES_H

#include "sim/checks/shadow.h"

/** Checks a read, unless it was deferred, and tags the cell. */
void race_check_cell_read(shadow_query *query, uint32_t cell, uint32_t lane);
/** Checks a write or an atomic, and tags the cell. */
void race_check_cell_write(shadow_query *query, uint32_t cell, uint32_t lane);

#endif
