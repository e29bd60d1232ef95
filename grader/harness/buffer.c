// Makes a case's buffers, and moves them to and from the arena.
#include "harness/buffer.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/memory.h"
#include "base/text.h"
#include "harness/confirm.h"
#include "harness/parallel.h"
#include "harness/reference_process.h"
#include "harness/sampling.h"
#include "harness/scalar.h"
#include "harness/selection.h"
#include "harness/session.h"
#include "harness/state.h"
#include "harness/timing.h"

// The guard byte makes a NaN of any real number, so that reading a guard zone shows too.
constexpr int PITCH_STEP = 512;
constexpr int GUARD_BYTES = 4096;
constexpr int GUARD_BYTE = 0xff;
constexpr int HUGE_PAGE_BYTES = 2 << 20;

static buffer_record records[PROTOCOL_MAX_ITEMS];
static size_t record_count;

static size_t round_up(size_t bytes, size_t step) {
    return (bytes + step - 1) / step * step;
}

static size_t get_dense_size(const buffer_record *record) {
    return record->row_bytes * record->rows;
}

// A timed case has hundreds of megabytes, which fault in far sooner as huge pages.
static void *allocate_storage(size_t bytes) {
    bool huge = bytes > HUGE_PAGE_BYTES;
    void *block = nullptr;
    if (posix_memalign(&block, huge ? HUGE_PAGE_BYTES : alignof(max_align_t), bytes + 1))
        state_abort("machine", "there is not enough memory for the test's data");
    if (huge) madvise(block, bytes, MADV_HUGEPAGE);
    return block;
}

buffer_record *buffer_get_record(buffer *view) {
    return (buffer_record *)view;
}

const buffer_record *buffer_get(size_t index) {
    return index < record_count ? &records[index] : nullptr;
}

bool buffer_is_defined(const buffer_record *record) {
    return record->spec.role == ROLE_INPUT || record->spec.role == ROLE_INOUT;
}

// An omitted bound is 0 where that leaves a range, and otherwise the default of the element type.
static void resolve_range(buffer_spec *spec) {
    const scalar_traits *traits = &SCALAR_TRAITS[spec->type.scalar];
    bool has_low = !isnan(spec->low), has_high = !isnan(spec->high);
    if (!has_low) spec->low = has_high && spec->high > 0 ? 0 : traits->low;
    if (!has_high) spec->high = has_low && spec->low < 0 ? 0 : traits->high;
    if (!traits->is_float && spec->low > spec->high)
        state_abort("lab", "the lab's test gives `%s` an empty range: .low = %g, .high = %g",
                    spec->name, spec->low, spec->high);
}

// In a plain initializer, an omitted field cannot be told from a zero.
static void apply_defaults(buffer_spec *spec) {
    if (!spec->height) spec->height = 1;
    if (!spec->depth) spec->depth = 1;
    if (spec->low == 0 && spec->high == 0) spec->low = spec->high = NAN;
}

static void create_values(buffer_record *record) {
    const buffer_spec *spec = &record->spec;
    bool is_sampled = state.request->sample_path != nullptr;
    record->is_periodic = is_sampled && sampling_map_values(record);
    if (record->is_periodic) return;
    record->view.data = allocate_storage(get_dense_size(record));
    if (buffer_is_defined(record))
        scalar_fill_random(spec->type.scalar, record->view.data, record->scalars, spec->low,
                           spec->high);
    else if (!is_sampled)
        scalar_fill_poison(spec->type.scalar, record->view.data, record->scalars);
}

buffer *harness_buffer(buffer_spec spec) {
    if (!state.case_name) state_abort("lab", "the lab's test must call begin_case first");
    if (record_count == COUNT_OF(records)) state_abort("lab", "the case has too many buffers");
    if (!spec.has_defaults) apply_defaults(&spec);
    resolve_range(&spec);
    buffer_record *record = &records[record_count];
    *record = (buffer_record){.spec = spec, .index = record_count++};
    record->rows = spec.height * spec.depth;
    record->row_bytes = spec.width * spec.type.fields * SCALAR_TRAITS[spec.type.scalar].size;
    record->view.count = spec.width * record->rows;
    record->view.pitch = spec.pitched ? round_up(record->row_bytes, PITCH_STEP) : record->row_bytes;
    record->compared = record->scalars = record->view.count * spec.type.fields;
    create_values(record);
    if (state.replaying && !buffer_is_defined(record)) confirm_mark_suspects(record);
    if (spec.role != ROLE_SCRATCH) state.outcome->case_size += (int64_t)record->scalars;
    selection_adjust_buffer(record);
    return &record->view;
}

