// The tables of the messages. Both the harness and the runner link this file.
#include "runner/protocol.h"

#include "result/schema.h"

static const char *const SPACE_NAMES[] = {"device", "pageable", "pinned", "managed", nullptr};

const char *const RUNNER_FAULT_NAMES[] = {"",          "machine",      "crash",         "exit",
                                          "timeout",   "output-flood", "out-of-memory", "signature",
                                          "undefined", "tampering",    nullptr};

// clang-format off
#define RECORD start_request
const record_schema start_request_schema = SCHEMA(
    MEMBER(runtime_path), MEMBER(limits_path, OPTIONAL), MEMBER(thread_count), MEMBER(device_count),
    MEMBER(instruction_budget), MEMBER(instructions_per_byte), MEMBER(is_traced), MEMBER(is_sampled),
    MEMBER(multiprocessor_count));
#undef RECORD

#define RECORD call_argument
const record_schema call_argument_schema = SCHEMA(
    MEMBER(type), MEMBER(value));
#undef RECORD

#define RECORD call_buffer
const record_schema call_buffer_schema = SCHEMA(
    MEMBER(name), ENUM("space", space, SPACE_NAMES), MEMBER(offset), MEMBER(size),
    MEMBER(guard_size), MEMBER(row_size), MEMBER(pitch), MEMBER(is_defined), MEMBER(is_omitted),
    MEMBER(period), MEMBER(is_fetched));
#undef RECORD

#define RECORD call_request
const record_schema call_request_schema = SCHEMA(
    MEMBER(function), MEMBER(return_type), LIST("arguments", arguments, call_argument),
    LIST("buffers", buffers, call_buffer), MEMBER(cublas_path, OPTIONAL), MEMBER(is_timed),
    MEMBER(is_launch), MEMBER(grid[0]), MEMBER(grid[1]), MEMBER(grid[2]), MEMBER(block[0]),
    MEMBER(block[1]), MEMBER(block[2]), MEMBER(shared_bytes), MEMBER(records_provenance));
#undef RECORD

#define RECORD baseline_request
const record_schema baseline_request_schema = SCHEMA(
    MEMBER(kind), MEMBER(cublas_path, OPTIONAL), MEMBER(bytes), MEMBER(flops), MEMBER(m),
    MEMBER(n), MEMBER(k), MEMBER(bytes_in), MEMBER(bytes_out), MEMBER(launches));
#undef RECORD

#define RECORD origin_request
const record_schema origin_request_schema = SCHEMA(
    MEMBER(buffer_index), MEMBER(offset), MEMBER(size));
#undef RECORD

#define RECORD runner_request
const record_schema runner_request_schema = SCHEMA(
    MEMBER(nonce), CHILD("start", start, start_request), MEMBER(library_path, OPTIONAL),
    MEMBER(object_path, OPTIONAL), CHILD("call", call, call_request),
    CHILD("origin", origin, origin_request), CHILD("baseline", baseline, baseline_request));
#undef RECORD

#define RECORD runner_reply
const record_schema runner_reply_schema = SCHEMA(
    MEMBER(nonce), ENUM("fault", fault, RUNNER_FAULT_NAMES), MEMBER(message, OPTIONAL),
    MEMBER(code), MEMBER(error_name, OPTIONAL), MEMBER(error_text), MEMBER(is_error_sticky),
    MEMBER(lost_buffer, OPTIONAL), MEMBER(returned_bits), MEMBER(running_thread_count),
    MEMBER(has_printed_late), MEMBER(copy_seconds), LIST("rounds", rounds, timing_round),
    MEMBER(report_before, OPTIONAL), MEMBER(report, OPTIONAL), MEMBER(origin, OPTIONAL));
#undef RECORD
// clang-format on
