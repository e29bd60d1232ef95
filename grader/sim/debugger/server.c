/* Dispatches a replica's commands. */
#include "sim/debugger/replica.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* A larger grid is not resident all at once, so its blocks cannot wait for later ones. */
constexpr uint32_t MAX_WAITING_BLOCKS = 4224;

replica_state replica;

static bool needs_single_segment(const exec_request *request, uint32_t block_count) {
    bool polls = false;
    LIST_EACH(code, request->kernel->functions) {
        if ((*code)->uses_heap) return true; /* Its effects cannot be rolled back. */
        LIST_EACH(current_op, (*code)->ops) polls |= current_op->access.polls;
    }
    return request->cooperative || request_count_cluster_blocks(request) > 1 ||
           request->kernel->info.uses_device_runtime ||
           (polls && block_count <= MAX_WAITING_BLOCKS);
}

void server_initialize(const exec_request *request) {
    free((void *)replica.parameters);
    uint32_t block_count = request->grid[0] * request->grid[1] * request->grid[2];
    bool is_single_segment = needs_single_segment(request, block_count);
    replica = (replica_state){.request = *request,
                              .parameters = exec_pack_parameters(request),
                              .block_count = block_count,
                              .segment_count = is_single_segment ? 1 : block_count,
                              .is_single_segment = is_single_segment};
}

static json_t *fork_copy(const json_t *) {
    pid_t child = fork();
    if (child < 0) return protocol_make_error("cannot fork a checkpoint: %s", g_strerror(errno));
    if (child) return json_object();
    protocol_disconnect();
    protocol_connect();
    return nullptr;
}

static json_t *test_stops(const json_t *command) {
    return json_pack("{sb}", "matches", stops_load(command));
}

static const struct {
    const char *name;
    json_t *(*run)(const json_t *command); /* Returns nullptr to send no reply. */
} COMMANDS[] = {
    {"fork", fork_copy},
    {"matches", test_stops},
    {"analyze", analysis_find_findings},
    {"where", inspect_where},
    {"warps", inspect_warps},
    {"locals", inspect_locals},
    {"evaluate", inspect_evaluate},
    {"lanes", inspect_lanes},
    {"locate", inspect_locate},
    {"origin", inspect_origin},
};

json_t *server_wait_for_advance(void) {
    for (;;) {
        json_t *command = protocol_receive();
        const char *name = protocol_get_text(command, "command");
        if (g_str_equal(name, "advance")) return command;
        size_t i = 0;
        while (i < COUNT_OF(COMMANDS) && !g_str_equal(name, COMMANDS[i].name)) i++;
        json_t *reply = i < COUNT_OF(COMMANDS) ? COMMANDS[i].run(command)
                                               : protocol_make_error("unknown command `%s`", name);
        if (reply) protocol_send(reply);
        json_decref(command);
    }
}
