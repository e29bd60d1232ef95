/** @file manual.h The manual page, made from the commands' own help so that the two agree. */
#ifndef GPULAB_MANUAL_H
#define GPULAB_MANUAL_H

#include "cli/cli.h"

/** Prints the page as roff. `commands` ends with nullptr. */
void manual_print(const cli_command *const *commands);

#endif
