/* Loads modules, allocates their variables, and finds each kernel's callees and shared arrays. */
#include "sim/decode/decode.h"
#include "sim/exec/handlers.h"

#include <stdlib.h>
#include <string.h>

exec_module *exec_load_module(const char *ptx) {
    exec_module *module = sim_alloc(1, sizeof *module);
    module->source = ptx_parse(ptx);
    return module;
}

static allocation *get_storage(exec_module *module, size_t index);

static uint64_t resolve_symbol(exec_module *module, uint32_t unit, const char *name) {
    ptx_operand target = ptx_lookup_in_unit(module->source, unit, name);
    if (target.kind == PTX_FUNCTION) return (uint64_t)WINDOW_FUNCTIONS << 32 | target.index;
    const allocation *storage =
        target.kind == PTX_VARIABLE ? get_storage(module, target.index) : nullptr;
    return storage ? storage->base : 0;
}

static allocation *get_storage(exec_module *module, size_t index) {
    allocation *storage =
        hash_table_get_pointer(&module->storage, program_get_storage_key(module, index));
    const ptx_variable *variable = module->source->variables.items[index];
    if (storage || variable->external || variable->space > PTX_CONST) return storage;
    memory_kind kind = variable->space == PTX_CONST ? MEMORY_CONSTANT : MEMORY_VARIABLE;
    storage =
        memory_allocate(MAX(variable->size, 1), variable->managed ? MEMORY_MANAGED : kind, nullptr);
    if (!storage) return nullptr;
    *hash_table_get_or_insert(&module->storage, program_get_storage_key(module, index)) =
        (uintptr_t)storage;
    storage->name = sim_demangle_name(variable->name);
    memset(storage->data, 0, storage->size);
    if (variable->initializer.count)
        memcpy(storage->data, variable->initializer.items, variable->initializer.count);
    LIST_EACH(relocation, variable->relocations) {
        uint64_t address =
            (resolve_symbol(module, variable->unit, relocation->name) + relocation->addend) >>
            relocation->shift;
        memcpy(storage->data + relocation->offset, &address, relocation->bytes);
    }
    memory_set_state(storage, 0, storage->size, BYTE_WRITTEN);
    return storage;
}

allocation *exec_get_variable(exec_module *module, const char *mangled_name) {
    ptx_operand found = ptx_lookup(module->source, mangled_name);
    if (module->source->error) findings_report_unsupported(module->source->error);
    return found.kind == PTX_VARIABLE ? get_storage(module, found.index) : nullptr;
}

void exec_reset_module(exec_module *module) {
    for (size_t i = 0; i < module->source->variables.count; i++) {
        uint64_t key = program_get_storage_key(module, i);
        allocation *storage = hash_table_get_pointer(&module->storage, key);
        if (!storage || storage->device != memory_get_usage()->current_device) continue;
        if (!storage->freed) memory_free(storage, nullptr);
        *hash_table_get_or_insert(&module->storage, key) = 0;
    }
    module->resets++;
}

static void add_function(exec_kernel *kernel, exec_module *module, size_t index) {
    function *code = program_get_function(module, index);
    LIST_EACH(existing, kernel->functions) if (*existing == code) return;
    if (!code->ops.count && !code->error) {
        decode_function(code, module->source->functions.items[index]);
        handlers_bind(code);
    }
    LIST_PUSH(kernel->functions, code);
}

static void add_callees(exec_kernel *kernel, exec_module *module) {
    bool indirect = false;
    for (size_t i = 0; i < kernel->functions.count; i++) {
        const function *code = kernel->functions.items[i];
        LIST_EACH(callee, code->callees) add_function(kernel, module, *callee);
        if (indirect || !code->calls_indirectly) continue;
        indirect = true;
        for (size_t index = 0; index < module->source->functions.count; index++) {
            const ptx_function *source = module->source->functions.items[index];
            if (source->body && !source->is_kernel) add_function(kernel, module, index);
        }
    }
}

static void add_shared_array(exec_kernel *kernel, exec_module *module, size_t index) {
    const ptx_variable *variable = module->source->variables.items[index];
    if (variable->space != PTX_SHARED) return;
    uint32_t slot = program_get_shared_slot(module, variable);
    if (slot == DYNAMIC_SLOT && !kernel->arrays.items[0].name)
        kernel->arrays.items[0].name = sim_demangle_name(variable->name);
    if (slot == DYNAMIC_SLOT)
        kernel->arrays.items[0].alignment =
            MAX(kernel->arrays.items[0].alignment, variable->alignment);
    if (kernel->array_in_slot[slot]) return;
    LIST_PUSH(kernel->arrays, (shared_array){.name = sim_demangle_name(variable->name),
                                             .slot = slot,
                                             .size = (uint32_t)variable->size,
                                             .variable_index = index,
                                             .alignment = variable->alignment});
    kernel->array_in_slot[slot] = (uint16_t)kernel->arrays.count;
    kernel->info.static_shared_bytes =
        ROUND_UP(kernel->info.static_shared_bytes, variable->alignment) + variable->size;
}

