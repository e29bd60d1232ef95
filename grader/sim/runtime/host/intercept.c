/* Interposes on the C library in a linked program, to learn the sizes of its host buffers. The
 * state is not in `struct runtime`, because it is used without the lock and before initialization.
 */
#include "sim/runtime/host/intercept.h"

#include "sim/runtime/allocations.h"
#include "sim/runtime/call.h"
#include "sim/runtime/host/signals.h"
#include "sim/runtime/host/stack.h"
#include "sim/util/util.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

constexpr int SLOT_BITS = 10;
constexpr int CLAIMED = 1;

/* A block whose slot is occupied is not recorded, so no lock or allocation is needed. */
static struct slot {
    _Atomic uintptr_t start;
    _Atomic size_t size;
} slots[1 << SLOT_BITS];

static atomic_bool has_threads;

intercept_block intercept_find_block(uintptr_t address) {
#pragma GCC unroll 8 /* Every pageable copy scans the table, and most slots are empty. */
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        intercept_block block = {.start = slots[i].start};
        if (block.start <= CLAIMED) continue;
        block.size = slots[i].size;
        if (address - block.start < block.size && block.start == slots[i].start) return block;
    }
    return (intercept_block){};
}

static int start_thread(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                        void *argument) {
    typeof(pthread_create) *next = dlsym(RTLD_NEXT, "pthread_create");
    /* The executor's threads never touch the program's view of memory. */
    if (!signals_is_running_kernel()) has_threads = true;
    return next(thread, attributes, run, argument);
}

EXPORTED typeof(pthread_create) pthread_create __attribute__((alias("start_thread")));

bool intercept_is_single_threaded(void) {
    static const void *resolved_symbol;
    if (!resolved_symbol) resolved_symbol = dlsym(RTLD_DEFAULT, "pthread_create");
    return !has_threads && resolved_symbol == (const void *)start_thread;
}

/* Large reads and writes go directly to a system call, which fails on device memory without a
 * signal. Accessing the first byte raises SIGSEGV, which becomes a finding. */
static size_t read_items(void *destination, size_t size, size_t count, FILE *file) {
    static typeof(fread) *_Atomic next;
    if (!next) next = dlsym(RTLD_NEXT, "fread");
    if (size && count && memory_is_device_address((uintptr_t)destination))
        *(volatile char *)destination = 0;
    return next(destination, size, count, file);
}

static size_t write_items(const void *source, size_t size, size_t count, FILE *file) {
    static typeof(fwrite) *_Atomic next;
    if (!next) next = dlsym(RTLD_NEXT, "fwrite");
    if (size && count && memory_is_device_address((uintptr_t)source))
        (void)*(const volatile char *)source;
    return next(source, size, count, file);
}

EXPORTED typeof(fread) fread __attribute__((alias("read_items")));
EXPORTED typeof(fwrite) fwrite __attribute__((alias("write_items")));

/* A sanitizer brings its own allocator. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) &&                             \
    !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

static struct slot *get_slot(const void *block) {
    return &slots[(uintptr_t)block * 0x9e3779b97f4a7c15ULL >> (64 - SLOT_BITS)];
}

static void *record_block(void *block, size_t size, const void *caller) {
    struct slot *slot = get_slot(block);
    uintptr_t expected = 0;
    if (!block || stack_is_simulator_code((uintptr_t)caller) ||
        !atomic_compare_exchange_strong(&slot->start, &expected, CLAIMED))
        return block;
    slot->size = size;
    slot->start = (uintptr_t)block;
    return block;
}

static void remove_block(const void *block) {
    struct slot *slot = get_slot(block);
    if (block && slot->start == (uintptr_t)block) slot->start = 0;
}

EXPORTED void *malloc(size_t size) {
    return record_block(__libc_malloc(size), size, __builtin_return_address(0));
}

EXPORTED void *calloc(size_t count, size_t size) {
    return record_block(__libc_calloc(count, size), count * size, __builtin_return_address(0));
}

EXPORTED void *realloc(void *block, size_t size) {
    remove_block(block);
    return record_block(__libc_realloc(block, size), size, __builtin_return_address(0));
}

EXPORTED void free(void *block) {
    if (memory_is_reserved_address((uintptr_t)block)) {
        call_begin();
        allocations_report_wrong_free("free and delete", memory_find((uintptr_t)block));
        call_end(cudaSuccess);
        return;
    }
    remove_block(block);
    __libc_free(block);
}

#endif
