/** @file generate/tokenizer.h GPT-2's byte-level byte-pair encoding (BPE). */
#ifndef GENERATE_TOKENIZER_H
#define GENERATE_TOKENIZER_H

#include <glib.h>

/** A vocabulary and its merges. */
typedef struct tokenizer tokenizer;

/**
 * Reads tokenizer.json, or else vocab.json and merges.txt, whose token IDs must be less than
 * `vocabulary`. Exits on an error.
 */
[[nodiscard]] tokenizer *tokenizer_load(const char *directory, int vocabulary);

/** Frees the tokenizer. */
void tokenizer_free(tokenizer *codec);

/** Returns the token IDs of `text`, which must be UTF-8, as an array of int. */
[[nodiscard]] GArray *tokenizer_encode(const tokenizer *codec, const char *text);

/** Appends the bytes of `token` to `bytes`. They need not be whole characters. */
void tokenizer_decode(const tokenizer *codec, int token, GString *bytes);

#endif
