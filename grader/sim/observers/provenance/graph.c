/* Stores the nodes of the data-flow graph, and searches it. */
#include "sim/observers/provenance/graph.h"

#include "sim/checks/finding_builder.h"

#include <stdlib.h>
#include <string.h>

/* A union's id is its index, and a store's has STORE_BIT too. An input's has INPUT_BIT, the base-2
 * logarithm of its size at SIZE_SHIFT, and its position among the bytes of `input_pages`. */
constexpr node_id INPUT_BIT = 1U << 31;
constexpr node_id STORE_BIT = 1U << 30;
constexpr int SIZE_SHIFT = 29;
constexpr node_id POSITION_MASK = (1U << SIZE_SHIFT) - 1;

typedef struct {
    node_id members[3];
} union_node;

typedef struct {
    uint64_t address;
    node_id value;
    uint32_t site_index, block;
    uint16_t thread, size;
} store_node;

/* A store instruction in one launch. */
typedef struct {
    const exec_kernel *kernel;
    uint32_t launch_index, grid[3], block[3];
    source_location location;
    bool is_atomic;
} store_site;

typedef struct {
    size_t item_size;
    uint32_t capacity; /* A power of two. */
    uint32_t count;    /* Of all items so far. */
    char *items;
} ring;

static ring unions = {sizeof(union_node), .capacity = 1 << 23};
static ring stores = {sizeof(store_node), .capacity = 1 << 22};
static ring sites = {sizeof(store_site), .capacity = 1 << 14};
static hash_table site_indexes; /* In this attempt, from an op and its call path. */
static uint32_t current_launch_index;
static bool has_indirect_flow;
static LIST(graph_host_input) host_inputs;
static LIST(uint64_t) input_pages;
static hash_table input_page_indexes; /* From a page's number to 1 + its index in `input_pages`. */

/* Returns nullptr if the item has been evicted. */
static void *ring_get(const ring *self, uint32_t index) {
    if (index >= self->count || self->count - index > self->capacity) return nullptr;
    return self->items + (index & (self->capacity - 1)) * self->item_size;
}

/* Returns the item's index, or NODE_UNKNOWN once the indexes are exhausted. */
static uint32_t ring_push(ring *self, const void *item) {
    if (self->count == STORE_BIT) return NODE_UNKNOWN;
    if (!self->items) self->items = sim_alloc(self->capacity, self->item_size);
    uint32_t index = self->count++;
    memcpy(self->items + (index & (self->capacity - 1)) * self->item_size, item, self->item_size);
    return index;
}

static void ring_reset(ring *self) {
    free(self->items);
    self->items = nullptr;
    self->count = NODE_APPROXIMATE + 1;
}

void graph_reset(void) {
    ring_reset(&unions);
    ring_reset(&stores);
    ring_reset(&sites);
    hash_table_clear(&site_indexes);
    hash_table_clear(&input_page_indexes);
    LIST_EACH(input, host_inputs) free(input->name);
    input_pages.count = host_inputs.count = 0;
    has_indirect_flow = false;
}

void graph_mark_indirect_flow(void) {
    has_indirect_flow = true;
}

void provenance_add_host_input(uint64_t address, size_t size, const char *name) {
    LIST_PUSH(host_inputs, (graph_host_input){address, size, sim_format("%s", name)});
}

const graph_host_input *graph_find_host_input(uint64_t address) {
    LIST_EACH(input, host_inputs) {
        if (address - input->address < input->size) return input;
    }
    return nullptr;
}

void graph_begin_attempt(uint32_t launch_index) {
    current_launch_index = launch_index;
    hash_table_clear(&site_indexes);
}

node_id graph_add_union(node_id first, node_id second, node_id third) {
    node_id any = first ? first : second ? second : third;
    if ((!second || second == any) && (!third || third == any)) return any;
    return ring_push(&unions, &(union_node){{first, second, third}});
}

static uint32_t get_site_index(const warp_state *warp, const op *store, uint32_t lane) {
    uint64_t *index =
        hash_table_get_or_insert(&site_indexes, hash_pair((uintptr_t)store, warp->frame->path));
    if (*index) return (uint32_t)*index;
    const exec_request *request = warp->worker->launch->request;
    store_site site = {request->kernel, current_launch_index,
                       .is_atomic = store->kind == OP_ATOMIC};
    memcpy(site.grid, request->grid, sizeof site.grid);
    memcpy(site.block, request->block, sizeof site.block);
    site.location = thread_get_source_location(warp->worker, warp_locate_thread(warp, store, lane));
    *index = ring_push(&sites, &site);
    return (uint32_t)*index;
}

node_id graph_add_store(const warp_state *warp, const op *store, uint32_t lane, uint64_t address,
                        uint32_t size, node_id value) {
    store_node node = {address,
                       value,
                       get_site_index(warp, store, lane),
                       warp->block->index,
                       (uint16_t)(warp->index * LANES + lane),
                       (uint16_t)size};
    uint32_t index = ring_push(&stores, &node);
    return index == NODE_UNKNOWN ? index : STORE_BIT | index;
}

node_id graph_get_input(uint64_t address) {
    uint64_t page = address / GRAPH_PAGE_BYTES, number = hash_table_get(&input_page_indexes, page);
    if (!number) {
        if (input_pages.count > POSITION_MASK / GRAPH_PAGE_BYTES) return NODE_UNKNOWN;
        LIST_PUSH(input_pages, page);
        number = *hash_table_get_or_insert(&input_page_indexes, page) = input_pages.count;
    }
    return INPUT_BIT | (node_id)((number - 1) * GRAPH_PAGE_BYTES + address % GRAPH_PAGE_BYTES);
}

