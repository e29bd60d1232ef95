/* Allocation, formatting and hash tables for the simulator. */
#include "sim/util/util.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* From the C++ runtime, which has no C header for it. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

static void (*exhaustion_handler)(const char *resource);

void sim_set_exhaustion_handler(void (*handler)(const char *resource)) {
    exhaustion_handler = handler;
}

void sim_stop_on_exhaustion(const char *resource) {
    if (exhaustion_handler) exhaustion_handler(resource);
    abort();
}

static void *check_allocation(void *memory) {
    if (!memory) sim_stop_on_exhaustion("memory");
    return memory;
}

void *sim_alloc(size_t count, size_t size) {
    return check_allocation(calloc(MAX(count, 1), MAX(size, 1)));
}

void *sim_alloc_aligned(size_t size) {
    size = ROUND_UP(MAX(size, 1), 64);
    return memset(check_allocation(aligned_alloc(64, size)), 0, size);
}

void *sim_realloc(void *memory, size_t size) {
    return check_allocation(realloc(memory, MAX(size, 1)));
}

char *sim_format(const char *format, ...) {
    va_list arguments;
    char *text;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return check_allocation(length < 0 ? nullptr : text);
}

char *sim_demangle_name(const char *mangled) {
    char *demangled =
        strncmp(mangled, "_Z", 2) ? nullptr : __cxa_demangle(mangled, nullptr, nullptr, nullptr);
    if (!demangled) return sim_format("%s", mangled);
    /* The name is the last word outside all brackets. */
    const char *word = demangled;
    int length = (int)strlen(demangled), depth = 0;
    for (const char *cursor = demangled; *cursor; cursor++) {
        depth += (strchr("(<[{", *cursor) != nullptr) - (strchr(")>]}", *cursor) != nullptr);
        if (depth || !(isalpha((unsigned char)*cursor) || *cursor == '_')) continue;
        for (word = cursor; isalnum((unsigned char)cursor[1]) || cursor[1] == '_';) cursor++;
        length = (int)(cursor + 1 - word);
    }
    char *name = sim_format("%.*s", length, word);
    free(demangled);
    return name;
}

uint64_t hash_bytes(const void *bytes, size_t length) {
    uint64_t hash = 0xcbf29ce484222325ULL; /* FNV-1a */
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3ULL;
    return hash;
}

struct hash_table_entry {
    uint64_t key, value;
    bool used;
};

static struct hash_table_entry *find_entry(const hash_table *table, uint64_t key) {
    size_t index = (key ^ key >> 29) * 0x9e3779b97f4a7c15ULL >> 32;
    for (;; index++) {
        struct hash_table_entry *entry = &table->entries[index & (table->capacity - 1)];
        if (!entry->used || entry->key == key) return entry;
    }
}

uint64_t hash_table_get(const hash_table *table, uint64_t key) {
    return table->count ? find_entry(table, key)->value : 0;
}

static void grow_table(hash_table *table) {
    hash_table old = *table;
    table->capacity = MAX(old.capacity * 2, 16);
    table->entries = sim_alloc(table->capacity, sizeof *table->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].used) *find_entry(table, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

uint64_t *hash_table_get_or_insert(hash_table *table, uint64_t key) {
    if (table->count * 2 >= table->capacity) grow_table(table);
    struct hash_table_entry *entry = find_entry(table, key);
    table->count += !entry->used;
    entry->key = key;
    entry->used = true;
    return &entry->value;
}

void hash_table_clear(hash_table *table) {
    free(table->entries);
    *table = (hash_table){};
}
