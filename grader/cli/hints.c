// Chooses and prints hints, and records how many of them a student has seen.
#include "cli/hints.h"

#include "base/files.h"
#include "base/memory.h"
#include "report/terminal/failure_report.h"
#include "toolchain/cache.h"

size_t hints_advance(const lab_task *task) {
    GChecksum *hash = hash_begin();
    hash_add_text(hash, task->lab->directory);
    hash_add_text(hash, task->name);
    hash_digest key = hash_end(hash);
    g_autofree char *path = cache_path(&key, ".hints");
    g_autofree char *stored = files_read(path, KIB, nullptr);
    uint64_t seen = 0;
    if (stored) text_to_number(stored, &seen);
    size_t stages = seen < task->hints.count ? seen + 1 : task->hints.count;
    g_autofree char *text = g_strdup_printf("%zu", stages);
    if (cache_open()) files_write_text(path, text);
    return stages;
}

static const char *find_verdict_hint(const lab_task *task, const task_result *result) {
    for (size_t i = 0; i < task->hint_verdicts.count; i++)
        if (task_result_has_verdict(result, task->hint_verdicts.items[i]))
            return task->verdict_hints.items[i];
    if (task_result_has_verdict(result, "compile-error"))
        return "Fix the compiler's first error before the others, which often follow from it.";
    return nullptr;
}

void hints_print(const lab_task *task, const task_result *result, size_t stages) {
    const char *verdict_hint = find_verdict_hint(task, result);
    if (verdict_hint)
        failure_report_print_paragraph(stdout, TERMINAL_YELLOW, "\nFor this failure: %s",
                                       verdict_hint);
    for (size_t i = 0; i < stages && i < task->hints.count; i++)
        failure_report_print_paragraph(stdout, i + 1 < stages ? TERMINAL_DIM : TERMINAL_PLAIN,
                                       "\nHint %zu of %zu: %s", i + 1, task->hints.count,
                                       task->hints.items[i]);
}
