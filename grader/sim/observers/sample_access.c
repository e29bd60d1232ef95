#include "sim/observers/sample_access.h"

#include "sim/checks/cost.h"

#include <string.h>

constexpr int BANKS = 32;
/* A two-dimensional block gives two strides, and its wrap-around a third. */
constexpr int MAX_REGULAR_STRIDES = 4;

void sample_append(sample_words *words, const void *value, size_t bytes) {
    for (size_t offset = 0; offset < bytes; offset += sizeof(uint32_t)) {
        LIST_GROW(*words);
        memcpy(&words->items[words->count - 1], (const char *)value + offset, sizeof(uint32_t));
    }
}

static uint32_t count_wavefronts(const memory_access *access, uint32_t bytes) {
    address_pattern pattern = {.lanes = access->lanes, .max_delta = INT32_MAX};
    EACH_LANE(lane, access->lanes) pattern.deltas[lane] = access->low[lane] & -bytes;
    return cost_measure(&pattern, SPACE_SHARED, 0, bytes);
}

static uint32_t find_lanes(const memory_access *access, uint32_t address, uint32_t mask) {
    uint32_t lanes = 0;
    for (int lane = 0; lane < LANES; lane++)
        lanes |= (uint32_t)!((access->low[lane] ^ address) & mask) << lane;
    return lanes & access->lanes;
}

/* Returns the most lanes among `lanes` that have one address. Adds the addresses to `*count`. */
static uint32_t count_max_collisions(const memory_access *access, uint32_t lanes, uint32_t *count) {
    uint32_t maximum = 0;
    for (; lanes; ++*count) {
        uint32_t equal_lanes = find_lanes(access, access->low[get_first_lane(lanes)], UINT32_MAX);
        maximum = MAX(maximum, count_lanes(equal_lanes));
        lanes &= ~equal_lanes;
    }
    return maximum;
}

static uint32_t count_serialized_passes(const memory_access *access, region_space space) {
    uint32_t passes = 0, address_count = 0;
    for (uint32_t remaining = access->lanes, lanes; remaining; remaining &= ~lanes) {
        uint32_t address = access->low[get_first_lane(remaining)];
        if (space == SPACE_SHARED) {
            lanes = find_lanes(access, address, (BANKS - 1) * BANK_BYTES);
            passes = MAX(passes, count_lanes(lanes));
        } else {
            lanes = find_lanes(access, address, -SECTOR_BYTES);
            passes += count_max_collisions(access, lanes, &address_count);
        }
    }
    return passes;
}

static sample_cost measure_cost(const memory_access *access, region_space space) {
    uint32_t address_count = 0;
    sample_cost cost = {.wavefronts = count_wavefronts(access, access->bytes)};
    if (space == SPACE_CONSTANT) {
        count_max_collisions(access, access->lanes, &address_count);
        cost.wavefronts = address_count;
    } else if (access->kind == ACCESS_ATOMIC) {
        cost.wavefronts_8 = count_max_collisions(access, access->lanes, &address_count);
        cost.wavefronts_16 = count_serialized_passes(access, space);
    } else if (space == SPACE_SHARED) {
        cost.wavefronts_8 = count_wavefronts(access, MAX(access->bytes, 8));
        cost.wavefronts_16 = count_wavefronts(access, 16);
    }
    return cost;
}

static sample_cost get_cost(sample_cost_cache *cache, const memory_access *access,
                            region_space space) {
    uint32_t origin = access->low[get_first_lane(access->lanes)] & -SECTOR_BYTES;
    uint64_t key =
        hash_pair(access->lanes, (access->bytes * SPACE_COUNT + space) * 4 + access->kind);
    EACH_LANE(lane, access->lanes) key = key * 0x100000001b3U + (access->low[lane] - origin);
    typeof(&cache->entries[0]) entry =
        &cache->entries[hash_pair(key, 0) % COUNT_OF(cache->entries)];
    if (entry->key != key) entry->cost = measure_cost(access, space);
    entry->key = key;
    return entry->cost;
}

