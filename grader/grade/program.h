/**
 * @file program.h
 * Compiles and runs a whole CUDA program, for `gpulab run`.
 */
#ifndef GPULAB_PROGRAM_H
#define GPULAB_PROGRAM_H

#include "estimate/device_profile.h"
#include "result/program_result.h"
#include "toolchain/compile.h"
/** What to run, and where. With both back ends, the GPU's run is the one that the user sees. */
typedef struct {
    compile_request build;        /**< Its product is chosen for each back end. */
    const char *const *arguments; /**< For the program; ends with nullptr. */
    const char *output_path;      /**< Where to save the product, or nullptr. */
    bool is_compile_only; /**< Whether to save an object file for each source, and run nothing. */
    bool on_simulator;    /**< Whether to run it on the simulator. */
    bool on_gpu;          /**< Whether to run it on the GPU. */
    bool trace;           /**< Whether to gather what pictures need. */
    const device_profile *estimated_gpu; /**< The GPU to estimate times for, or nullptr. */
    uint64_t instruction_budget;         /**< For the simulator; 0 for its default. */
    size_t device_memory;                /**< Bytes on the simulator; 0 for its default. */
    int device_count;                    /**< Devices on the simulator; 0 for its default. */
    size_t output_limit;                 /**< Bytes. */
    double time_limit;                   /**< Seconds for each run; 0 for none. */
    /** On a terminal, prints each finding of a long run as it is made. */
    void (*print_finding)(const finding *found);
    finding_list *printed_findings; /**< Receives a copy of each of those. */
} program_request;

/** Builds and runs it. The program's output, and the compiler's, are printed as they come. */
[[nodiscard]] program_result *program_run(const program_request *request);

#endif
