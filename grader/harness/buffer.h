/**
 * @file buffer.h
 * The buffers of a case, as the harness sees them.
 *
 * The test's data and the right answer stay in this process's private memory. Only a copy of the
 * data, laid out as the student's code will see it, goes into the arena that the runner shares.
 */
#ifndef GPULAB_HARNESS_BUFFER_H
#define GPULAB_HARNESS_BUFFER_H

#include "harness/harness.h"
#include "runner/protocol.h"

/** A buffer in full. */
typedef struct {
    buffer view;          /**< What the test sees. It comes first, so the two share an address. */
    buffer_spec spec;     /**< With its defaults filled in. */
    size_t index;         /**< Among the case's buffers. */
    size_t scalars;       /**< Numbers in all. */
    size_t compared;      /**< How many of them count, from the first on. */
    size_t row_bytes;     /**< Without padding. */
    size_t rows;          /**< In all slices. */
    call_buffer staged;   /**< Its layout in the arena. */
    void *expected;       /**< nullptr until the test asks for it. */
    void *actual;         /**< nullptr until the call has returned. */
    float *allowed_error; /**< nullptr until the test asks for it. */
    bool is_periodic;     /**< Whether its data is the mapping of sampling_map_values(). */
    bool is_exposed;      /**< Whether the test has called actual(). */
    bool checked;         /**< Whether the test has looked at the result. */
} buffer_record;

/** Returns the record of a test's buffer. */
buffer_record *buffer_get_record(buffer *view);

/** Returns buffer number `index` of the case, or nullptr past the last. */
const buffer_record *buffer_get(size_t index);

/** Whether the call starts with values in the buffer, and not poison. */
bool buffer_is_defined(const buffer_record *record);

/** Names a number of the buffer, such as "c[3][4]". The caller frees the text. */
char *buffer_format_element(const buffer_record *record, size_t scalar);

/** Returns the name of a result that the test has not looked at, or nullptr. */
const char *buffer_find_unchecked(void);

/** Lays the case's buffers out in the arena, and returns a list that the case owns. */
call_buffer_list buffer_send_all(void);

/** Takes the results from the arena. Fails the test if an input or a guard zone has changed. */
void buffer_receive_all(void);

/** Instead of a call, gives each buffer the result that is expected of it. */
void buffer_assume_results(void);

/** Frees the case's buffers. */
void buffer_free_all(void);

#endif
