/**
 * @file gangs.h
 * Finds races between OpenACC's gangs, which the host cannot show, since it runs only one.
 */
#ifndef GPULAB_GANGS_H
#define GPULAB_GANGS_H

#include "toolchain/directives/gimple.h"

/**
 * Explains the first `parallel` region in which gangs read neighbours that other gangs write, or
 * returns nullptr. `notes` are GCC's on the loops that it shared out. The caller frees the text.
 */
char *gangs_find_race(const gimple_line *lines, const text_list *notes, const char *file);

#endif
