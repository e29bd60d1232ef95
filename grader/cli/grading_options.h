/** @file grading_options.h The options that the commands which grade have in common. */
#ifndef GPULAB_GRADING_OPTIONS_H
#define GPULAB_GRADING_OPTIONS_H

#include "cli/cli.h"
#include "grade/grading.h"
#include "lab/catalogue.h"

/** The values of `--backend`. */
#define GRADING_BACKENDS TEXTS("auto", "sim", "gpu")

/** Entries for a command's options, which grading_options_read() needs. */
#define GRADING_OPTIONS                                                                            \
    {"--backend", "auto|sim|gpu", "use a GPU too: if one works (the default), never, or always"},  \
        {"--seed", "N", "make the inputs from this number, to repeat a run"},                      \
        {"--fresh", nullptr, "grade again even what has not changed"}

/** Reads --backend alone, and says whether to use the GPU. */
bool grading_options_use_gpu(const cli_arguments *parsed);

/** Reads GRADING_OPTIONS. Exits if a GPU is demanded and none works. */
grading_options grading_options_read(const cli_arguments *parsed);

/** The options of a command that has none of its own: any seed, and a GPU if one works. */
grading_options grading_options_default(void);

/** Grades the tasks' files in the tree `from`, as catalogue_source() finds them. */
task_result_list grading_options_run(const grading_options *options, catalogue_selection selection,
                                     const char *from);

#endif
