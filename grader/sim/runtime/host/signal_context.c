/* Reads a signal's context on x86-64 and AArch64. */
#include "sim/runtime/host/signal_context.h"

#if defined(__x86_64__)

constexpr int PAGE_FAULT_WRITE = 1 << 1;

uintptr_t signal_context_get_instruction(const ucontext_t *context) {
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
}

bool signal_context_is_write(const ucontext_t *context) {
    return context->uc_mcontext.gregs[REG_ERR] & PAGE_FAULT_WRITE;
}

#elif defined(__aarch64__)

constexpr int SYNDROME_WRITE = 1 << 6;

uintptr_t signal_context_get_instruction(const ucontext_t *context) {
    return context->uc_mcontext.pc;
}

bool signal_context_is_write(const ucontext_t *context) {
    for (const unsigned char *cursor = context->uc_mcontext.__reserved;;) {
        const struct esr_context *record = (const void *)cursor;
        if (record->head.magic == ESR_MAGIC) return record->esr & SYNDROME_WRITE;
        if (!record->head.size) return false;
        cursor += record->head.size;
    }
}

#else
#error "The simulator runs on x86-64 and AArch64."
#endif
