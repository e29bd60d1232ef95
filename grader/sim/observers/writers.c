/* Records the writer of each element, and packs the records for the report. */
#include "sim/observers/writers.h"

#include <jansson.h>
#include <stdlib.h>

constexpr int MAX_ARRAYS = 6;
constexpr int MAX_ELEMENTS = 1 << 22;
constexpr int MAX_ITEMS = 16384;
constexpr int MIN_MATCH_LENGTH = 3;

typedef struct {
    uint64_t base, last_use;
    char *name;
    source_location allocated_at;
    size_t bytes, element_bytes, count;
    bool atomic;
    int64_t *threads; /* 0 where no thread has written. */
} array;

static array arrays[MAX_ARRAYS];
static uint64_t use_clock;

static void clear_array(array *self) {
    free(self->name);
    free(self->threads);
    *self = (array){};
}

/* Returns the record of the accessed array. A new one evicts the least recently written. */
static array *get_array(const trace_access *access) {
    const allocation *buffer = access->global;
    array *self = arrays;
    for (array *entry = arrays; entry < arrays + MAX_ARRAYS; entry++) {
        if (entry->base == buffer->base) return entry;
        if (entry->last_use < self->last_use) self = entry;
    }
    clear_array(self);
    self->base = buffer->base;
    self->name = buffer->name ? sim_format("%s", buffer->name) : nullptr;
    self->allocated_at = buffer->allocated_at;
    self->bytes = buffer->size;
    self->element_bytes = access->element_bytes;
    self->count = MIN(buffer->size / access->element_bytes, MAX_ELEMENTS);
    self->threads = sim_alloc(self->count + 1, sizeof *self->threads);
    return self;
}

void writers_add(const trace_access *access, uint64_t first_thread) {
    array *self = get_array(access);
    self->last_use = ++use_clock;
    self->atomic |= access->kind == ACCESS_ATOMIC;
    for (unsigned lane = 0; lane < LANES; lane++) {
        if (!(access->lanes >> lane & 1) || access->offsets[lane] < 0) continue;
        size_t start = (size_t)access->offsets[lane];
        size_t end = MIN((start + access->width - 1) / self->element_bytes + 1, self->count);
        for (size_t i = start / self->element_bytes; i < end; i++)
            self->threads[i] = (int64_t)(first_thread + lane);
    }
}

static uint64_t hash_deltas(const int64_t *deltas, size_t remaining) {
    uint64_t hash = 0;
    for (size_t i = 0; i < MIN(remaining, MIN_MATCH_LENGTH); i++)
        hash = (hash + (uint64_t)deltas[i]) * 0x9e3779b97f4a7c15ULL + 1;
    return hash;
}

static size_t get_match_length(const int64_t *deltas, size_t earlier, size_t index, size_t count) {
    size_t length = 0;
    while (index + length < count && deltas[earlier + length] == deltas[index + length]) length++;
    return length;
}

/* The deltas between consecutive writers repeat with every block or row, so they are encoded as
 * back-references. The output is truncated at MAX_ITEMS. */
static json_t *encode_deltas(int64_t *deltas, size_t count) {
    for (size_t i = count; i-- > 1;) deltas[i] -= deltas[i - 1];
    json_t *items = json_array();
    hash_table first_seen = {}; /* From the hash of a few deltas to 1 + their first index. */
    for (size_t index = 0; index < count && json_array_size(items) < MAX_ITEMS;) {
        uint64_t *seen =
            hash_table_get_or_insert(&first_seen, hash_deltas(deltas + index, count - index));
        size_t length = *seen ? get_match_length(deltas, *seen - 1, index, count) : 0;
        if (length >= MIN_MATCH_LENGTH) {
            json_array_append_new(items,
                                  json_pack("[II]", (json_int_t)(*seen - 1), (json_int_t)length));
            index += length;
        } else {
            json_array_append_new(items, json_integer(deltas[index++]));
            *seen = index;
        }
    }
    hash_table_clear(&first_seen);
    return items;
}

static int compare_by_recency(const void *one, const void *other) {
    uint64_t a = ((const array *)one)->last_use, b = ((const array *)other)->last_use;
    return (a < b) - (a > b);
}

json_t *writers_move_to_json(void) {
    json_t *result = json_array();
    qsort(arrays, MAX_ARRAYS, sizeof *arrays, compare_by_recency);
    for (array *self = arrays; self < arrays + MAX_ARRAYS && self->threads; self++) {
        json_array_append_new(result,
                              json_pack("{ss? so sI sI sb so}", "array", self->name, "allocated_at",
                                        source_location_to_json(&self->allocated_at), "array_bytes",
                                        (json_int_t)self->bytes, "element_bytes",
                                        (json_int_t)self->element_bytes, "atomic", self->atomic,
                                        "steps", encode_deltas(self->threads, self->count)));
        clear_array(self);
    }
    return result;
}
