// Students edit skeletons in place, so an original is known only by its recorded SHA-256.
#include "cli/skeletons.h"

#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "base/paths.h"

static bool is_hash_listed(const char *relative_path, const char *hash) {
    g_autofree char *path = paths_in_root(relative_path);
    g_autofree char *list = files_read(path, 16 * MIB, nullptr);
    return list && strstr(list, hash);
}

bool skeletons_is_not_started(const task_result *result) {
    const char *hash = result->source_hash;
    if (!hash || result->is_finished || result->has_grading_error) return false;
    return is_hash_listed("labs/skeletons.sha256", hash) ||
           is_hash_listed(PATHS_WORKSPACE_MARK "/files.json", hash);
}
