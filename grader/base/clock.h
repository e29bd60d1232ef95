/** @file clock.h Elapsed time. */
#ifndef GPULAB_CLOCK_H
#define GPULAB_CLOCK_H

/** Seconds since some fixed moment. It never goes back. */
double clock_seconds(void);
/** Returns the processor time that this thread has used, in seconds. */
double clock_read_cpu_seconds(void);
/** Waits for about that long. */
void clock_sleep(double seconds);

#endif
