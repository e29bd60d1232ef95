/* Bounds a host buffer by its block on the heap, or by its frame on the stack. */
#include "sim/runtime/host/pageable.h"

#include "sim/runtime/host/intercept.h"

#include <unwind.h>

typedef struct {
    uintptr_t address, frame_start;
    size_t max_size;
} stack_search;

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *context) {
    stack_search *search = context;
    uintptr_t frame_end = _Unwind_GetCFA(frame);
    if (frame_end <= search->address) {
        search->frame_start = frame_end;
        return _URC_NO_REASON;
    }
    /* Frames further apart are on different stacks, with unrelated memory between them. */
    constexpr int MAX_FRAME_BYTES = 8 << 20;
    if (search->frame_start && frame_end - search->frame_start <= MAX_FRAME_BYTES)
        search->max_size = frame_end - search->address;
    return _URC_END_OF_STACK;
}

size_t pageable_get_max_size(uintptr_t address) {
    intercept_block block = intercept_find_block(address);
    if (block.size) return block.start + block.size - address;
    stack_search search = {.address = address, .max_size = SIZE_MAX};
    if (address > (uintptr_t)&search) _Unwind_Backtrace(visit_frame, &search);
    return search.max_size;
}
