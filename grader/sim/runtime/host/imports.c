/* Searches the string tables of the loaded objects. */
#include "sim/runtime/host/imports.h"

#include "sim/machine/arena.h"
#include "sim/runtime/call.h"
#include "sim/runtime/host/stack.h"
#include "sim/runtime/runtime.h"

#include <link.h>
#include <string.h>

/* The prefixes of the calls that take a stream's flags, and of those that reach the driver's. */
static const char CREATE_PREFIX[] = "cudaStreamCreateWith";
static const char DRIVER_PREFIX[] = "cudaGetDriverEntryPoint";

static bool imports_stream_creation(const struct dl_phdr_info *object, const ElfW(Dyn) * entry) {
    uintptr_t names = 0, size = 0;
    for (; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_STRTAB) names = entry->d_un.d_ptr;
        if (entry->d_tag == DT_STRSZ) size = entry->d_un.d_val;
    }
    if (names < object->dlpi_addr) names += object->dlpi_addr; /* Not every loader adds it. */
    return memmem(address_to_pointer(names), size, CREATE_PREFIX, strlen(CREATE_PREFIX)) ||
           memmem(address_to_pointer(names), size, DRIVER_PREFIX, strlen(DRIVER_PREFIX));
}

static int scan_object(struct dl_phdr_info *object, size_t, void *load_count) {
    *(unsigned long long *)load_count = object->dlpi_adds;
    if (object->dlpi_adds == runtime.imports.scanned_load_count) return true;
    bool is_simulator = false, is_imported = false;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr;
         segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        is_simulator |= segment->p_type == PT_LOAD && stack_is_simulator_code(start);
        is_imported |= segment->p_type == PT_DYNAMIC &&
                       imports_stream_creation(object, address_to_pointer(start));
    }
    runtime.imports.has_non_blocking_streams |= is_imported && !is_simulator;
    return false;
}

bool imports_has_non_blocking_streams(void) {
    unsigned long long load_count = 0;
    dl_iterate_phdr(scan_object, &load_count);
    runtime.imports.scanned_load_count = load_count;
    return runtime.imports.has_non_blocking_streams;
}
