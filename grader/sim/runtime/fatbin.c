/* Reads nvcc's fat binaries: a header, then one entry for each piece of PTX or machine code. */
#include "sim/runtime/fatbin.h"

#include "sim/runtime/device.h"
#include "sim/util/util.h"

#include <stdlib.h>

constexpr uint32_t WRAPPER_MAGIC = 0x466243b1U;
constexpr uint32_t HEADER_MAGIC = 0xba55ed50U;

constexpr uint32_t WRAPPER_LINKED_VERSION = 2;

constexpr int ENTRY_PTX = 1;
constexpr int FLAG_LZ4 = 0x2000;
constexpr int FLAG_ZSTD = 0x8000;

typedef struct {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t entries_size;
} fatbin_header;

typedef struct {
    uint32_t magic, version;
    const fatbin_header *header;
    const fatbin_header *const *linked_units; /* In a device link's wrapper. Ends with nullptr. */
} fatbin_wrapper;

typedef struct {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t payload_size;
    uint32_t compressed_size, options_offset, code_version, architecture, name_offset, name_size;
    uint64_t flags;
} fatbin_entry;

/* Lower is better. Code for an older architecture ranks before any for a newer one. */
static int get_architecture_distance(const fatbin_entry *entry) {
    int difference = (int)entry->architecture - DEVICE_ARCHITECTURE;
    return difference > 0 ? DEVICE_ARCHITECTURE + difference : -difference;
}

static const fatbin_entry *find_ptx_entry(const fatbin_header *header) {
    if (header->magic != HEADER_MAGIC) return nullptr;
    const char *cursor = (const char *)header + header->header_size;
    const fatbin_entry *best = nullptr;
    for (const char *end = cursor + header->entries_size; cursor < end;) {
        const fatbin_entry *entry = (const void *)cursor;
        if (entry->header_size < sizeof *entry) break;
        if (entry->kind == ENTRY_PTX && !(entry->flags & (FLAG_LZ4 | FLAG_ZSTD)) &&
            (!best || get_architecture_distance(entry) < get_architecture_distance(best)))
            best = entry;
        cursor += entry->header_size + entry->payload_size;
    }
    return best;
}

/* Returns `text`, which it frees, followed by the PTX of `header`. Either may be absent. */
static char *append_ptx(char *text, const fatbin_header *header) {
    const fatbin_entry *entry = find_ptx_entry(header);
    if (!entry) return text;
    char *joined = sim_format("%s%.*s", text ? text : "", (int)entry->payload_size,
                              (const char *)entry + entry->header_size);
    free(text);
    return joined;
}

/* The device runtime library is one of the linked units. Its PTX is compressed, so is left out. */
char *fatbin_extract_ptx(const void *wrapper) {
    const fatbin_wrapper *outer = wrapper;
    if (outer->magic != WRAPPER_MAGIC) return nullptr;
    if (outer->version != WRAPPER_LINKED_VERSION) return append_ptx(nullptr, outer->header);
    char *text = nullptr;
    for (const fatbin_header *const *unit = outer->linked_units; unit && *unit; unit++)
        text = append_ptx(text, *unit);
    return text;
}

int fatbin_get_architecture(const void *wrapper) {
    const fatbin_wrapper *outer = wrapper;
    if (outer->magic != WRAPPER_MAGIC) return 0;
    bool is_linked = outer->version == WRAPPER_LINKED_VERSION && outer->linked_units;
    const fatbin_header *header = is_linked ? *outer->linked_units : outer->header;
    const fatbin_entry *entry = header ? find_ptx_entry(header) : nullptr;
    return entry ? (int)entry->architecture : 0;
}

char *fatbin_get_source_path(const void *wrapper) {
    const fatbin_entry *entry = find_ptx_entry(((const fatbin_wrapper *)wrapper)->header);
    if (!entry) return sim_format("%s", "");
    return sim_format("%.*s", (int)entry->name_size, (const char *)entry + entry->name_offset);
}
