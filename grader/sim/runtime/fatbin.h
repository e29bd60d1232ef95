/**
 * @file fatbin.h
 * Finds the PTX in the fat binary that nvcc embeds in an object.
 */
#ifndef GPULAB_SIM_RUNTIME_FATBIN_H
#define GPULAB_SIM_RUNTIME_FATBIN_H

/** A copy of the uncompressed PTX that best suits the simulated device, or nullptr. For separately
 * compiled code, that of all its units in turn. */
char *fatbin_extract_ptx(const void *wrapper);
/** A copy of the source path that nvcc recorded with that PTX, or of "" if there is none. */
char *fatbin_get_source_path(const void *wrapper);
/** Returns the target of the PTX that fatbin_extract_ptx() starts with, such as 80, or 0. */
int fatbin_get_architecture(const void *wrapper);

#endif
