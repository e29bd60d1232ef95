/**
 * @file reference_process.h
 * An estimate needs the CPU reference's time but not its results. So the test forks at the
 * reference: the child runs it, while the parent skips it and samples the kernels.
 */
#ifndef GPULAB_HARNESS_REFERENCE_PROCESS_H
#define GPULAB_HARNESS_REFERENCE_PROCESS_H

#include <stddef.h>

/** Whether this process is to run the reference. For an estimate, the first call forks. */
[[nodiscard]] bool reference_process_should_run(void);

/** In the child, allocates the pages of `storage`, so that the reference's time excludes that. */
void reference_process_populate(void *storage, size_t bytes);

/** In the child, sends `seconds` to the parent and exits. Elsewhere it does nothing. */
void reference_process_exit(double seconds);

/** Returns the child's seconds, or 0 if there is no child or the reference is too slow to time. */
[[nodiscard]] double reference_process_wait(void);

/** Ends the child, whichever process calls it. */
void reference_process_stop(void);

#endif
