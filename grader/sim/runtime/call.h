/**
 * @file call.h
 * What every API call shares: the lock, the last error and the call site.
 */
#ifndef GPULAB_SIM_RUNTIME_CALL_H
#define GPULAB_SIM_RUNTIME_CALL_H

#include "sim/runtime/runtime.h"

/** Evaluates `body` under the lock and yields its error code, unless the device has a sticky error.
 */
#define CALL(body) call_end(call_begin() ? (body) : runtime_get_device()->sticky_error)
/** Like CALL(), for an API call that succeeds even after a kernel has failed. */
#define CALL_ALWAYS(body) (call_begin(), call_end(body))
/** Stores `value` in an output parameter, and yields the error code. `pointer` may be null. */
#define SET_OUTPUT(pointer, value)                                                                 \
    ((pointer) ? (*(pointer) = (value), cudaSuccess) : cudaErrorInvalidValue)

/** What `cudaGetLastError` returns on this thread. */
[[gnu::visibility("hidden")]] extern thread_local cudaError_t call_last_error;

/** Acquires the runtime's lock, which is recursive. */
void call_lock(void);
/** Like call_lock(), but proceeds without the lock after one second. For a process that is exiting.
 */
void call_lock_with_timeout(void);
/** Releases the lock once. */
void call_unlock(void);

/** Starts an API call. False if the current device has a sticky error. */
bool call_begin(void);
/** Ends an API call, and records its error for `cudaGetLastError`. Returns `result`. */
cudaError_t call_end(cudaError_t result);
/** The source location of the current API call. */
const source_location *call_get_site(void);
/** Makes call_get_site() return `location` for the rest of this call. */
void call_set_site(const source_location *location);
/** shutdown_exit_unsupported(), for a caller that does not hold the lock. */
[[noreturn]] void call_exit_unsupported(const char *feature);

#endif
