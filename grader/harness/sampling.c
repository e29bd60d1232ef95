#include "harness/sampling.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/json.h"
#include "harness/reference_process.h"
#include "harness/scalar.h"
#include "harness/session.h"
#include "harness/state.h"
#include "harness/timing.h"

/* A prime number of the largest pages, so that no row of a buffer equals a nearby one. */
constexpr size_t PERIOD_BYTES = (size_t)127 << 16;

/* Far more than a function takes to enqueue its work. */
static const double MAX_HOST_SECONDS = 2e-3;

static char *map_memory(char *address, size_t bytes, int flags, int descriptor) {
    char *mapped = mmap(address, bytes, PROT_READ | PROT_WRITE, flags, descriptor, 0);
    if (mapped == MAP_FAILED)
        state_abort("machine", "the test's data could not be mapped: %s", strerror(errno));
    return mapped;
}

bool sampling_map_values(buffer_record *record) {
    const buffer_spec *spec = &record->spec;
    size_t size = record->row_bytes * record->rows;
    if (!buffer_is_defined(record) || size < 2 * PERIOD_BYTES) return false;
    int descriptor = memfd_create("gpulab-period", MFD_CLOEXEC);
    if (descriptor < 0 || ftruncate(descriptor, PERIOD_BYTES) != 0)
        state_abort("machine", "the test's data could not be stored: %s", strerror(errno));
    char *data = record->view.data = map_memory(nullptr, size, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    scalar_fill_random(spec->type.scalar,
                       map_memory(data, PERIOD_BYTES, MAP_SHARED | MAP_FIXED, descriptor),
                       PERIOD_BYTES / SCALAR_TRAITS[spec->type.scalar].size, spec->low, spec->high);
    for (size_t offset = 0; offset < size; offset += PERIOD_BYTES)
        map_memory(data + offset, MIN(PERIOD_BYTES, size - offset), MAP_PRIVATE | MAP_FIXED,
                   descriptor);
    close(descriptor);
    return true;
}

/* The test may have changed the values since they were made. */
static bool has_period(const char *data, size_t size) {
    for (size_t offset = PERIOD_BYTES; offset < size; offset += PERIOD_BYTES)
        if (memcmp(data, data + offset, MIN(PERIOD_BYTES, size - offset)) != 0) return false;
    return true;
}

bool sampling_stage_buffer(buffer_record *record, char *arena_storage) {
    call_buffer *staged = &record->staged;
    staged->is_omitted = !buffer_is_defined(record);
    if (staged->is_omitted) return true;
    if (record->spec.pitched || staged->guard_size || !record->is_periodic ||
        !has_period(record->view.data, staged->size))
        return false;
    staged->period = PERIOD_BYTES;
    memcpy(arena_storage, record->view.data, PERIOD_BYTES);
    return true;
}

void skip_estimate(const char *reason) {
    if (state.request->sample_path) state_abort("unsupported", "%s", reason);
}

/* A block may wait for one that does not run, or use a result of one as an index. */
static bool uses_missing_results(const json_t *report) {
    const json_t *findings = json_object_get(report, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        if (text_equal(json_text_at(finding, "kind"), "hang") ||
            text_equal(json_text_at(finding, "kind"), "out-of-bounds"))
            return true;
    }
    return false;
}

void sampling_finish_test(const runner_reply *reply) {
    json_t *report = state.outcome->view =
        reply->report ? json_loads(reply->report, 0, nullptr) : nullptr;
    if (!state.timed) state_abort("unsupported", "the lab's test calls the task before TIMED");
    if (reply->fault == FAULT_TIMEOUT)
        state_abort("timeout", "its blocks take too long to simulate at the timed size");
    if (*json_text_at(report, "limit"))
        state_abort("unsupported", "its blocks take too long to simulate at the timed size");
    const char *reason =
        json_string_value(json_array_get(json_object_get(report, "unsupported"), 0));
    if (reason) state_abort("unsupported", "%s", reason);
    if (uses_missing_results(report))
        state_abort("unsupported", "its blocks do not run apart from the others at the timed size");
    if (reply->fault || reply->error_name || !report)
        state_abort("machine", "the timed case fails on a sample of its blocks");
    if (json_number_at(report, "host_seconds") > MAX_HOST_SECONDS)
        state_abort("unsupported", "the model does not cover the work that it does on the host");
    if (!session_move_samples(state.request->sample_path))
        state_abort("machine", "the samples could not be saved");
    timing_record_work(reference_process_wait());
    state_abort("unsupported", "only a sample of the blocks ran");
}