static bool is_irregular(const memory_access *access) {
    uint32_t strides[MAX_REGULAR_STRIDES], stride_count = 0;
    EACH_LANE(lane, access->lanes & access->lanes << 1) {
        uint32_t stride = access->low[lane] - access->low[lane - 1], index = 0;
        while (index < stride_count && strides[index] != stride) index++;
        if (index == MAX_REGULAR_STRIDES) return true;
        if (index == stride_count) strides[stride_count++] = stride;
    }
    return false;
}

static uint32_t list_global_lines(sample_line *lines, const memory_access *access, uint32_t base) {
    uint32_t line_count = 0;
    for (uint32_t remaining = access->lanes, lanes; remaining; remaining &= ~lanes) {
        uint32_t address = access->low[get_first_lane(remaining)], sectors = 0;
        lanes = find_lanes(access, address, -SAMPLE_LINE_BYTES);
        EACH_LANE(lane, lanes)
        sectors |= 1U << access->low[lane] % SAMPLE_LINE_BYTES / SECTOR_BYTES;
        lines[line_count++] = (sample_line){
            .index = (address - (base & -SAMPLE_LINE_BYTES)) / SAMPLE_LINE_BYTES,
            .sectors = sectors,
            .is_partial = count_lanes(lanes) * access->bytes < count_lanes(sectors) * SECTOR_BYTES};
    }
    return line_count;
}

/* A GPU interleaves the lanes' local memory word by word. */
static uint32_t list_local_lines(sample_line *lines, const memory_access *access, uint32_t base) {
    uint32_t line_count = 0;
    for (uint32_t remaining = access->lanes, lanes; remaining; remaining &= ~lanes) {
        uint32_t address = access->low[get_first_lane(remaining)], sectors = 0;
        lanes = find_lanes(access, address, -BANK_BYTES);
        EACH_LANE(lane, lanes) sectors |= 1U << lane * BANK_BYTES / SECTOR_BYTES;
        for (uint32_t word = 0; word < memory_access_count_words(access); word++)
            lines[line_count++] = (sample_line){.index = (address - base) / BANK_BYTES + word,
                                                .sectors = sectors,
                                                .is_partial = lanes != ALL_LANES};
    }
    return line_count;
}

void sample_append_access(sample_words *words, sample_cost_cache *cache,
                          const memory_access *access, const memory_region *target) {
    static const sample_kind KINDS[SPACE_COUNT] = {[SPACE_GLOBAL] = SAMPLE_GLOBAL,
                                                   [SPACE_CONSTANT] = SAMPLE_CONSTANT,
                                                   [SPACE_SHARED] = SAMPLE_SHARED,
                                                   [SPACE_LOCAL] = SAMPLE_LOCAL};
    static const sample_operation OPERATIONS[] = {[ACCESS_READ] = SAMPLE_LOAD,
                                                  [ACCESS_WRITE] = SAMPLE_STORE,
                                                  [ACCESS_ATOMIC] = SAMPLE_ATOMIC};
    sample_head head = {.ptx_line = access->op->ptx_line,
                        .kind = KINDS[target->space],
                        .operation = OPERATIONS[access->kind]};
    if (head.kind == SAMPLE_INSTRUCTION) return;
    sample_line lines[LANES * MAX_ACCESS_WORDS];
    sample_cost cost = {.wavefronts = memory_access_count_words(access)};
    if (head.kind == SAMPLE_LOCAL)
        cost.line_count = list_local_lines(lines, access, (uint32_t)target->base);
    else
        cost = get_cost(cache, access, target->space);
    if (head.kind == SAMPLE_GLOBAL) {
        cost.line_count = list_global_lines(lines, access, (uint32_t)target->base);
        head.is_irregular = cost.line_count > 1 && is_irregular(access);
    }
    sample_append(words, &head, sizeof head);
    sample_append(words, &cost, sizeof cost);
    if (head.kind < SAMPLE_LOCAL) return;
    sample_buffer buffer = {.key = (uint32_t)hash_pair(target->base, 0),
                            .line_count = target->size / SAMPLE_LINE_BYTES + 1};
    sample_append(words, &buffer, sizeof buffer);
    sample_append(words, lines, cost.line_count * sizeof *lines);
}
