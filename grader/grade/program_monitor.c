#include "grade/program_monitor.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/json.h"
#include "base/terminal.h"
#include "sim/progress.h"

/* A shorter run prints its findings at the end, where they have their counts of repeats. */
static const double QUIET_SECONDS = 1;

struct program_monitor {
    program_monitor_spec spec;
    double start_seconds;
    uint64_t launch_count;     /* At the previous update. */
    struct stat report_status; /* When the report was last read. */
};

program_monitor *program_monitor_new(program_monitor_spec spec) {
    static const char EMPTY_RECORD[sizeof(sim_progress)];
    if (!terminal_is_live(stderr) ||
        !files_write(spec.progress_path, EMPTY_RECORD, sizeof EMPTY_RECORD))
        return nullptr;
    program_monitor *self = g_new(program_monitor, 1);
    *self = (program_monitor){.spec = spec, .start_seconds = clock_seconds()};
    return self;
}

void program_monitor_free(program_monitor *monitor) {
    g_free(monitor);
}

static bool has_report_changed(program_monitor *self) {
    struct stat status, previous = self->report_status;
    if (stat(self->spec.report_path, &status) != 0) return false;
    self->report_status = status;
    return status.st_ino != previous.st_ino || status.st_size != previous.st_size;
}

static void print_new_findings(program_monitor *self) {
    json_auto_t *report =
        has_report_changed(self) ? json_load_file(self->spec.report_path, 0, nullptr) : nullptr;
    if (!json_true_at(report, "checkpoint")) return;
    g_auto(finding_list) findings = findings_from_report(report, self->spec.filter);
    for (size_t i = 0; i < findings.count; i++) {
        finding *found = findings.items[i];
        if (findings_contain(self->spec.printed_findings, found)) continue;
        found->repeat_count = 0; /* The count is not final. */
        terminal_end_relayed_line();
        self->spec.print_finding(found);
        findings_add(self->spec.printed_findings, found);
    }
}

/* While only host code runs, it may be prompting for input, so the line is removed. */
static void show_progress(program_monitor *self) {
    size_t length = 0;
    g_autofree sim_progress *progress =
        (sim_progress *)files_read(self->spec.progress_path, sizeof *progress, &length);
    if (!progress || length != sizeof *progress) return;
    bool has_new_launch = progress->launch_count != self->launch_count;
    self->launch_count = progress->launch_count;
    if (clock_seconds() - self->start_seconds < QUIET_SECONDS) return;
    if (!progress->is_running && (!has_new_launch || terminal_is_within_relayed_line())) {
        if (*self->spec.label)
            terminal_progress("%s", self->spec.label);
        else
            terminal_progress_clear();
        return;
    }
    terminal_end_relayed_line();
    terminal_progress("%slaunch %" PRIu64 ", %" PRIu32 " of %" PRIu32 " blocks done: %.*s",
                      self->spec.label, progress->launch_count, progress->finished_block_count,
                      progress->block_count, SIM_PROGRESS_NAME_BYTES, progress->kernel);
}

void program_monitor_update(void *monitor) {
    program_monitor *self = monitor;
    if (clock_seconds() - self->start_seconds >= QUIET_SECONDS) print_new_findings(self);
    show_progress(self);
}
