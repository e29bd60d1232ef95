/**
 * @file protocol.h
 * The messages between the harness and the runner.
 *
 * The harness sends one request and waits for one reply. Each message is a `size_t` length and
 * then that many bytes of a serialized record. The bytes of buffers travel through the arena, a
 * region of memory that both processes map. A sender may build a message from borrowed pointers.
 */
#ifndef GPULAB_PROTOCOL_H
#define GPULAB_PROTOCOL_H

#include "result/timing_summary.h"

/** The arena's size. Only the pages in use take memory. */
constexpr size_t PROTOCOL_ARENA_BYTES = (size_t)4 << 30;

/** The arena's last page holds the limit_record of limits/limits.h. Buffers lie before it. */
constexpr size_t PROTOCOL_LIMIT_OFFSET = PROTOCOL_ARENA_BYTES - 4096;

/** The maximum number of arguments of a call, fields of a struct argument, and buffers of a case.
 */
constexpr int PROTOCOL_MAX_ITEMS = 32;

/** The file of sim/samples.h, in the runner's working directory. */
#define PROTOCOL_SAMPLE_FILE "samples"

/** Loads a CUDA runtime. It is the first request. */
typedef struct {
    const char *runtime_path;    /**< The real library, or the simulator. */
    const char *limits_path;     /**< The library of limits/limits.h; nullptr on the simulator. */
    int64_t thread_count;        /**< As in sim_options. */
    int64_t device_count;        /**< The GPUs that the task uses. */
    uint64_t instruction_budget; /**< As in sim_options. */
    uint64_t instructions_per_byte; /**< As in sim_options. */
    bool is_traced;                 /**< As in sim_options. */
    uint64_t multiprocessor_count;  /**< As in sim_options. */
    bool is_sampled; /**< Whether to execute only samples, and record them in PROTOCOL_SAMPLE_FILE.
                      */
} start_request;
RECORD_DECLARE(start_request)

/** An argument of a call, or a field of the "struct" argument that precedes it. */
typedef struct {
    const char *type; /**< A number such as "f32", or "buffer", "struct", "stream" or "cublas". */
    int64_t value;    /**< A number's bits, a buffer's index, or a struct's field count. */
} call_argument;
RECORD_DECLARE(call_argument)

/** The values of the harness's memory_space. */
typedef enum : uint8_t { SPACE_DEVICE, SPACE_PAGEABLE, SPACE_PINNED, SPACE_MANAGED } call_space;

/** A buffer in the arena. All sizes are in bytes. */
typedef struct {
    const char *name;    /**< As in the contract. */
    call_space space;    /**< Where the student's code gets it. */
    uint64_t offset;     /**< Of its first guard zone. */
    uint64_t size;       /**< With padding, and without guard zones. */
    uint64_t guard_size; /**< Of the guard zone on each side. */
    uint64_t row_size;   /**< Without padding. */
    uint64_t pitch;      /**< With padding. */
    bool is_defined;     /**< Whether it holds values, and not poison. */
    bool is_omitted;     /**< Whether the arena lacks its bytes, which then do not matter. */
    uint64_t period;     /**< If not 0, the arena holds only this many bytes, which repeat. */
    bool is_fetched;     /**< Whether to copy it back after the call. */
} call_buffer;
RECORD_DECLARE(call_buffer)

/** Calls a function of the student's, or launches a kernel. */
typedef struct {
    const char *function;         /**< The symbol. */
    const char *return_type;      /**< As call_argument::type, or "void". */
    call_argument_list arguments; /**< In order. */
    call_buffer_list buffers;     /**< All those of the case. */
    const char *cublas_path;      /**< The library for a "cublas" argument, or nullptr. */
    bool is_timed;                /**< Whether to reply with a round. */
    bool records_provenance;      /**< Whether an origin_request may follow. */
    bool is_launch;        /**< Whether `function` is a kernel, so that the next members are set. */
    int64_t grid[3];       /**< Blocks. */
    int64_t block[3];      /**< Threads. */
    uint64_t shared_bytes; /**< Dynamic shared memory. */
} call_request;
RECORD_DECLARE(call_request)

/** Times a baseline. */
typedef struct {
    const char *kind;        /**< Such as "copy". */
    const char *cublas_path; /**< The library for a matrix multiplication, or nullptr. */
    double bytes, flops, m, n, k, bytes_in, bytes_out, launches; /**< As in timed_work. */
} baseline_request;
RECORD_DECLARE(baseline_request)

/** Asks the simulator where some bytes of the last call's buffers came from. */
typedef struct {
    uint64_t buffer_index; /**< In call_request::buffers. */
    uint64_t offset;       /**< In bytes, with padding. */
    uint64_t size;         /**< In bytes. */
} origin_request;
RECORD_DECLARE(origin_request)

/** A message to the runner. Exactly one pointer is set. */
typedef struct {
    int64_t nonce;              /**< Random; the reply repeats it. */
    start_request *start;       /**< Loads the runtime. */
    const char *library_path;   /**< Loads a library that the task may use. */
    const char *object_path;    /**< Loads the student's code. */
    call_request *call;         /**< Calls it. */
    origin_request *origin;     /**< Queries the provenance of the last call. */
    baseline_request *baseline; /**< Times a baseline. */
} runner_request;
RECORD_DECLARE(runner_request)

/** Why the runner ended instead of serving a request. */
typedef enum : uint8_t {
    FAULT_NONE,          /**< It served the request. */
    FAULT_MACHINE,       /**< The student is not at fault. */
    FAULT_CRASH,         /**< A signal, or a stop of the simulator. */
    FAULT_EXIT,          /**< The code called exit(). */
    FAULT_TIMEOUT,       /**< The call did not return in time. */
    FAULT_OUTPUT_FLOOD,  /**< It printed too much. */
    FAULT_OUT_OF_MEMORY, /**< It used too much host memory. */
    FAULT_SIGNATURE,     /**< The function is not defined. */
    FAULT_UNDEFINED,     /**< The code uses an undefined symbol. */
    FAULT_TAMPERING,     /**< The reply was not the runner's. */
} runner_fault_kind;

/** The verdict name of each runner_fault_kind, followed by nullptr. */
extern const char *const RUNNER_FAULT_NAMES[];

/** A message from the runner. */
typedef struct {
    int64_t nonce;                /**< The request's. */
    runner_fault_kind fault;      /**< Any but FAULT_NONE ends the runner. */
    const char *message;          /**< The fault's description, or its symbol. */
    int64_t code;                 /**< The signal of FAULT_CRASH, or the status of FAULT_EXIT. */
    const char *error_name;       /**< The CUDA error that the call left, or nullptr. */
    const char *error_text;       /**< Its description. */
    bool is_error_sticky;         /**< Whether it has made the context unusable. */
    const char *lost_buffer;      /**< The name of a buffer that could not be read, or nullptr. */
    int64_t returned_bits;        /**< The function's result. */
    int64_t running_thread_count; /**< Host threads that outlived the call. */
    bool has_printed_late;        /**< Whether kernels printed after the function had returned. */
    double copy_seconds;          /**< The time to copy the inputs and outputs. */
    timing_round_list rounds;     /**< One for a timed call, and several for a baseline. */
    char *report_before;          /**< The simulator's report up to the call, or nullptr. */
    char *report;                 /**< Its report of the call, or nullptr. */
    char *origin;                 /**< From sim_control::find_origin, or nullptr. */
} runner_reply;
RECORD_DECLARE(runner_reply)

#endif