void *expected(buffer *output) {
    buffer_record *record = buffer_get_record(output);
    if (record->expected) return record->expected;
    double start = timing_read_clock();
    record->expected = allocate_storage(get_dense_size(record));
    if (!state.request->sample_path || buffer_is_defined(record))
        parallel_copy(record->expected, output->data, get_dense_size(record));
    reference_process_populate(record->expected, get_dense_size(record));
    timing_discount(timing_read_clock() - start);
    return record->expected;
}

float *allowed_error(buffer *output) {
    buffer_record *record = buffer_get_record(output);
    if (record->allowed_error) return record->allowed_error;
    double start = timing_read_clock();
    record->allowed_error = memory_alloc(record->scalars + 1, sizeof(float));
    timing_discount(timing_read_clock() - start);
    return record->allowed_error;
}

void *actual(buffer *output) {
    buffer_record *record = buffer_get_record(output);
    if (!record->actual)
        state_abort("lab", "the lab's test reads `%s`, which is no call's result",
                    record->spec.name);
    record->checked = record->is_exposed = true;
    return record->actual;
}

void compare_only_first(buffer *output, size_t count) {
    buffer_record *record = buffer_get_record(output);
    if (count < output->count) record->compared = count * record->spec.type.fields;
}

char *buffer_format_element(const buffer_record *record, size_t scalar) {
    const buffer_spec *spec = &record->spec;
    size_t element = scalar / spec->type.fields;
    size_t row = element / spec->width;
    g_autoptr(GString) name = g_string_new(nullptr);
    g_string_append_printf(name, "%s", spec->name);
    if (spec->depth > 1) g_string_append_printf(name, "[%zu]", row / spec->height);
    if (record->rows > 1) g_string_append_printf(name, "[%zu]", row % spec->height);
    g_string_append_printf(name, "[%zu]", element % spec->width);
    if (spec->type.fields > 1)
        g_string_append_printf(name, ", field %zu", scalar % spec->type.fields);
    return text_take(name);
}

static bool is_result(const buffer_record *record) {
    return record->spec.role == ROLE_OUTPUT || record->spec.role == ROLE_INOUT;
}

const char *buffer_find_unchecked(void) {
    for (const buffer_record *record = records; record < records + record_count; record++)
        if (is_result(record) && !record->checked && !state.tolerated) return record->spec.name;
    return nullptr;
}

// The expected result is computed from the private data, so a timed call gains nothing by changing
// its inputs. One round checks them, since doing so in each would lengthen the wait for the GPU.
static bool is_fetched(const buffer_record *record) {
    if (state.request->sample_path) return false;
    if (!state.timed) return true;
    return is_result(record) || (record->spec.role == ROLE_INPUT && state.case_number == 1);
}

static char *get_shared_storage(const buffer_record *record) {
    return session_get_arena() + record->staged.offset + record->staged.guard_size;
}

static void copy_to_arena(const buffer_record *record) {
    char *shared = get_shared_storage(record);
    memset(shared - record->staged.guard_size, GUARD_BYTE, record->staged.guard_size);
    memset(shared + record->staged.size, GUARD_BYTE, record->staged.guard_size);
    if (!record->spec.pitched) {
        parallel_copy(shared, record->view.data, get_dense_size(record));
        return;
    }
    memset(shared, GUARD_BYTE, record->staged.size);
    for (size_t row = 0; row < record->rows; row++)
        memcpy(shared + row * record->view.pitch,
               (char *)record->view.data + row * record->row_bytes, record->row_bytes);
}

