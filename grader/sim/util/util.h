/**
 * @file util.h
 * Allocation, formatting, dynamic arrays and hash tables for the simulator. An allocation failure
 * calls sim_stop_on_exhaustion(), so no function here returns nullptr.
 */
#ifndef GPULAB_SIM_UTIL_UTIL_H
#define GPULAB_SIM_UTIL_UTIL_H

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#ifndef MIN /* Tests also include GLib, which defines both. */
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif
#define ROUND_UP(value, step) (((value) + (step) - 1) / (step) * (step))

/** A dynamic array. A zeroed one is empty, and `free(list.items)` releases it. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

/** Appends an uninitialized element. */
#define LIST_GROW(list)                                                                            \
    do {                                                                                           \
        LIST_RESERVE_ONE(list);                                                                    \
        (list).count++;                                                                            \
    } while (0)

/** Appends the value of the remaining arguments. */
#define LIST_PUSH(list, ...)                                                                       \
    do {                                                                                           \
        LIST_RESERVE_ONE(list);                                                                    \
        (list).items[(list).count] = (__VA_ARGS__);                                                \
        (list).count++;                                                                            \
    } while (0)

#define LIST_RESERVE_ONE(list)                                                                     \
    if ((list).count == (list).capacity) {                                                         \
        (list).capacity = (list).capacity * 2 + 4;                                                 \
        (list).items = sim_realloc((list).items, (list).capacity * sizeof *(list).items);          \
    }

/** Loops over a list, with `item` pointing at each element. */
#define LIST_EACH(item, list)                                                                      \
    for (typeof((list).items + 0) item = (list).items;                                             \
         (item) && (item) != (list).items + (list).count; (item)++)

/** Returns zeroed memory for `count` elements of `size` bytes. */
void *sim_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
/** Returns zeroed memory that is aligned for the widest vector instructions. */
void *sim_alloc_aligned(size_t size) __attribute__((returns_nonnull));
/** Like realloc. */
void *sim_realloc(void *memory, size_t size) __attribute__((returns_nonnull));
/** Like sprintf, into a new string that the caller frees. */
char *sim_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
/** Returns the demangled name without scope or parameters. The caller frees it. */
char *sim_demangle_name(const char *mangled);

/** Sets the function that sim_stop_on_exhaustion() calls. `handler` must not return. */
void sim_set_exhaustion_handler(void (*handler)(const char *resource));
/** Ends the run because the host has run out of `resource`. Aborts if no handler is set. */
[[noreturn]] void sim_stop_on_exhaustion(const char *resource);

/** Returns the product of a grid's or a block's three dimensions. */
static inline uint64_t shape_get_volume(const uint32_t dimensions[3]) {
    return (uint64_t)dimensions[0] * dimensions[1] * dimensions[2];
}

/** A hash table from integers to integers. A zeroed one is empty. */
typedef struct {
    struct hash_table_entry *entries;
    size_t count, capacity;
} hash_table;

/** Returns the 64-bit hash of `length` bytes. */
uint64_t hash_bytes(const void *bytes, size_t length);
/** Returns the 64-bit hash of two integers. */
static inline uint64_t hash_pair(uint64_t a, uint64_t b) {
    a *= 0x9e3779b97f4a7c15U;
    a = (a ^ a >> 32 ^ b) * 0xd6e8feb86659fd93U;
    return a ^ a >> 32;
}
/** Returns the value of `key`, or 0 if it is absent. */
uint64_t hash_table_get(const hash_table *table, uint64_t key);
/** Returns the value of `key` in a table of pointers, or nullptr if it is absent. */
static inline void *hash_table_get_pointer(const hash_table *table, uint64_t key) {
    return (void *)(uintptr_t)hash_table_get(table, key); // NOLINT(performance-no-int-to-ptr)
}
/** Returns the address of the value of `key`, initially 0. Valid until the next insertion. */
uint64_t *hash_table_get_or_insert(hash_table *table, uint64_t key);
/** Empties the table and releases its memory. */
void hash_table_clear(hash_table *table);

#endif
