/* Orders cudaMallocAsync and cudaFreeAsync with the other work on their buffer. */
#include "sim/runtime/commands/handlers.h"
#include "sim/runtime/hazards.h"

void pool_operation_execute(const stream_command *command, const stream_state *stream) {
    stream_operation operation = streams_enqueue(stream, command->pool.function, nullptr);
    hazards_add_whole_buffer(&operation, command->pool.buffer);
}