call_buffer_list buffer_send_all(void) {
    call_buffer_list list = {case_memory(PROTOCOL_MAX_ITEMS, sizeof(call_buffer *)), 0};
    size_t used = 0;
    for (buffer_record *record = records; record < records + record_count; record++) {
        // The simulator checks exact bounds and names the line, which a guard zone would prevent.
        bool is_guarded = state.request->on_gpu || record->spec.space == IN_PAGEABLE;
        record->staged = (call_buffer){.name = record->spec.name,
                                       .space = (call_space)record->spec.space,
                                       .offset = used,
                                       .size = record->view.pitch * record->rows,
                                       .guard_size = is_guarded ? GUARD_BYTES : 0,
                                       .row_size = record->row_bytes,
                                       .pitch = record->view.pitch,
                                       .is_defined = buffer_is_defined(record),
                                       .is_fetched = is_fetched(record)};
        used += round_up(record->staged.size + 2 * record->staged.guard_size, GUARD_BYTES);
        if (used > PROTOCOL_LIMIT_OFFSET) state_abort("lab", "the case's buffers are too large");
        if (!state.request->sample_path ||
            !sampling_stage_buffer(record, get_shared_storage(record)))
            copy_to_arena(record);
        list.items[list.count++] = &record->staged;
    }
    return list;
}

static bool is_intact(const char *guard, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        if ((unsigned char)guard[i] != GUARD_BYTE) return false;
    return true;
}

static void check_guards(const buffer_record *record) {
    const char *shared = get_shared_storage(record);
    const char *name = record->spec.name;
    if (!is_intact(shared - record->staged.guard_size, record->staged.guard_size))
        state_fail("out-of-bounds", "An index is negative.", "wrote before the start of `%s`",
                   name);
    if (!is_intact(shared + record->staged.size, record->staged.guard_size))
        state_fail("out-of-bounds", "Check the bounds test, and the byte count of each copy.",
                   "wrote past the end of `%s`", name);
    size_t padding = record->view.pitch - record->row_bytes;
    for (size_t row = 0; padding && row < record->rows; row++)
        if (!is_intact(shared + row * record->view.pitch + record->row_bytes, padding))
            state_fail("out-of-bounds",
                       "Rows lie a pitch apart, counted in bytes, and only the first `width` "
                       "elements of each are yours.",
                       "wrote into the padding after row %zu of `%s`", row, name);
}

static void take_result(buffer_record *record) {
    if (!record->spec.pitched) {
        record->actual = get_shared_storage(record);
        return;
    }
    record->actual = case_memory(get_dense_size(record) + 1, 1);
    for (size_t row = 0; row < record->rows; row++)
        memcpy((char *)record->actual + row * record->row_bytes,
               get_shared_storage(record) + row * record->view.pitch, record->row_bytes);
}

static void check_unchanged(const buffer_record *record) {
    scalar_kind kind = record->spec.type.scalar;
    if (memcmp(record->actual, record->view.data, get_dense_size(record)) == 0) return;
    for (size_t i = 0; i < record->scalars; i++) {
        if (scalar_get_bits(kind, record->actual, i) == scalar_get_bits(kind, record->view.data, i))
            continue;
        state_fail("input-changed",
                   "The caller still needs its inputs. Check the order of the arguments, and the "
                   "direction of each copy.",
                   "changed the input `%s`, first at %s", record->spec.name,
                   (char *)state_keep(buffer_format_element(record, i)));
    }
}

void buffer_receive_all(void) {
    for (buffer_record *record = records; record < records + record_count; record++) {
        if (!is_fetched(record)) continue;
        check_guards(record);
        take_result(record);
        if (record->spec.role == ROLE_INPUT) check_unchanged(record);
    }
}

void buffer_assume_results(void) {
    for (buffer_record *record = records; record < records + record_count; record++)
        record->actual =
            memcpy(case_memory(get_dense_size(record) + 1, 1),
                   record->expected ? record->expected : record->view.data, get_dense_size(record));
}

void buffer_free_all(void) {
    for (buffer_record *record = records; record < records + record_count; record++) {
        if (record->is_periodic)
            munmap(record->view.data, get_dense_size(record));
        else
            free(record->view.data);
        free(record->expected);
        free(record->allowed_error);
    }
    record_count = 0;
}
