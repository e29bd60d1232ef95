/* Gives a kernel's shared arrays the addresses that machine/cluster.h describes. */
#include "sim/exec/hopper/hopper.h"
#include "sim/model.h"

#include <stdlib.h>
#include <string.h>

constexpr uint32_t SLOTS_PER_RANK = SLOT_COUNT / MAX_CLUSTER_BLOCKS;

/* ptxas puts the static arrays in the order of their declarations, and the dynamic one last. */
static int compare_by_position(const void *a, const void *b) {
    const shared_array *first = *(shared_array *const *)a, *second = *(shared_array *const *)b;
    if (first->slot == DYNAMIC_SLOT || second->slot == DYNAMIC_SLOT)
        return first->slot == DYNAMIC_SLOT ? 1 : -1;
    return first->variable_index < second->variable_index ? -1 : 1;
}

void cluster_lay_out_arrays(exec_kernel *kernel) {
    shared_array *sorted[SLOTS_PER_RANK];
    size_t count = 0;
    kernel->has_too_many_arrays = kernel->arrays.count >= SLOTS_PER_RANK - 1;
    if (kernel->has_too_many_arrays) return;
    memset(kernel->array_in_slot, 0, RESERVED_SLOT * sizeof *kernel->array_in_slot);
    LIST_EACH(array, kernel->arrays) {
        array->module_slot = array->slot;
        if (array->slot == RESERVED_SLOT) continue;
        sorted[count++] = array;
        array->slot = (uint32_t)(array - kernel->arrays.items) + 1;
        for (uint32_t slot = array->slot; slot < SLOT_COUNT; slot += SLOTS_PER_RANK)
            kernel->array_in_slot[slot] = (uint16_t)array->slot;
    }
    qsort((void *)sorted, count, sizeof *sorted, compare_by_position);
    size_t end = DEVICE_SHARED_BYTES_RESERVED;
    for (size_t i = 0; i < count; i++) {
        if (sorted[i]->slot == DYNAMIC_SLOT)
            kernel->info.static_shared_bytes = end - DEVICE_SHARED_BYTES_RESERVED;
        sorted[i]->offset = (uint32_t)ROUND_UP(end, MAX(sorted[i]->alignment, 1));
        end = (size_t)sorted[i]->offset + sorted[i]->size;
    }
}
