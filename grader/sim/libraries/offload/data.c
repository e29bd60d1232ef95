/* The table of host ranges that have a copy on the device, and the clauses that change it. */
#include "sim/libraries/offload/offload.h"
#include "sim/runtime/diagnostic.h"
#include "sim/runtime/shutdown.h"

#include <stdlib.h>

typedef struct {
    char *host, *device;
    size_t size;
    size_t structured_count,
        dynamic_count; /* Reference counts: open constructs, and `enter data`. */
} mapping;

static LIST(mapping) mappings;

/* libgomp ends the program on such a fault too. */
[[noreturn]] static void exit_with_error(const char *kind, char *message, const char *advice) {
    diagnostic_report_error(kind, call_get_site(), nullptr, message, advice);
    shutdown_exit(SHUTDOWN_PROGRAM_ERROR);
}

static bool moves_data(int kind) {
    return (kind & ~(CLAUSE_TO | CLAUSE_FROM | CLAUSE_ALWAYS)) == 0 && kind != CLAUSE_ALWAYS;
}

offload_clause offload_decode_clause(const offload_clauses *clauses, size_t index) {
    int kind = clauses->kinds[index] & UINT8_MAX;
    offload_clause clause = {clauses->addresses[index], clauses->sizes[index], kind & ~CLAUSE_FORCE,
                             kind & CLAUSE_FORCE};
    if ((kind & CLAUSE_IMPLICIT) == CLAUSE_IMPLICIT) clause.kind &= ~CLAUSE_IMPLICIT;
    /* The pointer variable itself is copied. */
    if (clause.kind == CLAUSE_DEVICEPTR) clause.kind = CLAUSE_TO;
    /* A pointer that is not itself on the device needs no attaching. */
    bool attaches = clause.kind == CLAUSE_ATTACH || clause.kind == CLAUSE_DETACH;
    if (attaches && !offload_find_device_address(clause.host))
        return (offload_clause){.kind = CLAUSE_BY_VALUE};
    if (!moves_data(clause.kind) && clause.kind != CLAUSE_RELEASE &&
        (clause.kind < CLAUSE_PRESENT || clause.kind > CLAUSE_POINTER_ALONE))
        shutdown_exit_unsupported("data clauses for members of structs, or arrays of pointers");
    return clause;
}

char *offload_find_device_address(const char *host) {
    LIST_EACH(mapped, mappings) {
        if (host >= mapped->host && host < mapped->host + mapped->size)
            return mapped->device + (host - mapped->host);
    }
    return nullptr;
}

static mapping *find_mapping(offload_clause clause) {
    LIST_EACH(mapped, mappings) {
        if (clause.host >= mapped->host + mapped->size || clause.host + clause.size <= mapped->host)
            continue;
        if (clause.host < mapped->host || clause.host + clause.size > mapped->host + mapped->size)
            exit_with_error(
                "bad-copy",
                sim_format("a clause names %zu bytes, and only part of them lie in the %zu "
                           "that are on the device already",
                           clause.size, mapped->size),
                "A section is written [first:count], in elements. Give an array the same "
                "section in every clause.");
        return mapped;
    }
    return nullptr;
}

[[noreturn]] static void exit_on_unmapped(offload_clause clause) {
    exit_with_error(
        "host-pointer",
        sim_format("a clause needs %zu bytes to be on the device, and they are not", clause.size),
        "`present` and `update` need an enclosing data region, or an `enter data`, that names "
        "the same array.");
}

static void copy_section(const mapping *mapped, offload_clause clause, int direction) {
    char *device = mapped->device + (clause.host - mapped->host);
    cudaError_t error = direction == CLAUSE_TO
                            ? cudaMemcpy(device, clause.host, clause.size, cudaMemcpyHostToDevice)
                            : cudaMemcpy(clause.host, device, clause.size, cudaMemcpyDeviceToHost);
    if (error) shutdown_exit(SHUTDOWN_PROGRAM_ERROR);
}

