/**
 * @file staging.h
 * Moves a call's buffers between the arena and the memory that the student's code is given.
 */
#ifndef GPULAB_STAGING_H
#define GPULAB_STAGING_H

#include "runner/limits/limits.h"
#include "runner/protocol.h"

/** Maps the arena. If `is_sampled`, the simulator maps large buffers from it too. */
void staging_open(bool is_sampled);

/** Returns the record of the GPU's limits, in the arena. */
[[nodiscard]] limit_record *staging_get_limit_record(void);

/** Allocates and fills `buffers`, which must outlive the call. Adds to `copy_seconds`. */
void staging_upload(const call_buffer_list *buffers, runner_reply *reply);

/** Returns the address that the student's code gets for buffer number `index`. */
void *staging_get_pointer(size_t index);

/** Makes the simulator record provenance from now on, with the uploaded buffers as inputs. */
void staging_start_provenance(void);

/** Serves `request`, after a call that recorded provenance. The caller frees the text. */
[[nodiscard]] char *staging_find_origin(const origin_request *request);

/** Copies the pageable and pinned buffers back to the arena. */
void staging_fetch_host(void);

/** Copies the other buffers back, and sets `lost_buffer` and `copy_seconds` in `reply`. */
void staging_fetch_device(runner_reply *reply);

#endif
