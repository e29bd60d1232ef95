/**
 * @file modules.h
 * The kernels and variables that each compiled file registers, found by their host addresses.
 */
#ifndef GPULAB_SIM_RUNTIME_MODULES_H
#define GPULAB_SIM_RUNTIME_MODULES_H

#include "sim/exec/exec.h"
#include "sim/runtime/cuda_api.h"
#include "sim/runtime/resources.h"

/** A kernel, with the settings that the program has given it on one device. */
typedef struct {
    exec_kernel *code;
    const void *function;        /**< Its host function. */
    int architecture;            /**< That of its PTX, such as 80. */
    bool may_signal_host;        /**< Its module has volatile stores or system-wide atomics. */
    size_t dynamic_shared_limit; /**< The maximum that a launch may request. */
    int carveout;
    uint32_t required_cluster[3]; /**< Zeros unless the kernel or an attribute gives a shape. */
    bool allows_large_clusters;
    enum cudaFuncCache cache_preference;
    kernel_resources resources;
} modules_kernel;

/** This module's part of `struct runtime`. */
typedef struct {
    LIST(struct module *) modules;
    LIST(struct symbol_entry) symbols;
    hash_table symbol_indices; /**< From a host address to its index in `symbols`, plus one. */
    hash_table child_kernels;  /**< From the address of a kernel's name to its host function. */
} module_registry;

/** The kernel of a host function, or nullptr. Stops the program if it cannot be simulated. */
modules_kernel *modules_find_kernel(const void *function);
/** Like modules_find_kernel(), for device code. `mangled_name` must be the one in `code`. */
const modules_kernel *modules_find_child_kernel(exec_module *code, const char *mangled_name);
/** The error code for a `function` that modules_find_kernel() does not find. */
cudaError_t modules_get_lookup_error(const void *function);
/** The storage of the variable that host code knows as `symbol`, or nullptr. */
allocation *modules_find_variable(const void *symbol);
/** Whether `address` lies in the host shadow of a device variable. */
bool modules_is_shadow_variable(const void *address);
/** Resets the current device's variables and settings. No work may be pending. */
void modules_reset(void);

#endif
