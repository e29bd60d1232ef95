/** @file findings.h Findings as users see them, and their conversion from a simulator's report. */
#ifndef GPULAB_FINDINGS_H
#define GPULAB_FINDINGS_H

#include "result/record.h"
#include "result/symbolizer.h"

/** A line of the student's code. */
typedef struct {
    char *file;   /**< The path to display. */
    int64_t line; /**< The line number, from 1. */
    char *source; /**< The text of the line, so that it can be shown without the file. */
    char *note;   /**< What happened on the line, or nullptr. */
} source_location;
RECORD_DECLARE(source_location)

/** Whether a finding fails the task. */
typedef enum : uint8_t { SEVERITY_WARNING, SEVERITY_ERROR } finding_severity;

/** The name of each finding_severity, followed by nullptr. */
extern const char *const FINDING_SEVERITY_NAMES[];

/** One defect in a program. */
typedef struct {
    char *kind;                     /**< A name from finding_kind.h, or "crash". */
    finding_severity severity;      /**< The kind's default, unless the task raises it. */
    char *message;                  /**< What is wrong. */
    char *advice;                   /**< How to fix it; may be empty. */
    bool has_repeat_count;          /**< Whether occurrences were counted. */
    int64_t repeat_count;           /**< The number of further occurrences. */
    source_location_list locations; /**< May be empty. */
} finding;
RECORD_DECLARE(finding)

/**
 * Returns the findings of a simulator's report (see sim.h), errors first. Each location is a line
 * of the student's code, and duplicates are merged.
 *
 * Student code can forge a report, so `filter.only_file`, unless nullptr, names the one file whose
 * lines may be read.
 */
[[nodiscard]] finding_list findings_from_report(const json_t *report, source_filter filter);

/** Returns the student's line whose call stopped the run of `report` as unsupported, or nullptr. */
[[nodiscard]] source_location *findings_locate_unsupported_call(const json_t *report,
                                                                source_filter filter);

/** Adds a copy of `addition`, errors first, or counts it as a repeat if it is a duplicate. */
void findings_add(finding_list *findings, const finding *addition);

/** Returns whether findings_add() would count `candidate` as a repeat. */
[[nodiscard]] bool findings_contain(const finding_list *findings, const finding *candidate);

/** Returns the number of findings whose severity is SEVERITY_ERROR. */
[[nodiscard]] size_t findings_count_errors(const finding_list *findings);

/** Returns whether any of `findings` is of the kind named `kind`. */
[[nodiscard]] bool findings_have_kind(const finding_list *findings, const char *kind);

#endif
