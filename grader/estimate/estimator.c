#include "estimate/estimator.h"

#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#include "base/containers.h"
#include "base/json.h"
#include "estimate/advice.h"
#include "estimate/line_costs.h"
#include "estimate/timeline.h"

constexpr int MAX_BLOCK_THREADS = 1024;

typedef struct {
    const estimator_request *request;
    const json_t *launches;
    GBytes *samples;
    symbolizer *resolver;
    GHashTable *modules; /* From a module's offset to the table of its kernels. */
    GHashTable *kernels; /* From what identifies alike launches to their kernel_estimate. */
} estimator;

static json_int_t get_part_offset(const json_t *sample, const char *key) {
    return json_integer_value(json_array_get(json_object_get(sample, key), 0));
}

/* Returns the part of the file that `key` locates, which is empty if it lies outside. */
static GBytes *get_part(const estimator *self, const json_t *sample, const char *key) {
    size_t offset = (size_t)get_part_offset(sample, key), size = g_bytes_get_size(self->samples);
    size_t length = (size_t)json_integer_value(json_array_get(json_object_get(sample, key), 1));
    return offset < size && length <= size - offset
               ? g_bytes_new_from_bytes(self->samples, offset, length)
               : g_bytes_new(nullptr, 0);
}

/* One run of ptxas assembles all of a module's kernels that were launched. */
static GHashTable *load_module(const estimator *self, const json_t *sample) {
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(self->launches); i++) {
        const json_t *other = json_object_get(json_array_get(self->launches, i), "sample");
        const char *entry = json_text_at(other, "entry");
        if (other && get_part_offset(other, "module") == get_part_offset(sample, "module") &&
            !g_ptr_array_find_with_equal_func(entries, entry, g_str_equal, nullptr))
            g_ptr_array_add(entries, (char *)entry);
    }
    g_ptr_array_add(entries, nullptr);
    g_autoptr(GBytes) part = get_part(self, sample, "module");
    g_autofree char *ptx = g_bytes_get_size(part)
                               ? g_strndup(g_bytes_get_data(part, nullptr), g_bytes_get_size(part))
                               : g_strdup("");
    return kernel_code_load_all(&(assembler_request){ptx, (const char *const *)entries->pdata,
                                                     (int)self->request->gpu->compute_capability,
                                                     self->request->nvcc_flags});
}

static const kernel_code *get_code(const estimator *self, const json_t *sample) {
    json_int_t offset = get_part_offset(sample, "module");
    if (!g_hash_table_contains(self->modules, &offset))
        g_hash_table_insert(self->modules, g_memdup2(&offset, sizeof offset),
                            load_module(self, sample));
    return g_hash_table_lookup(g_hash_table_lookup(self->modules, &offset),
                               json_text_at(sample, "entry"));
}

static double get_dimension(const json_t *launch, const char *key, size_t axis) {
    return fmax(json_number_value(json_array_get(json_object_get(launch, key), axis)), 1);
}

static double get_volume(const json_t *launch, const char *key) {
    return get_dimension(launch, key, 0) * get_dimension(launch, key, 1) *
           get_dimension(launch, key, 2);
}

static bool read_sample(const estimator *self, const json_t *launch, launch_sample *sample) {
    const json_t *description = json_object_get(launch, "sample");
    *sample = (launch_sample){
        .grid = {get_dimension(launch, "grid", 0), get_dimension(launch, "grid", 1),
                 get_dimension(launch, "grid", 2)},
        .block_count = get_volume(launch, "grid"),
        .warp_count = (uint32_t)ceil(fmin(get_volume(launch, "block"), MAX_BLOCK_THREADS) / 32),
        .shared_bytes = fmax(json_number_at(launch, "shared_bytes"), 0),
        .mean_block_ops = fmax(json_number_at(description, "ops") /
                                   fmax(json_number_at(description, "executed_blocks"), 1),
                               1),
        .max_block_ops = json_number_at(description, "max_block_ops")};
    g_autoptr(GBytes) blocks = get_part(self, description, "blocks");
    return launch_sample_read(sample, blocks);
}

