/** @file hash.h SHA-256 of content. Students choose what is hashed, so it must resist forgery. */
#ifndef GPULAB_HASH_H
#define GPULAB_HASH_H

#include <glib.h>

/** A finished hash, as `sha256sum` prints it. */
typedef struct {
    char hex[65]; /**< 64 digits and a NUL. */
} hash_digest;

/** Starts a hash. */
[[nodiscard]] GChecksum *hash_begin(void);
/** Adds bytes. */
void hash_add(GChecksum *state, const void *bytes, size_t length);
/** Adds a string and its end, so that "ab", "c" differs from "a", "bc". nullptr counts as "". */
void hash_add_text(GChecksum *state, const char *text);
/** Adds the hash of a file's content. If it cannot be read, adds a mark and returns false. */
bool hash_add_file(GChecksum *state, const char *path);
/** Finishes a hash, and frees `state`. */
hash_digest hash_end(GChecksum *state);
/** Hashes bytes in one step. */
hash_digest hash_bytes(const void *bytes, size_t length);
/** Hashes a regular file's content, or returns false and sets `errno`. */
bool hash_file(const char *path, hash_digest *digest);

#endif
