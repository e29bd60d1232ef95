/** @file sampling.h Runs a timed case for the time model: see suite_request::sample_path. */
#ifndef GPULAB_HARNESS_SAMPLING_H
#define GPULAB_HARNESS_SAMPLING_H

#include "harness/buffer.h"
#include "runner/protocol.h"

/**
 * Sets the data of a large input to copy-on-write mappings of one period of random values, which
 * the caller unmaps. Returns false, and does nothing, for any other buffer.
 */
[[nodiscard]] bool sampling_map_values(buffer_record *record);

/** Sets what `record->staged` says of the arena, and returns whether the usual copy is needless. */
bool sampling_stage_buffer(buffer_record *record, char *arena_storage);

/**
 * Ends the test after its first timed call, whose results are incomplete. Unless the model does not
 * apply, the group's run then has a `timing` without rounds, and the simulator's report as `view`.
 */
[[noreturn]] void sampling_finish_test(const runner_reply *reply);

#endif
