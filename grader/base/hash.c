/* SHA-256, computed by GLib. */
#include "base/hash.h"
#include "base/files.h"
#include "base/memory.h"
#include <stdlib.h>
#include <string.h>

GChecksum *hash_begin(void) {
    return g_checksum_new(G_CHECKSUM_SHA256);
}

void hash_add(GChecksum *state, const void *bytes, size_t length) {
    g_checksum_update(state, bytes, (gssize)length);
}

void hash_add_text(GChecksum *state, const char *text) {
    hash_add(state, text ? text : "", text ? strlen(text) + 1 : 1);
}

bool hash_add_file(GChecksum *state, const char *path) {
    hash_digest digest;
    bool read = hash_file(path, &digest);
    hash_add_text(state, read ? digest.hex : "unreadable");
    return read;
}

hash_digest hash_end(GChecksum *state) {
    hash_digest digest;
    g_strlcpy(digest.hex, g_checksum_get_string(state), sizeof digest.hex);
    g_checksum_free(state);
    return digest;
}

hash_digest hash_bytes(const void *bytes, size_t length) {
    GChecksum *state = hash_begin();
    hash_add(state, bytes, length);
    return hash_end(state);
}

bool hash_file(const char *path, hash_digest *digest) {
    size_t length = 0;
    char *bytes = files_read(path, GIB, &length);
    if (!bytes) return false;
    *digest = hash_bytes(bytes, length);
    free(bytes);
    return true;
}
