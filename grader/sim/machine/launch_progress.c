#include "sim/machine/launch_progress.h"

#include "sim/progress.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static sim_progress *record;

void launch_progress_open(const char *path) {
    int descriptor = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (descriptor < 0) return;
    void *mapped = mmap(nullptr, sizeof *record, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (mapped != MAP_FAILED) record = mapped;
    close(descriptor);
}

void launch_progress_set_running(bool is_running) {
    if (!record) return;
    record->launch_count += is_running;
    record->is_running = is_running;
}

void launch_progress_start_attempt(const char *kernel, unsigned block_count) {
    if (!record) return;
    memcpy(record->kernel, kernel, strnlen(kernel, sizeof record->kernel - 1) + 1);
    record->finished_block_count = 0;
    record->block_count = block_count;
}

void launch_progress_add_block(void) {
    if (record) __atomic_fetch_add(&record->finished_block_count, 1, __ATOMIC_RELAXED);
}
