/** @file compiler.h Runs a compiler or linker once, confined, and judges whose fault a failure is.
 */
#ifndef GPULAB_COMPILER_H
#define GPULAB_COMPILER_H

#include "toolchain/compile.h"

/** One run. */
typedef struct {
    const text_list *command; /**< Names its outputs relative to `scratch`. */
    const text_list *inputs;  /**< The files and directories that it may read. */
    const char *scratch;      /**< A scratch_directory(), in which it runs. */
    bool trusted;             /**< As in compile_request. */
} compiler_run;

/** Runs it, and sets `messages`, which the caller frees. */
compile_status compiler_invoke(const compiler_run *run, char **messages);

/** As compiler_invoke(), but runs the steps of a compiler_command() of nvcc concurrently. See
 * nvcc_steps.h. */
compile_status compiler_invoke_concurrently(const compiler_run *run, bool omits_machine_code,
                                            char **messages);

/** Copies a product into the cache. On failure, replaces `messages` and returns COMPILE_TROUBLE. */
compile_status compiler_keep(const char *scratch, const char *name, const char *path,
                             char **messages);

/** The command that compiles `source` to "object.o" and lists its headers in "headers.d". */
text_list compiler_command(const compile_request *request, const char *source, bool lean);

/** The command that links the device code of `objects` into "object.o". */
text_list compiler_build_device_link_command(const compile_request *request,
                                             const char *const *objects);

/** Compiles one source, given by its absolute path, to an object in the cache. */
compile_result compile_object(const compile_request *request, const char *source);

#endif
