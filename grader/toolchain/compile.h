/**
 * @file compile.h
 * Compiles and links, through a cache that concurrent runs share.
 *
 * Each source is compiled once for its path, content, headers, flags, GPU and toolkit. CUDA sources
 * yield PTX and resource usage for the simulator, machine code for the GPU, and line information.
 * To compile several things side by side, call compile_build() from the jobs of a pool.
 */
#ifndef GPULAB_COMPILE_H
#define GPULAB_COMPILE_H

#include "base/hash.h"
#include "base/text.h"

/** What to link. */
typedef enum {
    /** A shared object with the CUDA runtime undefined: dlopen one first, with RTLD_GLOBAL. */
    COMPILE_SHARED,
    COMPILE_SIM_PROGRAM, /**< A program that runs on the simulator. */
    COMPILE_GPU_PROGRAM, /**< A program that runs on the GPU. */
    COMPILE_OBJECT,      /**< Nothing: the product is the object file of the one source. */
} compile_product;

/** What to build. Each list ends with nullptr, or is nullptr. */
typedef struct {
    compile_product product;      /**< What to link. */
    const char *const *sources;   /**< `.c` goes to the C compiler, and the rest to nvcc. */
    const char *const *includes;  /**< Directories to search for headers. */
    const char *const *flags;     /**< For nvcc, after ours; `.c` gets only the -D and -U. */
    const char *const *c_flags;   /**< For the C compiler, after -O2. */
    const char *const *libraries; /**< For the linker, such as "-lcublas". */
    const char *c_compiler;       /**< Compiles `.c` and links, in place of the toolchain's. */
    const char *course_header;    /**< If this alone does not compile, no source is to blame. */
    const char *const *library_headers; /**< Likewise, for the libraries that the task uses. */
    const int *architectures; /**< Those that the user requested, such as 90; ends with 0. */
    bool is_all_cuda;         /**< Every source is CUDA, whatever its suffix. */
    int capability;           /**< toolchain_gpu::capability; 0 for the simulator alone. */
    bool trusted;             /**< The sources are the course's, so need no confinement. */
} compile_request;

/** How a build went. */
typedef enum {
    COMPILE_OK,
    COMPILE_ERROR,       /**< The source is at fault. */
    COMPILE_UNSUPPORTED, /**< The source needs a newer architecture than the simulator's. */
    COMPILE_TROUBLE,     /**< The machine is at fault: a full disk, a killed or missing compiler. */
    COMPILE_TOO_COSTLY,  /**< The compiler went past its time or memory limit. Never cached. */
} compile_status;

/** The outcome of a build. */
typedef struct {
    compile_status status; /**< How it went. */
    char *path;            /**< The product, in the cache, for at least an hour; or nullptr. */
    char *messages;        /**< Errors, warnings or the trouble. Untrusted, and never nullptr. */
    hash_digest key;       /**< The same exactly when all that went into the product is. */
    text_list headers;     /**< The files, present or not, that could change it: see includes.h. */
    bool unsettled;        /**< It could change with no change to those: a header was missing. */
    bool simulator_only;   /**< The code needs a newer GPU than `capability`, so has only PTX. */
    bool cached;           /**< No compiler had to run. */
} compile_result;

/** Builds, or finds the result in the cache. */
compile_result compile_build(const compile_request *request);

/**
 * Returns the architecture of a COMPILE_GPU_PROGRAM: the newest requested one that is newer than
 * the simulated device, and that the GPU can run if there is one. Returns 0 for the default.
 */
int compile_select_architecture(const compile_request *request);

/**
 * Whether the simulator's code is for sm_90a: compute capability 9.0 is requested, and no older one
 * that an older GPU would run in its place.
 */
bool compile_targets_hopper(const compile_request *request);

/** Whether `path` names an object file or a library, which is linked without being compiled. */
bool compile_is_linker_input(const char *path);

/** Frees what a result holds. */
void compile_result_free(compile_result *result);

/**
 * Stores a source as `name` in a directory of its own, whose path depends on name and content
 * alone. Equal sources then compile once wherever they came from, and no header beside the original
 * can stand in for a lab's. Returns the path, which the caller frees, or nullptr with `errno` set.
 */
char *compile_stage(const char *name, const char *content, size_t length);

#endif
