/**
 * @file generate/safetensors.h
 * Reads a safetensors file: the header's length in 8 bytes, a JSON header, and the tensors' bytes.
 * Each function exits on an error.
 */
#ifndef GENERATE_SAFETENSORS_H
#define GENERATE_SAFETENSORS_H

#include <stddef.h>

/** An open file. */
typedef struct safetensors safetensors;

/** Opens a file, and checks that it holds the bytes of every tensor in its header. */
[[nodiscard]] safetensors *safetensors_open(const char *path);

/** Closes the file. */
void safetensors_close(safetensors *file);

/** Whether the file has a tensor of this name. */
[[nodiscard]] bool safetensors_has_tensor(const safetensors *file, const char *name);

/**
 * Returns a tensor of type F32, F16 or BF16 as floats, which the caller frees. Its shape must be
 * `[rows, columns]`, or `[columns]` if `rows` is 0.
 */
[[nodiscard]] float *safetensors_read_tensor(const safetensors *file, const char *name, size_t rows,
                                             size_t columns);

#endif