static void add_reserved_array(exec_kernel *kernel) {
    if (kernel->array_in_slot[RESERVED_SLOT]) return;
    LIST_PUSH(kernel->arrays, (shared_array){.name = sim_format("cooperative groups"),
                                             .slot = RESERVED_SLOT,
                                             .size = RESERVED_BYTES});
    kernel->array_in_slot[RESERVED_SLOT] = (uint16_t)kernel->arrays.count;
}

static bool uses_several_dynamic_arrays(const exec_kernel *kernel) {
    uint16_t first_array = 0;
    LIST_EACH(code, kernel->functions) LIST_EACH(current_op, (*code)->ops) {
        uint16_t array = current_op->access.dynamic_array;
        if (!first_array) first_array = array;
        if (array && array != first_array) return true;
    }
    return false;
}

static exec_kernel *build_kernel(exec_module *module, size_t index) {
    exec_kernel *kernel = sim_alloc(1, sizeof *kernel);
    add_function(kernel, module, index);
    add_callees(kernel, module);
    kernel->entry = kernel->functions.items[0];
    const ptx_function *source = kernel->entry->source;
    kernel->info = (exec_kernel_info){
        .name = sim_demangle_name(source->name),
        .parameter_count = source->parameters.count,
        .local_bytes = kernel->entry->local_bytes,
        .max_cluster_blocks = source->max_cluster_blocks,
        .requires_cluster = source->requires_cluster,
        .max_threads = source->max_threads ? MIN(source->max_threads, 1024) : 1024};
    memcpy(kernel->info.cluster_shape, source->cluster_shape, sizeof source->cluster_shape);
    for (size_t i = 0; i < source->parameters.count; i++)
        LIST_PUSH(kernel->parameter_offsets, program_get_parameter_offset(source, i));
    kernel->parameter_bytes = program_get_parameter_offset(source, SIZE_MAX);
    LIST_PUSH(kernel->arrays, (shared_array){.slot = DYNAMIC_SLOT});
    kernel->array_in_slot[DYNAMIC_SLOT] = 1;
    LIST_EACH(code, kernel->functions) {
        LIST_EACH(variable, (*code)->variables) add_shared_array(kernel, module, *variable);
        if ((*code)->uses_reserved_slot) add_reserved_array(kernel);
        kernel->info.uses_device_runtime |= (*code)->uses_device_runtime;
        kernel->info.uses_clusters |= (*code)->uses_clusters;
        kernel->reserves_indices |= (*code)->reserves_indices;
        kernel->reserves_global_indices |= (*code)->reserves_global_indices;
        kernel->has_volatile_updates |= (*code)->has_volatile_updates;
    }
    if (program_is_for_hopper(module)) cluster_lay_out_arrays(kernel);
    kernel->has_aliased_arrays = uses_several_dynamic_arrays(kernel);
    return kernel;
}

static const char *get_kernel_error(const exec_kernel *kernel) {
    if (kernel->parameter_bytes > MAX_PARAMETER_BYTES) return "kernel parameters past 32 KiB";
    if (kernel->info.static_shared_bytes > MAX_SHARED_BYTES) return "shared arrays past 256 KiB";
    if (kernel->has_too_many_arrays) return "a kernel for sm_90 with more than 125 shared arrays";
    return kernel->entry->error;
}

exec_kernel *exec_find_kernel(exec_module *module, const char *mangled_name) {
    ptx_operand found = ptx_lookup(module->source, mangled_name);
    const char *error = module->source->error;
    if (!error &&
        (found.kind != PTX_FUNCTION || !module->source->functions.items[found.index]->is_kernel))
        error = "a kernel that is missing from its module's PTX";
    exec_kernel *kernel = nullptr;
    if (!error) {
        kernel = hash_table_get_pointer(&module->kernels, found.index);
        if (!kernel) kernel = build_kernel(module, found.index);
        *hash_table_get_or_insert(&module->kernels, found.index) = (uintptr_t)kernel;
        error = get_kernel_error(kernel);
    }
    if (error) findings_report_unsupported(error);
    return error ? nullptr : kernel;
}

const exec_kernel_info *exec_get_kernel_info(const exec_kernel *kernel) {
    return &kernel->info;
}

size_t exec_get_parameter_size(const exec_kernel *kernel, size_t index) {
    return kernel->entry->source->parameters.items[index]->size;
}

bool module_bind_variables(exec_kernel *kernel) {
    exec_module *module = kernel->entry->module;
    uint32_t generation =
        (module->resets + 1) * SIM_MAX_DEVICES + memory_get_usage()->current_device;
    if (kernel->bound_generation == generation) return true;
    LIST_EACH(code, kernel->functions) LIST_EACH(constant, (*code)->addresses) {
        const allocation *storage = get_storage(module, constant->variable);
        if (!storage) {
            findings_report_limit("device memory, which the program's variables do not fit");
            return false;
        }
        uint64_t address = storage->base + constant->offset;
        uint32_t *row = (*code)->constants + constant->row * LANES;
        for (int lane = 0; lane < LANES; lane++) {
            row[lane] = (uint32_t)address;
            row[LANES + lane] = (uint32_t)(address >> 32);
        }
    }
    kernel->bound_generation = generation;
    return true;
}
