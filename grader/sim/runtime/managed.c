/* Detects host writes to managed memory by comparing it with its initial fill pattern. */
#include "sim/runtime/managed.h"

#include "sim/runtime/runtime.h"
#include "sim/util/util.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Long enough that data does not match the pattern by chance. */
    WORD_BYTES = 8,
    MIN_WORD_BYTES = 4,
    /* After this many scans a buffer counts as written, which bounds the cost in long runs. */
    MAX_SCAN_COUNT = 16,
};

typedef struct tracked_buffer {
    allocation *buffer;
    int scan_count;
} tracked_buffer;

/* Unlike a repeated byte, such as a flat area of an image, programs do not write this by chance. */
static const uint64_t FILL_PATTERN = 0xcbd3a759cb91e56dULL;

void managed_add_buffer(allocation *buffer) {
    for (size_t offset = 0; offset < buffer->size; offset += WORD_BYTES)
        memcpy(buffer->data + offset, &FILL_PATTERN, MIN(buffer->size - offset, WORD_BYTES));
    LIST_PUSH(runtime.managed_buffers, (tracked_buffer){buffer, 0});
}

void managed_remove_buffer(const allocation *buffer) {
    for (size_t i = runtime.managed_buffers.count; buffer->kind == MEMORY_MANAGED && i-- > 0;) {
        if (runtime.managed_buffers.items[i].buffer != buffer) continue;
        runtime.managed_buffers.items[i] =
            runtime.managed_buffers.items[--runtime.managed_buffers.count];
        return;
    }
}

static bool has_fill_pattern(const allocation *buffer, size_t offset) {
    size_t remaining_bytes = buffer->size - offset;
    if (remaining_bytes >= WORD_BYTES)
        return memcmp(buffer->data + offset, &FILL_PATTERN, WORD_BYTES) == 0;
    return remaining_bytes >= MIN_WORD_BYTES &&
           memcmp(buffer->data + offset, &FILL_PATTERN, remaining_bytes) == 0;
}

static void mark_written_words(allocation *buffer) {
    for (size_t offset = buffer->written_below / WORD_BYTES * WORD_BYTES; offset < buffer->size;
         offset += WORD_BYTES) {
        size_t start = offset;
        while (offset < buffer->size && !has_fill_pattern(buffer, offset)) offset += WORD_BYTES;
        memory_set_state(buffer, start, MIN(offset, buffer->size) - start, BYTE_WRITTEN);
    }
}

void managed_mark_all_written(allocation *buffer) {
    /* Without byte states, nothing can mark as unwritten a byte that the host writes later. */
    free(buffer->state);
    buffer->state = nullptr;
    buffer->written_below = buffer->size;
}

void managed_scan_host_writes(void) {
    for (size_t i = runtime.managed_buffers.count; i-- > 0;) {
        tracked_buffer *tracked = &runtime.managed_buffers.items[i];
        allocation *buffer = tracked->buffer;
        mark_written_words(buffer);
        if (buffer->written_below < buffer->size && tracked->scan_count++ < MAX_SCAN_COUNT)
            continue;
        managed_mark_all_written(buffer);
        *tracked = runtime.managed_buffers.items[--runtime.managed_buffers.count];
    }
}
