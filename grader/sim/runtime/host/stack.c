/*
 * Unwinding costs as much as a small launch, and loops repeat the same call. So a cached trace
 * records the stack slot of each return address, and is valid while every slot is unchanged.
 */
#include "sim/runtime/host/stack.h"

#include "sim/util/util.h"

#include <unwind.h>

constexpr int MAX_FRAMES = 2 * MAX_SOURCE_FRAMES;
constexpr int CACHED_TRACE_COUNT = 8;

/* The linker's names for the bounds of this library's code. */
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char __etext[] __attribute__((visibility("hidden")));

typedef struct {
    const void *top; /* Its innermost frame, or nullptr if the trace cannot be reused. */
    int count;
    struct {
        uintptr_t address;
        const uintptr_t *slot; /* Where `call` stores the return address on x86-64. */
    } frames[MAX_FRAMES];
    source_location location; /* The frames outside the simulator. */
} stack_trace;

bool stack_is_simulator_code(uintptr_t address) {
    return address >= (uintptr_t)__ehdr_start && address < (uintptr_t)__etext;
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *argument) {
    stack_trace *trace = argument;
    uintptr_t address = _Unwind_GetIP(frame);
    if (!address) return _URC_END_OF_STACK;
    trace->frames[trace->count].address = address;
    trace->frames[trace->count++].slot = (const uintptr_t *)_Unwind_GetCFA(frame) - 1;
    return trace->count < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static source_location append_program_frames(const stack_trace *trace, int frame_index,
                                             source_location location) {
    for (; frame_index < trace->count && location.count < MAX_SOURCE_FRAMES; frame_index++)
        if (!stack_is_simulator_code(trace->frames[frame_index].address))
            location.frames[location.count++].line_or_address = trace->frames[frame_index].address;
    return location;
}

source_location stack_capture_from(uintptr_t interrupted) {
    stack_trace trace = {};
    _Unwind_Backtrace(add_frame, &trace);
    source_location location = {};
    int frame_index = 0;
    while (interrupted && frame_index < trace.count)
        if (trace.frames[frame_index++].address == interrupted) break;
    /* Frames are return addresses, which lie just past their instruction. */
    if (interrupted && !stack_is_simulator_code(interrupted))
        location.frames[location.count++].line_or_address = interrupted + 1;
    return append_program_frames(&trace, frame_index, location);
}

/* Skips the frame of stack_capture(). Except on x86-64 this is false, and every call unwinds. */
__attribute__((no_sanitize("address"))) static bool is_trace_valid(const stack_trace *trace) {
    for (int i = 1; i < trace->count; i++)
        if (*trace->frames[i].slot != trace->frames[i].address) return false;
    return true;
}

__attribute__((noinline)) source_location stack_capture(void) {
    static thread_local stack_trace cache[CACHED_TRACE_COUNT];
    static thread_local unsigned miss_count;
    const void *top = __builtin_frame_address(0);
    for (const stack_trace *cached = cache; cached < cache + CACHED_TRACE_COUNT; cached++)
        if (cached->top == top && is_trace_valid(cached)) return cached->location;
    stack_trace *trace = &cache[miss_count++ % CACHED_TRACE_COUNT];
    trace->count = 0;
    _Unwind_Backtrace(add_frame, trace);
    trace->top = is_trace_valid(trace) ? top : nullptr;
    return trace->location = append_program_frames(trace, 0, (source_location){});
}