static mapping *add_mapping(offload_clause clause) {
    if (clause.kind == CLAUSE_PRESENT && !memory_is_device_address((uintptr_t)clause.host))
        exit_on_unmapped(clause);
    if (memory_is_device_address((uintptr_t)clause.host))
        exit_with_error(
            "device-pointer", sim_format("a data clause takes device memory for the host's"),
            "The array is on the device already. Say so with deviceptr in OpenACC, or with "
            "is_device_ptr in OpenMP.");
    void *device = nullptr;
    if (cudaMalloc(&device, clause.size))
        exit_with_error("bad-copy",
                        sim_format("a clause's %zu bytes do not fit the device", clause.size),
                        "A section is written [first:count], in elements.");
    LIST_PUSH(mappings, (mapping){clause.host, device, clause.size, 0, 0});
    return &mappings.items[mappings.count - 1];
}

/* Returns nullptr if the clause references no mapping. */
static mapping *map_clause(offload_clause clause) {
    bool needs_data = moves_data(clause.kind) || clause.kind == CLAUSE_PRESENT;
    if (!clause.size || (!needs_data && clause.kind != CLAUSE_IF_PRESENT)) return nullptr;
    mapping *existing = find_mapping(clause),
            *mapped = existing || !needs_data ? existing : add_mapping(clause);
    if (moves_data(clause.kind) && clause.kind & CLAUSE_TO &&
        (!existing || clause.kind & CLAUSE_ALWAYS))
        copy_section(mapped, clause, CLAUSE_TO);
    return mapped;
}

static void unmap_if_unreferenced(mapping *mapped, offload_clause clause) {
    bool is_last = !mapped->structured_count && !mapped->dynamic_count;
    if (moves_data(clause.kind) && clause.kind & CLAUSE_FROM &&
        (is_last || clause.kind & CLAUSE_ALWAYS))
        copy_section(mapped, clause, CLAUSE_FROM);
    if (!is_last) return;
    cudaFree(mapped->device);
    *mapped = mappings.items[--mappings.count];
}

offload_references offload_map_clauses(const offload_clauses *clauses) {
    offload_references references = {};
    for (size_t i = 0; i < clauses->count; i++) {
        offload_clause clause = offload_decode_clause(clauses, i);
        mapping *mapped = map_clause(clause);
        if (!mapped) continue;
        mapped->structured_count++;
        LIST_PUSH(references, clause);
    }
    return references;
}

void offload_unmap_clauses(offload_references *references) {
    while (references->count) {
        offload_clause clause = references->items[--references->count];
        mapping *mapped = find_mapping(clause);
        mapped->structured_count--;
        unmap_if_unreferenced(mapped, clause);
    }
    free(references->items);
}

void offload_enter_data(const offload_clauses *clauses) {
    for (size_t i = 0; i < clauses->count; i++) {
        mapping *mapped = map_clause(offload_decode_clause(clauses, i));
        if (mapped) mapped->dynamic_count++;
    }
}

void offload_exit_data(const offload_clauses *clauses, bool finalize) {
    for (size_t i = 0; i < clauses->count; i++) {
        offload_clause clause = offload_decode_clause(clauses, i);
        mapping *mapped = clause.size ? find_mapping(clause) : nullptr;
        if (!mapped || !mapped->dynamic_count) continue;
        bool removes_all = clause.kind == CLAUSE_DELETE || (finalize && clause.is_forced);
        mapped->dynamic_count = removes_all ? 0 : mapped->dynamic_count - 1;
        unmap_if_unreferenced(mapped, clause);
    }
}

void offload_update_data(const offload_clauses *clauses, bool must_be_present) {
    for (size_t i = 0; i < clauses->count; i++) {
        offload_clause clause = offload_decode_clause(clauses, i);
        if (!clause.size || !moves_data(clause.kind)) continue;
        const mapping *mapped = find_mapping(clause);
        if (mapped)
            copy_section(mapped, clause, clause.kind & CLAUSE_TO ? CLAUSE_TO : CLAUSE_FROM);
        else if (must_be_present && clause.is_forced)
            exit_on_unmapped(clause);
    }
}
