/** @file symbolizer.h Finds the student's own line among the frames of a simulator's report. */
#ifndef GPULAB_SYMBOLIZER_H
#define GPULAB_SYMBOLIZER_H

#include <jansson.h>

/** Selects the sources that are the student's. A member may be nullptr. */
typedef struct {
    const char *only_file;       /**< If set, no other file is cited or read. */
    const char *toolkit_include; /**< The directory of the CUDA toolkit's headers. */
    const char *toolkit_root;    /**< The toolkit's directory. */
} source_filter;

/** Caches the files read and the addresses resolved. */
typedef struct symbolizer symbolizer;

/** Creates one. The strings of `filter` must outlive it. */
symbolizer *symbolizer_new(source_filter filter);
/** Announces frames that will be looked up, so that all host addresses are resolved at once. */
void symbolizer_expect(symbolizer *resolver, const json_t *frames);
/** Returns `{file, line, source}` for the first of the student's frames, or nullptr. */
json_t *symbolizer_find(symbolizer *resolver, const json_t *frames);
/** Frees it. */
void symbolizer_free(symbolizer *resolver);

#endif
