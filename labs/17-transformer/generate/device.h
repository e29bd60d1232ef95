/** @file generate/device.h Arrays of floats in device memory, for the C files. */
#ifndef GENERATE_DEVICE_H
#define GENERATE_DEVICE_H

#include "../lab.h"

/** Allocates `count` uninitialized numbers, which last until device_free_all(). */
LAB_FUNCTION float *device_allocate(size_t count);

/** Returns a copy of `count` numbers of the host, allocated as by device_allocate(). */
LAB_FUNCTION float *device_upload(const float *values, size_t count);

/** Waits for the device, and copies `count` numbers to the host. Exits if a kernel failed. */
LAB_FUNCTION void device_download(float *destination, const float *source, size_t count);

/** Frees every allocation. */
LAB_FUNCTION void device_free_all(void);

#endif
