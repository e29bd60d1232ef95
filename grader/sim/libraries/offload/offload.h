/**
 * @file offload.h
 * Emulates the part of GCC's libgomp that implements OpenACC and OpenMP's `target`.
 *
 * Without a GPU, libgomp runs a region on the host's own arrays, where no data clause can be wrong.
 * Here the clauses allocate and copy the simulator's device memory, and the region's host code
 * receives only those copies. Regions run sequentially, so `async` and `nowait` have no effect, and
 * races between loop iterations are not detected.
 */
#ifndef GPULAB_SIM_LIBRARIES_OFFLOAD_H
#define GPULAB_SIM_LIBRARIES_OFFLOAD_H

#include "sim/runtime/call.h"
#include "sim/util/util.h"

/** The low byte of a clause's kind, as GCC numbers them. */
enum {
    CLAUSE_TO = 1,
    CLAUSE_FROM = 2,
    CLAUSE_PRESENT = 6,
    CLAUSE_DELETE = 7,
    CLAUSE_DEVICEPTR = 8,
    CLAUSE_IF_PRESENT = 11,
    CLAUSE_FIRSTPRIVATE = 12,
    CLAUSE_BY_VALUE = 13,
    CLAUSE_USE_DEVICE = 14,
    CLAUSE_POINTER_ALONE = 15,
    CLAUSE_ALWAYS = 16,
    CLAUSE_RELEASE = 23,
    CLAUSE_ATTACH = 80,
    CLAUSE_DETACH = 81,
    CLAUSE_IMPLICIT = 96,
    CLAUSE_FORCE = 128,
};

/** The data clauses of one directive. */
typedef struct {
    size_t count;
    void **addresses;
    const size_t *sizes;
    const unsigned short *kinds;
} offload_clauses;

/** One data clause. */
typedef struct {
    char *host;
    size_t size;
    int kind; /**< Without CLAUSE_IMPLICIT and CLAUSE_FORCE. */
    bool is_forced;
} offload_clause;

/** The clauses that keep data mapped until their construct ends. */
typedef LIST(offload_clause) offload_references;

/** Decodes a clause, or stops the run if its kind is unsupported. */
offload_clause offload_decode_clause(const offload_clauses *clauses, size_t index);
/** The device's copy of a host address, or nullptr if it has none. */
char *offload_find_device_address(const char *host);
/** Starts a construct: allocates and copies what is not yet on the device. */
offload_references offload_map_clauses(const offload_clauses *clauses);
/** Ends a construct: copies back and frees the mappings whose reference count reaches 0. */
void offload_unmap_clauses(offload_references *references);
/** Implements `enter data`. */
void offload_enter_data(const offload_clauses *clauses);
/** Implements `exit data`. With `finalize`, a forced clause ends every earlier `enter data`. */
void offload_exit_data(const offload_clauses *clauses, bool finalize);
/** Implements `update`. Unmapped data is skipped, or is an error if `must_be_present`. */
void offload_update_data(const offload_clauses *clauses, bool must_be_present);

/** Runs a region's code on the device's copies of its data. */
void offload_run_region(const char *name, void (*code)(void *), const offload_clauses *clauses);

#endif
