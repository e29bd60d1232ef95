#include "sim/checks/finding_merge.h"

#include <stdlib.h>

constexpr size_t MAX_WORKER_FINDINGS = 1024;

finding *finding_start_unordered(worker_state *worker, const char *kind, uint64_t key,
                                 uint64_t settled_key) {
    worker_checks *checks = &worker->checks;
    uint64_t *index = hash_table_get_or_insert(&checks->finding_indexes, key);
    if (*index) {
        checks->findings.items[*index - 1].found.repeats++;
        return nullptr;
    }
    if (checks->findings.count >= MAX_WORKER_FINDINGS) worker_require_serial(worker);
    /* In a parallel attempt, a worker runs one block at a time. */
    LIST_PUSH(checks->findings, (parallel_finding){{.kind = kind},
                                                   key,
                                                   settled_key,
                                                   worker->running.items[0]->index,
                                                   (uint32_t)checks->findings.count});
    *index = checks->findings.count;
    return &checks->findings.items[*index - 1].found;
}

/* Fills `keys` with what the lowest block that settled anything has settled, and sets `*block` to
 * it. Returns false if a later one settled more: serially, its findings could have differed. */
static bool find_first_settled(const launch_state *launch, hash_table *keys, uint32_t *block) {
    const worker_state *end = launch->workers + launch->worker_count;
    *block = UINT32_MAX;
    for (const worker_state *worker = launch->workers; worker < end; worker++)
        LIST_EACH(entry, worker->checks.settled.history) *block = MIN(*block, entry->block);
    for (const worker_state *worker = launch->workers; worker < end; worker++) {
        LIST_EACH(entry, worker->checks.settled.history)
        if (entry->block == *block) *hash_table_get_or_insert(keys, entry->key) = 1;
    }
    for (const worker_state *worker = launch->workers; worker < end; worker++) {
        LIST_EACH(entry, worker->checks.settled.history)
        if (!hash_table_get(keys, entry->key)) return false;
    }
    return true;
}

static int compare_by_order(const void *a, const void *b) {
    const parallel_finding *first = a, *second = b;
    if (first->block != second->block) return first->block < second->block ? -1 : 1;
    return first->sequence < second->sequence ? -1 : 1;
}

static void add_to_launch(launch_checks *checks, parallel_finding *entry) {
    uint64_t *index = hash_table_get_or_insert(&checks->finding_indexes, entry->key);
    if (*index) {
        checks->findings.items[*index - 1].repeats += entry->found.repeats + 1;
        finding_free(&entry->found);
        return;
    }
    LIST_PUSH(checks->findings, entry->found);
    *index = checks->findings.count;
}

bool findings_merge_workers(launch_state *launch) {
    if (!launch->is_parallel) return true;
    hash_table settled_keys = {};
    uint32_t settled_block;
    bool is_exact = find_first_settled(launch, &settled_keys, &settled_block);
    LIST(parallel_finding) merged = {};
    for (int i = 0; is_exact && i < launch->worker_count; i++) {
        LIST_EACH(entry, launch->workers[i].checks.findings) LIST_PUSH(merged, *entry);
        launch->workers[i].checks.findings.count = 0;
    }
    if (merged.count) qsort(merged.items, merged.count, sizeof *merged.items, compare_by_order);
    LIST_EACH(entry, merged) {
        if (entry->block > settled_block && hash_table_get(&settled_keys, entry->settled_key))
            finding_free(&entry->found);
        else
            add_to_launch(&launch->checks, entry);
    }
    free(merged.items);
    hash_table_clear(&settled_keys);
    return is_exact;
}

void findings_free_worker(worker_state *worker) {
    LIST_EACH(entry, worker->checks.findings) finding_free(&entry->found);
    free(worker->checks.findings.items);
    hash_table_clear(&worker->checks.finding_indexes);
}
