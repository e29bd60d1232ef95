/**
 * @file limits.h
 * Detects where the GPU refuses a request that the simulator accepts.
 *
 * On a GPU, the runner loads this library in front of the CUDA runtime. It forwards a student's
 * calls and sees their errors, whether the student's code checks, clears or ignores them. It writes
 * to a record in the arena, which the harness can read after a crash or a timeout too.
 */
#ifndef GPULAB_RUNNER_LIMITS_H
#define GPULAB_RUNNER_LIMITS_H

/** The library, under paths_build(). */
#define LIMITS_LIBRARY "lib/libgpulab-limits.so"

/** The effects of a limit on the current case, as bits. */
enum : unsigned {
    /** A launch was refused or aborted, or a memory access faulted: any failure can follow. */
    LIMIT_STOPPED_WORK = 1 << 0,
    /** A request was refused, and no launch has succeeded since: any failure can follow. */
    LIMIT_PENDING = 1 << 1,
    /** A resource was refused, and using it causes a CUDA error or a crash. */
    LIMIT_MISSING_RESOURCE = 1 << 2,
    /** A performance hint was skipped: the result is valid, and the time is not. */
    LIMIT_SKIPPED_HINT = 1 << 3,
    /** Memory ran out, which another attempt may not repeat. */
    LIMIT_TRANSIENT = 1 << 4,
};

/** The latest limit that a runner has met. */
typedef struct {
    unsigned effects;  /**< `LIMIT_` bits. The harness clears them for each case. */
    int error;         /**< The cudaError_t of the latest refused request, or 0. */
    char message[200]; /**< Names the limit. */
} limit_record;

/** Starts detection for the runtime with this dlopen() handle, before its first call. */
void limits_attach(void *runtime_handle, limit_record *shared_record);

/** Reads the device's attributes, once the runtime has started. */
void limits_query_device(void);

/** Records `error` if only a limit of the GPU causes it. Returns `error`. */
int limits_record_error(int error);

#endif
