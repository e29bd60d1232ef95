#include "sim/observers/sample_results.h"

#include <stdlib.h>
#include <string.h>

/* Filling or copying more than this in all would take longer than the samples. */
constexpr size_t MAX_FILLED_BYTES = 96 << 20;
constexpr size_t MAX_COPIED_BYTES = 64 << 20;
constexpr size_t MIN_OMITTED_COPY_BYTES = 1 << 16;
/* The host reads a result of this size, such as a flag or a count, to decide what to launch. */
constexpr size_t MAX_CONTROL_BYTES = 64;

/* How a buffer's values relate to those of a full run, from best to worst. */
typedef enum : uint8_t { VALUES_EXACT, VALUES_SAMPLED, VALUES_MISSING } value_quality;

static hash_table qualities; /* By the allocation's address. */
static size_t filled_bytes, copied_bytes;

static value_quality get_quality(const allocation *buffer) {
    return buffer ? (value_quality)hash_table_get(&qualities, buffer->base) : VALUES_EXACT;
}

static void lower_quality(const allocation *buffer, value_quality quality) {
    if (buffer && quality > get_quality(buffer))
        *hash_table_get_or_insert(&qualities, buffer->base) = quality;
}

/* Repeats the bytes that the launch wrote over the buffer's unwritten bytes. */
static void fill_buffer(const exec_footprint *footprint) {
    allocation *buffer = footprint->buffer;
    size_t pattern_bytes = 0;
    LIST_EACH(range, footprint->ranges) pattern_bytes += range->end - range->start;
    if (!pattern_bytes) return;
    uint8_t *pattern = sim_alloc(pattern_bytes, 1), *pattern_end = pattern;
    LIST_EACH(range, footprint->ranges) {
        pattern_end = mempcpy(pattern_end, buffer->data + range->start, range->end - range->start);
    }
    for (size_t offset = buffer->written_below; offset < buffer->size;) {
        size_t phase = offset % pattern_bytes;
        size_t length = MIN(pattern_bytes - phase, buffer->size - offset);
        const uint8_t *state = buffer->state + offset;
        const uint8_t *written = memchr(state, BYTE_WRITTEN, length);
        if (written) length = (size_t)(written - state);
        memcpy(buffer->data + offset, pattern + phase, length);
        offset += MAX(length, 1);
    }
    free(pattern);
}

/* Returns the quality of the values that a partial launch leaves in a buffer. */
static value_quality complete_buffer(const exec_footprint *footprint) {
    allocation *buffer = footprint->buffer;
    if (!buffer->state || buffer->written_below >= buffer->size) return VALUES_SAMPLED;
    bool is_filled = filled_bytes + buffer->size <= MAX_FILLED_BYTES;
    if (is_filled) {
        filled_bytes += buffer->size;
        fill_buffer(footprint);
    }
    memory_set_state(buffer, 0, buffer->size, BYTE_WRITTEN);
    return is_filled ? VALUES_SAMPLED : VALUES_MISSING;
}

const char *sample_results_add_launch(const exec_result *result, data_dependence dependence,
                                      bool is_partial) {
    value_quality input_quality = VALUES_EXACT;
    LIST_EACH(footprint, result->footprints) {
        if (!footprint->writes) input_quality = MAX(input_quality, get_quality(footprint->buffer));
    }
    bool needs_exact_values = dependence.decides_loops || dependence.decides_store_addresses;
    if ((needs_exact_values && input_quality != VALUES_EXACT) ||
        (dependence.decides_any_address && input_quality == VALUES_MISSING))
        return "a kernel's loops or addresses depend on an earlier kernel's results, and only a "
               "sample of those is computed";
    LIST_EACH(footprint, result->footprints) {
        if (!footprint->writes || !footprint->ranges.count || footprint->buffer->freed) continue;
        lower_quality(footprint->buffer, input_quality);
        if (is_partial) lower_quality(footprint->buffer, complete_buffer(footprint));
    }
    return nullptr;
}

const char *sample_results_add_copy(const allocation *destination, const allocation *source,
                                    size_t bytes) {
    lower_quality(destination, get_quality(source));
    bool is_to_host = !destination || memory_is_host_visible(destination);
    return is_to_host && bytes <= MAX_CONTROL_BYTES && get_quality(source) != VALUES_EXACT
               ? "the host reads a value that a kernel computes, and only a sample of the "
                 "kernel's blocks runs"
               : nullptr;
}

bool sample_results_omit_copy(const allocation *destination, size_t bytes) {
    if (!destination || bytes < MIN_OMITTED_COPY_BYTES) return false;
    if (copied_bytes + bytes <= MAX_COPIED_BYTES) {
        copied_bytes += bytes;
        return false;
    }
    lower_quality(destination, VALUES_MISSING);
    return true;
}