static double count_flops(const json_t *launch) {
    double flops = 0;
    for (const char *const *key = TEXTS("fp16_flops", "fp32_flops", "fp64_flops", "tensor_flops");
         *key; key++)
        flops += json_number_at(launch, *key);
    double executed_count = json_number_at(json_object_get(launch, "sample"), "executed_blocks") *
                            json_number_at(launch, "count");
    return flops * get_volume(launch, "grid") / fmax(executed_count, 1);
}

static void apply_model(const estimator *self, const json_t *launch,
                        const modelled_launch *modelled, kernel_estimate *estimate) {
    const device_profile *gpu = modelled->gpu;
    launch_timing timing = launch_model_run(modelled);
    estimate->seconds = timing.seconds;
    estimate->limiter = timing.limiter;
    estimate->registers_per_thread = (int64_t)modelled->code->usage.registers;
    estimate->spill_bytes =
        (int64_t)(modelled->code->usage.spill_store_bytes + modelled->code->usage.spill_load_bytes);
    estimate->occupancy =
        modelled->residency.block_count * modelled->sample->warp_count / gpu->resident_warps;
    estimate->occupancy_limiter = modelled->residency.limiter;
    estimate->achieved_occupancy = timing.achieved_occupancy;
    estimate->waves =
        modelled->sample->block_count / (modelled->residency.block_count * gpu->multiprocessors);
    estimate->flops = count_flops(launch);
    estimate->instruction_count = round(timing.instruction_count);
    estimate->dram_bytes = timing.dram_bytes;
    estimate->arithmetic_intensity =
        timing.memory_bytes > 0 ? estimate->flops / timing.memory_bytes : 0;
    for (estimate_limiter resource = 0; resource < ESTIMATE_RESOURCE_COUNT; resource++)
        resource_load_list_append(
            &estimate->loads, resource_load_new((resource_load){resource, timing.loads[resource]}));
    g_autoptr(GBytes) locations = get_part(self, json_object_get(launch, "sample"), "locations");
    estimate->lines = line_costs_compute(modelled->code->graph, timing.instruction_cycles,
                                         locations, self->resolver);
    advice_add(estimate, modelled, &timing, launch);
    g_free(timing.instruction_cycles);
}

/* Fills `estimate`, or else returns why the model does not apply. */
static const char *estimate_launch(const estimator *self, const json_t *launch,
                                   kernel_estimate *estimate) {
    const json_t *description = json_object_get(launch, "sample");
    if (!json_integer_value(json_array_get(json_object_get(launch, "grid"), 0)))
        return "the model does not cover libraries and directives";
    if (json_integer_at(launch, "cluster_blocks") || json_true_at(launch, "uses_hopper_features"))
        return "the model does not cover clusters, transaction barriers, bulk copies and wgmma";
    if (!description)
        return "it is a child grid, or it failed, or its samples did not fit the temporary file";
    if (json_true_at(description, "calls_runtime"))
        return "the model does not cover printf, malloc and free in a kernel";
    if (json_integer_at(launch, "mapped_bytes"))
        return "the model does not cover a kernel's accesses to host memory";
    const kernel_code *code = get_code(self, description);
    if (code->reason) return code->reason;
    g_auto(launch_sample) sample = {};
    if (!read_sample(self, launch, &sample)) return "its samples cannot be read";
    const device_profile *gpu = self->request->gpu;
    modelled_launch modelled = {gpu, code, &sample,
                                occupancy_compute(gpu, sample.warp_count,
                                                  (double)code->usage.registers,
                                                  sample.shared_bytes),
                                self->request->pays_for_all_writes};
    if (!modelled.residency.block_count)
        return modelled.residency.limiter == OCCUPANCY_SHARED
                   ? "a block needs more shared memory than this GPU has"
                   : "a block needs more registers than this GPU has";
    apply_model(self, launch, &modelled, estimate);
    return nullptr;
}

