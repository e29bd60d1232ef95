#include "sim/checks/settled.h"

#include <stdlib.h>

void settled_note_occurrence(worker_state *worker, settled_kind kind, uint64_t key) {
    settled_state *state = &worker->checks.settled;
    state->is_dirty = true;
    if (!(*hash_table_get_or_insert(&state->seen[kind], key))++)
        LIST_PUSH(state->seen_keys[kind], key);
}

void settled_note_error(worker_state *worker, settled_kind kind, uint64_t key) {
    settled_note_occurrence(worker, kind, key);
    worker->checks.settled.has_error[kind] = true;
    worker->checks.settled.reported_key = key;
}

void settled_note_copy(worker_state *worker) {
    worker->checks.settled.is_dirty = worker->checks.settled.has_copied_taint = true;
}

static void settle_key(worker_state *worker, uint64_t key, uint32_t block) {
    settled_state *state = &worker->checks.settled;
    if ((*hash_table_get_or_insert(&state->keys, key))++) return;
    if (worker->launch->is_parallel)
        LIST_PUSH(state->history, (settled_entry){key, block});
    else
        LIST_PUSH(worker->launch->checks.serial_settled_keys, key);
}

void settled_end_block(worker_state *worker, uint32_t block) {
    settled_state *state = &worker->checks.settled;
    if (!state->is_dirty) return;
    /* A read that races with the first write of its bytes is no second fault in later blocks. */
    state->has_error[SETTLES_READS] |= state->has_error[SETTLES_RACES];
    /* Later launches need to know every byte that such a copy leaves uninitialized. */
    if (state->has_copied_taint && state->has_error[SETTLES_READS]) {
        worker_require_serial(worker);
        state->has_error[SETTLES_READS] = false;
    }
    for (int kind = 0; kind < SETTLED_KIND_COUNT; kind++) {
        if (state->has_error[kind])
            LIST_EACH(key, state->seen_keys[kind]) settle_key(worker, *key, block);
        hash_table_clear(&state->seen[kind]);
        state->seen_keys[kind].count = 0;
        state->has_error[kind] = false;
    }
    state->is_dirty = state->has_copied_taint = false;
}

void settled_begin_range(worker_state *worker) {
    hash_table *keys = &worker->checks.settled.keys;
    hash_table_clear(keys);
    LIST_EACH(key, worker->launch->checks.serial_settled_keys)
    *hash_table_get_or_insert(keys, *key) = 1;
}

void settled_free(worker_state *worker) {
    settled_state *state = &worker->checks.settled;
    hash_table_clear(&state->keys);
    free(state->history.items);
    for (int kind = 0; kind < SETTLED_KIND_COUNT; kind++) {
        hash_table_clear(&state->seen[kind]);
        free(state->seen_keys[kind].items);
    }
    *state = (settled_state){};
}
