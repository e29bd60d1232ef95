/* Ends the process with STATUS_MACHINE when an allocation fails, so that no student is blamed. */
#include "base/memory.h"
#include "base/status.h"
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

/* GLib reports a failed allocation as a fatal message, and would then abort. */
static void exit_on_fatal_message(const char *, GLogLevelFlags, const char *message, void *) {
    fprintf(stderr, "gpulab: the machine is out of memory (%s)\n", message);
    exit(STATUS_MACHINE);
}

[[gnu::constructor]] static void install_fatal_handler(void) {
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION,
                      exit_on_fatal_message, nullptr);
}

void *memory_alloc(size_t count, size_t size) {
    return g_malloc0_n(MAX(count, 1), MAX(size, 1));
}

void *memory_resize(void *block, size_t count, size_t size) {
    return g_realloc_n(block, MAX(count, 1), MAX(size, 1));
}
