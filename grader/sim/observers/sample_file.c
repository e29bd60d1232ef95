#include "sim/observers/sample_file.h"

#include "sim/machine/findings.h"
#include "sim/observers/sampler.h"

#include <fcntl.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

constexpr off_t MAX_FILE_BYTES = 512 << 20;

/* From a module, a kernel or the hash of a launch to the JSON that locates it in the file. */
static hash_table written_parts;

/* Returns `[offset, bytes]`, or nullptr. The padding after the bytes keeps words aligned. */
static json_t *write_part(const char *path, const void *bytes, size_t length) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
    if (descriptor < 0) return nullptr;
    off_t offset = ROUND_UP(lseek(descriptor, 0, SEEK_END), (off_t)sizeof(uint32_t));
    bool is_written =
        offset < MAX_FILE_BYTES && pwrite(descriptor, bytes, length, offset) == (ssize_t)length;
    close(descriptor);
    return is_written ? json_pack("[II]", (json_int_t)offset, (json_int_t)length) : nullptr;
}

static json_t *remember_part(uint64_t key, json_t *part) {
    *hash_table_get_or_insert(&written_parts, key) = (uintptr_t)part;
    return part;
}

static json_t *write_module(const char *path, const ptx_module *module) {
    json_t *part = hash_table_get_pointer(&written_parts, (uintptr_t)module);
    return part ? part
                : remember_part((uintptr_t)module,
                                write_part(path, module->text, strlen(module->text)));
}

static void list_locations(json_t *locations, const function *code) {
    uint32_t previous = UINT32_MAX;
    LIST_EACH(instruction, code->source->instructions) {
        if (instruction->location == previous) continue;
        previous = instruction->location;
        source_location frames = {};
        program_append_source_frames(code, previous, &frames);
        json_array_append_new(locations, json_pack("{si so}", "ptx_line", (int)instruction->line,
                                                   "frames", source_location_to_json(&frames)));
    }
}

static json_t *write_locations(const char *path, const exec_kernel *kernel) {
    json_t *part = hash_table_get_pointer(&written_parts, (uintptr_t)kernel);
    if (part) return part;
    json_t *locations = json_array();
    LIST_EACH(code, kernel->functions) list_locations(locations, *code);
    char *text = json_dumps(locations, JSON_COMPACT);
    part = text ? write_part(path, text, strlen(text)) : nullptr;
    free(text);
    json_decref(locations);
    return remember_part((uintptr_t)kernel, part);
}

/* Launches with the same hash share one sample, and so one run of the model. Where only a sample
 * of the blocks runs, their mean counts need only agree within a few percent. */
static uint64_t hash_launch(const exec_request *request, const exec_result *result,
                            uint64_t executed_block_count) {
    constexpr int STEPS_PER_OCTAVE = 16;
    uint64_t hash = hash_pair((uintptr_t)request->kernel, request->dynamic_shared_bytes);
    hash = hash_pair(hash, hash_bytes(request->grid, sizeof request->grid));
    hash = hash_pair(hash, hash_bytes(request->block, sizeof request->block));
    if (!request->options.executes_only_samples)
        return hash_pair(hash, hash_bytes(result->counters, sizeof result->counters));
    for (int i = 0; i < COUNTER_COUNT; i++) {
        double mean = (double)result->counters[i] / (double)MAX(executed_block_count, 1);
        hash = hash_pair(hash, (uint64_t)lround(STEPS_PER_OCTAVE * log2(1 + mean)));
    }
    return hash;
}

static json_t *write_launch(const exec_request *request, const exec_result *result,
                            const sampler_result *sample) {
    const char *path = request->options.sample_path;
    const function *entry = request->kernel->entry;
    return json_pack(
        "{sO sO so ss sI sI sI sb}", "module", write_module(path, entry->module->source),
        "locations", write_locations(path, request->kernel), "blocks",
        write_part(path, sample->blocks.items, sample->blocks.count * sizeof(uint32_t)), "entry",
        entry->source->name, "executed_blocks", (json_int_t)sample->executed_block_count, "ops",
        (json_int_t)result->op_count, "max_block_ops", (json_int_t)result->max_block_op_count,
        "calls_runtime", sample->calls_runtime);
}

json_t *sample_file_add_launch(const exec_request *request, const exec_result *result) {
    sampler_result sample = sampler_finish((sampler *)request->selector);
    uint64_t key = hash_launch(request, result, sample.executed_block_count);
    json_t *part = hash_table_get_pointer(&written_parts, key);
    if (!part && result->status == EXEC_DONE)
        part = remember_part(key, write_launch(request, result, &sample));
    free(sample.blocks.items);
    return json_incref(part);
}
