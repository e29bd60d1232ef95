/**
 * @file sampler.h
 * Records what a sample of a launch's blocks execute, in the format of sim/samples.h. The sample
 * depends only on the launch, and its blocks run in parallel with the others.
 */
#ifndef GPULAB_SIM_OBSERVERS_SAMPLER_H
#define GPULAB_SIM_OBSERVERS_SAMPLER_H

#include "sim/machine/request.h"
#include "sim/observers/sample_access.h"

typedef struct sampler sampler;

/** What a finished launch's sampler recorded. */
typedef struct {
    sample_words blocks; /**< The caller frees the items. */
    uint64_t executed_block_count;
    bool calls_runtime;
} sampler_result;

/** Creates a sampler, and sets it as the block selector of `request`. */
sampler *sampler_attach(exec_request *request);
/**
 * After a launch with sim_options::executes_only_samples, adds to `result` the ops of the warps
 * that were stopped early. Returns why the program can have no estimate, or nullptr.
 */
[[nodiscard]] const char *sampler_complete_result(sampler *self, exec_result *result);
/** Frees the sampler after the launch, and returns what it recorded. */
sampler_result sampler_finish(sampler *self);

#endif
