/* Taint origins, and the findings for uses of tainted bits. */
#include "sim/checks/finding_builder.h"
#include "sim/checks/launch_shape.h"
#include "sim/checks/race.h"
#include "sim/checks/settled.h"
#include "sim/checks/taint.h"

#include <string.h>

/* Past this many origins in a block, each op reuses its last origin. */
constexpr int MAX_ORIGINS = 1 << 13;

static taint_origin *get_origin(const warp_state *warp, taint_value taint) {
    return &warp->block->checks.origins.items[taint.origin & ~(TAINT_COMPUTED | TAINT_TRIMMED)];
}

uint32_t taint_add_origin(warp_state *warp, const taint_origin *origin) {
    block_checks *checks = &warp->block->checks;
    const op *reader = origin->reader.op;
    uint32_t *last =
        reader ? &warp->worker->stats[reader->id].checks.origin[origin->kind == ORIGIN_RACE]
               : &checks->uninitialized_origin;
    const taint_origin *old =
        *last < checks->origins.count ? &checks->origins.items[*last] : nullptr;
    if (!old || old->reader.op != reader || old->kind != origin->kind ||
        (reader && checks->origins.count < MAX_ORIGINS)) {
        LIST_PUSH(checks->origins, *origin); // NOLINT(clang-analyzer-core.NullDereference)
        *last = (uint32_t)checks->origins.count - 1;
    }
    return *last;
}

taint_value taint_from_absent_lane(warp_state *warp, thread_location reader, uint32_t source) {
    taint_origin origin = {.kind = ORIGIN_ABSENT_LANE, .reader = reader, .offset = source};
    return (taint_value){UINT32_MAX, taint_add_origin(warp, &origin)};
}

taint_value taint_mark_computed(warp_state *warp, const op *current_op, taint_value source) {
    if (!get_origin(warp, source)->reader.op && current_op->location) {
        taint_origin origin = {
            .kind = ORIGIN_UNINITIALIZED_REGISTER,
            .reader = warp_locate_thread(warp, current_op, get_first_lane(warp->active))};
        source.origin = taint_add_origin(warp, &origin);
    }
    return (taint_value){UINT32_MAX, source.origin | TAINT_COMPUTED};
}

taint_value taint_mark_stored(warp_state *warp, const op *current_op, taint_value taint,
                              bool is_full_element, const memory_region *destination) {
    if (!(taint.origin & TAINT_TRIMMED)) return taint;
    const taint_origin *origin = get_origin(warp, taint);
    if (is_full_element || origin->kind == ORIGIN_UNINITIALIZED_REGISTER ||
        origin->region.base == destination->base)
        taint.origin &= ~TAINT_TRIMMED;
    else if (destination->space == SPACE_GLOBAL)
        taint.origin = taint_mark_computed(warp, current_op, taint).origin;
    return taint;
}

bool taint_is_plain_copy(const warp_state *warp, taint_value taint) {
    return !(taint.origin & TAINT_COMPUTED) &&
           get_origin(warp, taint)->kind <= ORIGIN_UNINITIALIZED_REGISTER;
}

static const char *get_unwritten_advice(const memory_region *region) {
    if (region->space == SPACE_SHARED)
        return "Shared memory starts uninitialised. Have the block's threads write every element "
               "that is read, edges included, and then call __syncthreads().";
    if (region->space == SPACE_LOCAL)
        return "Give each local variable and element an initial value.";
    return "New device memory is uninitialised, and zero only by chance. Fill all of it first, "
           "with "
           "cudaMemset, cudaMemcpy or a kernel, and check that the size is in bytes.";
}

static void describe_origin(worker_state *worker, finding *result, const taint_origin *origin) {
    short_text thread = format_thread(worker, origin->reader);
    char *note;
    if (origin->kind == ORIGIN_ABSENT_LANE) {
        result->message = sim_format("use of a value shuffled from a lane that took no part");
        note = sim_format("%s reads lane %u here, which has exited, is not in the mask or did "
                          "not come.",
                          thread.text, origin->offset);
        result->advice = sim_format(
            "Let all 32 lanes reach the shuffle and name them in its mask, with a neutral value "
            "such as 0 in those that have no element. The block's size must be a multiple of 32.");
    } else if (origin->kind == ORIGIN_UNINITIALIZED_REGISTER) {
        result->message = sim_format("use of a variable that was never set");
        note = sim_format("%s uses it here.", thread.text);
        result->advice = sim_format("Give the variable an initial value on every path, as in "
                                    "`float sum = 0;`.");
    } else {
        result->message =
            sim_format("use of uninitialised bytes of %s", format_region(&origin->region).text);
        note = sim_format("%s reads %s here, which nothing has written.", thread.text,
                          format_byte_range(origin->offset, origin->bytes).text);
        result->advice =
            launch_shape_explain_access(worker->launch->request, origin->reader, &origin->region,
                                        origin->offset, origin->bytes);
        if (!result->advice)
            result->advice = sim_format("%s", get_unwritten_advice(&origin->region));
    }
    finding_add_thread(worker, result, origin->reader, note);
}

/* CUB's and Thrust's kernels compute on the uninitialized tail of a tile, and discard the
 * results. */
static bool is_library_variable(const worker_state *worker, const taint_origin *origin) {
    if (origin->kind != ORIGIN_UNINITIALIZED_REGISTER && origin->region.space != SPACE_LOCAL)
        return false;
    source_location location = thread_get_source_location(worker, origin->reader);
    int count = 0;
    for (; count < location.count && location.frames[count].file; count++) {
        const char *file = location.frames[count].file;
        if (!strstr(file, "/cub/") && !strstr(file, "/thrust/") && !strstr(file, "/cuda/std/"))
            return false;
    }
    return count > 0;
}

void taint_report_use(warp_state *warp, const op *current_op, uint32_t lane, taint_value taint,
                      const char *use) {
    worker_state *worker = warp->worker;
    taint_origin *stored = get_origin(warp, taint), origin = *stored;
    if (stored->reported) return;
    stored->reported = stored->reader.op;
    if (origin.kind == ORIGIN_RACE) {
        race_report(worker, (race_pair){origin.writer, origin.reader, ACCESS_READ}, &origin.region,
                    origin.offset, origin.bytes);
        return;
    }
    thread_location user = warp_locate_thread(warp, current_op, lane);
    if (!origin.reader.op) origin.reader = user;
    if (is_library_variable(worker, &origin)) return;
    const char *kind = origin.kind == ORIGIN_ABSENT_LANE ? "warp-mask" : "uninitialised";
    if (origin.kind == ORIGIN_UNWRITTEN)
        settled_note_error(worker, SETTLES_READS, settled_make_read_key(origin.reader.op));
    finding *result = finding_start(worker, kind, origin.reader, nullptr);
    if (!result) return;
    describe_origin(worker, result, &origin);
    source_location used_at = thread_get_source_location(worker, user);
    if (use && !source_location_is_same_line(&used_at, &result->locations[0].where))
        finding_add_location(result, &used_at, sim_format("The value %s here.", use));
    memory_add_allocation_location(result, origin.region.buffer);
}
