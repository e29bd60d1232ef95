/**
 * @file nvcc_steps.h
 * nvcc runs its host front end, its device compiler and each ptxas one after another. The steps
 * that `nvcc --dryrun` lists can run concurrently, which saves about a quarter of the time.
 */
#ifndef GPULAB_NVCC_STEPS_H
#define GPULAB_NVCC_STEPS_H

#include "base/hash.h"

/**
 * Returns a shell script that runs the steps of a dry run of `nvcc -c`, or nullptr if `dry_run` has
 * any other form. Like nvcc, it prints the steps' messages in order, and writes the make rules of
 * "headers.d". `module_key` must differ between the objects of one program. With
 * `omits_machine_code`, the object may hold only PTX, and ptxas then runs beside the host compiler.
 */
[[nodiscard]] char *nvcc_steps_build_script(const char *dry_run, const hash_digest *module_key,
                                            bool omits_machine_code);

#endif
