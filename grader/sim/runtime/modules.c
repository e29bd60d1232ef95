/* The registration calls that nvcc puts in every object, and look-ups in what they register. */
#include "sim/runtime/modules.h"

#include "sim/machine/arena.h"
#include "sim/runtime/allocations.h"
#include "sim/runtime/call.h"
#include "sim/runtime/device.h"
#include "sim/runtime/fatbin.h"
#include "sim/runtime/managed.h"
#include "sim/runtime/shutdown.h"

#include <stdlib.h>
#include <string.h>

typedef enum { SYMBOL_KERNEL, SYMBOL_VARIABLE, SYMBOL_MANAGED } symbol_kind;

typedef struct module {
    const void *wrapper;
    char *ptx; /* Read on first use, and kept because findings point into what is made of it. */
    exec_module *code;
    bool has_bound_managed_variables;
} module;

typedef struct symbol_entry {
    module *owner; /* nullptr once its object is unloaded. */
    symbol_kind kind;
    void *host_address;
    const char *name;
    size_t size;             /* Of a variable's host shadow. */
    modules_kernel *kernels; /* One for each device. Allocated on first use. */
} symbol_entry;

static module_registry *const registry = &runtime.modules;

static exec_module *load_code(module *self) {
    if (self->code) return self->code;
    self->ptx = fatbin_extract_ptx(self->wrapper);
    if (!self->ptx)
        shutdown_exit_unsupported("device code without uncompressed PTX, such as a precompiled "
                                  "library's");
    self->code = exec_load_module(self->ptx);
    return self->code;
}

static symbol_entry *find_symbol(const void *host_address, symbol_kind kind) {
    uint64_t index_plus_one = hash_table_get(&registry->symbol_indices, (uintptr_t)host_address);
    symbol_entry *entry = index_plus_one ? &registry->symbols.items[index_plus_one - 1] : nullptr;
    return entry && entry->owner && entry->kind == kind ? entry : nullptr;
}

static int parse_architecture(const char *ptx) {
    static const char directive[] = ".target sm_";
    const char *target = strstr(ptx, directive);
    return target ? (int)strtol(target + strlen(directive), nullptr, 10) : DEVICE_ARCHITECTURE;
}

modules_kernel *modules_find_kernel(const void *function) {
    symbol_entry *entry = find_symbol(function, SYMBOL_KERNEL);
    if (!entry) return nullptr;
    if (!entry->kernels) entry->kernels = sim_alloc(SIM_MAX_DEVICES, sizeof *entry->kernels);
    modules_kernel *kernel = &entry->kernels[runtime_current_ordinal];
    if (kernel->code) return kernel;
    exec_kernel *code = exec_find_kernel(load_code(entry->owner), entry->name);
    if (!code) shutdown_exit(SHUTDOWN_CANNOT_SIMULATE);
    const char *ptx = entry->owner->ptx;
    size_t shared_limit = runtime_get_device()->parameters->block_shared_bytes;
    size_t static_bytes = MIN(exec_get_kernel_info(code)->static_shared_bytes, shared_limit);
    *kernel =
        (modules_kernel){.code = code,
                         .function = function,
                         .architecture = parse_architecture(ptx),
                         .may_signal_host = strstr(ptx, ".sys") || strstr(ptx, "st.volatile"),
                         .dynamic_shared_limit = shared_limit - static_bytes,
                         .carveout = cudaSharedmemCarveoutDefault,
                         .resources = resources_find_kernel(entry->owner->wrapper, entry->name)};
    memcpy(kernel->required_cluster, exec_get_kernel_info(code)->cluster_shape,
           sizeof kernel->required_cluster);
    return kernel;
}

const modules_kernel *modules_find_child_kernel(exec_module *code, const char *mangled_name) {
    const void *function =
        hash_table_get_pointer(&registry->child_kernels, (uintptr_t)mangled_name);
    if (function) return modules_find_kernel(function);
    LIST_EACH(entry, registry->symbols) {
        if (!entry->owner || entry->owner->code != code || entry->kind != SYMBOL_KERNEL ||
            strcmp(entry->name, mangled_name) != 0)
            continue;
        *hash_table_get_or_insert(&registry->child_kernels, (uintptr_t)mangled_name) =
            (uintptr_t)entry->host_address;
        return modules_find_kernel(entry->host_address);
    }
    shutdown_exit_unsupported("a child kernel that only the device's compilation instantiates");
}

