/** @file paths.h Where the labs and the build products are. Every path is absolute. */
#ifndef GPULAB_PATHS_H
#define GPULAB_PATHS_H

/** The directory that makes its parent a workspace. */
#define PATHS_WORKSPACE_MARK ".gpulab"

/** Takes the labs from the workspace or clone around the current directory, if there is one. */
void paths_use_workspace(void);
/** Whether this program was put in place by `make install`. */
bool paths_is_installed(void);
/** The directory that holds labs/: GPULAB_ROOT, or the workspace, or else paths_checkout(). */
const char *paths_root(void);
/** The checkout that this program was built from, which holds grader/. */
const char *paths_checkout(void);
/** The build directory, which holds bin/ and lib/: the parent of this program's directory. */
const char *paths_build(void);
/** The cache: GPULAB_CACHE, or the build directory's, or the user's for an installed gpulab. */
const char *paths_cache(void);
/** A file under paths_root(), such as "labs". The caller frees it. */
char *paths_in_root(const char *relative);
/** A file under paths_build(), such as "lib/libgpulab-sim.so". The caller frees it. */
char *paths_in_build(const char *relative);
/** What `make` recorded under `name`, such as "nvcc" or "cc"; nullptr if none. The caller frees it.
 */
char *paths_setting(const char *name);

#endif
