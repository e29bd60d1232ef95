/* Initializes the runtime, and implements the control table of sim.h. */
#include "sim/runtime/runtime.h"

#include "sim/machine/debug_hooks.h"
#include "sim/machine/launch_progress.h"
#include "sim/machine/storage.h"
#include "sim/observers/provenance/provenance.h"
#include "sim/progress.h"
#include "sim/runtime/call.h"

#include <stdatomic.h>
#include <stdlib.h>

struct runtime runtime;
thread_local int runtime_current_ordinal;

static device_parameters configured_parameters;

static void configure_runtime(const sim_options *options) {
    call_lock();
    runtime.options = *options;
    if (options->executes_only_samples) storage_enable_sparse_pages();
    runtime.device_count = MAX(1, MIN(options->device_count, SIM_MAX_DEVICES));
    configured_parameters.multiprocessor_count =
        options->multiprocessor_count > 0 ? (size_t)options->multiprocessor_count
                                          : DEVICE_DEFAULT_PARAMETERS.multiprocessor_count;
    memory_get_usage()->limit =
        options->memory_limit ? options->memory_limit : MEMORY_DEFAULT_LIMIT;
    call_unlock();
}

static char *drain_report(void) {
    call_lock_with_timeout();
    polling_clear_failed_read();
    char *text = report_drain();
    call_unlock();
    if (!text) sim_stop_on_exhaustion("memory");
    return text;
}

static void set_stop_handler(void (*handler)(int signal)) {
    runtime.shutdown.stop_handler = handler;
}

static void name_allocation(const void *pointer, const char *name) {
    call_lock();
    allocation *buffer = memory_find((uintptr_t)pointer);
    if (buffer) {
        free(buffer->name);
        buffer->name = sim_format("%s", name);
    }
    call_unlock();
}

static void mark_unwritten(const void *pointer, size_t bytes) {
    call_lock();
    allocation *buffer = memory_find((uintptr_t)pointer);
    size_t offset = buffer ? (uintptr_t)pointer - buffer->base : 0;
    if (buffer && !memory_is_host_visible(buffer) && offset < buffer->size)
        memory_set_state(buffer, offset, MIN(bytes, buffer->size - offset), BYTE_UNWRITTEN);
    call_unlock();
}

static void start_provenance(void) {
    call_lock();
    provenance_start();
    call_unlock();
}

static void add_host_input(const void *pointer, size_t bytes, const char *name) {
    call_lock();
    provenance_add_host_input((uintptr_t)pointer, bytes, name);
    call_unlock();
}

static char *find_origin(const void *pointer, uint32_t bytes) {
    call_lock();
    provenance_origin origin = provenance_find_in_memory(nullptr, 0, (uintptr_t)pointer, bytes);
    char *text = provenance_serialize_origin(&origin);
    provenance_free_origin(&origin);
    call_unlock();
    return text;
}

static bool map_file(const void *pointer, int descriptor, uint64_t offset, size_t period) {
    call_lock();
    allocation *buffer = memory_find((uintptr_t)pointer);
    bool is_mapped = buffer && storage_map_file(buffer, descriptor, offset, period);
    if (is_mapped) memory_set_state(buffer, 0, buffer->size, BYTE_WRITTEN);
    call_unlock();
    return is_mapped;
}

/* The debugger's checkpoints are forks, which would share memory that the caller has mapped. */
static void *allocate_in_place(void *bytes, size_t size) {
    bool is_possible = call_begin() && !debugger_hooks;
    const allocation *buffer =
        is_possible ? memory_allocate_in_place(bytes, size, call_get_site()) : nullptr;
    call_end(cudaSuccess);
    return buffer ? address_to_pointer(buffer->base) : nullptr;
}

EXPORTED const sim_control *sim_attach(void) {
    static const sim_control control = {
        configure_runtime, drain_report,   set_stop_handler, name_allocation, mark_unwritten,
        start_provenance,  add_host_input, find_origin,      map_file,        allocate_in_place};
    static atomic_flag is_attached = ATOMIC_FLAG_INIT;
    return atomic_flag_test_and_set(&is_attached) ? nullptr : &control;
}

static uint64_t read_environment_number(const char *name) {
    const char *text = getenv(name);
    return text ? strtoull(text, nullptr, 10) : 0;
}

[[gnu::constructor]] static void initialize_runtime(void) {
    runtime.lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    shutdown_initialize(getenv(SIM_ENV_REPORT));
    launch_progress_open(getenv(SIM_ENV_PROGRESS));
    order_initialize();
    configured_parameters = DEVICE_DEFAULT_PARAMETERS;
    for (int ordinal = 0; ordinal < SIM_MAX_DEVICES; ordinal++)
        device_initialize(&runtime.devices[ordinal], ordinal, &configured_parameters);
    configure_runtime(&(sim_options){.instruction_budget = read_environment_number(SIM_ENV_BUDGET),
                                     .memory_limit = read_environment_number(SIM_ENV_MEMORY),
                                     .device_count = (int)read_environment_number(SIM_ENV_DEVICES),
                                     .multiprocessor_count =
                                         (int)read_environment_number(SIM_ENV_MULTIPROCESSORS),
                                     .threads = (int)read_environment_number(SIM_ENV_THREADS),
                                     .sample_path = getenv(SIM_ENV_SAMPLES),
                                     .trace = read_environment_number(SIM_ENV_TRACE) == 1});
    signals_install();
}
