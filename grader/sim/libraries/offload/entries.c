/* The functions that GCC calls for OpenACC's directives and OpenMP's `target`. */
#include "sim/libraries/offload/offload.h"

#include <dlfcn.h>

/* What GCC passes for a device when an `if` clause is false. */
constexpr int DEVICE_HOST_FALLBACK = -2;
constexpr int EXIT_DATA_FLAG = 2;

/* Both exceed 1, so that a loop without work-sharing gives a wrong result, as on a GPU. */
constexpr int TEAM_COUNT = 3;
constexpr int THREAD_COUNT = 2;

#define CLAUSE_PARAMETERS                                                                          \
    size_t count, void **addresses, const size_t *sizes, const unsigned short *kinds
#define CLAUSES                                                                                    \
    (&(offload_clauses){device == DEVICE_HOST_FALLBACK ? 0 : count, addresses, sizes, kinds})
#define AS_CALL(body) ((void)call_begin(), (body), (void)call_end(cudaSuccess))

static thread_local LIST(offload_references) data_regions;
static int team_index, team_count = 1;

static void begin_data_region(const offload_clauses *clauses) {
    LIST_PUSH(data_regions, offload_map_clauses(clauses));
    for (size_t i = 0; i < clauses->count; i++)
        if (offload_decode_clause(clauses, i).kind == CLAUSE_USE_DEVICE)
            clauses->addresses[i] = offload_find_device_address(clauses->addresses[i]);
}

EXPORTED void GOACC_parallel_keyed(int device, void (*code)(void *), CLAUSE_PARAMETERS, ...) {
    if (device == DEVICE_HOST_FALLBACK)
        code((void *)addresses);
    else
        AS_CALL(offload_run_region("OpenACC region", code, CLAUSES));
}

EXPORTED void GOACC_data_start(int device, CLAUSE_PARAMETERS) {
    AS_CALL(begin_data_region(CLAUSES));
}

EXPORTED void GOACC_data_end(void) {
    AS_CALL(offload_unmap_clauses(&data_regions.items[--data_regions.count]));
}

EXPORTED void GOACC_enter_data(int device, CLAUSE_PARAMETERS, ...) {
    AS_CALL(offload_enter_data(CLAUSES));
}

EXPORTED void GOACC_exit_data(int device, CLAUSE_PARAMETERS, ...) {
    AS_CALL(offload_exit_data(CLAUSES, true));
}

EXPORTED void GOACC_update(int device, CLAUSE_PARAMETERS, ...) {
    AS_CALL(offload_update_data(CLAUSES, true));
}

EXPORTED void GOACC_wait(int, ...) {}

/* A team's threads are the real libgomp's. */
static void set_thread_count(void) {
    void *library = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
    void (*set_num_threads)(int) =
        library ? (void (*)(int))dlsym(library, "omp_set_num_threads") : nullptr;
    if (set_num_threads) set_num_threads(THREAD_COUNT);
    if (library) dlclose(library);
}

EXPORTED void GOMP_target_ext(int device, void (*code)(void *), CLAUSE_PARAMETERS, ...) {
    if (device == DEVICE_HOST_FALLBACK) {
        code((void *)addresses);
        return;
    }
    set_thread_count();
    AS_CALL(offload_run_region("OpenMP target region", code, CLAUSES));
}

EXPORTED void GOMP_target_data_ext(int device, CLAUSE_PARAMETERS) {
    AS_CALL(begin_data_region(CLAUSES));
}

EXPORTED void GOMP_target_end_data(void) {
    GOACC_data_end();
}

EXPORTED void GOMP_target_update_ext(int device, CLAUSE_PARAMETERS, ...) {
    AS_CALL(offload_update_data(CLAUSES, false));
}

EXPORTED void GOMP_target_enter_exit_data(int device, CLAUSE_PARAMETERS, unsigned flags, ...) {
    AS_CALL(flags & EXIT_DATA_FLAG ? offload_exit_data(CLAUSES, false)
                                   : offload_enter_data(CLAUSES));
}

/* Returns whether there is another team to run. */
EXPORTED bool GOMP_teams4(unsigned min_teams, unsigned max_teams, unsigned, bool is_first) {
    if (is_first)
        team_count =
            (int)MAX(min_teams, max_teams ? MIN(max_teams, (unsigned)TEAM_COUNT) : TEAM_COUNT);
    team_index = is_first ? 0 : team_index + 1;
    if (team_index < team_count) return true;
    team_index = 0;
    team_count = 1;
    return false;
}

/* Teams outside any `target`, for which the two queries below must work too. */
EXPORTED void GOMP_teams_reg(void (*code)(void *), void *data, unsigned teams, ...) {
    for (bool is_first = true; GOMP_teams4(teams, teams, 0, is_first); is_first = false) code(data);
}

EXPORTED int omp_get_num_teams(void) {
    return team_count;
}

EXPORTED int omp_get_team_num(void) {
    return team_index;
}
