/* Starts and stops the observer, and answers queries. */
#include "sim/observers/provenance/flow.h"
#include "sim/observers/provenance/global_nodes.h"

#include <jansson.h>
#include <stdlib.h>

static bool is_started;
static uint32_t launch_count;

void provenance_stop(void) {
    is_started = false;
    launch_count = 0;
    graph_reset();
    global_nodes_reset();
    warp_nodes_reset();
}

void provenance_start(void) {
    provenance_stop();
    is_started = true;
}

static void roll_back_attempt(observer *) {
    global_nodes_roll_back();
    graph_begin_attempt(launch_count - 1);
    warp_nodes_reset();
}

void provenance_attach(exec_request *request) {
    static observer tracker = {.on_op = flow_handle_op,
                               .on_memory_access = flow_handle_access,
                               .on_rollback = roll_back_attempt};
    /* Values are not followed through bulk copies, wgmma or other blocks' shared memory. */
    if (request->kernel->info.uses_clusters || request->cluster[0]) provenance_stop();
    if (!is_started) return;
    /* It goes last, so that a query from another observer's on_op precedes the op's effects. */
    observer **link = &request->observers;
    while (*link) link = &(*link)->next;
    *link = &tracker;
    global_nodes_begin_launch();
    graph_begin_attempt(launch_count++);
    warp_nodes_reset();
}

void provenance_record_copy(uint64_t destination, uint64_t source, size_t size) {
    if (is_started) global_nodes_copy(destination, source, size);
}

void provenance_record_memset(uint64_t destination, size_t size) {
    if (is_started) global_nodes_write(destination, size, NODE_CONSTANT);
}

provenance_origin provenance_find_in_memory(const warp_state *warp, uint32_t lane, uint64_t address,
                                            uint32_t size) {
    if (!is_started) return (provenance_origin){.is_incomplete = true};
    uint64_t low_bits = address | size;
    uint32_t step = low_bits & 1 ? 1 : low_bits & 2 ? 2 : 4, count = size / step;
    node_id *roots = sim_alloc(count + 1, sizeof *roots);
    for (uint32_t i = 0; i < count; i++)
        roots[i] = flow_read_memory(warp, lane, address + (uint64_t)i * step, step, true);
    provenance_origin origin = graph_find_origin(roots, count);
    free(roots);
    return origin;
}

provenance_origin provenance_find_in_register(const warp_state *warp, const call_frame *frame,
                                              uint32_t lane, operand source, uint32_t bits) {
    if (!is_started) return (provenance_origin){.is_incomplete = true};
    flow_complete_collectives(warp);
    node_id roots[2];
    for (uint32_t i = 0; i < count_rows(bits); i++)
        roots[i] =
            warp_nodes_read_operand(warp_nodes_get(warp), frame, source + i * ROW_BYTES, 32, lane);
    return graph_find_origin(roots, count_rows(bits));
}

static bool continues_run(const provenance_element *first, size_t count) {
    return first[count].name == first->name && first[count].size == first->size &&
           first[count].offset == first->offset + count * first->size;
}

static json_t *pack_triple(const uint32_t values[3]) {
    return json_pack("[iii]", values[0], values[1], values[2]);
}

char *provenance_serialize_origin(const provenance_origin *origin) {
    constexpr size_t MAX_RUNS = 1 << 16;
    const provenance_writer *writer = &origin->writer;
    json_t *inputs = json_array();
    size_t index = 0;
    for (size_t count; index < origin->inputs.count && json_array_size(inputs) < MAX_RUNS;
         index += count) {
        const provenance_element *first = &origin->inputs.items[index];
        for (count = 1; index + count < origin->inputs.count && continues_run(first, count);)
            count++;
        json_array_append_new(inputs, json_pack("{ss? sI si sI}", "name", first->name, "offset",
                                                (json_int_t)first->offset, "size", (int)first->size,
                                                "count", (json_int_t)count));
    }
    json_auto_t *object =
        json_pack("{ss? si so so so so so sb so sb sb sb}", "kernel", writer->kernel, "launch",
                  writer->launch_index, "block", pack_triple(writer->block), "thread",
                  pack_triple(writer->thread), "grid_shape", pack_triple(writer->grid_shape),
                  "block_shape", pack_triple(writer->block_shape), "frames",
                  source_location_to_json(&writer->location), "atomic", writer->is_atomic, "inputs",
                  inputs, "incomplete", origin->is_incomplete || index < origin->inputs.count,
                  "approximate", origin->is_approximate, "indirect", origin->has_indirect_flow);
    return json_dumps(object, JSON_COMPACT);
}