cudaError_t modules_get_lookup_error(const void *function) {
    return function ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction;
}

static allocation *get_storage(const symbol_entry *entry) {
    allocation *buffer = exec_get_variable(load_code(entry->owner), entry->name);
    if (!buffer) shutdown_exit_unsupported(sim_format("the device variable `%s`", entry->name));
    return buffer;
}

allocation *modules_find_variable(const void *symbol) {
    const symbol_entry *entry = find_symbol(symbol, SYMBOL_VARIABLE);
    if (entry) return get_storage(entry);
    /* Host code refers to a managed variable by its device address. */
    allocation *buffer = allocations_find_live(symbol);
    return buffer && buffer->kind == MEMORY_MANAGED && !memory_is_owned_by_host(buffer) ? buffer
                                                                                        : nullptr;
}

bool modules_is_shadow_variable(const void *address) {
    LIST_EACH(entry, registry->symbols) {
        if (entry->owner && (uintptr_t)address - (uintptr_t)entry->host_address < entry->size)
            return true;
    }
    return false;
}

/* Host code reaches each managed variable through a pointer, which is set here. */
static void bind_managed_variables(module *self) {
    self->has_bound_managed_variables = true;
    LIST_EACH(entry, registry->symbols) {
        if (entry->owner != self || entry->kind != SYMBOL_MANAGED) continue;
        allocation *buffer = get_storage(entry);
        managed_mark_all_written(buffer);
        *(void **)entry->host_address = address_to_pointer(buffer->base);
    }
}

void modules_reset(void) {
    LIST_EACH(entry, registry->symbols) {
        if (entry->kernels) entry->kernels[runtime_current_ordinal].code = nullptr;
    }
    LIST_EACH(loaded, registry->modules) {
        if (!(*loaded)->wrapper || !(*loaded)->code) continue;
        exec_reset_module((*loaded)->code);
        if ((*loaded)->has_bound_managed_variables) bind_managed_variables(*loaded);
    }
}

static void add_symbol(void **handle, symbol_kind kind, const void *host_address, const char *name,
                       size_t size) {
    call_lock();
    LIST_PUSH(registry->symbols, (symbol_entry){.owner = (module *)handle,
                                                .kind = kind,
                                                .host_address = (void *)host_address,
                                                .name = name,
                                                .size = size});
    *hash_table_get_or_insert(&registry->symbol_indices, (uintptr_t)host_address) =
        registry->symbols.count;
    call_unlock();
}

/* The code that nvcc generates calls these. It passes further arguments, which are not needed. */

EXPORTED void **__cudaRegisterFatBinary(void *wrapper) {
    module *self = sim_alloc(1, sizeof *self);
    self->wrapper = wrapper;
    call_lock();
    LIST_PUSH(registry->modules, self);
    if (fatbin_get_architecture(wrapper) >= HOPPER_ARCHITECTURE)
        for (int ordinal = 0; ordinal < SIM_MAX_DEVICES; ordinal++)
            runtime.devices[ordinal].parameters = device_get_hopper_parameters(
                runtime.devices[ordinal].parameters->multiprocessor_count);
    call_unlock();
    return (void **)self;
}

EXPORTED void __cudaRegisterFatBinaryEnd(void **) {}

/* The variables stay, since pending work may still use them. */
EXPORTED void __cudaUnregisterFatBinary(void **handle) {
    module *self = (module *)handle;
    call_lock();
    self->wrapper = nullptr;
    LIST_EACH(entry, registry->symbols) {
        if (entry->owner == self) entry->owner = nullptr;
    }
    call_unlock();
}

EXPORTED void __cudaRegisterFunction(void **handle, const char *function, const char *name) {
    add_symbol(handle, SYMBOL_KERNEL, function, name, 0);
}

EXPORTED void __cudaRegisterVar(void **handle, const char *shadow_variable, const char *name,
                                const char *, int, size_t size) {
    add_symbol(handle, SYMBOL_VARIABLE, shadow_variable, name, size);
}

EXPORTED void __cudaRegisterManagedVar(void **handle, void **pointer, const char *name) {
    add_symbol(handle, SYMBOL_MANAGED, pointer, name, 0);
}

EXPORTED char __cudaInitModule(void **handle) {
    call_lock();
    memory_get_usage()->current_device = 0;
    bind_managed_variables((module *)handle);
    call_unlock();
    return 1;
}