static kernel_estimate *get_kernel_estimate(const estimator *self, const json_t *launch,
                                            program_estimate *program) {
    char *key = g_strdup_printf(
        "%lld %d %s", get_part_offset(json_object_get(launch, "sample"), "blocks"),
        json_integer_at(launch, "mapped_bytes") > 0, json_text_at(launch, "kernel"));
    kernel_estimate *estimate = g_hash_table_lookup(self->kernels, key);
    if (!estimate) {
        estimate = kernel_estimate_new((kernel_estimate){
            .gpu = g_strdup(program->gpu), .kernel = g_strdup(json_text_at(launch, "kernel"))});
        estimate->reason = g_strdup(estimate_launch(self, launch, estimate));
        kernel_estimate_list_append(&program->kernels, estimate);
    }
    g_hash_table_insert(self->kernels, key, estimate);
    estimate->launch_count += json_integer_at(launch, "count");
    return estimate;
}

static char *explain_missing_total(const json_t *report, const GPtrArray *estimates) {
    for (guint i = 0; i < estimates->len; i++) {
        const kernel_estimate *estimate = estimates->pdata[i];
        if (estimate->reason)
            return g_strdup_printf("%s has no estimate: %s", estimate->kernel, estimate->reason);
        if (json_integer_at(json_array_get(json_object_get(report, "launches"), i),
                            "managed_bytes"))
            return g_strdup("the model does not cover the migration of managed memory");
    }
    if (json_integer_at(report, "timeline_omitted"))
        return g_strdup("the program has more operations than a timeline holds");
    return estimates->len ? nullptr : g_strdup("no kernel ran");
}

static GBytes *map_samples(const char *path) {
    int descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    g_autoptr(GMappedFile) file =
        descriptor < 0 ? nullptr : g_mapped_file_new_from_fd(descriptor, false, nullptr);
    if (descriptor >= 0) close(descriptor);
    return file ? g_mapped_file_get_bytes(file) : g_bytes_new(nullptr, 0);
}

program_estimate *estimator_run(const estimator_request *request, const json_t *report) {
    const device_profile *gpu = request->gpu;
    program_estimate *program = program_estimate_new((program_estimate){
        .gpu = g_strdup(gpu->name),
        .model = g_strdup(gpu->model),
        .is_validated = gpu->is_validated,
        .peak_flops = device_profile_get_peak_flops(gpu, gpu->fp32_interval),
        .peak_fp64_flops = device_profile_get_peak_flops(gpu, gpu->fp64_interval),
        .peak_tensor_flops = gpu->tensor_flops_per_cycle * gpu->multiprocessors * gpu->clock_hertz,
        .peak_bytes = gpu->dram_read_bytes_per_second});
    g_autoptr(GBytes) samples = map_samples(request->sample_path);
    g_autoptr(GHashTable) modules = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free,
                                                          (GDestroyNotify)g_hash_table_unref);
    g_autoptr(GHashTable) kernels = STRING_MAP(nullptr);
    estimator self = {request, json_object_get(report, "launches"),
                      samples, symbolizer_new(request->filter),
                      modules, kernels};
    g_autoptr(GPtrArray) estimates = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(self.launches); i++)
        g_ptr_array_add(estimates,
                        get_kernel_estimate(&self, json_array_get(self.launches, i), program));
    symbolizer_free(self.resolver);
    for (guint i = 0; i < estimates->len; i++) {
        const kernel_estimate *estimate = estimates->pdata[i];
        json_t *launch = json_array_get(self.launches, i);
        json_object_del(launch, "sample");
        json_object_set_new(launch, estimate->reason ? "no_estimate" : "estimate",
                            estimate->reason ? json_text(estimate->reason)
                                             : kernel_estimate_to_json(estimate));
    }
    program->reason = explain_missing_total(report, estimates);
    if (!program->reason)
        timeline_schedule(program, gpu, json_object_get(report, "timeline"), estimates);
    return program;
}