node_id graph_combine_bytes(const node_id *bytes, uint32_t size) {
    bool is_uniform = true;
    bool is_input = (bytes[0] & ~POSITION_MASK) == INPUT_BIT &&
                    bytes[0] % GRAPH_PAGE_BYTES + size <= GRAPH_PAGE_BYTES;
    for (uint32_t i = 1; i < size; i++) {
        is_uniform &= bytes[i] == bytes[0];
        is_input &= bytes[i] == bytes[0] + i;
    }
    if (is_input) return bytes[0] | size / 2 << SIZE_SHIFT;
    if (is_uniform) return bytes[0] == NODE_CONSTANT ? NODE_NONE : bytes[0];
    node_id combined = NODE_APPROXIMATE;
    for (uint32_t i = 0; i < size; i += 2)
        combined = graph_add_union(combined, bytes[i], bytes[i + 1]);
    return combined;
}

static const store_node *get_store(node_id id) {
    return (id & (INPUT_BIT | STORE_BIT)) == STORE_BIT ? ring_get(&stores, id ^ STORE_BIT)
                                                       : nullptr;
}

static void split_index(uint32_t index, const uint32_t shape[3], uint32_t coordinates[3]) {
    for (int i = 0; i < 3; index /= shape[i++]) coordinates[i] = index % shape[i];
}

static void set_writer(provenance_writer *writer, const store_node *store) {
    const store_site *site = store ? ring_get(&sites, store->site_index) : nullptr;
    if (!site) return;
    *writer = (provenance_writer){site->kernel->info.name, site->launch_index,
                                  .location = site->location, .is_atomic = site->is_atomic};
    memcpy(writer->grid_shape, site->grid, sizeof site->grid);
    memcpy(writer->block_shape, site->block, sizeof site->block);
    split_index(store->block, site->grid, writer->block);
    split_index(store->thread, site->block, writer->thread);
}

static void add_input(provenance_origin *origin, node_id id) {
    uint32_t position = id & POSITION_MASK;
    uint64_t address = input_pages.items[position / GRAPH_PAGE_BYTES] * GRAPH_PAGE_BYTES +
                       position % GRAPH_PAGE_BYTES;
    const allocation *buffer = memory_find(address);
    const graph_host_input *host_input = graph_find_host_input(address);
    provenance_element element = {address, .size = 1U << ((id ^ INPUT_BIT) >> SIZE_SHIFT)};
    if (host_input || buffer) {
        element.name = host_input ? host_input->name : buffer->name;
        element.offset = address - (host_input ? host_input->address : buffer->base);
    }
    LIST_PUSH(origin->inputs, element);
}

static void add_if_shared(provenance_origin *origin, const store_node *store) {
    if (store->address >> 32 != WINDOW_SHARED) return;
    const store_site *site = ring_get(&sites, store->site_index);
    uint32_t slot = (uint32_t)store->address >> SLOT_SHIFT;
    uint16_t number = site ? site->kernel->array_in_slot[slot] : 0;
    const shared_array *array =
        number ? &site->kernel->arrays.items[number - 1] : &(shared_array){};
    LIST_PUSH(origin->shared, (provenance_element){store->address, store->size, array->name,
                                                   (uint32_t)store->address -
                                                       get_slot_address(slot) - array->offset});
}

static int compare_elements(const void *left, const void *right) {
    const provenance_element *a = left, *b = right;
    if (a->address != b->address) return a->address < b->address ? -1 : 1;
    return (int)a->size - (int)b->size;
}

static void sort_unique(provenance_elements *list) {
    if (!list->count) return;
    qsort(list->items, list->count, sizeof *list->items, compare_elements);
    size_t count = 1;
    for (size_t i = 1; i < list->count; i++)
        if (compare_elements(&list->items[count - 1], &list->items[i]))
            list->items[count++] = list->items[i];
    list->count = count;
}

provenance_origin graph_find_origin(const node_id *roots, size_t count) {
    provenance_origin origin = {.has_indirect_flow = has_indirect_flow};
    LIST(node_id) pending = {};
    hash_table visited = {}; /* Each entry is a bit set for 64 consecutive ids. */
    node_id latest_store = NODE_NONE;
    for (size_t i = 0; i < count; i++) {
        const store_node *store = get_store(roots[i]);
        if (store) latest_store = MAX(latest_store, roots[i]);
        LIST_PUSH(pending, store ? store->value : roots[i]);
    }
    set_writer(&origin.writer, get_store(latest_store));
    while (pending.count) {
        node_id id = pending.items[--pending.count];
        uint64_t *bits = hash_table_get_or_insert(&visited, id / 64 + 1);
        if (*bits >> id % 64 & 1 || id <= NODE_CONSTANT) continue;
        *bits |= 1ULL << id % 64;
        const store_node *store = get_store(id);
        const union_node *node = id > NODE_APPROXIMATE ? ring_get(&unions, id) : nullptr;
        if (id & INPUT_BIT) {
            add_input(&origin, id);
        } else if (store) {
            add_if_shared(&origin, store);
            LIST_PUSH(pending, store->value);
        } else if (node) {
            for (size_t i = 0; i < COUNT_OF(node->members); i++)
                LIST_PUSH(pending, node->members[i]);
        } else {
            *(id == NODE_APPROXIMATE ? &origin.is_approximate : &origin.is_incomplete) = true;
        }
    }
    sort_unique(&origin.inputs);
    sort_unique(&origin.shared);
    hash_table_clear(&visited);
    free(pending.items);
    return origin;
}

void provenance_free_origin(provenance_origin *origin) {
    free(origin->shared.items);
    free(origin->inputs.items);
    *origin = (provenance_origin){};
}
