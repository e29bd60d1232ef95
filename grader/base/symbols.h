/** @file symbols.h The names that a compiled file defines and needs. */
#ifndef GPULAB_SYMBOLS_H
#define GPULAB_SYMBOLS_H

#include "base/text.h"

/** The global names of an ELF object, or the dynamic ones of a library or program. */
typedef struct {
    text_list defined; /**< What it offers. */
    text_list needed;  /**< What it uses and must find elsewhere. */
    text_list weak;    /**< Weak references: what it uses if something offers it. */
} symbols;

/** Reads a file, which may be hostile. Returns false if it is not sound 64-bit ELF. */
bool symbols_read(const char *path, symbols *found);
/** Frees the lists. */
void symbols_free(symbols *found);

#endif
