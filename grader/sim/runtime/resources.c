/* Reads the table of kernel resources that gpulab links into a program or shared object. */
#include "sim/runtime/resources.h"

#include "sim/runtime/fatbin.h"
#include "sim/util/util.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

/* nullptr if the object that holds `address` has no table. */
static const char *find_table(const void *address) {
    Dl_info symbol;
    struct link_map *object;
    if (!dladdr1(address, &symbol, (void **)&object, RTLD_DL_LINKMAP)) return nullptr;
    void *handle = dlopen(*object->l_name ? object->l_name : nullptr, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle) return nullptr;
    const char *rows = dlsym(handle, SIM_RESOURCE_TABLE);
    dlclose(handle);
    return rows;
}

/* The position after `field` and its `terminator`, or nullptr if `text` does not start with them.
 */
static const char *skip_field(const char *text, const char *field, char terminator) {
    size_t length = strlen(field);
    return strncmp(text, field, length) == 0 && text[length] == terminator ? text + length + 1
                                                                           : nullptr;
}

#define FIELD_ADDRESS(name) &maximum->name,

/* Raises each of `maximum` to its value in the row's `columns`. Returns the row's source path. */
static const char *merge_columns(kernel_resources *maximum, const char *columns) {
    size_t *fields[] = {SIM_RESOURCES(FIELD_ADDRESS)};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        char *end;
        size_t value = strtoul(columns, &end, 10);
        *fields[i] = MAX(*fields[i], value);
        columns = end;
    }
    return columns + (*columns == ' ');
}

/* Static kernels of different sources can have one name, so rows of the module's source win. */
kernel_resources resources_find_kernel(const void *fatbin_wrapper, const char *mangled_name) {
    char *source = fatbin_get_source_path(fatbin_wrapper);
    kernel_resources in_source = {}, in_any_source = {};
    const char *row = find_table(fatbin_wrapper);
    for (const char *end; row && (end = strchr(row, '\n')); row = end + 1) {
        const char *columns = skip_field(row, mangled_name, ' ');
        if (columns && skip_field(merge_columns(&in_any_source, columns), source, '\n'))
            merge_columns(&in_source, columns);
    }
    free(source);
    return in_source.registers_per_thread ? in_source : in_any_source;
}
